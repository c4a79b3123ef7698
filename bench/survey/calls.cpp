#include <fmt/format.h>

#include "probe.hpp"

// Each call of `World` and each command, in a world that holds a crowd. The C API only forwards to these.
namespace sparkjit::survey {
namespace {

using Act = std::function<void(World&, int)>;

const std::string fall = "add xpos, xvel\nadd ypos, yvel";

/// `hub` runs with the crowd and is in its block, and a script named `idle` waits.
void prepare_calls(World& world, int /*size*/) {
  world.load_program(world.sprite("hub"), fall, Language::assembly);
  world.join(world.sprite("hub"), 0);
  world.leave(world.sprite("hub"), 2);
  world.run("(loop (wait 1))", {.name = "idle"});
  world.step();
}

SpriteId hub(World& world) { return world.sprite("hub"); }

Act commands(const std::vector<std::string>& lines) {
  return [=](World& world, int) {
    for (const std::string& line : lines) world.command("{\"command\": " + line + "}");
  };
}

std::vector<std::pair<std::string, Act>> sprite_calls() {
  return {
      {"run_list", [](World& world, int) { world.run_list(0); }},
      {"run_single", [](World& world, int) { world.run_single(hub(world)); }},
      {"statistics, errors", [](World& world, int) { world.statistics(), world.errors(); }},
      {"count", [](World& world, int) { world.count(0); }},
      {"visit", [](World& world, int) { world.visit(0, [](const BlockView&) {}); }},
      {"sprites", [](World& world, int) { world.sprites(0); }},
      {"named_sprites", [](World& world, int) { world.named_sprites(); }},
      {"members", [](World& world, int) { world.members(0); }},
      {"ids", [](World& world, int) { world.ids(0); }},
      {"hash", [](World& world, int) { world.hash(); }},
      {"save", [](World& world, int) { world.save(); }},
      {"create_sprite, destroy", [](World& world, int) { world.destroy(world.create_sprite()); }},
      {"clone, join, destroy",
       [](World& world, int) {
         const SpriteId made = world.clone(hub(world));
         world.join(made, 0);
         world.destroy(made);
       }},
      {"spawn, empty_list",
       [](World& world, int) {
         world.spawn(hub(world), 1, 100, {{"xvel", {2}}});
         world.empty_list(1);
       }},
      {"get, set",
       [](World& world, int) {
         world.set(hub(world), SpriteProperty::xvel, 1 - world.get(hub(world), SpriteProperty::xvel));
       }},
      {"move, place",
       [](World& world, int round) {
         world.move(hub(world), round, 0);
         world.place(hub(world), 0, round);
       }},
      {"set_frames", [](World& world, int round) { world.set_frames(hub(world), round % 9); }},
      {"leave, join",
       [](World& world, int) {
         world.leave(hub(world), 0);
         world.join(hub(world), 0);
       }},
      {"clear_program, load_program",
       [](World& world, int) {
         world.clear_program(hub(world));
         world.load_program(hub(world), fall, Language::assembly);
       }},
      {"load_program anew, run_single",
       [](World& world, int round) {
         world.load_program(hub(world), fmt::format("add xpos, {}", round), Language::assembly);
         world.run_single(hub(world));
       }},
      {"name_sprite",
       [](World& world, int round) { world.name_sprite(world.create_sprite(), fmt::format("s{}", round)); }},
      {"add_list", [](World& world, int round) { world.add_list(fmt::format("l{}", round)); }},
  };
}

std::vector<std::pair<std::string, Act>> program_calls() {
  return {
      {"set_parameter, blackboard",
       [](World& world, int round) {
         world.set_parameter("gain", round);
         world.blackboard("gain");
       }},
      {"deliver, take_events",
       [](World& world, int) {
         world.deliver("ping");
         world.take_events();
       }},
      {"evaluate", [](World& world, int) { world.evaluate("(+ 1 (of hub xpos))"); }},
      {"evaluate anew", [](World& world, int round) { world.evaluate(fmt::format("(* time {})", round)); }},
      {"run, stop", [](World& world, int) { world.run("(wait 1)").stop(); }},
      {"call, stop", [](World& world, int round) { world.call("nap", {round}).stop(); }},
      {"hand_over, adopt", [](World& world, int) { world.adopt(world.scripts()[0].hand_over()); }},
      {"motion.run, motion.stop",
       commands({R"x("motion.run", "source": "(wait 1)", "name": "n")x", R"("motion.stop", "name": "n")"})},
      {"motion.pause, motion.resume",
       commands({R"("motion.pause", "id": 1)", R"("motion.resume", "id": 1)"})},
      {"motion.set, motion.trigger", commands({R"("motion.set", "id": 1, "param": "p", "value": 1)",
                                               R"("motion.trigger", "id": 1, "trigger": "t")"})},
      {"motion.state", commands({R"("motion.state")"})},
      {"motion.eval", commands({R"x("motion.eval", "source": "(set! xvel 1)", "target": "hub")x"})},
      {"motion.deliver", commands({R"("motion.deliver", "event": "ping")"})},
      {"edit.motion.*",
       commands({R"x("edit.motion.set", "name": "m", "source": "(defn one () 1) (wait (one))")x",
                 R"("edit.motion.list")", R"("edit.motion.remove", "name": "m")"})},
      {"spawn command", commands({R"("spawn", "prototype": "hub", "list": "other")"})},
  };
}

}  // namespace

std::vector<Probe> call_probes() {
  std::vector<Probe> probes;
  for (const auto& family : {sprite_calls(), program_calls()}) {
    for (const auto& [name, act] : family) {
      probes.push_back({"call " + name, [](int size) { return crowd(size, "program = '''" + fall + "'''"); },
                        act, prepare_calls});
    }
  }
  return probes;
}

}  // namespace sparkjit::survey
