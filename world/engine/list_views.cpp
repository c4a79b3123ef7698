#include "list_views.hpp"

namespace sparkjit {
namespace {

/// Added to the version of a block whose newborns are hidden, since its contents then differ.
constexpr std::uint64_t version_without_newborns = std::uint64_t{1} << 63;

}  // namespace

std::uint64_t ListViews::count(std::size_t list) {
  access_.require_readable();
  const Simulations::List& found = simulations_.list(list);
  instances_.settle();
  Simulation* const simulation = simulations_.find(found.place);
  return simulation != nullptr ? simulation->state().backend->count(*found.id) : 0;
}

void ListViews::visit(std::size_t list, bool only_drawn, const Visitor& visitor) {
  access_.require_readable();
  const Simulations::List& found = simulations_.list(list);
  Simulation* const simulation = simulations_.find(found.place);
  instances_.settle();
  if (simulation == nullptr) return;
  SimulationState& state = simulation->state();
  const Schema& schema = state.catalog.schema;
  const std::optional<PropertyId> angle = schema.find("angle"), scale = schema.find("scale"),
                                  red = schema.find("red");
  Arrays& arrays = arrays_[{list, only_drawn}];
  if (state.has_instances()) {
    if (!arrays.in_world) arrays.in_world = std::make_unique<WorldFrameView>();
    arrays.in_world->begin(state, simulations_.places()[found.place].first_look);
  }

  const Access::Counted reading = access_.reading();
  std::size_t masks = 0;
  // Copies, since the visitor may read another list, and the back end then uses its own again.
  std::vector<ColumnView> columns, past;
  state.backend->visit_list(*found.id, [&](SpriteRun run) {
    columns.assign(run.columns.begin(), run.columns.end());
    past.assign(run.past.begin(), run.past.end());
    run.columns = columns;
    const auto optional = [&](std::optional<PropertyId> id, float otherwise) {
      return id ? run.property(*id) : ColumnView{.base = bits_of(otherwise), .is_float = true};
    };
    const auto several = [&](std::optional<PropertyId> first, std::size_t count) {
      return run.columns.subspan(column::of(first.value_or(0)), first ? count : 0);
    };
    BlockView block{
        run.lanes,
        run.live_count,
        run.live,
        state.has_instances() ? ++last_version_ : run.version + simulation->growth().version_offset(),
        run.property(property::xpos),
        run.property(property::ypos),
        run.property(property::xvel),
        run.property(property::yvel),
        run.property(property::frame),
        run.property(property::tick),
        run[column::look],
        optional(angle, 0),
        optional(scale, 1),
        several(red, property::tint_names.size()),
        past,
        several(schema.heading(), 2)};
    if (only_drawn) {
      if (masks == arrays.masks.size()) arrays.masks.emplace_back();
      masks += hide_unrun(*simulation, run, block, arrays.masks[masks]) ? 1 : 0;
    }
    if (block.live_count == 0) return;
    if (state.has_instances()) arrays.in_world->transform(run, block);
    visitor(block, run);
  });
}

bool ListViews::hide_unrun(Simulation& simulation, const SpriteRun& run, BlockView& block,
                           std::vector<std::uint64_t>& live) {
  const std::vector<bool>& is_run = simulation.is_run_by_steps();
  const InstanceTable& instances = simulation.state().instances;
  const bool runs =
      std::ranges::any_of(run.lists, [&](ListId list) { return list < is_run.size() && is_run[list]; });
  const ColumnView first_step = runs ? run[column::first_step] : ColumnView{};
  const bool has_new_instance =
      simulation.state().has_instances() &&
      std::ranges::any_of(instances.by_age, [&](Word slot) { return instances[slot].steps == 0; });
  if (first_step.width == 0 && first_step.base == 0 && !has_new_instance) return false;

  live.assign(words_for(block.lanes), 0);
  block.live_count = 0;
  for (std::uint32_t lane = 0; lane < block.lanes && (first_step.width != 0 || first_step.base == 0);
       ++lane) {
    const bool is_drawn = block.is_live(lane) && first_step.bits(lane) == 0 &&
                          (!has_new_instance || instances[run[column::instance].bits(lane)].steps > 0);
    live[lane / 64] |= std::uint64_t{is_drawn} << lane % 64;
    block.live_count += is_drawn ? 1 : 0;
  }
  block.live = block.live_count < block.lanes ? live.data() : nullptr;
  block.version += version_without_newborns;
  return true;
}

}  // namespace sparkjit
