#include "sparkjit/brick.h"

#include <gmock/gmock.h>

#include <array>
#include <cstdio>

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Point = std::array<int, 2>;

class Brick : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(init_brick(), 0) << brick_message(); }
  void TearDown() override { quit_brick(); }
};

std::string id(const void* pointer) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%p", pointer);
  return text.data();
}

sprite* with_program(const std::string& text) {
  sprite* const made = sprite_create();
  EXPECT_EQ(sprite_load_program(made, text.c_str()), 0) << brick_message();
  return made;
}

Point position(void* source) {
  Point at{};
  EXPECT_EQ(sprite_get_position(static_cast<sprite*>(source), at.data(), &at[1]), 0) << brick_message();
  return at;
}

std::vector<Point> positions(list* source) {
  std::vector<Point> all;
  iterator walk;
  for (iterator_start(walk, source); iterator_data(walk) != nullptr; iterator_next(walk))
    all.push_back(position(iterator_data(walk)));
  return all;
}

TEST_F(Brick, SetsCopiesAndRunsASprite) {
  sprite* const original = with_program("add xpos, xvel\nadd ypos, yvel\nadd frame, 1");
  sprite_set_position(original, 2'000'000'001, -7);
  sprite_set_velocity(original, 2, 3);
  sprite_set_frame(original, 4);
  sprite* const copy = sprite_copy(original);
  EXPECT_EQ(motion_exec_single(copy), 0);
  EXPECT_EQ(position(original), (Point{2'000'000'001, -7}));
  EXPECT_EQ(position(copy), (Point{2'000'000'003, -4}));
  int frame = 0, yvel = 0;
  sprite_get_frame(copy, &frame);
  sprite_get_velocity(copy, nullptr, &yvel);
  EXPECT_EQ(frame, 5);
  EXPECT_EQ(yvel, 3);
}

/// The frame of a sprite that has `frames` of them, after each of these is set in turn.
std::vector<int> frames_after(int frames, std::vector<int> wanted) {
  sprite* const subject = sprite_create();
  sj_sprite handle = 0;
  brick_sprite_handle(subject, &handle);
  sj_sprite_set_frames(brick_world(), handle, frames);
  for (int& frame : wanted) {
    EXPECT_EQ(sprite_set_frame(subject, frame), 0);
    sprite_get_frame(subject, &frame);
  }
  return wanted;
}

TEST_F(Brick, MinusOneHidesAndAnyOtherMissingFrameIsIgnored) {
  EXPECT_THAT(frames_after(3, {2, 3, 4, -2, -3, -1, 3, INT32_MIN, 0}),
              ElementsAre(2, 2, 2, 2, 2, -1, -1, -1, 0));
  EXPECT_THAT(frames_after(1, {-1, 1, 0}), ElementsAre(-1, -1, 0));
  EXPECT_THAT(frames_after(0, {70, -2, -1}), ElementsAre(70, 70, -1));
}

TEST_F(Brick, ProgramsNameSpritesAndListsByPointer) {
  list* const sparks = list_create();
  sprite* const spark = with_program("add xpos, 10\nce-lt 3\nlrem " + id(sparks) + "\ndel");
  sprite* const generator = with_program("copy " + id(spark) + "\nladd " + id(sparks) + ";comment");
  for (int frame = 0; frame < 5; ++frame) {
    EXPECT_EQ(motion_exec_single(generator), 0);
    EXPECT_EQ(motion_exec_list(sparks), 0);
  }
  EXPECT_THAT(positions(sparks), ElementsAre(Point{20, 0}, Point{10, 0}));

  iterator walk;
  iterator_start(walk, sparks);
  EXPECT_EQ(sprite_set_frame(static_cast<sprite*>(iterator_data(walk)), 1), ERR);
  EXPECT_THAT(brick_message(), HasSubstr("can only read it"));
}

TEST_F(Brick, AListHoldsASpriteOnceAndOutlivesNone) {
  list* const all = list_create();
  sprite *const first = sprite_create(), *const second = sprite_create();
  for (sprite* member : {first, second, first}) EXPECT_EQ(list_add(all, member), 0);
  EXPECT_EQ(list_length(all), 2);
  list_remove(all, first, LIST_HEAD);
  iterator walk;
  iterator_start(walk, all);
  EXPECT_EQ(iterator_data(walk), second);
  list_empty(all);
  EXPECT_EQ(list_length(all), 0);
  list_add(all, second);
  list_delete(all);
  EXPECT_EQ(sprite_set_frame(second, 1), 0);
}

TEST_F(Brick, WalksNestAndSurviveDeletions) {
  list* const all = list_create();
  for (int n = 0; n < 40; ++n) list_add(all, sprite_create());
  std::size_t pairs = 0;
  iterator walk;
  for (iterator_start(walk, all); iterator_data(walk) != nullptr; iterator_next(walk)) {
    sprite_delete(static_cast<sprite*>(iterator_data(walk)));
    pairs += positions(all).size();
  }
  EXPECT_EQ(iterator_ct(walk), 40);
  EXPECT_EQ(pairs, 40 * 39 / 2);
}

TEST_F(Brick, StaleAndWrongPointersAreErrors) {
  sprite* const dead = sprite_create();
  list* const gone = list_create();
  sprite_delete(dead);
  list_delete(gone);
  sprite* const next = sprite_create();
  list* const reused = list_create();
  EXPECT_EQ(sprite_set_position(dead, 1, 1), ERR);
  EXPECT_THAT(brick_message(), HasSubstr("destroyed"));
  EXPECT_EQ(sprite_copy(dead), nullptr);
  EXPECT_EQ(sprite_load_program(dead, "eoc"), ERR);
  EXPECT_EQ(motion_exec_single(nullptr), ERR);
  EXPECT_EQ(motion_exec_single(reinterpret_cast<sprite*>(reused)), ERR);
  EXPECT_EQ(list_add(gone, next), ERR_BAD_LIST);
  EXPECT_EQ(list_length(reinterpret_cast<list*>(next)), ERR_BAD_LIST);
  EXPECT_THAT(positions(gone), testing::IsEmpty());
  for (const std::string& text : {"copy " + id(dead), "ladd " + id(gone), "ladd " + id(next), id(next)})
    EXPECT_EQ(sprite_load_program(next, text.c_str()), ERR_BAD_INST) << text;

  quit_brick();
  EXPECT_EQ(sprite_create(), nullptr);
  EXPECT_THAT(brick_message(), HasSubstr("init_brick"));
}

TEST_F(Brick, AProgramNeverReachesADeletedListsSuccessor) {
  list* const first = list_create();
  sprite* const joiner = with_program("ladd " + id(first));
  list_delete(first);
  list* const second = list_create();
  motion_exec_single(joiner);
  EXPECT_EQ(list_length(second), 0);
}

TEST_F(Brick, OneTextInAHundredThousandSpritesCompilesOnce) {
  list* const all = list_create();
  const std::string text = "add xpos, 1\nce-lt 9\nlrem " + id(all);
  for (int n = 0; n < 100'000; ++n) list_add(all, with_program(text));
  motion_exec_list(all);
  sj_statistics statistics{};
  sj_world_statistics(brick_world(), &statistics);
  EXPECT_EQ(statistics.updates, 100'000);
  // In the background, so it may not be done yet.
  EXPECT_LE(statistics.kernels, 1);
}

TEST_F(Brick, WorksOnTheHostsOwnWorld) {
  sj_scene* scene = nullptr;
  sj_world* world = nullptr;
  ASSERT_EQ(sj_scene_parse("[[list]]\nname = 'shown'\n[[sprite]]\nname = 'spark'\nxpos = 8", nullptr, nullptr,
                           &scene, nullptr),
            SJ_OK);
  ASSERT_EQ(sj_world_create(scene, nullptr, &world, nullptr), SJ_OK);
  sj_sprite spark = 0, same = 0;
  sj_sprite_find(world, "spark", &spark);
  EXPECT_EQ(brick_use_world(world), 0);
  motion_exec_single(with_program("copy " + id(brick_sprite(spark)) + "\nladd " + id(brick_list(0))));
  EXPECT_THAT(positions(brick_list(0)), ElementsAre(Point{8, 0}));
  brick_sprite_handle(brick_sprite(spark), &same);
  EXPECT_EQ(same, spark);
  EXPECT_EQ(brick_list(1), nullptr);
  quit_brick();
  EXPECT_EQ(sj_world_step(world), SJ_OK);
  sj_world_destroy(world);
  sj_scene_destroy(scene);
}

}  // namespace
