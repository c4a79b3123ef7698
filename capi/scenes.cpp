#include "boundary.hpp"
#include "sparkjit/ahead_of_time.hpp"
#include "sparkjit/pending_file.hpp"

using namespace sparkjit;
using namespace sparkjit::capi;

namespace {

sj_color color_to_c(const Color& color) { return {color.red, color.green, color.blue, color.alpha}; }

sj_look look_to_c(const Look& look, const Stage& stage) {
  const Image none, &image = look.shape == Shape::image ? stage.images[look.image] : none;
  return {static_cast<std::int32_t>(look.shape),
          {look.size[0], look.size[1]},
          {look.origin[0], look.origin[1]},
          color_to_c(look.color),
          look.rotation,
          look.rotation_per_tick,
          look.faces_motion,
          image.rgba.data(),
          {image.width, image.height},
          {look.grid()[0], look.grid()[1]}};
}

ObjectOptions to_object_options(const sj_object_options& given) {
  ObjectOptions options;
  if (given.symbol != nullptr) options.symbol = given.symbol;
  if (given.trial_steps != 0) options.trial_steps = std::max<std::int64_t>(given.trial_steps, 0);
  for (std::uint32_t bits = given.instruction_sets; bits != 0; bits &= bits - 1)
    options.instruction_sets.push_back(constant(std::countr_zero(bits), Isa::neon, "instruction_sets"));
  return options;
}

sj_status make_scene(sj_scene** scene, char** message, auto load) {
  return with_message(message, [&] {
    required(scene, "scene") = nullptr;
    *scene = new sj_scene{load()};
  });
}

}  // namespace

ShownStage::ShownStage(const Stage& from) : draw_order(from.draw_order) {
  for (sj_list list = 0; from.draw_order.empty() && list < from.lists.size(); ++list)
    draw_order.push_back(list);
  for (const ListStyle& list : from.lists)
    lists.push_back({list.name.c_str(), list.blend == Blend::add, static_cast<std::int32_t>(list.blend)});
  for (const Look& look : from.looks) looks.push_back(look_to_c(look, from));
  stage = {{from.size[0], from.size[1]},
           color_to_c(from.background),
           from.rate,
           lists.data(),
           static_cast<std::uint32_t>(lists.size()),
           looks.data(),
           static_cast<std::uint32_t>(looks.size())};
}

sj_status sj_scene_load(const char* path, const sj_scene_options* options, sj_scene** scene, char** message) {
  return make_scene(scene, message,
                    [&] { return Scene::load(text_of(path, "path"), to_bridge(or_defaults(options))); });
}

sj_status sj_scene_parse(const char* text, const char* path, const sj_scene_options* options,
                         sj_scene** scene, char** message) {
  return make_scene(scene, message, [&] {
    return Scene::parse(text_of(text, "text"), path != nullptr ? path : "scene.toml",
                        to_bridge(or_defaults(options)));
  });
}

void sj_scene_destroy(sj_scene* scene) { delete scene; }

const sj_stage* sj_scene_stage(const sj_scene* scene) {
  return scene != nullptr ? &scene->shown.stage : nullptr;
}

sj_status sj_scene_compile(const sj_scene* scene, const sj_object_options* options, const char* object_path,
                           char** message) {
  return with_message(message, [&] {
    check_not_input(text_of(object_path, "object_path"), required(scene, "scene").scene.files());
    const PendingFile file(object_path);
    file.write(compile_object(scene->scene, to_object_options(or_defaults(options))));
    file.commit();
  });
}
