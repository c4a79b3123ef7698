#include <fmt/format.h>

#include <regex>

#include "comparison.hpp"
#include "random_scene.hpp"
#include "support.hpp"

// Random scenes, played as effects.
namespace sparkjit::test {
namespace {

/// An effect shares the world's limit, so its own must not count when it is run alone.
std::string without_limit(const std::string& scene) {
  return std::regex_replace(scene, std::regex("max_sprites = \\d+"), "max_sprites = 3000");
}

std::vector<std::string> rows_of(const World& world, const std::string& list, bool only_red) {
  const std::vector<SpriteState> sprites = world.sprites(world.list(list));
  std::vector<float> greens(sprites.size());
  world.read(world.list(list), "green", greens);
  std::vector<std::string> rows;
  for (std::size_t n = 0; n < sprites.size(); ++n) {
    // The world's coordinates are floats, and adding 0 makes every zero print alike.
    const auto shown = [](double value) { return static_cast<float>(value) + 0.0F; };
    const SpriteState& sprite = sprites[n];
    if (!only_red || greens[n] == 0)
      rows.push_back(fmt::format("{} {} {} {} {} {}", shown(sprite.xpos), shown(sprite.ypos),
                                 shown(sprite.xvel), shown(sprite.yvel), sprite.frame, sprite.tick));
  }
  std::ranges::sort(rows);
  return rows;
}

TEST(EffectsDifferential, AnInstanceEqualsItsFileRunAloneAmongOthersThatStartAndStop) {
  const Scratch scratch;
  const std::string stage =
      scratch.write("stage.toml", "rate = 10\neffect = [{ name = 'fx', file = 'fx.toml' }]");
  int compared = 0, steps_compared = 0;
  for (std::uint32_t seed = 1; compared < 60 && !HasFailure(); seed += 2) {
    const std::string text = without_limit(random_scene(seed, static_cast<int>(seed % 40)));
    if (text.find("program =") != std::string::npos) continue;
    World alone(Scene::load(scratch.write("fx.toml", "anchor = [3, 4]\n" + text), random_scene_bridge()),
                {.backend = BackendKind::interpreter, .seed = 77});
    World world(Scene::load(stage, random_scene_bridge()), each_backend()[compared++ % 3]);
    const EffectId effect = world.effect("fx");
    Dice dice(seed);
    std::vector<InstanceId> others;
    std::optional<InstanceId> watched;
    for (int n = 0; n < 18 && alone.statistics().live < 1000 && world.statistics().live < 20'000; ++n) {
      if (dice.one_in(2)) others.push_back(world.play(effect, {.at = {static_cast<float>(n), 0}}));
      if (const InstanceId other = others.empty() ? InstanceId{} : others[dice.between(0, others.size() - 1)];
          world.is_alive(other))
        dice.one_in(4)   ? world.kill(other)
        : dice.one_in(3) ? world.stop(other)
        : dice.one_in(2) ? world.pause(other)
                         : world.move(other, {.at = {{9, 9}}});
      if (n == 4) watched = world.play(effect, {.at = {3, 4}, .tint = {1, 0, 0, 1}, .seed = 77});
      // A scene may use up the limit on events by itself.
      if (watched && world.is_alive(*watched) &&
          refusal([&] { world.deliver(*watched, "ping", n); }).find("at most") != std::string::npos)
        break;
      world.step();
      if (!watched) continue;
      alone.deliver("ping", n);
      alone.step();
      if (alone.statistics().live >= 1000 || run_errors(alone).find("max_sprites") != std::string::npos)
        break;
      // An instance multiplies by the 0 in its `down`, which a scene alone leaves out.
      const auto is_finite = [](const SpriteState& sprite) {
        return std::isfinite(sprite.xpos + sprite.ypos + sprite.xvel + sprite.yvel);
      };
      if (!std::ranges::all_of(alone.named_sprites(), is_finite, &NamedSprite::state) ||
          !std::ranges::all_of(std::array{0, 1, 2},
                               [&](int list) { return std::ranges::all_of(alone.sprites(list), is_finite); }))
        break;
      ++steps_compared;
      for (const std::string list : {"a", "b", "c"})
        ASSERT_THAT(rows_of(world, "fx." + list, true), testing::ContainerEq(rows_of(alone, list, false)))
            << n << "\n"
            << text;
      std::vector<Event> events = world.events();
      std::erase_if(events, [&](const Event& event) {
        return event.instance != *watched || event.name == "effect:finished";
      });
      ASSERT_EQ(events.size(), alone.events().size()) << n << "\n" << text;
    }
  }
  EXPECT_GT(steps_compared, 500);
}

TEST(EffectsDifferential, BackEndsAgreeAlsoAcrossSavesAndRewinds) {
  const Scratch scratch;
  const std::string inner = scratch.write("inner.toml", R"x(outer = ["q", "tiles", "a"]
prewarm = 0.2
list = [{ name = "bits", blur = "followers" }]
sprite = [{ lists = ["bits"], count = 3, box = [1, 1], face_motion = true, spread = { xvel = 30, yvel = 30 }, motion = """
  (for 0.8 (set! xvel (+ (vec-x (flow-at)) (count a) (of q xpos))) (when (touching tiles) (set! ypos (vec-y hit-normal)))
    (when (touching a) (impulse center down 2 :on q))) (destroy)""" }])x");
  const std::string plays = fmt::format(R"x([[effect]]
name = "inner"
file = '{}'
max_instances = 5
[[sprite]]
lists = ["b"]
xvel = 3
motion = "(repeat 3 (play inner :attach self) (play inner :angle 1 :attach r) (play inner :scale 2) (wait 0.3)) (destroy)"
)x",
                                        inner);
  const std::vector<WorldOptions> modes{
      {.backend = BackendKind::compiled, .testing = {.threads_for_any_wave = true, .evaluated_calls = 9}},
      {.backend = BackendKind::evaluator}};
  for (std::uint32_t seed = 0; seed < 24 && !HasFailure(); ++seed) {
    const std::string one = scratch.write("one.toml",
                                          random_scene(seed + 500, static_cast<int>(seed * 3)) + plays),
                      two = scratch.write("two.toml", "prewarm = 0.3\n" + random_scene(seed + 601, 4));
    const std::string scene = without_limit(random_scene(seed + 700, 5)) + plays +
                              fmt::format(
                                  "[[effect]]\nname = 'one'\nfile = '{}'\n[[effect]]\nname = 'two'\nfile = "
                                  "'{}'\nmax_instances = 2\n",
                                  one, two);
    const std::optional<std::string> difference = find_difference(scene, seed, modes, 16);
    EXPECT_FALSE(difference) << seed << ": " << *difference;
  }
}

}  // namespace
}  // namespace sparkjit::test
