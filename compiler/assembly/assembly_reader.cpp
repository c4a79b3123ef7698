#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "assembly.hpp"
#include "limits.hpp"

namespace sparkjit::assembly {
namespace {

/// `arguments` has a letter for each: v a property, x a property or an immediate, n an immediate,
/// s a sprite, l a list, o a list of obstacles, m a map, w any word.
struct Spelling {
  std::string_view word;
  Opcode opcode;
  std::string_view arguments;
};

constexpr std::array spellings{
    Spelling{"set", Opcode::set, "vx"},           Spelling{"add", Opcode::add, "vx"},
    Spelling{"jitter", Opcode::jitter, "vx"},     Spelling{"stc", Opcode::jitter, "vx"},
    Spelling{"trk", Opcode::track, "vs"},         Spelling{"avg", Opcode::average, "vs"},
    Spelling{"ce-lt", Opcode::exit_if_less, "n"}, Spelling{"ce-gt", Opcode::exit_if_greater, "n"},
    Spelling{"beq", Opcode::exit_if_equal, "vx"}, Spelling{"bne", Opcode::exit_if_not_equal, "vx"},
    Spelling{"blt", Opcode::exit_if_less, "vx"},  Spelling{"bgt", Opcode::exit_if_greater, "vx"},
    Spelling{"ce-jitter", Opcode::chance, "n"},   Spelling{"bst", Opcode::chance, "x"},
    Spelling{"bcs", Opcode::exit_if_hit, "o"},    Spelling{"bnc", Opcode::exit_if_missed, "o"},
    Spelling{"bmp", Opcode::exit_if_hit, "m"},    Spelling{"bnm", Opcode::exit_if_missed, "m"},
    Spelling{"sound", Opcode::sound, "w"},        Spelling{"clone", Opcode::clone, "s"},
    Spelling{"copy", Opcode::clone, "s"},         Spelling{"l-add", Opcode::join, "l"},
    Spelling{"ladd", Opcode::join, "l"},          Spelling{"l-remove", Opcode::leave, "l"},
    Spelling{"lrem", Opcode::leave, "l"},         Spelling{"destroy", Opcode::destroy, ""},
    Spelling{"del", Opcode::destroy, ""},         Spelling{"loadp", Opcode::load_program, "s"},
    Spelling{"xchgp", Opcode::swap_program, "s"}, Spelling{"eoc", Opcode::exit, ""},
};

std::string_view describe(char argument) {
  switch (argument) {
    case 'v': return "a property";
    case 'x': return "a property or a whole number";
    case 'n': return "a whole number";
    case 's': return "a sprite's name";
    case 'm': return "a map's name";
    case 'w': return "a name";
    default: return "a list's name";
  }
}

std::string usage(const Spelling& spelling) {
  std::string text = fmt::format("'{}' takes ", spelling.word);
  if (spelling.arguments.empty()) return text + "no arguments";
  text += describe(spelling.arguments[0]);
  return spelling.arguments.size() == 1 ? text
                                        : fmt::format("{}, then {}", text, describe(spelling.arguments[1]));
}

class Reader {
 public:
  Reader(const Snippet& snippet, Symbols& symbols, Schema& schema, Diagnostics& diagnostics)
      : snippet_(snippet), symbols_(symbols), schema_(schema), diagnostics_(diagnostics) {}

  Checked<Code> read() {
    std::string source;
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      split(line.substr(0, line.find_first_of(";#")));
      if (words_.empty()) continue;
      if (code_.size() == limits::operations) {
        fault(words_[0], fmt::format("this program is past the limit of {} operations", limits::operations));
        break;
      }
      if (links_.start.snippet == nullptr) links_.start = place_of(words_[0]);
      read_instruction();
      source += fold_case(fmt::format("{}\n", fmt::join(words_, " ")));
    }
    return {std::move(code_), std::move(links_), std::move(source)};
  }

 private:
  void split(std::string_view line) {
    constexpr std::string_view separators = " \t,";
    words_.clear();
    for (std::size_t at = 0; (at = line.find_first_not_of(separators, at)) != std::string_view::npos;) {
      words_.push_back(line.substr(at, line.find_first_of(separators, at) - at));
      at += words_.back().size();
    }
  }

  void read_instruction() {
    const std::string word = fold_case(words_[0]);
    const auto spelling = std::ranges::find(spellings, word, &Spelling::word);
    if (spelling == spellings.end()) return unknown_instruction(word);
    const std::size_t wanted = spelling->arguments.size() + 1;
    if (words_.size() != wanted) return fault(words_[words_.size() > wanted ? wanted : 0], usage(*spelling));

    Instruction instruction{.opcode = spelling->opcode, .target = property::tick};
    for (std::size_t index = 1; index < wanted; ++index) {
      read_argument(spelling->arguments[index - 1], words_[index], instruction);
    }
    if (instruction.opcode == Opcode::chance && !instruction.source.is_property) {
      const auto written = static_cast<std::int32_t>(instruction.source.value);
      const std::int64_t range = std::int64_t{written} + (word == "ce-jitter");
      if (range < 2) return;
      instruction.source.value = range;
    }
    code_.push_back(instruction);
  }

  void unknown_instruction(std::string_view word) {
    std::vector<std::string_view> known(spellings.size());
    std::ranges::transform(spellings, known.begin(), &Spelling::word);
    const std::string hint = word.starts_with('(')
                                 ? "; the motion language goes under 'motion', or in a .motion file"
                                 : suggestion(word, known);
    fault(words_[0], "unknown instruction " + quote(words_[0]) + hint);
  }

  void read_argument(char kind, std::string_view word, Instruction& instruction) {
    const bool is_number = std::string_view("+-.0123456789").find(word[0]) != std::string_view::npos;
    if (kind == 'v') {
      instruction.target = read_property(word);
    } else if (kind == 'n' || (kind == 'x' && is_number)) {
      instruction.source = {false, read_immediate(word)};
    } else if (kind == 'x') {
      instruction.source = {true, read_property(word)};
    } else {
      const NameId name = symbols_.intern(word);
      std::optional<std::string> message = kind == 's'   ? symbols_.fault_as_sprite(name)
                                           : kind == 'm' ? symbols_.fault_as_map(name)
                                           : kind == 'w' ? fault_in_encoding(word)
                                                         : symbols_.fault_as_list(name);
      const bool only_reads = instruction.opcode == Opcode::track || instruction.opcode == Opcode::average;
      if (!message && (kind == 'l' || (kind == 's' && !only_reads))) message = symbols_.fault_if_outer(name);
      if (message) fault(word, std::move(*message));
      if (kind == 'o' || kind == 'm') {
        schema_.use_box();
        links_.obstacles.insert(name);
      }
      instruction.operand = links_.operands.size();
      links_.operands.push_back(name);
    }
  }

  PropertyId read_property(std::string_view word) {
    const auto& names = property::standard_names;
    const auto found = std::ranges::find(names, fold_case(word));
    if (found != names.end()) return found - names.begin();
    const std::string hint = suggestion(word, {names.begin(), names.end()});
    fault(word, fmt::format("{} is not a property{}", quote(word),
                            hint.empty() ? fmt::format("; they are {}", fmt::join(names, ", ")) : hint));
    return 0;
  }

  Word read_immediate(std::string_view word) {
    const std::string_view digits = word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
    std::int32_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (end != digits.end() || error == std::errc::invalid_argument) {
      fault(word, quote(word) + " is not a whole decimal number");
    } else if (error == std::errc::result_out_of_range) {
      fault(word, quote(word) + " does not fit 32 bits (-2147483648 to 2147483647)");
    }
    return value;
  }

  SourceLocation place_of(std::string_view word) const {
    return {&snippet_, static_cast<std::uint32_t>(word.data() - text_.data())};
  }

  void fault(std::string_view word, std::string message) {
    diagnostics_.add(place_of(word), std::move(message));
  }

  const Snippet& snippet_;
  std::string text_ = with_plain_spaces(snippet_.text);
  Symbols& symbols_;
  Schema& schema_;
  Diagnostics& diagnostics_;
  std::vector<std::string_view> words_;
  Code code_;
  Links links_;
};

void drop_unreachable(Code& code) {
  const auto last = std::ranges::find_if(code, [](const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    return opcode == Opcode::exit || opcode == Opcode::destroy || opcode == Opcode::load_program;
  });
  if (last != code.end()) code.erase(last + 1, code.end());
}

/// Lets neighbouring draws share a hash while their ranges together need at most 16 of its bits.
void plan_draws(Code& code) {
  constexpr std::uint64_t shared_range = 1 << 16;
  Word site = 0;
  std::uint64_t taken = shared_range;
  for (Instruction& instruction : code) {
    const Opcode opcode = instruction.opcode;
    if (opcode != Opcode::jitter && opcode != Opcode::chance && opcode != Opcode::clone) continue;
    std::uint64_t range = shared_range + 1;
    if (opcode != Opcode::clone && !instruction.source.is_property) {
      range = opcode == Opcode::chance ? instruction.source.value
                                       : 2 * jitter_reach(instruction.source.value) + 1;
    }
    if (taken * range > shared_range) {
      ++site;
      taken = 1;
    }
    instruction.draw = {site, static_cast<Word>(taken)};
    taken *= range;
  }
}

}  // namespace

std::optional<Checked<Code>> check_program(const Snippet& snippet, Symbols& symbols, Schema& schema,
                                           Diagnostics& diagnostics) {
  const std::size_t faults_before = diagnostics.reports();
  Checked<Code> program = Reader(snippet, symbols, schema, diagnostics).read();
  if (diagnostics.reports() > faults_before) return std::nullopt;
  drop_unreachable(program.code);
  plan_draws(program.code);
  return program;
}

}  // namespace sparkjit::assembly
