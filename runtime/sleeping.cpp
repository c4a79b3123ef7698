#include "sleeping.hpp"

namespace sparkjit {
namespace {

/// Looking at every lane costs about as much as this many runs.
constexpr Word shortest_sleep = 32;

bool is_at_rest(const Schema& schema, const Block& block) {
  const auto is_zero = [&](std::optional<PropertyId> id) {
    if (!id) return true;
    const Column& column = block.columns[column::of(*id)];
    const std::uint32_t lanes = column.encoding == Encoding::uniform ? 1 : block.lanes;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      if (column[lane] << 1 != 0 && (lanes == 1 || block.live_bits.test(lane))) return false;
    }
    return true;
  };
  // A flow could move what has drag, and these sensors change in any run.
  return is_zero(property::xvel) && is_zero(property::yvel) && is_zero(schema.find("spin")) &&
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
  block.kernel = nullptr;  // It will need its counters' bases to be 0 again.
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
