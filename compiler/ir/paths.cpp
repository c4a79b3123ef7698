#include "paths.hpp"

#include "rewriter.hpp"

namespace sparkjit::ir {
namespace {

constexpr std::size_t bits_in_a_path = 32;

bool is_condition(const Instruction& instruction, Level level) {
  return level == Level::block && instruction.type == Type::mask && instruction.op != Op::constant;
}

/// Which skips are left out of a function whose conditions have become constants.
class KnownSkips {
 public:
  enum class Fate : std::uint8_t { kept, entered, passed };

  bool is_passing() const { return !open_.empty() && open_.back() == Fate::passed; }
  Fate open(std::optional<Word> condition) {
    return open_.emplace_back(is_passing() || condition == 0U ? Fate::passed
                              : condition                     ? Fate::entered
                                                              : Fate::kept);
  }
  Fate close() {
    last_closed = open_.back();
    open_.pop_back();
    return last_closed;
  }

  Fate last_closed = Fate::kept;

 private:
  std::vector<Fate> open_;
};

}  // namespace

Paths::Paths(const Function& lowered, const Variant& general)
    : columns_(general.columns), split_(split_columns(lowered, columns_)), levels_(find_levels(split_, {})) {
  Rewriter rewriter(split_);
  Builder& builder = rewriter.builder;
  std::map<ValueId, Word> bits_of_copies;  // Equal conditions have one copy.
  Value path = builder.integer(0);
  const auto add_condition = [&](ValueId id) {
    const Value holds = rewriter.copy_of(id);
    if (!is_condition(split_.code[id], levels_[id])) return;
    if (!bits_of_copies.contains(holds.id)) {
      if (bits_of_copies.size() == bits_in_a_path) return;
      const Word bit = Word{1} << bits_of_copies.size();
      bits_of_copies[holds.id] = bit;
      path = path | select(holds, builder.integer(bit), builder.integer(0));
    }
    bits_[id] = bits_of_copies[holds.id];
  };
  rewriter.copy([&](ValueId id, const Instruction& instruction) {
    if (levels_[id] != Level::block) {
      std::ranges::for_each(split_.code[id].inputs(), add_condition);
    } else if (instruction.op == Op::merge) {
      return rewriter.copy_of(split_.code[id].arguments[1]);
    } else if (!info(instruction.op).has_effect) {
      return builder.emit(instruction);
    }
    return builder.mask(false);
  });
  builder.emit({.op = Op::field, .arguments = {path.id, builder.mask(true).id}});
  chooser_.function = {builder.finish().code, {Queue{.fields = 1}}};
  chooser_.levels = find_levels(chooser_.function, {});
}

bool Paths::has_conditions(const Variant& general) {
  const std::vector<Instruction>& code = general.function.code;
  const auto steers = [&](ValueId id) { return is_condition(code[id], general.levels[id]); };
  for (ValueId id = 0; id < code.size(); ++id) {
    if (general.levels[id] != Level::block && std::ranges::any_of(code[id].inputs(), steers)) return true;
  }
  return false;
}

Variant Paths::follow(Word path) const {
  using Fate = KnownSkips::Fate;
  Rewriter rewriter(split_);
  Builder& builder = rewriter.builder;
  KnownSkips skips;
  const auto is_needed = [&](ValueId id, const Instruction& instruction) {
    const auto argument = [&](std::size_t n) { return Value{&builder, instruction.arguments[n]}; };
    const Op op = instruction.op;
    if (op == Op::skip) return skips.open(argument(0).constant()) == Fate::kept;
    if (op == Op::end_skip) return skips.close() == Fate::kept;
    // A block's values are worked out before any skip, and may be used after it.
    if (skips.is_passing()) return levels_[id] == Level::block && !info(op).has_effect;
    if (op == Op::field || op == Op::push) return !argument(op == Op::field ? 1 : 0).is_never();
    if (op != Op::store_array) return true;
    const Instruction& stored = builder[argument(0).id];
    const ColumnUse& use = *std::ranges::find(columns_, instruction.index, &ColumnUse::column);
    return stored.op != Op::array || stored.index != use.column || use.before != use.after;
  };
  Function function = rewriter.run([&](ValueId id, const Instruction& instruction) {
    if (const auto bit = bits_.find(id); bit != bits_.end()) return builder.mask((path & bit->second) != 0);
    if (instruction.op == Op::merge && (levels_[id] == Level::block || skips.last_closed != Fate::kept)) {
      const bool takes_inside = levels_[id] == Level::block || skips.last_closed == Fate::entered;
      return Value{&builder, instruction.arguments[takes_inside ? 1 : 0]};
    }
    return is_needed(id, instruction) ? builder.emit(instruction) : builder.mask(false);
  });
  return optimise(std::move(function), columns_);
}

}  // namespace sparkjit::ir
