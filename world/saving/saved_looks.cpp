#include "saved_looks.hpp"

#include "colors.hpp"

namespace sparkjit {
namespace {

/// What a table is known by: its name, or without one its lists and its program.
std::string identity_of(const SpriteEntry& table, const Effect& scene) {
  if (table.label != 0) return "name " + fold_case(scene.catalog.symbols.spelling(table.label));
  const ProgramSource& source = scene.catalog.programs[table.program].source;
  return digest({table.lists, table.program != 0, source.is_motion, source.text});
}

Word part_of(const Color& color, std::size_t part) {
  return bits_of(std::array{color.red, color.green, color.blue, color.alpha}[part]);
}

}  // namespace

Json describe_looks(const Effect& scene) {
  const auto color_of = [&](std::uint32_t look) { return pack_color(scene.stage.looks[look].color); };
  Json tables = Json::array();
  Word serial = 0;
  for (const SpriteEntry& table : scene.sprites) {
    std::map<std::uint32_t, Word> colors;
    for (const Row& row : table.rows) colors[row.look] = color_of(row.look);
    tables.push_back({identity_of(table, scene), table.shared.look, color_of(table.shared.look), colors,
                      table.rows.size(), serial});
    serial += table.count;
  }
  return {{"plain", scene.plain_look}, {"tables", std::move(tables)}};
}

SavedLooks::SavedLooks(const Json& description, const Effect& scene) : scene_(scene) {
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
    match_table(saved[n], table);
  }
  matches_[json_to_word(description.at("plain"))] = {scene.plain_look};
}

void SavedLooks::match_table(const Json& saved, const SpriteEntry* table) {
  Match match{std::nullopt, unpack_color(json_to_word(saved.at(2)))};
  if (table != nullptr) {
    match.look = table->shared.look;
    if (!table->rows.empty() && table->rows.size() == json_to_whole(saved.at(4))) match.rows = table;
    match.first_serial = json_to_word(saved.at(5));
    colors_may_have_changed_ = colors_may_have_changed_ || !saved.at(3).empty() ||
                               scene_.stage.looks[*match.look].color != match.color;
  }
  matches_[json_to_word(saved.at(1))] = match;
  // If rows have come or gone, a row's place says nothing, and its colour is all that is left to go by.
  std::map<Color, std::uint32_t> by_color;
  for (const Row& row : table != nullptr ? std::span(table->rows) : std::span<const Row>())
    by_color[scene_.stage.looks[row.look].color] = row.look;
  for (const Json& row : saved.at(3)) {
    if (row.at(0) == saved.at(1)) continue;
    Match& own = matches_[json_to_word(row.at(0))] = match;
    own.color = unpack_color(json_to_word(row.at(1)));
    if (by_color.contains(own.color)) own.look = by_color[own.color];
  }
}

SavedLooks::SavedLooks(std::uint64_t distinct_looks, const Effect& scene) : scene_(scene) {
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

std::uint32_t SavedLooks::find(Word saved, ProgramId program, Handle named, Word serial) const {
  if (named != 0 && named <= looks_of_named_.size()) return looks_of_named_[named - 1];
  if (const auto own = by_program_.find({saved, program}); own != by_program_.end()) return own->second;
  const auto match = matches_.find(saved);
  if (match != matches_.end() && match->second.look) {
    const auto& [look, color, table, first_serial] = match->second;
    return table != nullptr && serial - first_serial < table->rows.size()
               ? table->rows[serial - first_serial].look
               : *look;
  }
  throw Error(
      "the saved world is of another scene: it has sprites whose table, and so whose look, cannot be found "
      "among this one's");
}

Word SavedLooks::recolor(Word saved, std::uint32_t look, std::size_t part, Word value) const {
  const Match& match = matches_.at(saved);
  return value == part_of(match.color, part) ? part_of(scene_.stage.looks[look].color, part) : value;
}

}  // namespace sparkjit
