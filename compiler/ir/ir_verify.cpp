#include <fmt/format.h>

#include <algorithm>

#include <stdexcept>

#include "ir.hpp"

namespace sparkjit::ir {
namespace {

bool has_right_types(const Function& function, const Instruction& instruction) {
  const auto type = [&](std::size_t n) { return function.code[instruction.arguments[n]].type; };
  const auto all_are = [&](Type wanted) {
    return std::ranges::all_of(instruction.inputs(),
                               [&](ValueId id) { return function.code[id].type == wanted; });
  };
  const Type result = instruction.type;
  const bool is_number = result == Type::integer || result == Type::real;
  switch (instruction.op) {
    case Op::constant: return result != Type::none;
    case Op::unchanged: return result == Type::mask;
    case Op::load:
    case Op::base:
    case Op::array:
    case Op::parameter:
    case Op::answer: return is_number;
    case Op::lookup: return is_number && all_are(Type::integer);
    case Op::add:
    case Op::sub:
    case Op::mul: return is_number && all_are(result);
    case Op::div:
    case Op::fused:
    case Op::sqrt:
    case Op::floor: return result == Type::real && all_are(result);
    case Op::lane:
    case Op::mul_high:
    case Op::wrap:
    case Op::shift_left:
    case Op::shift_right: return result == Type::integer && all_are(result);
    case Op::quotient:
    case Op::phase: return result == Type::real && type(0) == Type::integer && type(1) == Type::real;
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return result != Type::real && all_are(result);
    case Op::equal:
    case Op::less:
    case Op::less_equal: return result == Type::mask && type(0) != Type::mask && all_are(type(0));
    case Op::below: return result == Type::mask && all_are(Type::integer);
    case Op::select: return type(0) == Type::mask && type(1) == result && type(2) == result;
    case Op::to_float: return result == Type::real && all_are(Type::integer);
    case Op::truncate: return result == Type::integer && all_are(Type::real);
    case Op::reinterpret: return is_number && type(0) != Type::mask;
    case Op::merge:
    case Op::carry: return all_are(result);
    case Op::next: return function.code[instruction.arguments[0]].op == Op::carry && all_are(type(0));
    case Op::skip:
    case Op::again:
    case Op::call: return all_are(Type::mask);
    case Op::mark: return all_are(Type::mask) && instruction.index < function.marks;
    case Op::push: return all_are(Type::mask) && instruction.index < function.queues.size();
    case Op::field:
      return type(0) != Type::mask && type(1) == Type::mask && instruction.index < function.queues.size() &&
             instruction.slot < function.queues[instruction.index].fields;
    case Op::store:
    case Op::store_base:
    case Op::store_array:
    case Op::argument: return type(0) != Type::mask;
    case Op::end_skip:
    case Op::loop: return true;
  }
  return false;
}

}  // namespace

void verify(const Function& function) {
  std::vector<Op> open;
  for (ValueId id = 0; id < function.code.size(); ++id) {
    const Instruction& instruction = function.code[id];
    const auto require = [&](bool holds, std::string_view fault) {
      if (!holds)
        throw std::logic_error(fmt::format("sparkjit made a malformed kernel: %{}, a {}, {}", id,
                                           info(instruction.op).name, fault));
    };
    for (const ValueId input : instruction.inputs()) require(input < id, "comes before its argument");
    require(has_right_types(function, instruction), "has a wrong type");
    if (instruction.op == Op::skip || instruction.op == Op::loop) open.push_back(instruction.op);
    if (instruction.op == Op::end_skip || instruction.op == Op::again) {
      require(!open.empty() && open.back() == (instruction.op == Op::again ? Op::loop : Op::skip),
              "ends nothing");
      open.pop_back();
    }
    if (id + 1 == function.code.size()) require(open.empty(), "leaves a region open");
  }
}

}  // namespace sparkjit::ir
