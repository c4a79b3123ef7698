#include "ir.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sparkjit::ir {
namespace {

constexpr std::array op_infos{
#define SPARKJIT_IR_INFO(name, ...) OpInfo{#name, __VA_ARGS__},
    SPARKJIT_IR_OPS(SPARKJIT_IR_INFO)
#undef SPARKJIT_IR_INFO
};

Level level_of(const Instruction& instruction, const std::vector<Level>& levels,
               std::span<const Encoding> encodings) {
  Level level = Level::block;
  for (const ValueId input : instruction.inputs()) level = std::max(level, levels[input]);
  switch (instruction.op) {
    case Op::load: return encodings[instruction.index] == Encoding::uniform ? Level::block : Level::lane;
    case Op::array:
    case Op::lane:
    case Op::store_array:
    case Op::argument:
    case Op::call:
    case Op::push: return Level::lane;
    case Op::field: return levels[instruction.arguments[0]] == Level::block ? Level::block : Level::lane;
    case Op::mark: return level == Level::block ? Level::block : Level::lane;
    // Skipping changes no result, so a value that is computed before the loop needs no merge.
    case Op::merge: return levels[instruction.arguments[1]] == Level::block ? Level::block : level;
    case Op::skip:
    case Op::end_skip:
    case Op::loop:
    case Op::carry:
    case Op::next:
    case Op::again: return std::max(level, Level::vector);
    default: return level;
  }
}

/// For each `skip`, `end_skip` and `merge`, the skip that it belongs to; for each `carry`, its `next`.
std::vector<ValueId> find_partners(const Function& function) {
  std::vector<ValueId> partners(function.code.size()), open;
  ValueId closed = 0;
  for (ValueId id = 0; id < function.code.size(); ++id) {
    const Instruction& instruction = function.code[id];
    if (instruction.op == Op::skip) open.push_back(partners[id] = id);
    if (instruction.op == Op::end_skip) {
      closed = open.back();
      open.pop_back();
    }
    if (instruction.op == Op::end_skip || instruction.op == Op::merge) partners[id] = closed;
    if (instruction.op == Op::next) partners[instruction.arguments[0]] = id;
  }
  return partners;
}

}  // namespace

const OpInfo& info(Op op) { return op_infos[static_cast<std::size_t>(op)]; }

std::vector<Level> find_levels(const Function& function, std::span<const Encoding> encodings) {
  std::vector<Level> levels(function.code.size(), Level::block);
  for (bool changed = true; changed;) {
    changed = false;
    for (ValueId id = 0; id < function.code.size(); ++id) {
      const Instruction& instruction = function.code[id];
      levels[id] = std::max(levels[id], level_of(instruction, levels, encodings));
      if (instruction.op == Op::next && levels[instruction.arguments[0]] < levels[id]) {
        levels[instruction.arguments[0]] = levels[id];
        changed = true;
      }
    }
  }
  return levels;
}

std::vector<bool> find_rare(const Function& function) {
  std::vector<bool> is_rare, open{false};
  for (const Instruction& instruction : function.code) {
    if (instruction.op == Op::skip) open.push_back(open.back() || instruction.index != 0);
    if (instruction.op == Op::end_skip) open.pop_back();
    is_rare.push_back(open.back());
  }
  return is_rare;
}

void prune(Function& function, const std::vector<bool>& keeps_skip) {
  std::vector<Instruction>& code = function.code;
  const std::vector<ValueId> partners = find_partners(function);
  const auto is_dropped = [&](ValueId id) { return !keeps_skip.empty() && !keeps_skip[partners[id]]; };

  std::vector<ValueId> pending;
  for (ValueId id = 0; id < code.size(); ++id) {
    const bool bounds_skip = code[id].op == Op::skip || code[id].op == Op::end_skip;
    if (info(code[id].op).has_effect || (bounds_skip && !is_dropped(id))) pending.push_back(id);
  }
  std::vector<bool> needed(code.size());
  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    if (needed[id]) continue;
    needed[id] = true;
    const auto inputs = code[id].inputs().subspan(code[id].op == Op::merge && is_dropped(id) ? 1 : 0);
    pending.insert(pending.end(), inputs.begin(), inputs.end());
    if (code[id].op == Op::carry) pending.push_back(partners[id]);
  }

  std::vector<Instruction> kept;
  std::vector<ValueId> moved(code.size());
  for (ValueId id = 0; id < code.size(); ++id) {
    if (!needed[id]) continue;
    Instruction instruction = code[id];
    for (std::size_t n = 0; n < instruction.inputs().size(); ++n) {
      instruction.arguments[n] = moved[instruction.arguments[n]];
    }
    if (instruction.op == Op::merge && is_dropped(id)) {
      moved[id] = instruction.arguments[1];
    } else {
      moved[id] = kept.size();
      kept.push_back(instruction);
    }
  }
  code = std::move(kept);
}

std::string to_string(const Function& function, std::span<const Level> levels) {
  constexpr std::array type_names{"", "int", "float", "mask"};
  constexpr std::array level_names{"block", "vector", "lane"};
  constexpr std::array indexed{Op::load,        Op::base, Op::array, Op::lookup, Op::store, Op::store_base,
                               Op::store_array, Op::mark, Op::field, Op::push,   Op::call};
  std::string text;
  int depth = 0;
  for (ValueId id = 0; id < function.code.size(); ++id) {
    const Instruction& instruction = function.code[id];
    const Op op = instruction.op;
    depth -= op == Op::end_skip || op == Op::again;
    text += fmt::format("  {:<7}{:{}}", level_names[static_cast<int>(levels[id])], "", 2 * depth);
    depth += op == Op::skip || op == Op::loop;
    if (instruction.type != Type::none) {
      text += fmt::format("%{}: {} = ", id, type_names[static_cast<int>(instruction.type)]);
    }
    text += info(op).name;
    if (op == Op::constant) {
      text += instruction.type == Type::real
                  ? fmt::format(" {}", sparkjit::float_of(instruction.index))
                  : fmt::format(" {}", static_cast<std::int32_t>(instruction.index));
    }
    if (std::ranges::count(indexed, op) > 0) text += fmt::format("[{}]", instruction.index);
    if (op == Op::field || op == Op::argument || op == Op::answer)
      text += fmt::format("[{}]", instruction.slot);
    for (const ValueId input : instruction.inputs()) text += fmt::format(" %{}", input);
    text += '\n';
  }
  return text;
}

}  // namespace sparkjit::ir
