#include "effect_reader.hpp"

#include <fmt/format.h>

#include <cmath>

#include "reading.hpp"

namespace sparkjit {

void EffectReader::read(Section& top, bool is_played) {
  effect_.anchor = top["anchor"].pair().value_or(effect_.anchor);
  const double steps = std::round(top["prewarm"].number(0, 1e9).value_or(0) * scene_.facts.rate);
  if (steps > limits::prewarm_steps)
    top["prewarm"].fault(
        fmt::format("this is past the limit of {} steps of prewarming", limits::prewarm_steps));
  effect_.prewarm_steps = std::min<double>(steps, limits::prewarm_steps);
  for (const Field& name : top["outer"].items()) read_outer(name);
  if (is_played) {
    scene_.facts.name_stride = scene_.symbols.name_count();
    if (scene_.facts.name_stride > limits::names_in_an_effect)
      top.fault(fmt::format("this effect is past the limit of {} names", limits::names_in_an_effect));
    scene_.draft.schema.use_instances();
  }
  for (const Field& table : top["effect"].items())
    table.section([&](Section& section) { read_child(section); });
}

void EffectReader::read_outer(const Field& field) {
  Symbols& symbols = scene_.symbols;
  const std::optional<NameId> name = read_new_name(field, symbols);
  if (!name || symbols.is_outer(*name)) return;
  if (symbols.is_sprite(*name) || symbols.list_of(*name) || symbols.map_of(*name))
    return field.fault(quote(symbols.spelling(*name)) +
                       " is this file's own, so it cannot come from the scene that plays it");
  symbols.declare_outer(*name);
  effect_.outer.push_back(*name);
}

void EffectReader::read_child(Section& section) {
  const Field name = section.required("name"), file = section.required("file");
  const NameId id = read_new_name(name, scene_.symbols).value_or(0);
  ChildEffect child{name.text().value_or(""), load(file), read_list(section["above"], scene_.symbols),
                    static_cast<std::uint32_t>(
                        section["max_instances"].integer(1, limits::instances).value_or(UINT32_MAX))};
  if (std::ranges::count(scene_.facts.effects, id, &PlayableEffect::name) > 0)
    return name.fault("another [[effect]] has this name (letter case does not count)");
  if (std::optional<std::string> fault = fault_in_effect_name(child.name, scene_.symbols))
    name.fault(std::move(*fault));
  PlayableEffect& playable = scene_.facts.effects.emplace_back(PlayableEffect{id});
  if (!child.effect) return;
  if (std::optional<std::string> fault = fault_in_outer_names(*child.effect, scene_.symbols))
    file.fault(std::move(*fault));
  const Catalog& catalog = child.effect->catalog;
  std::set<NameId> parameters = catalog.needs.read_parameters;
  for (const auto& [parameter, value] : child.effect->parameters) parameters.insert(parameter);
  for (const NameId parameter : parameters)
    playable.parameters.push_back(fold_case(catalog.symbols.spelling(parameter)));
  std::ranges::sort(playable.parameters);
  for (const std::filesystem::path& path : child.effect->files.in_order()) effect_.files.add(path);
  effect_.children.push_back(std::move(child));
}

std::shared_ptr<const Effect> EffectReader::load(const Field& file) {
  const std::optional<std::filesystem::path> path = file.path();
  if (!path) return nullptr;
  std::error_code unreadable;  // Reading it says why.
  const std::filesystem::path identity = std::filesystem::weakly_canonical(*path, unreadable);
  if (const auto first = std::ranges::find(files_.open, identity); first != files_.open.end()) {
    std::string circle;
    for (const std::filesystem::path& open : std::span(first, files_.open.end()))
      circle += open.filename().string() + " plays ";
    file.fault("an effect cannot play itself: " + circle + identity.filename().string());
    return nullptr;
  }
  if (files_.open.size() > limits::effect_nesting) {
    file.fault(
        fmt::format("this is past the limit of {} effects inside one another", limits::effect_nesting));
    return nullptr;
  }
  // A file with faults reports them once.
  const auto [known, is_new] = files_.read.try_emplace(identity);
  if (!is_new) return known->second;
  const std::size_t depth = files_.open.size();
  try {
    known->second = read_file_as_effect(SourceFile::read(*path), files_, true);
  } catch (const Error& error) {
    files_.open.resize(depth);
    error.diagnostics()[0].line == 0 ? file.fault(error.what()) : diagnostics_.add(error);
  }
  return known->second;
}

void EffectReader::lay_out(Section& top) {
  effect_.places.push_back({.list_count = static_cast<std::uint32_t>(effect_.stage.lists.size())});
  try {
    for (const ChildEffect& child : effect_.children) add_places(effect_.places, effect_.stage, 0, child);
  } catch (const Error& error) {
    top["effect"].fault(error.what());
  }
}

}  // namespace sparkjit
