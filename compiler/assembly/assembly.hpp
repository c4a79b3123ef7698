#pragma once

#include <vector>

#include "diagnostics.hpp"
#include "links.hpp"
#include "random.hpp"
#include "schema.hpp"
#include "symbols.hpp"

// Motion-control programs, checked.
namespace sparkjit::assembly {

enum class Opcode : std::uint8_t {
  set,
  add,
  jitter,
  track,
  average,
  exit_if_equal,
  exit_if_not_equal,
  exit_if_less,
  exit_if_greater,
  chance,  // Goes on one time in `source`.
  exit_if_hit,
  exit_if_missed,
  sound,
  clone,
  join,
  leave,
  destroy,
  load_program,
  swap_program,
  exit,
};

struct Source {
  bool is_property = false;
  Word value = 0;  // A `PropertyId` or an immediate.

  auto operator<=>(const Source&) const = default;
};

/// Names are not here but in the program's operands, so programs that differ only in them share code.
struct Instruction {
  Opcode opcode = Opcode::exit;
  PropertyId target = 0;
  Source source;
  std::uint32_t operand = 0;
  random::Draw draw;

  auto operator<=>(const Instruction&) const = default;
};

using Code = std::vector<Instruction>;

/// Gives nothing if the program has faults. Instructions that can never run are checked and left out.
std::optional<Checked<Code>> check_program(const Snippet& snippet, Symbols& symbols, Schema& schema,
                                           Diagnostics& diagnostics);

/// How far `jitter` may move: the size of `amount`, but so that the range fits 32 bits.
inline Word jitter_reach(Word amount) {
  return static_cast<std::int32_t>(amount) >= 0 ? amount : std::min<Word>(-amount, INT32_MAX);
}

}  // namespace sparkjit::assembly
