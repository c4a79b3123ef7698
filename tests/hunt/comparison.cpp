#include "comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dice.hpp"
#include "random_motion.hpp"
#include "random_scene.hpp"
#include "sparkjit/inspect.hpp"

namespace sparkjit::test {
namespace {

/// What a renderer reads of each sprite of a list, in draw order.
using Drawn = std::vector<std::vector<std::uint32_t>>;

Drawn drawn(const World& world, std::size_t list) {
  Drawn sprites;
  world.visit_drawn(list, [&](const BlockView& block) {
    std::vector<ColumnView> columns{block.xpos, block.ypos, block.frame, block.tick, block.look};
    for (const std::span<const ColumnView> more : {block.past, block.heading})
      columns.insert(columns.end(), more.begin(), more.end());
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (!block.is_live(lane)) continue;
      std::vector<std::uint32_t>& sprite = sprites.emplace_back();
      for (const ColumnView& column : columns)
        sprite.push_back(std::isnan(column[lane]) ? 1 : column.bits(lane));
    }
  });
  return sprites;
}

Drawn sorted(Drawn sprites) {
  std::ranges::sort(sprites);
  return sprites;
}

std::string describe(const World& world) {
  std::string text = fmt::format("{} live, hash {:016x}\n", world.statistics().live, world.hash_with_keys());
  for (const Event& event : world.events()) {
    text += fmt::format("{} at {} {}: ", event.name, event.xpos, event.ypos);
    if (const float* number = std::get_if<float>(&event.payload)) text += fmt::format("{}", *number);
    if (const auto* name = std::get_if<std::string>(&event.payload)) text += *name;
    if (const Vector* vector = std::get_if<Vector>(&event.payload))
      text += fmt::format("{}", fmt::join(*vector, " "));
    text += "\n";
  }
  return text;
}

std::string named_motion(Dice& dice) { return with_names(random_motion(dice), dice); }

/// One random call, made in the same way on every world. A refusal is a result too.
std::string act_as_host(World& world, Dice dice) {
  const std::string name = dice.pick({"p", "q", "r", "s"});
  const auto list = static_cast<std::size_t>(dice.between(0, 2));
  try {
    switch (dice.between(0, 30)) {
      case 0: world.set_parameter("gain", dice.between(-3, 3)); break;
      case 1: world.move(world.sprite(name), dice.between(-9, 9), 2.5); break;
      case 2: world.place(world.sprite(name), 1, dice.between(-9, 9)); break;
      case 3: world.spawn(world.sprite(name), list, 3, {{"xvel", {1, -2, 3}}}); break;
      case 4: world.join(world.clone(world.sprite(name)), list); break;
      case 5: world.leave(world.sprite(name), list); break;
      case 6: world.run_single(world.sprite(name)); break;
      case 7: world.run_list(list); break;
      case 8: world.run("(for 0.5s (set! ypos (+ ypos (random))) (set! scale 2))", {.target = name}); break;
      case 9:
        world.load_program(world.sprite(name),
                           fmt::format("jitter xpos {}\nbst 3\nl-add c", dice.between(2, 9)),
                           Language::assembly);
        break;
      case 10: dice.one_in(2) ? world.destroy(world.sprite(name)) : world.empty_list(2); break;
      case 11:
      case 12: world.load_program(world.sprite(name), named_motion(dice), Language::motion); break;
      case 13: world.load_module("later", "(bind " + name + " " + named_motion(dice) + ")"); break;
      case 14: return fmt::format("{}", world.evaluate(named_motion(dice), {.target = name}).has_value());
      case 15:
        for (Script& script : world.scripts()) world.adopt(script.hand_over());
        break;
      case 16: world.deliver("ping", fmt::format("word {}", dice.between(0, 999))); break;
      default: world.deliver(dice.pick({"ping", "pong"}), dice.between(0, 3));
    }
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

std::string mode_name(const WorldOptions& mode) {
  return fmt::format("{} {} on {} thread(s)",
                     mode.backend == BackendKind::evaluator ? "evaluated" : "compiled", to_string(mode.isa),
                     mode.threads);
}

/// So much that the world collects, and renumbers its programs.
void force_collection(World& world) { world.deliver("unheard", std::string(5 << 20, 'x')); }

/// The host plays and steers the scene's effects, if it has any.
std::string steer_effects(World& world, Dice dice) {
  if (world.list_count() <= 3) return "";
  const std::string name = dice.pick({"i", "j", "k"});
  const std::string pose =
      fmt::format(R"("at": [{}, 2.5], "angle": {})", dice.between(-9, 9), dice.pick({"0", "0", "1"}));
  const std::string play =
      fmt::format(R"("play", "effect": "{}", "scale": {}, {}{})", dice.pick({"one", "two"}),
                  dice.pick({"1", "2"}), pose, dice.pick({"", "", R"(, "attach": "p")"}));
  const std::string move = R"("instance.move", )" + pose;
  const std::string command =
      dice.one_in(2)   ? play
      : dice.one_in(2) ? move
                       : dice.pick({R"("instance.stop")", R"("instance.kill")", R"("instance.pause")",
                                    R"("instance.pause")", R"("instance.resume")",
                                    R"("instance.deliver", "event": "ping")"});
  try {
    const std::string result =
        world.command(fmt::format(R"({{"command": {}, "name": "{}"}})", command, name));
    // A rewind does not take ids back.
    return command == play ? "" : result;
  } catch (const Error&) {
    return "refused";
  }
}

/// Makes other calls and steps, and takes them back.
void stray_and_rewind(World& world, Dice dice) {
  Checkpoint checkpoint;
  world.checkpoint(checkpoint);
  for (int steps = dice.between(0, 4); steps > 0; --steps) {
    if (dice.one_in(40)) force_collection(world);
    act_as_host(world, Dice(dice.between(0, 1'000'000)));
    steer_effects(world, Dice(dice.between(0, 1'000'000)));
    world.step();
  }
  world.rewind(checkpoint);
}

/// Where each form in round brackets, and each line, starts and ends.
std::vector<std::pair<std::size_t, std::size_t>> pieces(const std::string& text) {
  std::vector<std::pair<std::size_t, std::size_t>> found;
  std::vector<std::size_t> open;
  for (std::size_t at = 0, line = 0; at < text.size(); ++at) {
    if (text[at] == '(') open.push_back(at);
    if (text[at] == ')' && !open.empty()) {
      found.emplace_back(open.back(), at + 1);
      open.pop_back();
    }
    if (text[at] == '\n') {
      found.emplace_back(line, at + 1);
      line = at + 1;
    }
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const auto& piece) { return piece.second - piece.first; });
  return found;
}

}  // namespace

Bridge random_scene_bridge() {
  using enum ValueType;
  Bridge bridge;
  bridge.define({"host-sum", {number, number}, number}, [](const HostCall& call) {
    if (call[0].number() == 3) throw std::runtime_error("three");
    return call[0].number() + call[1].number();
  });
  bridge.define({"host-map", {function}, number}, [](const HostCall& call) { return call.apply(0, {2}); });
  bridge.define_hold({"host-hold", {number}}, [](const HostCall&) { return Activity{}; });
  return bridge;
}

std::optional<std::string> find_difference(const std::string& text, std::uint32_t seed,
                                           const std::vector<WorldOptions>& jit_modes, int steps,
                                           Coverage* coverage) try {
  const Scene scene = Scene::parse(text, "scene.toml", random_scene_bridge());
  const WorldOptions interpreter{.backend = BackendKind::interpreter};
  World reference(scene, interpreter);
  std::vector<World> worlds;
  worlds.reserve(jit_modes.size() + 4);
  for (const WorldOptions& mode : jit_modes) worlds.emplace_back(scene, mode);
  constexpr std::array other_names{"rewound", "rewound on the interpreter", "saved from the interpreter",
                                   "saved from the JIT"};
  const std::size_t first_rewound = worlds.size();
  for (const WorldOptions& mode : {jit_modes.back(), interpreter}) worlds.emplace_back(scene, mode);

  const int saved_step = Dice(seed).between(1, steps);
  const int collecting_step = Dice(seed + 1).between(steps / 2, 3 * steps);
  for (int step = 1; step <= steps; ++step) {
    if (step == saved_step) {
      worlds.push_back(World::restore(scene, reference.save(), jit_modes.back()));
      worlds.push_back(World::restore(scene, worlds[0].save(), interpreter));
    }
    const auto advance = [&](World& world) {
      if (step == collecting_step) force_collection(world);
      std::string refusal = act_as_host(world, Dice(seed * 1000 + step));
      for (int n = 0; n < 2; ++n) refusal += steer_effects(world, Dice(seed * 1000 + 2 * step + n));
      world.step();
      return refusal + describe(world);
    };
    const std::string expected = advance(reference);
    for (std::size_t n = 0; n < worlds.size(); ++n) {
      const bool is_unbroken = n < jit_modes.size();
      if (!is_unbroken && n < first_rewound + 2 && step % 3 == 0)
        stray_and_rewind(worlds[n], Dice(seed + step));
      const std::string actual = advance(worlds[n]);
      const auto totals = [](const World& world) {
        return fmt::format("{} updates\n{}", world.statistics().updates, Error(world.errors()).what());
      };
      if (actual == expected && (!is_unbroken || totals(worlds[n]) == totals(reference))) continue;
      return fmt::format("step {}, {}:\n{:.600}{}\nbut the interpreter has\n{:.600}{}", step,
                         is_unbroken ? mode_name(jit_modes[n]) : other_names[n - first_rewound], actual,
                         totals(worlds[n]), expected, totals(reference));
    }
  }
  for (std::size_t n = 0; coverage != nullptr && n < jit_modes.size(); ++n)
    coverage->threaded_waves += worlds[n].statistics().threaded_waves;
  for (std::size_t list = 0; list < scene.stage().lists.size(); ++list) {
    const Drawn first = drawn(worlds[0], list);
    if (sorted(first) != sorted(drawn(reference, list)))
      return fmt::format("list {} looks different on the interpreter", list);
    for (std::size_t n = 1; n <= first_rewound; ++n) {
      if (drawn(worlds[n], list) != first)
        return fmt::format("list {} is in another order with {}", list,
                           n < first_rewound ? mode_name(jit_modes[n]) : "rewinds");
    }
  }
  return std::nullopt;
} catch (const Error&) {
  throw;
} catch (const std::exception& fault) {
  return std::string("an exception escaped: ") + fault.what();
}

std::string shrink(std::string scene, const std::function<bool(const std::string&)>& still_fails) {
  for (std::size_t next = 0; next < pieces(scene).size();) {
    const auto [start, end] = pieces(scene)[next];
    const auto works = [&, first = start, size = end - start](const std::string& stand_in) {
      const std::string smaller = std::string(scene).replace(first, size, stand_in);
      if (smaller.size() >= scene.size() || !still_fails(smaller)) return false;
      scene = smaller;
      return true;
    };
    if (!works("") && !(scene[start] == '(' && (works("1") || works("true")))) ++next;
  }
  return scene;
}

std::optional<std::string> hunt(std::uint32_t seed, int count, const std::vector<WorldOptions>& jit_modes,
                                int steps, Coverage* coverage) {
  const std::string scene = random_scene(seed, count);
  if (!find_difference(scene, seed, jit_modes, steps, coverage)) return std::nullopt;
  const std::string smallest = shrink(scene, [&](const std::string& candidate) {
    try {
      return find_difference(candidate, seed, jit_modes, steps).has_value();
    } catch (const Error&) {
      return false;
    }
  });
  return fmt::format("seed {}, count {}: {}\n{}", seed, count,
                     *find_difference(smallest, seed, jit_modes, steps), smallest);
}

}  // namespace sparkjit::test
