#pragma once

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "random.hpp"
#include "schema.hpp"
#include "symbols.hpp"

// Motion programs, checked. Calls are expanded, vectors are split into numbers, and every word of the
// language is spelt with the few kinds of node below, which are all that a back end has to know.
namespace sparkjit::motion {

using SlotId = std::uint32_t;

enum class Kind : std::uint8_t { number, integer, name, flag };

/// A constant, or the value that a slot has now.
struct Operand {
  Kind kind = Kind::number;
  bool is_slot = false;
  Word value = 0;

  auto operator<=>(const Operand&) const = default;
  bool is(Word constant) const { return !is_slot && value == constant; }
};

enum class Op : std::uint8_t {
  // These depend only on their operands. Arithmetic and comparisons take numbers or integers.
  copy,
  add,
  subtract,
  multiply,
  divide,
  fused,  // a * b + c, rounded once.
  less,
  less_equal,
  equal,
  both,
  either,
  opposite,
  select,
  absolute,
  square_root,
  floor,
  sine,
  cosine,
  noise,
  quotient,  // This and the next take an integer, then numbers: see scalar.hpp.
  phase,
  to_number,
  to_integer,  // Saturates.
  truncate,    // For a number that is known to fit.
  // These read the sprite or the world.
  count_down,  // Takes one from a slot that `counts_runs`, and says whether any are left.
  property,    // Property `index`.
  key,
  operand,  // The name that is operand `index` of the program.
  seen,     // Property `index` of a named sprite as the wave began, or 0.
  alive,
  lookup,  // In the world's table `index`.
  random,  // From 0 to 1, for site `index` and a count of runs.
  seed,    // The same, as the integer that a spawn's keys come from.
};

/// For the operations from `copy` to `truncate`.
Word evaluate(Op op, Kind kind, std::span<const Word> operands);

enum class NodeKind : std::uint8_t {
  define,        // `slot` begins its life as `op` of the operands.
  assign,        // `slot` takes the operand.
  set_property,  // Property `index` takes the operand.
  sequence,
  branch,   // The first child if the operand holds, else the second.
  each,     // The child, with `slot` counting up to the operand, which is the same within an instance. Its
            // draws go by how many rounds are left, so rounds in front of the others change none.
  loop,     // See `loop_part`.
  sustain,  // See `sustain_part`.
  par,
  race,
  spawn,  // Routine `index` sets up the children; the operands are a `spawn_field` each.
  send,   // The operands go to the world as a message from site `index`.
  call,   // Asks site `index` with the operands; its answers define `slot` and the slots after it.
  halt,
  destroy,
};

/// A loop runs its body, then its test, and goes round again if its operand holds.
namespace loop_part {
enum : std::size_t { body, test, over_budget };
}  // namespace loop_part

/// The only node that waits. When resumed, it runs `step_test` and ends, cutting its body off, unless
/// that operand holds. Before starting its body it does the same with `round_test`. If it `repeats`, a
/// finished body starts again: at once if it had waited, else in the next run. If not, the node ends.
namespace sustain_part {
enum : std::size_t { step_test, round_test, body };
}  // namespace sustain_part

namespace spawn_field {
enum : std::size_t { prototype, list, count, seed, first_capture };
}  // namespace spawn_field

/// Waits are numbered in the order of the text. A sustain that repeats is the first of its own range.
struct Waits {
  std::uint32_t first = 0, end = 0;

  auto operator<=>(const Waits&) const = default;
  bool any() const { return end > first; }
};

struct Node {
  NodeKind kind = NodeKind::sequence;
  Op op = Op::copy;
  bool repeats = false;
  SlotId slot = 0;
  std::uint32_t index = 0;
  std::vector<Operand> operands;
  std::vector<Node> children;
  Waits waits;
  std::uint32_t position = 0;  // In the order of the text.

  std::strong_ordering operator<=>(const Node& other) const;
  bool operator==(const Node& other) const { return std::is_eq(*this <=> other); }
};

enum class Life : std::uint8_t {
  run,       // Never read after a wait.
  waits,     // Keeps its value while one of its waits is active.
  lifelong,  // Starts at 0 and is never defined.
};

struct Slot {
  Kind kind = Kind::number;
  Life life = Life::run;
  bool is_token = false;     // Stands for something in this process, so a snapshot holds 0.
  bool counts_runs = false;  // Only `count_down` changes it, once in each run that it lives into.
  Waits waits;
  std::uint32_t last_position = 0;
  std::uint32_t kept = 0;  // Its place among the slots that outlive a run.

  auto operator<=>(const Slot&) const = default;
};

/// Code that cannot wait and is run apart from the rest: for a spawn's child, or by the host.
struct Routine {
  std::vector<SlotId> inputs;  // Parameters, then the values that it captures.
  std::uint32_t parameters = 0;
  Node body;
  std::vector<Operand> results;

  auto operator<=>(const Routine&) const = default;
};

/// Who gets a message or a call. world_tables.hpp lists their fields.
enum class Channel : std::uint8_t {
  event,
  sound,
  fault,
  blackboard,
  addition,  // To the blackboard.
  result,
  push,
  flow_source,
  flow,
  flow_path,
  command,
  play,
  collision,
  host_word,
  host_poll,
};

/// Its messages come to the same in any order.
inline bool has_no_order(Channel channel) {
  return channel == Channel::blackboard || channel == Channel::addition || channel == Channel::push;
}

struct Site {
  Channel channel = Channel::event;
  std::vector<Kind> fields;
  std::uint32_t answers = 0;
  std::uint32_t detail = 0;        // A host word, a flow's field, or an effect.
  std::vector<std::string> texts;  // A fault's message; a command's name and keys; an effect's parameters.
  /// For each argument of a host word: the routine, if it is a function.
  std::vector<std::optional<std::uint32_t>> routines;

  auto operator<=>(const Site&) const = default;
};

/// The inputs of the routines that end every run.
namespace push_sum {
enum : std::size_t { force_x, force_y, torque, at_limit, any, count };
}  // namespace push_sum

enum class Role : std::uint8_t { sprite, targeted, level_wide };

struct Code {
  Role role = Role::sprite;
  std::uint32_t budget = 0;
  /// Each run is `before`, then `body` until it waits, then `after`, then the scene's movement.
  Node before, body, after;
  std::vector<Operand> pushes;  // A `push_sum` each.
  std::vector<Slot> slots;
  std::vector<SlotId> kept_slots;
  std::vector<Routine> routines;
  std::vector<Site> sites;
  /// A run is short, and neither makes nor reads another sprite.
  bool is_light = false;
  /// It reads `hit-pos` or `hit-normal`. Otherwise any hit will do.
  bool reads_contact = false;
  /// If it listens to events: the kept slot with the first step whose events it has yet to hear, or 0
  /// before its first run.
  std::optional<SlotId> first_unheard;

  auto operator<=>(const Code&) const = default;

  // The portable form of a sprite's place in this code, the same for every back end: a bit that says it
  // has started, a bit for each wait, then a word for each kept slot, which is 0 unless the slot is live.
  // All zeros is the start.
  std::uint32_t flag_words() const { return body.waits.end / 32 + 1; }
  std::uint32_t state_words() const { return flag_words() + kept_slots.size(); }
  std::uint32_t word_of(SlotId kept_slot) const { return flag_words() + slots[kept_slot].kept; }
};

bool is_waiting(std::span<const Word> state, Waits waits);
void set_waiting(std::span<Word> state, std::uint32_t wait, bool is_active);
inline bool is_live(const Slot& slot, std::span<const Word> state) {
  return slot.life == Life::lifelong || is_waiting(state, slot.waits);
}
/// Whether a program can be at all of those waits at once.
bool is_possible(const Code& code, std::span<const Word> state);
void clear_dead_slots(const Code& code, std::span<Word> state);

/// Marks a message's site as one of `Catalog::movement`, and not of the sender's program.
inline constexpr std::uint32_t movement_site = 1U << 31;

/// Drops what nothing reads, numbers the waits, and works out how long each slot lives.
void analyse(Code& code);

/// Whether a node that is started may end in the same run.
bool may_pass(const Node& node);

/// Marks the sites of a routine's draws. They have the child's key, as the child's own draws do.
inline constexpr std::uint32_t routine_draw = 1U << 31;

/// Tells apart the draws of a site that runs more than once in a run.
template <class Int>
Int next_round(Int round, Int iteration) {
  return (round + iteration) * 0x9E3779B1U;
}

/// The salt of a draw. It uses the program's own count of runs, so that a program can change worlds.
template <class Int>
Int draw_salt(Int runs, Int round) {
  return random::mix(runs) + round;
}

/// The key of a spawn's child.
template <class Int>
Int spawned_key(Int seed, Int index) {
  return random::mix(seed + index * 0x85EBCA77U);
}

}  // namespace sparkjit::motion
