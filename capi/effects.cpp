// Effects and their instances.

#include "boundary.hpp"

using namespace sparkjit;
using namespace sparkjit::capi;

namespace {

Color to_color(const sj_color& color) { return {color.red, color.green, color.blue, color.alpha}; }

PlayOptions to_play_options(const sj_play_options& given) {
  PlayOptions options{std::to_array(given.at), given.angle, given.scale == 0 ? 1 : given.scale};
  if (given.tint != nullptr) options.tint = to_color(*given.tint);
  if (given.has_seed != 0) options.seed = given.seed;
  for (const auto& [name, value] : items_of(given.parameters, given.parameter_count, "parameters"))
    options.parameters[text_of(name, "the name of a parameter")] = to_value(value);
  if (given.attach != 0) options.attach = id_of(given.attach);
  if (given.name != nullptr) options.name = given.name;
  return options;
}

/// Calls `call(World&, InstanceId)`.
sj_status on_instance(sj_world* world, sj_instance instance, auto call) {
  return on_world(world, [&](World& w) {
    try {
      call(w, InstanceId{instance});
    } catch (const Error& error) {
      if (!w.is_alive(InstanceId{instance})) throw Failure(SJ_STALE, error.what());
      throw;
    }
  });
}

}  // namespace

sj_status sj_effect_find(sj_world* world, const char* name, sj_effect* effect) {
  return on_world(world, [&](World& w) {
    required(effect, "effect") = static_cast<sj_effect>(w.effect(text_of(name, "name")));
  });
}

sj_status sj_effect_load(sj_world* world, const char* path, const sj_effect_options* options,
                         sj_effect* effect) {
  return on_world(world, [&](World& w) {
    const auto [name, above, max_instances] = or_defaults(options);
    sj_effect& loaded = required(effect, "effect");
    loaded = static_cast<sj_effect>(w.load_effect(
        text_of(path, "path"), {name != nullptr ? name : "", above != nullptr ? above : "", max_instances}));
    world->shown_stage.reset();
  });
}

sj_status sj_effect_play(sj_world* world, sj_effect effect, const sj_play_options* options,
                         sj_instance* instance) {
  return on_world(world, [&](World& w) {
    const PlayOptions given = to_play_options(or_defaults(options));
    if (given.attach && !w.is_alive(*given.attach))
      throw Failure(SJ_STALE, "the sprite to attach it to has been destroyed, or is not of this world");
    const InstanceId played = w.play(EffectId{effect}, given);
    if (instance != nullptr) *instance = static_cast<sj_instance>(played);
  });
}

sj_status sj_instance_move(sj_world* world, sj_instance instance, float x, float y) {
  return on_instance(world, instance, [&](World& w, InstanceId id) { w.move(id, {.at = {{x, y}}}); });
}

sj_status sj_instance_turn(sj_world* world, sj_instance instance, float angle) {
  return on_instance(world, instance, [&](World& w, InstanceId id) { w.move(id, {.angle = angle}); });
}

sj_status sj_instance_tint(sj_world* world, sj_instance instance, const sj_color* tint) {
  return on_instance(world, instance, [&](World& w, InstanceId id) {
    w.move(id, {.tint = to_color(required(tint, "tint"))});
  });
}

sj_status sj_instance_set(sj_world* world, sj_instance instance, const char* parameter,
                          const sj_value* value) {
  return on_instance(world, instance, [&](World& w, InstanceId id) {
    w.set_parameter(id, text_of(parameter, "parameter"), to_value(required(value, "value")));
  });
}

sj_status sj_instance_deliver(sj_world* world, sj_instance instance, const char* name,
                              const sj_value* payload) {
  return on_instance(world, instance, [&](World& w, InstanceId id) {
    w.deliver(id, text_of(name, "name"), to_value(or_defaults(payload)));
  });
}

sj_status sj_instance_stop(sj_world* world, sj_instance instance) {
  return on_instance(world, instance, [](World& w, InstanceId id) { w.stop(id); });
}

sj_status sj_instance_kill(sj_world* world, sj_instance instance) {
  return on_instance(world, instance, [](World& w, InstanceId id) { w.kill(id); });
}

sj_status sj_instance_pause(sj_world* world, sj_instance instance) {
  return on_instance(world, instance, [](World& w, InstanceId id) { w.pause(id); });
}

sj_status sj_instance_resume(sj_world* world, sj_instance instance) {
  return on_instance(world, instance, [](World& w, InstanceId id) { w.resume(id); });
}

sj_status sj_instance_state(sj_world* world, sj_instance instance, int32_t* state, uint64_t* live) {
  return on_instance(world, instance, [&](World& w, InstanceId id) {
    required(state, "state") = static_cast<int32_t>(w.state(id));
    if (live != nullptr) *live = w.count(id);
  });
}
