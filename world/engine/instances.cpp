// What the host does to instances. instance_steps.cpp has what steps do.

#include "instances.hpp"

#include <fmt/format.h>

#include "instance_sprites.hpp"

namespace sparkjit {
namespace {

constexpr std::size_t finished_names_kept = 1024;

void check_tint(const Color& tint) {
  for (const float part : {tint.red, tint.green, tint.blue, tint.alpha}) {
    if (!(part >= 0 && part <= 4))
      throw Error("each part of a tint is a factor from 0 to 4, and 1 changes nothing");
  }
}

void check_placement(const Placement& placement) {
  if (!placement.is_valid())
    throw Error("an instance's place and angle must be finite, and its scale from 0.000001 to 1000000");
}

NameId find_parameter(const Effect& effect, std::string_view name) {
  const Catalog& catalog = effect.catalog;
  const NameId id = catalog.symbols.find(name);
  // A program may also read one by a name that it holds in a variable.
  if (id != 0) return id;
  std::vector<std::string_view> known;
  known.reserve(catalog.needs.read_parameters.size());
  for (const NameId read : catalog.needs.read_parameters) known.emplace_back(catalog.symbols.spelling(read));
  throw Error("neither the effect's [params] nor its programs name " + quote(name) + suggestion(name, known));
}

}  // namespace

Instances::Found Instances::require(std::uint64_t id) const {
  const auto home = homes_.find(id);
  if (home == homes_.end())
    throw Error(fmt::format("the instance {} has finished, or is not of this world", id));
  Simulation& simulation = *simulations_.find(home->second.place);
  return {simulation, simulation.state().instances[home->second.slot]};
}

std::uint64_t Instances::play(std::uint32_t place, const PlayOptions& options) {
  PlayRequest request{place,
                      0,
                      0,
                      {options.at, options.angle, options.scale},
                      options.tint,
                      options.seed,
                      {},
                      options.parameters};
  if (options.attach) {
    simulations_.scene().state().ids.require(*options.attach);
    request.attachment = {*options.attach};
  }
  check(request);
  const Access::Busy busy(world_.access);
  world_.events.begin_pass();
  const std::uint64_t id = start(request);
  if (options.name.empty()) return id;
  if (names.size() >= 2 * (homes_.size() + finished_names_kept))
    std::erase_if(names, [&](const auto& entry) { return !homes_.contains(entry.second); });
  return names[fold_case(options.name)] = id;
}

Instance* Instances::displaced_by(const PlayRequest& request) const {
  Simulation* const simulation = simulations_.find(request.place);
  if (simulation == nullptr) return nullptr;
  SimulationState& state = simulation->state();
  const std::uint32_t most = simulations_.places()[request.place].as.max_instances;
  if (state.instances.live < most) return nullptr;
  if (!state.parent->has_instances()) return &state.instances.oldest_live();
  // Each instance that plays an effect has the limit to itself.
  const auto is_sibling = [&](std::uint64_t id) { return homes_.at(id).place == request.place; };
  const std::vector<std::uint64_t>& children = state.parent->instances[request.parent].children;
  if (children.size() < most || std::ranges::count_if(children, is_sibling) < most) return nullptr;
  return &require(*std::ranges::find_if(children, is_sibling)).instance;
}

void Instances::check(const PlayRequest& request) {
  check_placement(request.placement);
  check_tint(request.tint);
  const ChildEffect& child = simulations_.places()[request.place].as;
  for (const auto& [name, value] : request.parameters) find_parameter(*child.effect, name);
  if (homes_.size() >= limits::instances && displaced_by(request) == nullptr)
    throw Error(fmt::format("this is past the limit of {} instances", limits::instances));
  const auto has_room = [&] {
    return simulations_.live() + child.effect->sprite_count + child.effect->outer.size() <=
           world_.max_sprites;
  };
  if (!has_room()) settle();
  if (!has_room())
    throw Error(
        fmt::format("playing {} would pass max_sprites, which is {}", quote(child.name), world_.max_sprites));
}

std::uint64_t Instances::start(const PlayRequest& request) {
  Simulation& simulation = simulations_[request.place];
  SimulationState& state = simulation.state();
  InstanceTable& table = state.instances;
  if (Instance* const oldest = displaced_by(request)) end(request.place, *oldest);
  if (table.by_age.size() > 2 * table.live + 64) release(request.place);

  Instance &parent = state.parent->instances[request.parent], &instance = simulation.add_instance();
  instance.id = ++last_id;
  instance.parent = request.parent;
  homes_[instance.id] = {request.place, instance.slot};
  if (state.parent->has_instances()) parent.children.push_back(instance.id);
  const Color &own = request.tint, &outer = parent.tint;
  instance.tint = {own.red * outer.red, own.green * outer.green, own.blue * outer.blue,
                   own.alpha * outer.alpha};
  const std::uint64_t drawn_seed = (std::uint64_t{parent.keys.seed} << 32) + ++parent.plays;
  simulation.start(instance, request.seed.value_or(drawn_seed));
  for (const auto& [name, value] : request.parameters)
    state.globals.write(instance.slot, state.catalog.symbols.find(name), name_field::parameter,
                        to_any(value, state.catalog.symbols));
  simulations_.recount(request.place);

  if (const Placement placement = place_in_world(parent, request.placement); placement.is_valid())
    instance.wanted = placement;
  instance.attachment = request.attachment;
  if (instance.attachment) {
    instance.attachment->offset = request.placement;
    follow(state, instance);
  }
  place_instance(state.globals, instance, state.effect.anchor);
  const std::uint64_t id = instance.id;
  if (state.effect.prewarm_steps > 0) prewarm(request.place, instance.slot);
  return id;
}

void Instances::move(std::uint64_t id, const InstanceMove& move) {
  const auto [simulation, instance] = require(id);
  Placement& target = instance.attachment ? instance.attachment->offset : instance.wanted;
  const Placement placement{move.at.value_or(target.at), move.angle.value_or(target.angle), target.scale};
  check_placement(placement);
  check_tint(move.tint.value_or(Color{}));
  target = placement;
  instance.tint = move.tint.value_or(instance.tint);
  if (instance.steps == 0)
    place_instance(simulation.state().globals, instance, simulation.state().effect.anchor);
}

void Instances::set(std::uint64_t id, std::string_view parameter, const Value& value) {
  const auto [simulation, instance] = require(id);
  SimulationState& state = simulation.state();
  const NameId name = find_parameter(state.effect, parameter);
  state.globals.write(instance.slot, name, name_field::parameter, to_any(value, state.catalog.symbols));
}

void Instances::deliver(std::uint64_t id, std::string_view event, const Value& payload) {
  const auto [simulation, instance] = require(id);
  Symbols& symbols = simulation.state().catalog.symbols;
  if (const auto fault =
          simulation.state().post(instance, {symbols.find(event), to_any(payload, symbols)}, true))
    throw Error(*fault);
}

void Instances::stop(std::uint64_t id) {
  const auto [simulation, instance] = require(id);
  stop(simulation.state().place, instance);
}

void Instances::stop(std::uint32_t place, Instance& instance) {
  if (std::exchange(instance.is_stopped, true)) return;
  instance.attachment.reset();
  for (Detached& script : instance.scripts) script.program = 0;
  if (std::ranges::count(unswept_, place) == 0) unswept_.push_back(place);
  for (const std::uint64_t child : instance.children) stop(child);
}

void Instances::kill(std::uint64_t id) {
  const auto [simulation, instance] = require(id);
  world_.events.begin_pass();
  end(simulation.state().place, instance);
}

void Instances::end(std::uint32_t place, Instance& instance) {
  // In an order that a saved world keeps.
  std::vector<std::uint64_t> children = std::exchange(instance.children, {});
  std::ranges::sort(children);
  for (const std::uint64_t child : children) end(homes_.at(child).place, require(child).instance);
  SimulationState &state = simulations_.find(place)->state(), &outer = *state.parent;
  instance.is_live = instance.is_due = false;
  --state.instances.live;
  homes_.erase(instance.id);
  if (std::ranges::count(unswept_, place) == 0) unswept_.push_back(place);

  Instance& parent = outer.instances[instance.parent];
  std::erase(parent.children, instance.id);
  Symbols& symbols = outer.catalog.symbols;
  const NamedValue news{symbols.intern("effect:finished"),
                        {static_cast<Word>(Tag::name), symbols.intern(simulations_.places()[place].as.name)}};
  world_.events.add({news, instance.placed.at[0], instance.placed.at[1], outer.place, instance.id});
  if (const auto fault = outer.post(parent, news, false))
    world_.faults.add({}, *fault + ", and miss the rest");
}

InstanceState Instances::state(std::uint64_t id) const {
  if (id != 0 && id <= last_id && !homes_.contains(id)) return InstanceState::finished;
  const Instance& instance = require(id).instance;
  return instance.is_paused    ? InstanceState::paused
         : instance.is_stopped ? InstanceState::stopping
                               : InstanceState::playing;
}

std::uint64_t Instances::count_sprites(std::uint64_t id) {
  if (state(id) == InstanceState::finished) return 0;
  settle();
  const Found found = require(id);
  std::uint64_t count = 0;
  found.simulation.state().backend->visit_all(false, [&](const SpriteRun& run) {
    if (!run.lists.empty())
      run.for_each_live([&](std::uint32_t lane) {
        count += run[column::instance].bits(lane) == found.instance.slot ? 1 : 0;
      });
  });
  return count;
}

std::uint64_t Instances::find(std::string_view name) const {
  const auto found = names.find(fold_case(name));
  if (found == names.end()) throw Error("there is no instance " + quote(name));
  return found->second;
}

void Instances::settle(std::uint32_t place) {
  if (std::erase(unswept_, place) == 0) return;
  sweep(simulations_.find(place)->state());
  simulations_.recount(place);
}

void Instances::release(std::uint32_t place) {
  settle(place);
  simulations_.find(place)->state().instances.release_ended();
}

void Instances::find_again() {
  homes_.clear();
  unswept_.clear();
  carriers_.forget();
  simulations_.for_each([&](Simulation& simulation) {
    SimulationState& state = simulation.state();
    if (!state.has_instances()) return;
    state.instances.for_each_live(
        [&](const Instance& instance) { homes_[instance.id] = {state.place, instance.slot}; });
    simulations_.recount(state.place);
  });
}

}  // namespace sparkjit
