#include "world_access.hpp"

// How the host reads a list.
namespace sparkjit {
namespace {

/// Added to the version of a block whose newborns are hidden, since its contents then differ.
constexpr std::uint64_t version_without_newborns = std::uint64_t{1} << 63;

/// Calls `visit(block, run)`.
void for_each_block(Engine& engine, std::size_t list, auto visit) {
  const Symbols& symbols = engine.scene.symbols;
  const std::optional<PropertyId> angle = symbols.find_property("angle"),
                                  scale = symbols.find_property("scale"), red = symbols.find_property("red"),
                                  heading = symbols.heading();
  const ListId id = checked_list(engine, list);
  const Engine::Counted reading = engine.reading();
  // A copy, since the visitor may read another list, and the back end then uses its own again.
  std::vector<ColumnView> all, past;
  engine.backend->visit_list(id, [&](const SpriteRun& run) {
    all.assign(run.properties.begin(), run.properties.end());
    past.assign(run.past.begin(), run.past.end());
    const auto optional = [&](std::optional<PropertyId> property, float otherwise) {
      return property ? all[*property] : ColumnView{.base = bits_of(otherwise), .is_float = true};
    };
    const auto several = [&](std::optional<PropertyId> first, std::size_t count) {
      return std::span(all).subspan(first.value_or(0), first ? count : 0);
    };
    visit(BlockView{run.lanes, run.live_count, run.live, run.version + engine.version_offset,
                    all[property::xpos], all[property::ypos], all[property::xvel], all[property::yvel],
                    all[property::frame], all[property::tick], run.look, optional(angle, 0),
                    optional(scale, 1), several(red, property::tint_names.size()), past, several(heading, 2)},
          run);
  });
}

/// `live` takes the block's lanes that have had a run.
void hide_newborns(BlockView& block, const ColumnView& first_step, std::vector<std::uint64_t>& live) {
  live.assign((block.lanes + 63) / 64, 0);
  block.live_count = 0;
  for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
    const std::uint64_t is_drawn = block.is_live(lane) && first_step.bits(lane) == 0 ? 1 : 0;
    live[lane / 64] |= is_drawn << lane % 64;
    block.live_count += is_drawn;
  }
  block.live = block.live_count < block.lanes ? live.data() : nullptr;
  block.version += version_without_newborns;
}

}  // namespace

SpriteState SpriteState::from(const BlockView& block, std::size_t lane) {
  return {block.xpos[lane],
          block.ypos[lane],
          block.xvel[lane],
          block.yvel[lane],
          static_cast<std::int32_t>(block.frame.bits(lane)),
          static_cast<std::int32_t>(block.tick.bits(lane)),
          block.xpos.is_float};
}

void World::visit(std::size_t list, const std::function<void(const BlockView&)>& visitor) const {
  for_each_block(*engine_, list, [&](const BlockView& block, const SpriteRun& /*run*/) { visitor(block); });
}

void World::visit_drawn(std::size_t list, const std::function<void(const BlockView&)>& visitor) const {
  std::size_t masks = 0;
  for_each_block(*engine_, list, [&](BlockView block, const SpriteRun& run) {
    const ColumnView& first_step = run.properties[property::first_step];
    if ((first_step.width != 0 || first_step.base != 0) && engine_->steps_run(run.lists)) {
      if (first_step.width == 0) return;
      std::vector<std::vector<std::uint64_t>>& kept = engine_->drawn_lanes[list];
      hide_newborns(block, first_step, masks < kept.size() ? kept[masks] : kept.emplace_back());
      ++masks;
    }
    if (block.live_count > 0) visitor(block);
  });
}

std::vector<SpriteState> World::sprites(std::size_t list) const {
  std::vector<SpriteState> states;
  states.reserve(count(list));
  visit(list, [&](const BlockView& block) {
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (block.is_live(lane)) states.push_back(SpriteState::from(block, lane));
    }
  });
  return states;
}

}  // namespace sparkjit
