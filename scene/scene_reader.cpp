#include <fstream>

#include <fmt/format.h>
#include <sstream>

#include <algorithm>

#include "effect_reader.hpp"
#include "level_reader.hpp"
#include "map_reader.hpp"
#include "scene_reader.hpp"
#include "sprite_reader.hpp"

namespace sparkjit {
namespace {

class SceneReader {
 public:
  SceneReader(Loading& scene, Document& document, EffectFiles& files)
      : scene_(scene),
        files_(files),
        effects_(scene, files, document.diagnostics),
        diagnostics_(document.diagnostics),
        symbols_(scene.symbols),
        stage_(scene),
        programs_(scene, document.diagnostics),
        sprites_(scene, stage_, programs_) {}

  void read(Section& top, bool is_played) {
    scene_.effect.seed = top["seed"].integer(INT64_MIN, INT64_MAX).value_or(0);
    const std::optional<double> rate = top["rate"].number(0.001, 1e6);
    if (!is_played) files_.rate = rate.value_or(scene_.effect.stage.rate);
    scene_.effect.stage.rate = files_.rate;
    scene_.effect.max_sprites = top["max_sprites"].integer(0, INT32_MAX).value_or(scene_.effect.max_sprites);
    scene_.facts.budget = top["budget"].integer(1, INT32_MAX).value_or(scene_.facts.budget);
    stage_.read_picture(top);
    top["post"].section([&](Section& post) { stage_.read_post(post); });
    scene_.facts.rate = scene_.effect.stage.rate;
    scene_.facts.picture_height = static_cast<float>(scene_.effect.stage.size[1]);

    const auto read_each = [&](std::string_view key, const std::function<void(Section&)>& read) {
      for (const Field& table : top[key].items()) table.section(read);
    };
    read_each("list", [&](Section& list) { declare_list(list); });
    read_each("map", [&](Section& map) { read_map(map, scene_, stage_, diagnostics_); });
    read_each("zone", [&](Section& zone) { read_zone(zone, scene_); });
    read_each("flow", [&](Section& flow) { read_flow(flow, scene_); });
    read_each("event", [&](Section& event) { read_event(event, scene_); });
    top["params"].section([&](Section& parameters) { read_parameters(parameters, scene_); });
    read_each("motion", [&](Section& module) { programs_.declare_module(module); });
    read_each("sprite", [&](Section& sprite) { sprites_.declare(sprite); });
    effects_.read(top, is_played);
    bool has_assembly = false;
    read_each("sprite", [&](Section& sprite) {
      has_assembly = has_assembly || ProgramReader::has_assembly(sprite);
      sprites_.read(sprite);
    });
    if (is_played && has_assembly) scene_.draft.schema.use_remainders();
    if (has_assembly && rate.value_or(files_.rate) != files_.rate)
      top["rate"].fault(
          fmt::format("an effect runs at its world's rate, which is {}, and assembly counts in steps, so it "
                      "would run at another speed",
                      files_.rate));
    programs_.check_modules();
    scene_.effect.plain_look = stage_.add({});
    if (std::ranges::any_of(scene_.effect.stage.looks, &Look::faces_motion))
      scene_.draft.schema.use_heading();
    top["camera"].section([&](Section& section) { stage_.read_camera(section, symbols_); });

    const Field each_step = top["each_step"];
    for (const Field& call : each_step.items()) call.section([&](Section& section) { read_call(section); });
    if (!each_step) scene_.effect.each_step = std::move(every_list_);
    if (is_played) return;
    effects_.lay_out(top);
    keep_camera_history();
  }

 private:
  /// Blur is relative to the camera, so the sprite that it follows keeps as long a past as any list.
  void keep_camera_history() {
    Effect& effect = scene_.effect;
    if (effect.stage.camera.follow.empty()) return;
    effect.camera_history = 1;  // For effects that the host may load.
    for (const ListStyle& list : effect.stage.lists)
      effect.camera_history = std::max(effect.camera_history, list.blur.history);
    const NameId followed = symbols_.intern(effect.stage.camera.follow);
    for (const SpriteEntry& sprite : effect.sprites) {
      if (sprite.name == followed && !sprite.lists.empty())
        effect.blur_history[sprite.lists[0]] = effect.camera_history;
    }
  }
  void declare_list(Section& list) {
    ListStyle style = StageReader::read_list_style(list);
    const bool is_local = list["space"].choice({"world", "local"}) == 1U;
    const Field field = list.required("name");
    const std::optional<NameId> name = read_new_name(field, symbols_);
    if (!name) return;
    if (symbols_.list_of(*name)) {
      return field.fault("another list is named " + quote(symbols_.spelling(*name)) +
                         " (letter case does not count)");
    }
    symbols_.declare_list(*name);
    every_list_.push_back({.list = *symbols_.list_of(*name), .place = place_of(field)});
    style.name = *field.text();
    if (is_local) scene_.facts.local_lists.insert(*name);
    scene_.effect.blur_history.push_back(style.blur.history);
    scene_.effect.stage.lists.push_back(std::move(style));
  }

  void read_call(Section& section) {
    Call call;
    const Field single = section["single"], list = section["list"];
    if (static_cast<bool>(single) == static_cast<bool>(list)) {
      section.fault("a call runs one thing: give 'single' or 'list'");
    }
    call.place = place_of(single ? single : list);
    call.list = read_list(list, symbols_).value_or(0);
    if (const std::optional<std::string> name = single.text()) {
      call.single = symbols_.intern(*name);
      if (std::optional<std::string> fault = symbols_.fault_as_sprite(call.single))
        single.fault(std::move(*fault));
    }
    const Field period = section["period"], on = section["on"];
    call.period = period.integer(1, INT32_MAX).value_or(1);
    if (on && !period) return on.fault("'on' counts steps modulo 'period', so it needs one");
    if (on) call.on.clear();
    for (const Field& step : on.items()) call.on.push_back(step.integer(0, call.period - 1).value_or(0));
    std::ranges::sort(call.on);
    scene_.effect.each_step.push_back(std::move(call));
  }

  SourceLocation place_of(const Field& name) {
    return {name.is_text() ? &scene_.programs.keep(*name.snippet()) : nullptr};
  }

  Loading& scene_;
  EffectFiles& files_;
  EffectReader effects_;
  Diagnostics& diagnostics_;
  Symbols& symbols_;
  StageReader stage_;
  ProgramReader programs_;
  SpriteReader sprites_;
  std::vector<Call> every_list_;
};

}  // namespace

std::shared_ptr<const Effect> read_file_as_effect(const std::shared_ptr<const SourceFile>& file,
                                                  EffectFiles& files, bool is_played) {
  const auto effect = std::make_shared<Effect>();
  const auto facts = std::make_shared<SceneFacts>();
  effect->catalog.facts = facts;
  effect->files.add(file->path);
  effect->bridge = files.bridge;
  for (const Bridge::Word& word : files.bridge.words()) facts->host_words.push_back(word.signature);

  std::error_code unreadable;  // The text may come from memory.
  files.open.push_back(std::filesystem::weakly_canonical(file->path, unreadable));
  Loading scene(*effect, *facts);
  Document document{file};
  const toml::table top = document.parse();
  Field(document, &top, "").section([&](Section& section) {
    SceneReader(scene, document, files).read(section, is_played);
  });
  document.diagnostics.throw_if_any();
  files.open.pop_back();

  // Blocks have the same columns whatever a world's options, and so kernels do not depend on those.
  scene.draft.schema.history = std::max(scene.draft.schema.history, effect->camera_history);
  for (const std::uint32_t history : effect->blur_history)
    scene.draft.schema.history = std::max(scene.draft.schema.history, history);
  effect->catalog.schema = scene.draft.schema;
  std::move(scene.draft).commit();
  effect->catalog.build_movement();
  return effect;
}

std::shared_ptr<const Effect> read_scene(const std::shared_ptr<const SourceFile>& file,
                                         const Bridge& bridge) {
  EffectFiles files{bridge};
  return read_file_as_effect(file, files, false);
}

std::shared_ptr<const Effect> read_effect(const std::filesystem::path& path, const Effect& scene) {
  const auto digest_of = [](const Effect& effect) {
    std::ostringstream contents;
    for (const std::filesystem::path& file : effect.files.in_order()) {
      contents << std::ifstream(file, std::ios::binary).rdbuf();
      contents.clear();
      contents << std::filesystem::exists(file);
    }
    return std::hash<std::string_view>()(contents.view());
  };
  const std::scoped_lock lock(scene.loaded->mutex);
  LoadedEffects::Entry& known = scene.loaded->by_path[std::filesystem::absolute(path).lexically_normal()];
  if (known.effect && known.digest == digest_of(*known.effect)) return known.effect;
  EffectFiles files{scene.bridge, scene.stage.rate, {{}}};
  known.effect = read_file_as_effect(SourceFile::read(path), files, true);
  known.digest = digest_of(*known.effect);
  return known.effect;
}

}  // namespace sparkjit
