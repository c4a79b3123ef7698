#include "optimise.hpp"

#include <map>
#include <set>

#include "facts.hpp"
#include "ir_builder.hpp"
#include "ranges.hpp"
#include "rewriter.hpp"

namespace sparkjit::ir {
namespace {

std::vector<std::uint32_t> count_uses(const std::vector<Instruction>& code) {
  std::vector<std::uint32_t> uses(code.size());
  for (const Instruction& instruction : code) {
    for (const ValueId input : instruction.inputs()) ++uses[input];
  }
  return uses;
}

class ConditionSimplifier {
 public:
  explicit ConditionSimplifier(const Function& source)
      : code_(source.code), levels_(find_levels(source, {})), uses_(count_uses(code_)), rewriter_(source) {}

  Function run() {
    return rewriter_.run([&](ValueId id, Instruction instruction) {
      const Instruction& source = code_[id];
      if (source.op == Op::skip) open_skips_.push_back(id);
      if (source.op == Op::end_skip) open_skips_.pop_back();
      if (source.op != Op::select || levels_[id] != Level::lane) return rewriter_.builder.emit(instruction);
      Facts facts = facts_of_skips();
      if (const std::optional<ValueId> arm = chosen_arm(id, facts)) return rewriter_.copy_of(*arm);
      facts.assume(source.arguments[0]);
      instruction.arguments[1] = under(source.arguments[1], facts, deepest, true).id;
      return rewriter_.builder.emit(instruction);
    });
  }

 private:
  static constexpr int deepest = 4;

  Facts facts_of_skips() const {
    Facts facts(code_);
    for (const ValueId skip :
         std::span(open_skips_).last(std::min<std::size_t>(open_skips_.size(), deepest))) {
      if (levels_[skip] != Level::lane) facts.assume(code_[skip].arguments[0]);
    }
    return facts;
  }

  /// Only one that differs by lane, since a block's values are worked out before any skip.
  std::optional<ValueId> chosen_arm(ValueId id, const Facts& facts) const {
    if (code_[id].op != Op::select) return std::nullopt;
    const std::optional<bool> is_first = facts.decide(code_[id].arguments[0]);
    if (!is_first) return std::nullopt;
    const ValueId arm = code_[id].arguments[*is_first ? 1 : 2];
    return levels_[arm] == Level::lane ? std::optional(arm) : std::nullopt;
  }

  /// A value that is the same where the facts hold. Arithmetic that others need is left, or it would be done
  /// twice.
  Value under(ValueId id, const Facts& facts, int depth, bool is_sole_user) {
    if (depth == 0 || levels_[id] != Level::lane) return rewriter_.copy_of(id);
    is_sole_user = is_sole_user && uses_[id] == 1;
    if (const std::optional<ValueId> arm = chosen_arm(id, facts))
      return under(*arm, facts, depth - 1, is_sole_user);
    if (!is_sole_user || !is_arithmetic(code_[id].op)) return rewriter_.copy_of(id);
    Instruction instruction = code_[id];
    bool is_changed = false;
    for (std::size_t n = 0; n < instruction.inputs().size(); ++n) {
      const ValueId input = instruction.arguments[n];
      instruction.arguments[n] = under(input, facts, depth - 1, true).id;
      is_changed = is_changed || instruction.arguments[n] != rewriter_.copy_of(input).id;
    }
    return is_changed ? rewriter_.builder.emit(instruction) : rewriter_.copy_of(id);
  }

  const std::vector<Instruction>& code_;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> uses_;
  std::vector<ValueId> open_skips_;
  Rewriter rewriter_;
};

class ArmSharer {
 public:
  explicit ArmSharer(const Function& source)
      : code_(source.code), levels_(find_levels(source, {})), uses_(count_uses(code_)), rewriter_(source) {}

  Function run() {
    return rewriter_.run([&](ValueId id, const Instruction& instruction) {
      const std::optional<Value> shared = is_choice(id) ? share_first_arm(id) : std::nullopt;
      return shared ? *shared : rewriter_.builder.emit(instruction);
    });
  }

 private:
  using Pair = std::pair<ValueId, ValueId>;
  /// The operations that two arms have in common, each with the new value that stands for both.
  using Shared = std::map<Pair, std::optional<Value>>;

  static constexpr std::size_t longest_chain = 8, most_shared = 200;

  bool is_choice(ValueId id) const { return code_[id].op == Op::select && levels_[id] == Level::lane; }

  /// Writes to one variable make a chain of selects, the latest first. This looks down it for an arm like the
  /// first.
  std::optional<Value> share_first_arm(ValueId head) {
    const auto part = [&](ValueId choice, std::size_t n) {
      return rewriter_.copy_of(code_[choice].arguments[n]);
    };
    std::vector<ValueId> between;
    for (ValueId link = code_[head].arguments[2];
         is_choice(link) && uses_[link] == 1 && between.size() < longest_chain;
         link = code_[link].arguments[2]) {
      const Pair arms{code_[head].arguments[1], code_[link].arguments[1]};
      Shared shared = find_shared(arms);
      if ((arms.first == arms.second ? 1 : saving_of(shared)) <= static_cast<int>(between.size())) {
        between.push_back(link);
        continue;
      }
      Value rest = part(link, 2), takes_second = part(link, 0);
      for (; !between.empty(); between.pop_back()) {
        rest = select(part(between.back(), 0), part(between.back(), 1), rest);
        takes_second = takes_second & !part(between.back(), 0);
      }
      return select(part(head, 0) | takes_second, build(arms, shared, part(head, 0)), rest);
    }
    return std::nullopt;
  }

  Pair inputs_of(Pair pair, std::size_t n) const {
    return {code_[pair.first].arguments[n], code_[pair.second].arguments[n]};
  }

  void gather(Pair pair, const std::set<Pair>& barred, Shared& shared) const {
    const Instruction &a = code_[pair.first], &b = code_[pair.second];
    const bool is_alike = pair.first != pair.second && is_arithmetic(a.op) && a.op == b.op &&
                          a.type == b.type && code_[a.arguments[0]].type == code_[b.arguments[0]].type &&
                          std::min(levels_[pair.first], levels_[pair.second]) == Level::lane;
    if (!is_alike || barred.contains(pair) || shared.size() == most_shared ||
        !shared.try_emplace(pair).second)
      return;
    for (std::size_t n = 0; n < a.inputs().size(); ++n) gather(inputs_of(pair, n), barred, shared);
  }

  /// Only what nothing else needs, since the rest would still be computed.
  Shared find_shared(Pair arms) const {
    for (std::set<Pair> barred;;) {
      Shared shared;
      gather(arms, barred, shared);
      std::map<Pair, std::uint32_t> uses{{arms, 1}};
      for (const auto& [pair, value] : shared) {
        for (std::size_t n = 0; n < code_[pair.first].inputs().size(); ++n) ++uses[inputs_of(pair, n)];
      }
      const std::size_t barred_before = barred.size();
      for (const auto& [pair, value] : shared) {
        if (uses[pair] < std::max(uses_[pair.first], uses_[pair.second])) barred.insert(pair);
      }
      if (barred.size() == barred_before) return shared;
    }
  }

  int saving_of(const Shared& shared) const {
    int saved = 0;
    std::set<Pair> chosen;
    for (const auto& [pair, value] : shared) {
      saved += info(code_[pair.first].op).cost;
      for (std::size_t n = 0; n < code_[pair.first].inputs().size(); ++n) {
        const Pair inputs = inputs_of(pair, n);
        if (inputs.first != inputs.second && !shared.contains(inputs)) chosen.insert(inputs);
      }
    }
    return saved - static_cast<int>(chosen.size());
  }

  Value build(Pair pair, Shared& shared, Value takes_first) {
    const auto found = shared.find(pair);
    if (found == shared.end())
      return select(takes_first, rewriter_.copy_of(pair.first), rewriter_.copy_of(pair.second));
    if (found->second) return *found->second;
    Instruction both = code_[pair.first];
    for (std::size_t n = 0; n < both.inputs().size(); ++n)
      both.arguments[n] = build(inputs_of(pair, n), shared, takes_first).id;
    return found->second.emplace(rewriter_.builder.emit(both));
  }

  const std::vector<Instruction>& code_;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> uses_;
  Rewriter rewriter_;
};

}  // namespace

Function simplify_by_ranges(const Function& function, std::span<const Encoding> encodings) {
  Rewriter rewriter(function);
  Ranges ranges(rewriter.builder.code(), encodings);
  return rewriter.run([&](ValueId /*id*/, const Instruction& instruction) {
    const std::optional<bool> decided = ranges.decide(instruction);
    return decided ? rewriter.builder.mask(*decided) : rewriter.builder.emit(instruction);
  });
}

Function simplify_by_conditions(const Function& function) { return ConditionSimplifier(function).run(); }

Function share_alike_arms(const Function& function) { return ArmSharer(function).run(); }

Function forget_destroyed_lanes(const Function& function) {
  const std::vector<Instruction>& code = function.code;
  const std::vector<Level> levels = find_levels(function, {});
  Facts facts(code);
  std::vector<bool> outlives_lane(code.size());
  for (ValueId id = code.size(); id-- > 0;) {
    const Instruction& instruction = code[id];
    if (instruction.op == Op::mark) facts.assume(instruction.arguments[0], false);
    if (outlives_lane[id] || (instruction.type == Type::none && instruction.op != Op::store_array)) {
      for (const ValueId input : instruction.inputs()) outlives_lane[input] = true;
    }
  }
  Rewriter rewriter(function);
  return rewriter.run([&](ValueId id, const Instruction& instruction) {
    const bool is_choice =
        instruction.op == Op::select && instruction.type == Type::real && !outlives_lane[id];
    const std::optional<bool> is_first = is_choice ? facts.decide(code[id].arguments[0]) : std::nullopt;
    const ValueId arm = code[id].arguments[is_first == true ? 1 : 2];
    return is_first && levels[arm] == Level::lane ? rewriter.copy_of(arm)
                                                  : rewriter.builder.emit(instruction);
  });
}

Function check_narrow_stores(const Function& function, std::span<const Encoding> encodings) {
  Rewriter rewriter(function);
  Builder& builder = rewriter.builder;
  Ranges ranges(function.code, encodings);
  const auto check = [&](const Instruction& store) {
    if (store.op != Op::store_array || encodings[store.index] != Encoding::narrow) return;
    const std::optional<Range> range = ranges.of(store.arguments[0]);
    if (range && range->is_within(0, UINT8_MAX)) return;
    const Value value = rewriter.copy_of(store.arguments[0]),
                overflows = below(builder.integer(UINT8_MAX), value);
    builder.apply(Op::skip, Type::none, {overflows}, 1);
    builder.push(QueueKind::overflow, store.index, overflows, {builder.lane(), value});
    builder.emit({.op = Op::end_skip});
  };
  return rewriter.run([&](ValueId id, const Instruction& instruction) {
    check(function.code[id]);
    return builder.emit(instruction);
  });
}

}  // namespace sparkjit::ir
