#include "boundary.hpp"
#include "sparkjit/mesher.hpp"
#include "sparkjit/rasteriser.hpp"

// Views, pixels and vertices.

using namespace sparkjit;
using namespace sparkjit::capi;

struct sj_rasteriser : ForWorld<Rasteriser> {};

struct sj_mesher : ForWorld<Mesher> {
  std::vector<sj_batch> batches;
};

static_assert(sizeof(sj_vertex) == sizeof(Vertex) && sizeof(sj_float_vertex) == sizeof(FloatVertex));

View capi::to_view(const sj_world& world, const sj_view* view) {
  View own = View::of(world.world);
  if (world.camera_move) own.moves = {*world.camera_move};
  if (view == nullptr) return own;
  return {std::to_array(view->size), std::to_array(view->center), view->zoom, view->rotation, view->lag,
          view->blur != 0,           std::move(own.moves)};
}

sj_status sj_world_view(sj_world* world, uint32_t width, uint32_t height, sj_view* view) {
  return on_world(world, [&](World& w) {
    const View from = View::of(w, {width, height});
    required(view, "view") = {{from.size[0], from.size[1]},
                              {from.center[0], from.center[1]},
                              from.zoom,
                              from.rotation,
                              from.lag,
                              1};
  });
}

sj_status sj_world_set_camera_move(sj_world* world, const float* move) {
  return on_world(world, [&](World&) {
    world->camera_move = move != nullptr ? std::optional(std::array{move[0], move[1]}) : std::nullopt;
  });
}

sj_status sj_rasteriser_create(sj_world* world, sj_rasteriser** rasteriser) {
  return on_world(world, [&](World& w) {
    required(rasteriser, "rasteriser") = nullptr;
    *rasteriser =
        new sj_rasteriser{{Rasteriser(w.stage(), {world->options.threads, world->options.isa}), world}};
  });
}

void sj_rasteriser_destroy(sj_rasteriser* rasteriser) { delete rasteriser; }

sj_status sj_rasteriser_draw(sj_world* world, sj_rasteriser* rasteriser, const sj_view* view,
                             const sj_pixels* pixels) {
  return on_world(world, [&](World& w) {
    const auto [data, stride, depth, premultiplied] = required(pixels, "pixels");
    if (data == nullptr) refuse_null("pixels->data");
    drawer_for(world, rasteriser, "rasteriser")
        .draw(w, to_view(*world, view), Pixels{data, stride, depth == 0 ? 8 : depth, premultiplied != 0});
  });
}

sj_status sj_mesher_create(sj_world* world, const sj_mesher_options* options, sj_mesher** mesher) {
  return on_world(world, [&](World& w) {
    required(mesher, "mesher") = nullptr;
    const auto [premultiplied, float_colors] = or_defaults(options);
    *mesher = new sj_mesher{{Mesher(w.stage(), {premultiplied != 0, float_colors != 0, world->options.threads,
                                                world->options.isa}),
                             world}};
  });
}

void sj_mesher_destroy(sj_mesher* mesher) { delete mesher; }

sj_status sj_mesher_build(sj_world* world, sj_mesher* mesher, const sj_view* view, const sj_batch** batches,
                          size_t* count) {
  return on_world(world, [&](World& w) {
    required(batches, "batches") = nullptr;
    required(count, "count") = 0;
    const std::span<const Batch> built = drawer_for(world, mesher, "mesher").build(w, to_view(*world, view));
    mesher->batches.clear();
    for (const Batch& batch : built) {
      mesher->batches.push_back(
          {static_cast<std::int32_t>(batch.blend), batch.filter == Filter::nearest, batch.premultiplied,
           reinterpret_cast<const sj_vertex*>(batch.vertices.data()),
           reinterpret_cast<const sj_float_vertex*>(batch.float_vertices.data()), batch.indices.data(),
           static_cast<std::int32_t>(batch.vertices.size() + batch.float_vertices.size()),
           static_cast<std::int32_t>(batch.indices.size())});
    }
    *batches = mesher->batches.data();
    *count = mesher->batches.size();
  });
}

sj_status sj_mesher_atlas(sj_world* world, sj_mesher* mesher, sj_atlas* atlas) {
  return on_world(world, [&](World&) {
    const Mesher& from = drawer_for(world, mesher, "mesher");
    const Image& straight = from.atlas(false);
    required(atlas, "atlas") = {{straight.width, straight.height},
                                straight.rgba.data(),
                                from.atlas(true).rgba.data(),
                                from.atlas_version()};
  });
}
