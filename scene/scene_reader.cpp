#include <algorithm>

#include "level_reader.hpp"
#include "map_reader.hpp"
#include "sprite_reader.hpp"

namespace sparkjit {
namespace {

class SceneReader {
 public:
  SceneReader(SceneData& scene, Document& document)
      : scene_(scene),
        diagnostics_(document.diagnostics),
        symbols_(scene.symbols),
        stage_(scene),
        programs_(scene, document.diagnostics),
        sprites_(scene, stage_, programs_) {}

  void read(Section& top) {
    scene_.seed = top["seed"].integer(INT64_MIN, INT64_MAX).value_or(0);
    scene_.stage.rate = top["rate"].number(0.001, 1e6).value_or(scene_.stage.rate);
    scene_.max_sprites = top["max_sprites"].integer(0, INT32_MAX).value_or(scene_.max_sprites);
    scene_.budget = top["budget"].integer(1, INT32_MAX).value_or(scene_.budget);
    stage_.read_picture(top);
    scene_.rate = scene_.stage.rate;
    scene_.picture_height = static_cast<float>(scene_.stage.size[1]);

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
    read_each("sprite", [&](Section& sprite) { sprites_.read(sprite); });
    programs_.check_modules();
    scene_.plain_look = stage_.add({});
    if (std::ranges::any_of(scene_.stage.looks, &Look::faces_motion)) symbols_.use_heading();
    top["camera"].section([&](Section& section) { stage_.read_camera(section, symbols_); });

    const Field each_step = top["each_step"];
    for (const Field& call : each_step.items()) call.section([&](Section& section) { read_call(section); });
    if (!each_step) scene_.each_step = std::move(every_list_);
  }

 private:
  void declare_list(Section& list) {
    ListStyle style = StageReader::read_list_style(list);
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
    scene_.stage.lists.push_back(std::move(style));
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
    scene_.each_step.push_back(std::move(call));
  }

  Place place_of(const Field& name) {
    return {name.is_text() ? &scene_.programs.keep(*name.snippet()) : nullptr};
  }

  SceneData& scene_;
  Diagnostics& diagnostics_;
  Symbols& symbols_;
  StageReader stage_;
  ProgramReader programs_;
  SpriteReader sprites_;
  std::vector<Call> every_list_;
};

}  // namespace

std::shared_ptr<const SceneData> read_scene(const std::shared_ptr<const SourceFile>& file,
                                            const Bridge& bridge) {
  auto scene = std::make_shared<SceneData>();
  scene->files.add(file->path);
  scene->bridge = bridge;
  for (const Bridge::Word& word : bridge.words()) scene->host_words.push_back(word.signature);
  Document document{file};
  const toml::table top = document.parse();
  Field(document, &top, "").section([&](Section& section) { SceneReader(*scene, document).read(section); });
  document.diagnostics.throw_if_any();
  motion::build_movement(*scene);
  return scene;
}

}  // namespace sparkjit
