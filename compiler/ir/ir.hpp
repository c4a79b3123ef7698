#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "kernel_abi.hpp"

// One flat SSA form for both languages. It describes one lane: conditions are masks, effects are masked,
// and nothing traps, so any value may be computed early or for a dead lane.
namespace sparkjit::ir {

enum class Type : std::uint8_t { none, integer, real, mask };

// name, arguments, has an effect, rough cost of the vector form
#define SPARKJIT_IR_OPS(X)                                                                                 \
  X(constant, 0, false, 0) /* `index` holds the bits */                                                    \
  X(load, 0, false, 1)     /* a column; specialising splits it into the next two */                        \
  X(base, 0, false, 0)                                                                                     \
  X(array, 0, false, 1)                                                                                    \
  X(lane, 0, false, 1)    /* the lane's place in its block */                                              \
  X(lookup, 1, false, 20) /* in table `index` */                                                           \
  X(add, 2, false, 1)                                                                                      \
  X(sub, 2, false, 1)                                                                                      \
  X(mul, 2, false, 1)                                                                                      \
  X(div, 2, false, 12)     /* floats only */                                                               \
  X(fused, 3, false, 1)    /* floats only: a * b + c, rounded once */                                      \
  X(mul_high, 2, false, 5) /* unsigned */                                                                  \
  X(wrap, 2, false, 4)     /* scalar.hpp has this and the next two */                                      \
  X(quotient, 3, false, 30)                                                                                \
  X(phase, 2, false, 32)                                                                                   \
  X(bit_and, 2, false, 1)                                                                                  \
  X(bit_or, 2, false, 1)                                                                                   \
  X(bit_xor, 2, false, 1)                                                                                  \
  X(shift_left, 2, false, 1)                                                                               \
  X(shift_right, 2, false, 1) /* unsigned */                                                               \
  X(equal, 2, false, 1)                                                                                    \
  X(less, 2, false, 1) /* signed, or false for a NaN */                                                    \
  X(less_equal, 2, false, 1)                                                                               \
  X(below, 2, false, 1) /* unsigned */                                                                     \
  X(select, 3, false, 1)                                                                                   \
  X(sqrt, 1, false, 18)                                                                                    \
  X(floor, 1, false, 2)                                                                                    \
  X(to_float, 1, false, 1)                                                                                 \
  X(truncate, 1, false, 1) /* to an integer; junk if it does not fit */                                    \
  X(reinterpret, 1, false, 0)                                                                              \
  X(skip, 1, false, 0) /* up to `end_skip`, nothing changes in a lane outside the mask */                  \
  X(end_skip, 0, false, 0)                                                                                 \
  X(merge, 2, false, 0) /* after `end_skip`: a value from before the skip, and from inside */              \
  X(loop, 0, true, 0)                                                                                      \
  X(carry, 1, false, 0) /* after `loop`: its argument, then what `next` gave it */                         \
  X(next, 2, false, 0)  /* before `again`: a carry, and its value in the next round */                     \
  X(again, 1, true, 20) /* ends the loop unless a live lane is in the mask */                              \
  X(store, 1, true, 1)  /* to a column, after all else; splits into the next two */                        \
  X(store_base, 1, true, 0)                                                                                \
  X(store_array, 1, true, 1)                                                                               \
  X(mark, 1, true, 2)       /* tells the runtime which lanes are in the mask */                            \
  X(argument, 1, true, 1)   /* row `slot` of the next call */                                              \
  X(call, 1, true, 200)     /* asks site `index` about the live lanes in the mask; it has `slot` rows */   \
  X(answer, 1, false, 1)    /* row `slot` of the call just made */                                         \
  X(field, 2, true, 4)      /* a value and a mask: field `slot` of the next push to queue `index` */       \
  X(push, 1, true, 3)       /* adds a row for each live lane in the mask */                                \
  X(parameter, 0, false, 0) /* a constant that the call brings, so that programs can share machine code */ \
  X(unchanged, 0, false, 0) /* `KernelCall::is_unchanged`, as a mask */

enum class Op : std::uint8_t {
#define SPARKJIT_IR_NAME(name, ...) name,
  SPARKJIT_IR_OPS(SPARKJIT_IR_NAME)
#undef SPARKJIT_IR_NAME
};

struct OpInfo {
  std::string_view name;
  std::uint8_t arguments;
  bool has_effect;
  std::uint8_t cost;
};

const OpInfo& info(Op op);
/// Whether its result depends on its arguments alone.
constexpr bool is_arithmetic(Op op) { return op >= Op::add && op <= Op::reinterpret; }

using ValueId = std::uint32_t;

struct Instruction {
  Op op = Op::constant;
  Type type = Type::none;
  std::array<ValueId, 3> arguments{};
  std::uint32_t index = 0;
  std::uint32_t slot = 0;

  auto operator<=>(const Instruction&) const = default;
  std::span<const ValueId> inputs() const { return {arguments.data(), info(op).arguments}; }
};

enum class QueueKind : std::uint8_t {
  clone,
  spawn,
  message,
  overflow,  // Lanes whose values do not fit the byte that column `site` has for each: the lane, and the
             // value.
};

struct Queue {
  QueueKind kind = QueueKind::clone;
  std::uint32_t site = 0;
  std::uint32_t fields = 0;
  /// Then a lane may add many rows, and the last field is the lane, to put them in one order.
  bool in_loop = false;

  auto operator<=>(const Queue&) const = default;
};

struct Function {
  std::vector<Instruction> code;
  std::vector<Queue> queues;
  std::uint32_t marks = 0;
  bool mark_destroys = false;  // It has one mark, and nothing will read the columns of the lanes in that.

  auto operator<=>(const Function&) const = default;
};

/// How often a value must be computed.
enum class Level : std::uint8_t {
  block,   // Once, before the loop over the lanes.
  vector,  // As one scalar for a whole vector, inside a loop of the program.
  lane,
};

/// `encodings` is by column.
std::vector<Level> find_levels(const Function& function, std::span<const Encoding> encodings);

/// By value: whether it lies in a skip that few vectors enter.
std::vector<bool> find_rare(const Function& function);

/// Removes what no effect needs, and the skips that `keeps_skip` turns down.
void prune(Function& function, const std::vector<bool>& keeps_skip = {});

/// Throws `std::logic_error` unless regions nest, and each argument has the right type and is in reach.
void verify(const Function& function);

std::string to_string(const Function& function, std::span<const Level> levels);

}  // namespace sparkjit::ir
