// What steps do to instances: run them, move them with their sprites, and finish them.

#include "attempt.hpp"
#include "commands.hpp"
#include "instance_sprites.hpp"
#include "instances.hpp"

namespace sparkjit {

void Instances::step() {
  const std::size_t places = simulations_.places().size();
  carriers_.forget();
  for (std::uint32_t place = 1; place < places; ++place) step(place, std::nullopt);
  start_requested();
  // From the inside out, since an instance lasts as long as those that it has played.
  for (std::uint32_t place = places; place-- > 1;) finish_idle(place, false);
}

void Instances::step(std::uint32_t place, std::optional<Home> only) {
  Simulation* const simulation = simulations_.find(place);
  if (simulation == nullptr) return;
  SimulationState& state = simulation->state();
  if (state.instances.live == 0 && !simulation->has_pending_calls()) return;
  due_.clear();
  state.instances.for_each_live([&](Instance& instance) {
    instance.is_due = only && only->place == place
                          ? instance.slot == only->slot
                          : !instance.is_paused && state.parent->instances[instance.parent].is_due;
    if (instance.is_due) due_.push_back(instance.slot);
    if (instance.attachment && (!only || (instance.is_due && only->place != place))) follow(state, instance);
  });
  if (only && due_.empty()) return;
  settle(place);
  simulations_.share_limit(place);
  const std::size_t first_command = world_.commands.size();
  simulation->step(due_, only.has_value());
  if (world_.commands.size() > first_command) run_own_commands(first_command);
  if (only) world_.commands.resize(first_command);
  simulations_.recount(place);
}

void Instances::run_own_commands(std::size_t first) {
  const auto is_for_others = [](const SentCommand& command) {
    return !command.name.starts_with("motion.") && command.name != "spawn";
  };
  const auto own =
      std::ranges::stable_partition(world_.commands.begin() + first, world_.commands.end(), is_for_others);
  for (SentCommand& command : own) {
    const std::optional<std::string> fault = attempt([&] {
      check_allowed(command.name, simulations_.effect(0).bridge);
      Values& keys = command.arguments;
      const auto has_name = [&](const char* key) {
        return keys.contains(key) && std::holds_alternative<std::string>(keys[key]);
      };
      if (command.name == "motion.set" && has_name("param") && keys.contains("value") && keys.size() == 2)
        return set(command.instance, keys["param"].name(), keys["value"]);
      if (command.name == "motion.deliver" && has_name("event") && keys.size() == 1 + keys.count("payload"))
        return deliver(command.instance, keys["event"].name(), keys["payload"]);
      throw Error(
          "of the commands for programs, an instance has only motion.set with :param and :value, and "
          "motion.deliver with :event and :payload");
    });
    if (fault) world_.faults.add(command.place, *fault);
  }
  world_.commands.erase(own.begin(), own.end());
}

void Instances::follow(SimulationState& state, Instance& instance) {
  const std::optional<Placement> own = carriers_.find(*state.parent, instance.parent, *instance.attachment);
  if (!own) return stop(state.place, instance);
  if (const Placement placement = place_in_world(state.parent->instances[instance.parent], *own);
      placement.is_valid())
    instance.wanted = placement;
}

void Instances::start_requested() {
  if (world_.plays.empty()) return;
  carriers_.forget();
  for (const PlayRequest& request : std::exchange(world_.plays, {})) {
    if (request.parent_id != 0 && !homes_.contains(request.parent_id)) continue;
    const std::optional<std::string> fault = attempt([&] { check(request); });
    fault ? world_.faults.add(request.source, *fault) : void(start(request));
  }
}

void Instances::finish_idle(std::uint32_t place, bool only_due) {
  Simulation* const simulation = simulations_.find(place);
  if (simulation == nullptr) return;
  SimulationState& state = simulation->state();
  if (state.instances.live > 0) {
    settle(place);
    find_active(state, simulation->is_run_by_steps(), active_);
    state.instances.for_each_live([&](Instance& instance) {
      if (active_[instance.slot] == 0 && (instance.is_due || !only_due)) end(place, instance);
    });
  }
  release(place);
}

void Instances::prewarm(std::uint32_t place, Word slot) {
  // What the limit of sprites leaves must not depend on whether the host has looked since it killed some.
  settle();
  // The effects inside it have the places that follow its own.
  std::uint32_t end = place;
  while (!simulations_.places()[end].children.empty()) end = simulations_.places()[end].children.back();
  ++end;
  for (std::uint32_t made = 0; made < simulations_.effect(place).prewarm_steps; ++made) {
    const std::uint64_t first_event = world_.events.next_serial();
    carriers_.forget();
    for (std::uint32_t inner = place; inner < end; ++inner) step(inner, Home{place, slot});
    start_requested();
    for (std::uint32_t inner = end; inner-- > place + 1;) finish_idle(inner, true);
    // The host is not told of what happened before the instance began.
    world_.events.drop_from(first_event);
  }
  carriers_.forget();
  for (std::uint32_t inner = place; inner < end; ++inner) {
    if (Simulation* const simulation = simulations_.find(inner)) simulation->state().is_prewarming = false;
  }
  drop_trails(simulations_[place].state(), slot);
}

}  // namespace sparkjit
