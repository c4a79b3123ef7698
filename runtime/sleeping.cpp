#include "sleeping.hpp"

namespace sparkjit {
namespace {

/// Looking at every lane costs about as much as this many runs.
constexpr Word shortest_sleep = 32;

/// Whether `%end-own-run` in the prelude would change nothing but `tick`.
bool is_at_rest(const Schema& schema, const Block& block) {
  const auto holds_for_all = [&](std::optional<PropertyId> id, auto holds) {
    if (!id) return true;
    const Column& column = block.columns[column::of(*id)];
    if (column.encoding == Encoding::uniform) return holds(column.base);
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (!holds(column[lane]) && block.live_bits.test(lane)) return false;
    }
    return true;
  };
  const auto is_zero = [&](std::optional<PropertyId> id) {
    return holds_for_all(id, [](Word bits) { return bits == 0; });
  };
  const auto is_unwound = [](Word angle) { return std::abs(float_of(angle)) < 1608; };
  if (!is_zero(property::xvel) || !is_zero(property::yvel)) return false;
  const std::optional<PropertyId> spin = schema.find("spin");
  return (!spin || (is_zero(spin) && holds_for_all(schema.find("angle"), is_unwound))) &&
         is_zero(schema.find("drag")) && !schema.find("%power-so-far") && !schema.find("%stalled");
}

}  // namespace

void try_to_sleep(const Storage& storage, Block& block) {
  const motion::StateLayout* const state = storage.codes[block.code].state.get();
  if (state == nullptr || block.runs_since_look++ % shortest_sleep != 0 || !is_at_rest(storage.schema, block))
    return;
  const Column* const locals = &block.columns[storage.schema.first_local()];
  Word runs = UINT32_MAX;
  for (std::uint32_t lane = 0; lane < block.lanes && runs >= shortest_sleep; ++lane) {
    if (block.live_bits.test(lane))
      runs = std::min(runs, state->idle_runs([&](std::uint32_t local) { return locals[local][lane]; }));
  }
  if (runs < shortest_sleep) return;
  block.runs_to_sleep = runs;
  block.kernel = nullptr;  // Its counters must be made ready again when it wakes.
}

void clamp_counters(Storage& storage, Block& block) {
  const motion::StateLayout* const state = storage.codes[block.code].state.get();
  for (std::uint32_t local = 0; state != nullptr && local < state->locals(); ++local) {
    Column& column = block.columns[storage.schema.first_local() + local];
    if (state->is_counter(local) && static_cast<std::int32_t>(column.base) < 0)
      storage.blocks.map(block, column, [](Word count) -> Word { return std::max<std::int32_t>(count, 1); });
  }
}

void run_asleep(const Storage& storage, Block& block) {
  const motion::StateLayout& state = *storage.codes[block.code].state;
  --block.runs_to_sleep;
  block.version = 0;
  ++block.columns[column::of(property::tick)].base;
  for (std::uint32_t local = 0; local < state.locals(); ++local) {
    if (state.is_counter(local)) --block.columns[storage.schema.first_local() + local].base;
  }
}

}  // namespace sparkjit
