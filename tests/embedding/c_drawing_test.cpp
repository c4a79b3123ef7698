#include <gmock/gmock.h>

#include <vector>

#include "sparkjit/sparkjit.h"

namespace {

/// A half-clear red square of 4 pixels at (10, 6), in a picture of 20 by 12, with a follower one step behind
/// it.
class CDrawing : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(sj_scene_parse(R"(size = [20, 12]
        list = [{ name = "a", blend = "screen", blur = { followers = [[-0.25, 1]] } }]
        sprite = [{ lists = ["a"], shape = "square", size = 4, xpos = 10, ypos = 6, color = "#ff000080", program = "eoc" }])",
                             nullptr, nullptr, &scene_, nullptr),
              SJ_OK);
    for (sj_world** world : {&world_, &other_})
      ASSERT_EQ(sj_world_create(scene_, nullptr, world, nullptr), SJ_OK);
    ASSERT_EQ(sj_world_step(world_), SJ_OK);
  }

  void TearDown() override {
    sj_world_destroy(world_);
    sj_world_destroy(other_);
    sj_scene_destroy(scene_);
  }

  sj_scene* scene_ = nullptr;
  sj_world *world_ = nullptr, *other_ = nullptr;
};

TEST_F(CDrawing, RendersToPixelsUnderTheHostsCamera) {
  sj_rasteriser* rasteriser = nullptr;
  ASSERT_EQ(sj_rasteriser_create(world_, &rasteriser), SJ_OK);
  std::vector<std::uint8_t> bytes(20 * 12 * 4);
  const sj_pixels pixels{.data = bytes.data()};
  const auto red = [&](int x) { return bytes[4 * (6 * 20 + x)]; };
  ASSERT_EQ(sj_rasteriser_draw(world_, rasteriser, nullptr, &pixels), SJ_OK);
  EXPECT_EQ(std::tuple(red(7), red(8), red(16)), std::tuple(0, 128, 0));

  const std::array<float, 2> move{6, 0};
  ASSERT_EQ(sj_world_set_camera_move(world_, move.data()), SJ_OK);
  ASSERT_EQ(sj_rasteriser_draw(world_, rasteriser, nullptr, &pixels), SJ_OK);
  EXPECT_EQ(red(16), 128);

  const sj_pixels none{};
  EXPECT_EQ(sj_rasteriser_draw(world_, rasteriser, nullptr, &none), SJ_BAD_ARGUMENT);
  EXPECT_EQ(sj_rasteriser_draw(other_, rasteriser, nullptr, &pixels), SJ_REFUSED);
  EXPECT_STREQ(sj_world_message(other_), "this rasteriser was made for another world");
  sj_rasteriser_destroy(rasteriser);
}

TEST_F(CDrawing, GivesVerticesAndTheAtlasThatTheyIndex) {
  EXPECT_EQ(sj_scene_stage(scene_)->lists[0].blend, SJ_BLEND_SCREEN);
  const sj_mesher_options options{.float_colors = 1};
  sj_mesher* mesher = nullptr;
  ASSERT_EQ(sj_mesher_create(world_, &options, &mesher), SJ_OK);
  sj_view view{};
  ASSERT_EQ(sj_world_view(world_, 40, 24, &view), SJ_OK);
  const sj_batch* batches = nullptr;
  std::size_t count = 0;
  ASSERT_EQ(sj_mesher_build(world_, mesher, &view, &batches, &count), SJ_OK);
  ASSERT_EQ(count, 1);
  const sj_batch& batch = batches[0];
  ASSERT_EQ(std::tuple(batch.blend, batch.premultiplied, batch.vertex_count, batch.index_count),
            std::tuple(SJ_BLEND_SCREEN, 1, 4, 6));
  EXPECT_EQ(batch.vertices, nullptr);
  const sj_float_vertex& corner = batch.float_vertices[1];
  EXPECT_EQ(std::tuple(corner.x, corner.y, corner.color.red), std::tuple(24, 8, 128 / 255.0F));

  sj_atlas atlas{};
  ASSERT_EQ(sj_mesher_atlas(world_, mesher, &atlas), SJ_OK);
  const auto texel = static_cast<std::size_t>(corner.v * atlas.size[1]) * atlas.size[0] +
                     static_cast<std::size_t>(corner.u * atlas.size[0]);
  EXPECT_THAT(std::vector(atlas.premultiplied + 4 * texel, atlas.premultiplied + 4 * texel + 4),
              testing::Each(255));
  sj_mesher_destroy(mesher);
}

}  // namespace
