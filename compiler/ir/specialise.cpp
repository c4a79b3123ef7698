#include "specialise.hpp"

#include <algorithm>
#include <utility>

#include "ir_builder.hpp"
#include "optimise.hpp"

namespace sparkjit::ir {
namespace {

/// A mispredicted branch costs about this many vector operations, and one lane in a round is enough to take
/// it.
constexpr std::uint32_t least_cost_to_skip_lanes = 96;
constexpr std::uint32_t least_cost_to_skip_block = 2;

/// Rewrites loads and stores in terms of bases and arrays. An integer is tracked as a part that varies
/// plus a part that does not, so adding a constant to a column changes its base and touches no array.
class Splitter {
 public:
  Splitter(const Function& source, const std::vector<ColumnUse>& columns)
      : source_(source),
        columns_(columns),
        encodings_(encodings_by_column(columns)),
        levels_(find_levels(source, encodings_)),
        builder_(source) {}

  Function split() {
    // A value that enters a merge or a carry must be whole before the edge of that region.
    std::vector<bool> crosses_edge(source_.code.size());
    for (const Instruction& instruction : source_.code) {
      if (instruction.op != Op::merge && instruction.op != Op::carry && instruction.op != Op::next) continue;
      for (const ValueId input : instruction.inputs()) crosses_edge[input] = true;
    }
    for (ValueId id = 0; id < source_.code.size(); ++id) {
      const Sum sum = rewrite(source_.code[id], levels_[id]);
      sums_.push_back(crosses_edge[id] && sum.varying ? Sum{whole(sum), std::nullopt} : sum);
    }
    return builder_.finish();
  }

 private:
  struct Sum {
    std::optional<Value> varying, fixed;
  };

  Sum rewrite(const Instruction& instruction, Level level) {
    const auto input = [&](std::size_t n) { return sums_[instruction.arguments[n]]; };
    const Op op = instruction.op;
    if (op == Op::load) return load(instruction);
    if (op == Op::store) return store(instruction.index, input(0));
    if (op == Op::merge && level == Level::block) return input(1);
    if (level != Level::block && instruction.type == Type::integer) {
      if (op == Op::add)
        return {add(input(0).varying, input(1).varying), add(input(0).fixed, input(1).fixed)};
      if (op == Op::select && !input(0).varying && input(1).varying && input(2).varying &&
          input(1).varying->is(*input(2).varying)) {
        return {input(1).varying, select(*input(0).fixed, fixed_part(input(1)), fixed_part(input(2)))};
      }
    }
    Instruction copy = instruction;
    for (std::size_t n = 0; n < instruction.inputs().size(); ++n) copy.arguments[n] = whole(input(n)).id;
    const Value value = builder_.emit(copy);
    return level == Level::block || value.constant() ? Sum{std::nullopt, value} : Sum{value, std::nullopt};
  }

  Sum load(const Instruction& instruction) {
    const auto part = [&](Op op) {
      return builder_.emit({.op = op, .type = instruction.type, .index = instruction.index});
    };
    if (encodings_[instruction.index] == Encoding::uniform) return {std::nullopt, part(Op::base)};
    if (!has_base(instruction.index, instruction.type)) return {part(Op::array), std::nullopt};
    return {part(Op::array), part(Op::base)};
  }

  Sum store(ColumnId id, const Sum& sum) {
    const auto put = [&](Op op, Value value) { builder_.apply(op, Type::none, {value}, id); };
    if (!sum.varying && encodings_[id] == Encoding::uniform) {
      put(Op::store_base, *sum.fixed);
    } else if (sum.varying && has_base(id, sum.varying->type())) {
      const Instruction& source = builder_[sum.varying->id];
      if (source.op != Op::array || source.index != id) put(Op::store_array, *sum.varying);
      put(Op::store_base, fixed_part(sum));
    } else {
      put(Op::store_array, whole(sum));
      put(Op::store_base, builder_.integer(0));
    }
    return {};
  }

  bool has_base(ColumnId id, Type type) const {
    return type == Type::integer && std::ranges::lower_bound(columns_, id, {}, &ColumnUse::column)->has_base;
  }

  static std::optional<Value> add(std::optional<Value> a, std::optional<Value> b) {
    return a && b ? *a + *b : a ? a : b;
  }

  static Value whole(const Sum& sum) { return *add(sum.varying, sum.fixed); }
  Value fixed_part(const Sum& sum) { return sum.fixed.value_or(builder_.integer(0)); }

  const Function& source_;
  const std::vector<ColumnUse>& columns_;
  std::vector<Encoding> encodings_;
  std::vector<Level> levels_;
  Builder builder_;
  std::vector<Sum> sums_;
};

std::vector<bool> find_skips_that_pay(const Function& function, const std::vector<Level>& levels) {
  std::vector<bool> pays(function.code.size());
  std::vector<std::pair<ValueId, std::uint32_t>> open;
  std::uint32_t cost = 0;
  for (ValueId id = 0; id < function.code.size(); ++id) {
    const Instruction& instruction = function.code[id];
    if (levels[id] != Level::block) cost += info(instruction.op).cost;
    if (instruction.op == Op::skip) open.emplace_back(id, cost);
    if (instruction.op != Op::end_skip) continue;
    const auto [skip, cost_before] = open.back();
    open.pop_back();
    const bool predictable = levels[skip] != Level::lane || function.code[skip].index != 0;
    pays[skip] = cost - cost_before >= (predictable ? least_cost_to_skip_block : least_cost_to_skip_lanes);
  }
  return pays;
}

/// Notes that a column is given an array. Returns whether the kernel must then be given it in another
/// encoding.
bool widen(std::vector<ColumnUse>& columns, ColumnId id, bool repeats) {
  ColumnUse& use = *std::ranges::lower_bound(columns, id, {}, &ColumnUse::column);
  use.after = use.may_be_bytes && use.before != Encoding::wide ? Encoding::narrow : Encoding::wide;
  if (use.before == use.after || (use.before == Encoding::uniform && !repeats)) return false;
  use.before = use.after;
  return true;
}

/// Levels alone find most of what splitting would, in a small part of the time.
void widen_what_varies(const Function& function, std::vector<ColumnUse>& columns) {
  for (bool changed = true; std::exchange(changed, false);) {
    const std::vector<Encoding> encodings = encodings_by_column(columns);
    const std::vector<Level> levels = find_levels(function, encodings);
    for (const Instruction& store : function.code) {
      if (store.op == Op::store && encodings[store.index] == Encoding::uniform &&
          levels[store.arguments[0]] != Level::block)
        changed |= widen(columns, store.index, true);
    }
  }
}

}  // namespace

std::vector<Encoding> encodings_by_column(const std::vector<ColumnUse>& columns) {
  std::vector<Encoding> encodings(columns.empty() ? 0 : columns.back().column + 1);
  for (const ColumnUse& use : columns) encodings[use.column] = use.before;
  return encodings;
}

std::vector<ColumnId> touched_columns(const Function& function) {
  std::vector<ColumnId> columns;
  for (const Instruction& instruction : function.code) {
    if (instruction.op == Op::load || instruction.op == Op::store) columns.push_back(instruction.index);
  }
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

Variant specialise(const Function& function, std::vector<ColumnUse> columns, bool repeats) {
  if (repeats) widen_what_varies(function, columns);
  Function split;
  for (bool changed = true; std::exchange(changed, false);) {
    split = split_columns(function, columns);
    for (const Instruction& store : split.code) {
      if (store.op == Op::store_array) changed |= widen(columns, store.index, repeats);
    }
  }
  return optimise(std::move(split), std::move(columns));
}

Function split_columns(const Function& function, const std::vector<ColumnUse>& columns) {
  return Splitter(function, columns).split();
}

Variant optimise(Function split, std::vector<ColumnUse> columns) {
  const std::vector<Encoding> encodings = encodings_by_column(columns);
  split = simplify_by_ranges(split, encodings);
  prune(split, find_skips_that_pay(split, find_levels(split, {})));
  // Without the skips that were dropped, equal values in them become one.
  split = share_alike_arms(simplify_by_conditions(simplify_by_ranges(split, encodings)));
  if (split.mark_destroys) split = forget_destroyed_lanes(split);
  for (ColumnUse& use : columns) use.may_be_bytes = use.may_be_bytes && use.after == Encoding::narrow;
  if (std::ranges::any_of(columns, &ColumnUse::may_be_bytes)) split = check_narrow_stores(split, encodings);
  verify(split);
  std::vector<Level> levels = find_levels(split, {});
  return {std::move(split), std::move(levels), std::move(columns)};
}

std::vector<Word> lift_constants(Variant& variant) {
  std::vector<Instruction>& code = variant.function.code;
  // SSE2 shifts slowly by what it does not know.
  std::vector<bool> stays(code.size());
  for (const Instruction& instruction : code) {
    if (instruction.op == Op::shift_left || instruction.op == Op::shift_right)
      stays[instruction.arguments[1]] = true;
  }
  std::vector<Word> values;
  for (ValueId id = 0; id < code.size(); ++id) {
    if (code[id].op != Op::constant || code[id].type == Type::mask || stays[id]) continue;
    code[id].op = Op::parameter;
    values.push_back(std::exchange(code[id].index, values.size()));
  }
  return values;
}

}  // namespace sparkjit::ir
