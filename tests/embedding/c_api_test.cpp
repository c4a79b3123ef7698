#include <gmock/gmock.h>

#include <filesystem>
#include <memory>
#include <random>
#include <set>
#include <span>
#include <thread>

#include "sparkjit/sparkjit.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using ScenePointer = std::unique_ptr<sj_scene, decltype(&sj_scene_destroy)>;
using WorldPointer = std::unique_ptr<sj_world, decltype(&sj_world_destroy)>;

#define OK(call) ASSERT_EQ(call, SJ_OK) << sj_world_message(world)

constexpr const char* one_list = "[[list]]\nname = 'all'\n";

ScenePointer parse(const std::string& text, const sj_scene_options& options = {}) {
  sj_scene* scene = nullptr;
  char* message = nullptr;
  EXPECT_EQ(sj_scene_parse(text.c_str(), nullptr, &options, &scene, &message), SJ_OK) << message;
  return {scene, sj_scene_destroy};
}

std::string scratch_file() {
  return testing::TempDir() + "sparkjit-" + std::to_string(std::random_device()());
}

sj_value number(float value) { return {SJ_NUMBER, value}; }

class CApi : public testing::TestWithParam<int> {
 protected:
  /// The world outlives its scene.
  void open(const std::string& text, const sj_scene_options& words = {}) {
    ASSERT_EQ(sj_world_create(parse(text, words).get(), &options, &world, nullptr), SJ_OK);
    owners_.emplace_back(world, sj_world_destroy);
  }

  void step(int steps) {
    for (; steps > 0; --steps) OK(sj_world_step(world));
  }

  double get(sj_sprite sprite, sj_property property = SJ_XPOS) {
    double value = 0;
    EXPECT_EQ(sj_sprite_get(world, sprite, property, &value), SJ_OK) << sj_world_message(world);
    return value;
  }

  sj_sprite find(const char* name) {
    sj_sprite sprite = 0;
    EXPECT_EQ(sj_sprite_find(world, name, &sprite), SJ_OK) << sj_world_message(world);
    return sprite;
  }

  std::vector<sj_sprite_state> copy(sj_list list = 0) {
    size_t count = 0;
    sj_list_copy(world, list, nullptr, 0, &count);
    std::vector<sj_sprite_state> states(count);
    EXPECT_EQ(sj_list_copy(world, list, states.data(), states.size(), &count), SJ_OK);
    return states;
  }

  std::string errors() {
    const char* text = "";
    EXPECT_EQ(sj_world_errors(world, &text), SJ_OK);
    return text;
  }

  sj_world_options options{.backend = GetParam()};
  sj_world* world = nullptr;

 private:
  std::vector<WorldPointer> owners_;
};

INSTANTIATE_TEST_SUITE_P(, CApi, testing::Values(SJ_BACKEND_JIT, SJ_BACKEND_INTERPRETER));

TEST(CScene, GivesAMessageThatNamesThePlace) {
  sj_scene* scene = nullptr;
  char* message = nullptr;
  EXPECT_EQ(sj_scene_parse("[[sprite]]\nprogram = 'ad xpos, 1'", "my.toml", nullptr, &scene, &message),
            SJ_REFUSED);
  EXPECT_THAT(message, HasSubstr("my.toml:2:12: unknown instruction"));
  sj_free(message);
  EXPECT_EQ(sj_scene_load("no-such.toml", nullptr, &scene, nullptr), SJ_REFUSED);
  EXPECT_EQ(scene, nullptr);
}

TEST(CScene, CompilesWithTheHostsWords) {
  int calls = 0;
  const sj_word word{
      .name = "knock", .user = &calls, .call = [](void* user, sj_call*) { ++*static_cast<int*>(user); }};
  const ScenePointer scene =
      parse(one_list + std::string("[[sprite]]\nlists = ['all']\nmotion = '(loop (knock) (wait 0))'"),
            {.words = &word, .word_count = 1});
  const std::string path = scratch_file();
  const sj_object_options bad{.instruction_sets = 1 << 9}, good{"level", 1 << SJ_ISA_NEON, 3};
  EXPECT_EQ(sj_scene_compile(scene.get(), &bad, path.c_str(), nullptr), SJ_BAD_ARGUMENT);
  EXPECT_FALSE(std::filesystem::exists(path));
  EXPECT_EQ(sj_scene_compile(scene.get(), &good, path.c_str(), nullptr), SJ_OK);
  EXPECT_EQ(calls, 3);
  EXPECT_TRUE(std::filesystem::remove(path));
}

TEST(CScene, ShowsItsLooks) {
  const ScenePointer scene = parse(
      "size = [64, 48]\n[[list]]\nname = 'a'\nblend = 'add'\n[[sprite]]\nshape = 'square'\nsize = [3, 5]");
  const sj_stage& stage = *sj_scene_stage(scene.get());
  EXPECT_THAT(stage.size, ElementsAre(64, 48));
  EXPECT_STREQ(stage.lists[0].name, "a");
  EXPECT_TRUE(stage.lists[0].adds_light);
  EXPECT_EQ(stage.looks[0].shape, SJ_SHAPE_SQUARE);
  EXPECT_THAT(stage.looks[0].size, ElementsAre(3, 5));
}

TEST_P(CApi, PlaysEffectsReadsColumnsAndRewinds) {
  open("rate = 10");
  sj_effect jet = 0;
  sj_instance instance = 0, later = 0;
  sj_list sparks = 0;
  OK(sj_effect_load(world,
                    (std::filesystem::path(SPARKJIT_SCENE).parent_path() / "../saved/jet.toml").c_str(),
                    nullptr, &jet));
  const sj_named_value pace{"pace", number(30)};
  const sj_play_options where{.at = {100, 0}, .parameters = &pace, .parameter_count = 1};
  OK(sj_effect_play(world, jet, &where, &instance));
  OK(sj_list_find(world, "jet.sparks", &sparks));
  step(1);
  sj_checkpoint* checkpoint = nullptr;
  OK(sj_world_checkpoint(world, &checkpoint));
  sj_script undone = 0, again = 0;
  OK(sj_script_run(world, "(wait 9)", nullptr, &undone));
  OK(sj_effect_play(world, jet, nullptr, &later));
  OK(sj_instance_kill(world, instance));
  EXPECT_EQ(sj_instance_stop(world, instance), SJ_STALE);
  step(2);
  OK(sj_world_rewind(world, checkpoint));
  sj_checkpoint_destroy(checkpoint);

  OK(sj_script_run(world, "(wait 9)", nullptr, &again));
  EXPECT_EQ(sj_script_pause(world, undone), SJ_STALE);
  EXPECT_EQ(sj_instance_move(world, later, 1, 2), SJ_STALE);
  EXPECT_EQ(sj_instance_set(world, instance, "pase", &pace.value), SJ_REFUSED);
  std::array<float, 2> places{};
  size_t count = 0;
  OK(sj_list_read(world, sparks, "xpos", places.data(), places.size(), &count));
  EXPECT_THAT(places, ElementsAre(103, 103));
  const sj_event* events = nullptr;
  const sj_instance* senders = nullptr;
  OK(sj_world_take_events(world, &events, &count));
  OK(sj_world_event_instances(world, &senders));
  EXPECT_THAT(std::span(senders, count), ElementsAre(instance));
  const sj_stage* stage = nullptr;
  const sj_list* order = nullptr;
  OK(sj_world_stage(world, &stage, &order, &count));
  EXPECT_STREQ(stage->lists[order[count - 1]].name, "jet.sparks");
}

TEST_P(CApi, BadArgumentsAreErrorsThatChangeNothing) {
  open(one_list);
  sj_sprite sprite = 0;
  EXPECT_EQ(sj_world_step(nullptr), SJ_BAD_ARGUMENT);
  EXPECT_EQ(sj_sprite_create(world, nullptr), SJ_BAD_ARGUMENT);
  EXPECT_STREQ(sj_world_message(world), "sprite is null");
  OK(sj_sprite_create(world, &sprite));
  EXPECT_EQ(sj_sprite_load_program(world, sprite, "eoc", 7), SJ_BAD_ARGUMENT);
  EXPECT_EQ(sj_sprite_load_program(world, sprite, "(wait", SJ_MOTION), SJ_REFUSED);
  EXPECT_THAT(sj_world_message(world), HasSubstr("<program>:1:"));
  EXPECT_EQ(sj_sprite_set(world, sprite, 99, 1), SJ_REFUSED);
  EXPECT_EQ(sj_list_add(world, 5, sprite), SJ_REFUSED);
  EXPECT_EQ(sj_sprite_spawn(world, sprite, 0, UINT64_MAX, nullptr, 0), SJ_REFUSED);
  EXPECT_THAT(sj_world_message(world), HasSubstr("max_sprites"));
  sj_statistics statistics{};
  OK(sj_world_statistics(world, &statistics));
  EXPECT_EQ(statistics.live, 1);
}

TEST_P(CApi, AHandleIsStaleOnceItsSpriteHasDied) {
  open(one_list);
  sj_sprite by_host = 0, by_program = 0, successor = 0;
  OK(sj_sprite_create(world, &by_host));
  OK(sj_sprite_create(world, &by_program));
  OK(sj_sprite_load_program(world, by_program, "destroy", SJ_ASSEMBLY));
  OK(sj_sprite_run(world, by_program));
  OK(sj_sprite_destroy(world, by_host));
  for (int n = 0; n < 300; ++n) OK(sj_sprite_create(world, &successor));
  for (const sj_sprite stale : {by_host, by_program, sj_sprite{0}, ~sj_sprite{0}}) {
    EXPECT_EQ(sj_sprite_set(world, stale, SJ_XPOS, 1), SJ_STALE);
    EXPECT_EQ(sj_sprite_run(world, stale), SJ_STALE);
    EXPECT_EQ(sj_sprite_destroy(world, stale), SJ_STALE);
    EXPECT_THAT(sj_world_message(world), HasSubstr("destroyed"));
  }
}

TEST_P(CApi, ManyHandlesKeepTheirSpritesThroughRandomCalls) {
  struct Expected {
    sj_sprite handle = 0;
    double xpos = 0;
    bool runs = false, is_listed = false;
  };
  open(one_list);
  std::vector<Expected> sprites;
  std::mt19937 dice;
  for (int call = 0; call < 150'000; ++call) {
    const unsigned choice = sprites.empty() ? 0 : dice() % 10;
    // It grows past two full blocks, then shrinks.
    Expected& sprite =
        choice < (call < 70'000 ? 4 : 1) ? sprites.emplace_back() : sprites[dice() % sprites.size()];
    if (sprite.handle == 0) {
      OK(sj_sprite_create(world, &sprite.handle));
    } else if (choice <= 4) {
      ASSERT_EQ(get(sprite.handle), sprite.xpos);
      OK(sj_sprite_destroy(world, sprite.handle));
      sprite = sprites.back();
      sprites.pop_back();
    } else if (choice == 5) {
      OK(sj_sprite_set(world, sprite.handle, SJ_XPOS, sprite.xpos = call));
    } else if (choice == 6) {
      OK(sj_sprite_load_program(world, sprite.handle, "add xpos, 1", SJ_ASSEMBLY));
      sprite.runs = true;
    } else if (choice == 7) {
      OK(((sprite.is_listed = !sprite.is_listed) ? sj_list_add : sj_list_remove)(world, 0, sprite.handle));
    } else {
      OK(sj_sprite_run(world, sprite.handle));
      sprite.xpos += sprite.runs;
    }
    if (call % 10'000 != 0) continue;
    step(1);
    for (Expected& each : sprites) each.xpos += each.runs && each.is_listed;
  }
  for (const Expected& sprite : sprites) ASSERT_EQ(get(sprite.handle), sprite.xpos);
  EXPECT_EQ(copy().size(), std::ranges::count(sprites, true, &Expected::is_listed));
}

TEST_P(CApi, NamesMovesAndChangesASprite) {
  open("");
  sj_sprite leader = 0, follower = 0;
  sj_property angle = 0;
  OK(sj_sprite_create(world, &leader));
  OK(sj_sprite_name(world, leader, "leader"));
  OK(sj_sprite_place(world, leader, 1, 2));
  OK(sj_sprite_set_frames(world, leader, 4));
  OK(sj_property_find(world, "angle", &angle));
  OK(sj_sprite_set(world, leader, angle, 0.5));
  OK(sj_sprite_clone(world, leader, &follower));
  OK(sj_sprite_load_program(world, follower, "trk xpos, leader\nadd frame, 5", SJ_ASSEMBLY));
  OK(sj_sprite_move(world, leader, 30, 40));
  OK(sj_sprite_run(world, follower));
  OK(sj_sprite_clear_program(world, follower));
  OK(sj_sprite_run(world, follower));
  EXPECT_THAT(
      (std::array{get(follower), get(follower, SJ_YPOS), get(follower, SJ_FRAME), get(follower, angle)}),
      ElementsAre(30, 2, 1, 0.5));
}

TEST_P(CApi, EvaluatesWithAModuleUntilItIsRemoved) {
  open("");
  OK(sj_module_load(world, "tools", "(defmotion twice (n) (* 2 n))"));
  const sj_named_value parameter{"gift", number(4)};
  const sj_script_options with_gift{.parameters = &parameter, .parameter_count = 1};
  sj_value value{};
  int waited = 1;
  OK(sj_world_evaluate(world, "(twice (param gift))", &with_gift, &value, &waited));
  EXPECT_EQ(value.x, 8);
  EXPECT_FALSE(waited);
  OK(sj_module_remove(world, "tools"));
  EXPECT_EQ(sj_world_evaluate(world, "(twice 1)", nullptr, &value, nullptr), SJ_REFUSED);
}

TEST_P(CApi, SpawnsWithValuesAndRunsAList) {
  open("[[sprite]]\nname = 'spark'\nprogram = 'add xpos, xvel'");
  sj_list list = 9, found = 9;
  OK(sj_list_create(world, "sparks", &list));
  OK(sj_list_find(world, "Sparks", &found));
  const double each[] = {1, 2, 3}, all = 10;
  const sj_spawn_values values[] = {{"xvel", each, 3}, {"xpos", &all, 1}};
  OK(sj_sprite_spawn(world, find("spark"), list, 3, values, 2));
  OK(sj_list_add(world, list, find("spark")));
  OK(sj_list_run(world, found));
  std::vector<double> xpos;
  for (const sj_sprite_state& state : copy(list)) xpos.push_back(state.xpos);
  EXPECT_THAT(xpos, ElementsAre(11, 12, 13, 0));

  sj_sprite handles[4] = {};
  size_t count = 0;
  EXPECT_EQ(sj_list_handles(world, list, handles, 3, &count), SJ_REFUSED);
  OK(sj_list_handles(world, list, handles, count, &count));
  EXPECT_THAT(handles, ElementsAre(0, 0, 0, find("spark")));
  OK(sj_list_empty(world, list));
  EXPECT_TRUE(copy(list).empty());
}

TEST_P(CApi, BlocksHoldWhatTheCopyHolds) {
  open(R"toml([[list]]
name = "all"
blur = "followers"
[[sprite]]
count = 20000
lists = ["all"]
spread = { xvel = 4, yvel = 3 }
program = "add xpos, xvel\nadd yvel, 1\nce-jitter 20\ndestroy"
[[sprite]]
lists = ["all"]
xvel = 0.5
motion = "(set! green 0.25)")toml");
  step(3);
  const sj_block* blocks = nullptr;
  size_t count = 0, shown = 0;
  const std::vector<sj_sprite_state> states = copy();
  OK(sj_list_blocks(world, 0, &blocks, &count));
  std::set<int> widths;
  for (const sj_block& block : std::span(blocks, count)) {
    widths.insert({block.xpos.width, block.yvel.width, block.tick.width});
    ASSERT_EQ(block.past_steps, 1);
    for (uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (!sj_block_is_live(&block, lane)) continue;
      const sj_sprite_state& state = states.at(shown++);
      ASSERT_EQ(sj_column_value(&block.xpos, lane), state.xpos);
      ASSERT_EQ(sj_column_value(&block.yvel, lane), state.yvel);
      ASSERT_EQ(sj_column_value(&block.tint[1], lane), block.xpos.is_float ? 0.25 : 1);
      if (!block.xpos.is_float) {
        ASSERT_EQ(sj_column_value(&block.past[0], lane), 2 * state.xvel);
      }
    }
  }
  EXPECT_EQ(shown, states.size());
  if (GetParam() == SJ_BACKEND_JIT) {
    EXPECT_THAT(widths, ElementsAre(0, 1, 4));
  }
}

TEST_P(CApi, PassesParametersEventsAndCommands) {
  open(one_list + std::string(R"toml([[sprite]]
lists = ["all"]
xpos = 7
motion = "(wait-event go) (bb-set! mood calm) (emit went (param speed))")toml"));
  const sj_value speed{SJ_VECTOR, 1, 2, 3};
  OK(sj_world_set_parameter(world, "speed", &speed));
  step(1);
  OK(sj_world_deliver(world, "go", nullptr));
  step(1);
  const sj_event* events = nullptr;
  size_t count = 0;
  OK(sj_world_take_events(world, &events, &count));
  ASSERT_EQ(count, 1);
  EXPECT_STREQ(events[0].name, "went");
  EXPECT_EQ(events[0].payload.z, 3);
  EXPECT_EQ(events[0].xpos, 7);
  sj_value mood{};
  OK(sj_world_blackboard(world, "mood", &mood));
  EXPECT_STREQ(mood.name, "calm");
  const char* result = nullptr;
  OK(sj_world_command(world, R"j({"command": "motion.eval", "source": "(+ 1 2)"})j", &result));
  EXPECT_THAT(result, HasSubstr("3"));
  EXPECT_EQ(sj_world_command(world, "{", &result), SJ_REFUSED);
}

TEST_P(CApi, ControlsAScriptAndMovesItToAnotherWorld) {
  const std::string scene = "[[sprite]]\nname = 'door'";
  open(scene);
  OK(sj_module_load(world, "doors",
                    "(defmotion slide (by :times 1) (repeat times (set! xpos (+ xpos by)) (wait 0)))"));
  const sj_script_options on_door{.target = "door"};
  const sj_named_value arguments[] = {{nullptr, number(2)}, {"times", number(4)}};
  sj_script script = 0;
  OK(sj_script_call(world, "slide", arguments, 2, &on_door, &script));
  step(1);
  OK(sj_script_pause(world, script));
  step(3);
  EXPECT_EQ(get(find("door")), 2);
  OK(sj_script_resume(world, script));
  const char* snapshot = nullptr;
  OK(sj_script_snapshot(world, script, &snapshot));

  open(scene);
  OK(sj_script_adopt(world, snapshot, 0, &script));
  step(9);
  int32_t state = 0;
  OK(sj_script_state(world, script, &state, nullptr));
  EXPECT_EQ(state, SJ_DONE);
  EXPECT_EQ(get(find("door")), 6);
  OK(sj_script_release(world, script));
  EXPECT_EQ(sj_script_stop(world, script), SJ_STALE);
}

TEST_P(CApi, SetsAndTriggersAScript) {
  open("");
  sj_script script = 0;
  OK(sj_script_run(world, "(wait-until (trigger now)) (bb-set! got (param gift))", nullptr, &script));
  step(2);
  const sj_value gift = number(9);
  OK(sj_script_set(world, script, "gift", &gift));
  OK(sj_script_trigger(world, script, "now"));
  step(2);
  sj_value got{};
  OK(sj_world_blackboard(world, "got", &got));
  EXPECT_EQ(got.x, 9);
}

TEST_P(CApi, ASavedWorldKeepsItsHandles) {
  open(one_list);
  sj_sprite sprite = 0;
  OK(sj_sprite_create(world, &sprite));
  OK(sj_sprite_load_program(world, sprite, "add xpos, 5", SJ_ASSEMBLY));
  OK(sj_list_add(world, 0, sprite));
  const void* bytes = nullptr;
  size_t size = 0;
  OK(sj_world_save(world, &bytes, &size));
  const ScenePointer scene = parse(one_list);
  EXPECT_EQ(sj_world_restore(scene.get(), bytes, size / 2, &options, &world, nullptr), SJ_REFUSED);
  OK(sj_world_restore(scene.get(), bytes, size, &options, &world, nullptr));
  const WorldPointer restored(world, sj_world_destroy);
  step(1);

  const std::string path = scratch_file();
  OK(sj_world_save_file(world, path.c_str()));
  OK(sj_world_load_file(scene.get(), path.c_str(), &options, &world, nullptr));
  const WorldPointer loaded(world, sj_world_destroy);
  std::filesystem::remove(path);
  step(1);
  EXPECT_EQ(get(sprite), 10);
}

TEST_P(CApi, CallsTheHostsWords) {
  const sj_type a_number[] = {SJ_NUMBER}, a_function[] = {SJ_FUNCTION};
  const sj_word words[] = {
      {.name = "doubled",
       .arguments = a_number,
       .argument_count = 1,
       .returns = SJ_NUMBER,
       .call_batch =
           [](void*, size_t count, const float* const* arguments, size_t, float* results) {
             for (size_t n = 0; n < count; ++n) results[n] = 2 * arguments[0][n];
           }},
      {.name = "at-five",
       .arguments = a_function,
       .argument_count = 1,
       .returns = SJ_NUMBER,
       .call =
           [](void*, sj_call* call) {
             const sj_value five = number(5);
             sj_call_apply(call, 0, &five, 1, &call->result);
           }},
      {.name = "misbehave", .user = static_cast<void*>(&world), .call = [](void* user, sj_call* call) {
         sj_world* const own = *static_cast<sj_world**>(user);
         if (sj_world_step(own) != SJ_OK && sj_world_destroy(own) != SJ_OK) call->error = "both were refused";
       }}};
  open(one_list + std::string(R"toml([[sprite]]
name = "a"
lists = ["all"]
motion = "(set! xpos (doubled (at-five (lambda (n) (+ n 1))))) (misbehave) (set! xpos 0)")toml"),
       {.words = words, .word_count = 3});
  step(1);
  EXPECT_EQ(get(find("a")), 12);
  EXPECT_THAT(errors(), HasSubstr("both were refused"));
}

TEST_P(CApi, CallsHoldsLastingWordsAndCommands) {
  std::string log;
  const auto note = [](void* user, sj_call* call) {
    *static_cast<std::string*>(user) += call->state == nullptr ? "start " : "again ";
    call->state = user;
  };
  const sj_word words[] = {{.name = "hum",
                            .kind = SJ_HOLD,
                            .user = &log,
                            .call = note,
                            .stop = [](void*, void* state) { *static_cast<std::string*>(state) += "stop "; }},
                           {.name = "fetch",
                            .kind = SJ_LASTING,
                            .returns = SJ_NUMBER,
                            .user = &log,
                            .call = note,
                            .poll = [](void*, void*, sj_value* result) { return (*result = number(4)), 1; }}};
  const sj_command command{"Game.Beep", &log, [](void* user, const char*, const char**) -> const char* {
                             *static_cast<std::string*>(user) += "beep";
                             return nullptr;
                           }};
  const char* const allowed = "game.";
  open(one_list + std::string(R"toml([[sprite]]
name = "a"
lists = ["all"]
motion = "(for 34ms (hum)) (wait 0) (set! xpos (fetch)) (cmd game.beep)")toml"),
       {words, 2, &command, 1, &allowed, 1});
  step(6);
  EXPECT_EQ(log, "start again stop start beep");
  EXPECT_EQ(get(find("a")), 4);
  EXPECT_EQ(errors(), "");
}

TEST_P(CApi, WorldsOfOneSceneRunOnTheirOwnThreads) {
  sj_scene* scene = nullptr;
  ASSERT_EQ(sj_scene_load(SPARKJIT_SCENE, nullptr, &scene, nullptr), SJ_OK);
  const auto run = [&](uint64_t seed, uint64_t* hash) {
    const sj_world_options seeded{.backend = GetParam(), .has_seed = 1, .seed = seed};
    sj_world* own = nullptr;
    ASSERT_EQ(sj_world_create(scene, &seeded, &own, nullptr), SJ_OK);
    for (int step = 0; step < 10; ++step) sj_world_step(own);
    EXPECT_EQ(sj_world_hash(own, hash), SJ_OK);
    sj_world_destroy(own);
  };
  uint64_t hashes[3] = {};
  {
    const std::jthread first(run, 1, &hashes[0]), second(run, 1, &hashes[1]), third(run, 2, &hashes[2]);
  }
  EXPECT_EQ(hashes[0], hashes[1]);
  EXPECT_NE(hashes[0], hashes[2]);
  sj_scene_destroy(scene);
}

}  // namespace
