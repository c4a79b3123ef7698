#include "effect.hpp"

#include <fmt/format.h>

#include "diagnostics.hpp"

namespace sparkjit {
namespace {

/// Stops counting past the limit, since files that each play the next twice make very many.
std::size_t count_places(const Effect& effect) {
  std::size_t count = 1;
  for (const ChildEffect& child : effect.children)
    count += count <= limits::effects ? count_places(*child.effect) : 0;
  return count;
}

void add_place(std::vector<EffectPlace>& places, Stage& stage, std::uint32_t parent,
               const ChildEffect& child) {
  const auto index = static_cast<std::uint32_t>(places.size());
  places[parent].children.push_back(index);
  EffectPlace place{child,
                    parent == 0 ? child.name : places[parent].path + "." + child.name,
                    parent,
                    static_cast<std::uint32_t>(stage.lists.size()),
                    static_cast<std::uint32_t>(child.effect->stage.lists.size()),
                    static_cast<std::uint32_t>(stage.looks.size()),
                    places[parent].depth};
  place.depth.insert(place.depth.end(), {child.above.value_or(UINT32_MAX), index});
  const Stage& own = child.effect->stage;
  for (const ListStyle& list : own.lists) stage.lists.emplace_back(list).name = place.path + "." + list.name;
  for (const Look& look : own.looks)
    stage.looks.emplace_back(look).image += look.shape == Shape::image ? stage.images.size() : 0;
  stage.images.insert(stage.images.end(), own.images.begin(), own.images.end());
  places.push_back(std::move(place));
  for (const ChildEffect& inner : child.effect->children) add_place(places, stage, index, inner);
}

}  // namespace

void add_places(std::vector<EffectPlace>& places, Stage& stage, std::uint32_t parent,
                const ChildEffect& child) {
  if (places.size() - 1 + count_places(*child.effect) > limits::effects)
    throw Error(fmt::format("this is past the limit of {} effects, counting those that effects play",
                            limits::effects));
  add_place(places, stage, parent, child);
  std::map<std::vector<std::uint32_t>, std::uint32_t> by_depth;
  for (const EffectPlace& place : places) {
    for (ListId list = 0; list < place.list_count; ++list) {
      std::vector<std::uint32_t> depth = place.depth;
      depth.push_back(list);
      by_depth[depth] = place.first_list + list;
    }
  }
  stage.draw_order.clear();
  for (const auto& [depth, list] : by_depth) stage.draw_order.push_back(list);
}

std::optional<std::string> fault_in_effect_name(std::string_view name, const Symbols& scene) {
  if (name.find('.') != std::string_view::npos)
    return quote(name) + " has a dot, which stands between the name of an effect and that of its list";
  const std::string prefix = fold_case(name) + ".";
  for (const NameId list : scene.lists()) {
    if (fold_case(scene.spelling(list)).starts_with(prefix))
      return "the list " + quote(scene.spelling(list)) + " would pass for one of this effect's";
  }
  return std::nullopt;
}

std::optional<std::string> fault_in_outer_names(const Effect& effect, const Symbols& scene) {
  const Catalog& catalog = effect.catalog;
  for (const NameId name : effect.outer) {
    const std::string& spelling = catalog.symbols.spelling(name);
    const NameId there = scene.find(spelling);
    if (scene.is_outer(there)) continue;
    const bool is_list = scene.list_of(there).has_value(), is_obstacle = is_list || scene.map_of(there);
    const bool is_counted = catalog.needs.counted_lists.contains(name),
               is_hit = catalog.needs.obstacles.contains(name);
    bool is_read = false;
    for (ProgramId id = 1; id < catalog.programs.size() && !is_counted && !is_hit; ++id)
      is_read = is_read || std::ranges::count(catalog.programs[id].operands, name) > 0;
    const char* const wanted = is_counted && !is_list                    ? "list"
                               : is_hit && !is_obstacle                  ? "map or list"
                               : is_read && !scene.is_sprite(there)      ? "sprite"
                               : !is_obstacle && !scene.is_sprite(there) ? "map, list or sprite"
                                                                         : nullptr;
    if (wanted != nullptr)
      return fmt::format(
          "this effect has {} in its 'outer', but the scene that plays it has no {} of that name",
          quote(spelling), wanted);
  }
  return std::nullopt;
}

}  // namespace sparkjit
