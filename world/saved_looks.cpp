#include "saved_looks.hpp"

#include "colors.hpp"

namespace sparkjit {
namespace {

/// What a table is known by: its name, or without one its lists and its program.
std::string identity_of(const SpriteEntry& table, const SceneData& scene) {
  if (table.label != 0) return "name " + fold_case(scene.symbols.spelling(table.label));
  const ProgramSource& source = scene.programs[table.program].source;
  return digest({table.lists, table.program != 0, source.is_motion, source.text});
}

Word part_of(const Color& color, std::size_t part) {
  return bits_of(std::array{color.red, color.green, color.blue, color.alpha}[part]);
}

}  // namespace

Json describe_looks(const SceneData& scene) {
  const auto color_of = [&](std::uint32_t look) { return pack_color(scene.stage.looks[look].color); };
  Json tables = Json::array();
  for (const SpriteEntry& table : scene.sprites) {
    Json rows = Json::array();
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const std::uint32_t look = table.rows[row].look;
      if (look != table.shared.look) rows.push_back({row, look, color_of(look)});
    }
    tables.push_back(
        {identity_of(table, scene), table.shared.look, color_of(table.shared.look), std::move(rows)});
  }
  return {{"plain", scene.plain_look}, {"tables", std::move(tables)}};
}

SavedLooks::SavedLooks(const Json& description, const SceneData& scene) : scene_(scene) {
  const Json::array_t& saved = description.at("tables").get_ref<const Json::array_t&>();
  struct Alike {
    std::vector<const SpriteEntry*> tables;
    std::size_t saved = 0, matched = 0;
  };
  std::map<std::string, Alike> by_identity;
  for (const SpriteEntry& table : scene.sprites)
    by_identity[identity_of(table, scene)].tables.push_back(&table);
  for (const Json& table : saved) ++by_identity[table.at(0)].saved;

  for (std::size_t n = 0; n < saved.size(); ++n) {
    Alike& alike = by_identity[saved[n].at(0)];
    const SpriteEntry* const table = alike.tables.size() == alike.saved     ? alike.tables[alike.matched++]
                                     : saved.size() == scene.sprites.size() ? &scene.sprites[n]
                                                                            : nullptr;
    const auto look_of = [&](std::uint64_t row) -> std::optional<std::uint32_t> {
      if (table == nullptr) return std::nullopt;
      return row < table->rows.size() ? table->rows[row].look : table->shared.look;
    };
    match(json_to_word(saved[n].at(1)), look_of(UINT64_MAX), json_to_word(saved[n].at(2)));
    for (const Json& row : saved[n].at(3))
      match(json_to_word(row.at(1)), look_of(json_to_whole(row.at(0))), json_to_word(row.at(2)));
  }
  match(json_to_word(description.at("plain")), scene.plain_look, pack_color({}));
}

void SavedLooks::match(Word saved, std::optional<std::uint32_t> look, Word color) {
  matches_[saved] = {look, unpack_color(color)};
  any_color_has_changed_ =
      any_color_has_changed_ || (look && scene_.stage.looks[*look].color != unpack_color(color));
}

SavedLooks::SavedLooks(std::uint64_t distinct_looks, const SceneData& scene) : scene_(scene) {
  std::map<Look, Word> numbers;
  std::vector<Word> number_of;
  for (const Look& look : scene.stage.looks) {
    const auto [entry, is_new] = numbers.try_emplace(look, numbers.size());
    if (is_new) matches_[entry->second].look = number_of.size();
    number_of.push_back(entry->second);
  }
  for (const SpriteEntry& table : scene.sprites) {
    if (table.name != 0) looks_of_named_.push_back(table.shared.look);
    by_program_.try_emplace({number_of[table.shared.look], table.program}, table.shared.look);
  }
  if (numbers.size() == distinct_looks) return;
  matches_.clear();
  by_program_.clear();
}

std::uint32_t SavedLooks::find(Word saved, ProgramId program, Handle named) const {
  if (named != 0 && named <= looks_of_named_.size()) return looks_of_named_[named - 1];
  if (const auto own = by_program_.find({saved, program}); own != by_program_.end()) return own->second;
  const auto match = matches_.find(saved);
  if (match != matches_.end() && match->second.look) return *match->second.look;
  throw Error(
      "the saved world is of another scene: it has sprites whose table, and so whose look, cannot be found "
      "among this one's");
}

Word SavedLooks::recolor(Word saved, std::size_t part, Word value) const {
  const Match& match = matches_.at(saved);
  return value == part_of(match.color, part) ? part_of(scene_.stage.looks[*match.look].color, part) : value;
}

}  // namespace sparkjit
