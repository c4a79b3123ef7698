#include "map_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "reading.hpp"

namespace sparkjit {
namespace {

struct Tile {
  std::uint32_t column, row;
  std::int32_t id;
};

void for_each_line(std::string_view text, const std::function<void(std::string_view)>& visit) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    visit(line);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
}

/// One character a tile: a dot or a space is empty, a digit is that tile, and any other is tile 0.
std::vector<Tile> read_picture(const Snippet& snippet, Diagnostics& diagnostics) {
  std::vector<Tile> tiles;
  const std::string plain = with_plain_spaces(snippet.text);
  std::uint32_t row = 0;
  for_each_line(snippet.text, [&](std::string_view line) {
    std::uint32_t column = 0;
    for (const char& letter : line) {
      if (letter == '\t')
        diagnostics.add({&snippet, static_cast<std::uint32_t>(&letter - snippet.text.data())},
                        "a tab could be any number of tiles; use dots");
      if ((letter & 0xC0) == 0x80) continue;
      if (letter != '.' && plain[&letter - snippet.text.data()] != ' ')
        tiles.push_back({column, row, letter >= '0' && letter <= '9' ? letter - '0' : 0});
      ++column;
    }
    ++row;
  });
  return tiles;
}

/// The number of an empty cell: -1 as Tiled exports a layer, and 0 inside a .tmx, where each row but the
/// last ends in a comma. A spreadsheet may add commas too, so it is not always possible to tell.
std::optional<int> guess_empty(std::string_view text) {
  std::size_t rows = 0, rows_with_commas = 0;
  bool last_has_comma = false;
  for_each_line(text, [&](std::string_view line) {
    if (line.find_first_not_of(" \t,;\"") == std::string_view::npos) return;
    ++rows;
    // A spreadsheet may have saved it with other separators, and with quotes.
    const bool has_tabs_only = line.find_first_of(",;") == std::string_view::npos;
    const char last = line[line.find_last_not_of(has_tabs_only ? " \"" : " \t\"")];
    rows_with_commas += (last_has_comma = last == ',' || last == ';' || last == '\t') ? 1 : 0;
  });
  if (rows_with_commas == 0 || text.find('-') != std::string_view::npos) return -1;
  return rows_with_commas + 1 == rows && !last_has_comma ? std::optional(0) : std::nullopt;
}

/// Tiles count from the number after `empty`. The top four bits of a cell say how its tile is flipped.
std::vector<Tile> read_csv(const Snippet& snippet, int empty, Diagnostics& diagnostics) {
  const std::string text = with_plain_spaces(snippet.text);
  std::vector<Tile> tiles;
  std::uint32_t row = 0;
  std::optional<std::uint32_t> width;
  const auto fault = [&](std::string_view at, std::string message) {
    diagnostics.add({&snippet, static_cast<std::uint32_t>(at.data() - text.data())}, std::move(message));
  };
  for_each_line(text, [&](std::string_view line) {
    // Spreadsheets add quotes, and separators after the last cell.
    line = line.substr(0, line.find_last_not_of(" \t,;\"") + 1);
    if (line.empty()) return;
    std::uint32_t column = 0;
    for (std::size_t at = 0; at <= line.size(); ++column) {
      std::string_view cell = line.substr(at, line.find_first_of(",;\t", at) - at);
      at += cell.size() + 1;
      cell.remove_prefix(std::min(cell.find_first_not_of(" \""), cell.size()));
      cell = cell.substr(0, cell.find_last_not_of(" \"") + 1);
      double id = 0;
      const auto [end, error] = std::from_chars(cell.begin(), cell.end(), id);
      // A negative cell is a flipped tile only if the rest of it is a likely number.
      if (error != std::errc() || end != cell.end() || id < INT32_MIN || id > UINT32_MAX ||
          std::floor(id) != id || (id < empty && (static_cast<std::int64_t>(id) & 0x0F000000) != 0)) {
        return fault(cell, fmt::format("{} is not a tile's number; an empty tile is {}", quote(cell), empty));
      }
      const auto tile = static_cast<std::int32_t>(static_cast<std::int64_t>(id) & 0x0FFFFFFF) - empty - 1;
      if (id != empty && tile >= 0) tiles.push_back({column, row, tile});
    }
    if (width.value_or(column) != column)
      fault(line, fmt::format("this row has {} tiles, but the first has {}", column, *width));
    width = width.value_or(column);
    ++row;
  });
  return tiles;
}

std::array<float, 2> read_tile_size(const Field& field) {
  std::array size{1.0F, 1.0F};
  std::size_t n = 0;
  for (const Field& side : field.both_axes()) size[n++] = side.real(0.001F).value_or(1);
  return size;
}

std::vector<Tile> read_tiles(Section& section, Loading& scene, Diagnostics& diagnostics) {
  const Field tiles = section["tiles"], file = section["file"];
  if (static_cast<bool>(tiles) == static_cast<bool>(file))
    section.fault("a map has one source: give 'tiles' or 'file'");
  const Field empty = section["empty"];
  if (empty && tiles) empty.fault("'empty' goes with a 'file'");
  std::optional<Snippet> snippet = tiles ? tiles.snippet() : read_named_file(file, scene);
  if (!snippet) return {};
  const Snippet& kept = scene.programs.keep(std::move(*snippet));
  if (tiles) return read_picture(kept, diagnostics);
  const std::optional<int> number = empty ? empty.integer(-1, 0).value_or(-1) : guess_empty(kept.text);
  // `solid` could name the cells' numbers, or the tiles'.
  if (number && (empty || *number != 0 || !section["solid"])) return read_csv(kept, *number, diagnostics);
  file.fault(
      "rows here end in commas and no cell is -1, as inside a .tmx, where 0 is empty and 1 is tile 0; say "
      "which it is with 'empty = 0' or 'empty = -1'");
  return {};
}

}  // namespace

void read_map(Section& section, Loading& scene, StageReader& stage, Diagnostics& diagnostics) {
  const Field field = section.required("name");
  const NameId name = read_new_name(field, scene.symbols).value_or(0);
  if (name != 0 && (scene.symbols.map_of(name) || scene.symbols.list_of(name)))
    field.fault("another map or a list has this name");
  scene.symbols.declare_map(name);

  const std::array<float, 2> size = read_tile_size(section.required("tile"));
  const std::array<float, 2> corner = section["position"].pair().value_or(std::array{0.0F, 0.0F});
  const Field solid = section["solid"];
  std::set<std::int64_t> solid_ids;
  for (const Field& id : solid.items()) solid_ids.insert(id.integer(0, INT32_MAX).value_or(0));

  Look look = scene.effect.stage.looks[stage.read_look(section)];
  if (!section["shape"] && !section["image"]) look.shape = Shape::square;
  if (!section["size"]) look.size = size;
  if (!section["origin"]) look.origin = {0, 0};
  const std::optional<ListId> list = read_list(section["list"], scene.symbols);
  SpriteEntry drawn{.label = name, .shared = {stage.add(look)}};

  std::vector<Obstacle>& solids = scene.effect.maps.emplace_back();
  for (const Tile& tile : read_tiles(section, scene, diagnostics)) {
    // Neighbours share an edge exactly, so nothing slips between them.
    const auto edge = [&](std::size_t axis, std::uint32_t index) {
      return corner[axis] + static_cast<float>(index) * size[axis];
    };
    const Obstacle box{edge(0, tile.column), edge(1, tile.row), edge(0, tile.column + 1),
                       edge(1, tile.row + 1)};
    if (!solid || solid_ids.contains(tile.id)) solids.push_back(box);
    if (!list) continue;
    drawn.rows.push_back({drawn.shared.look,
                          {{property::xpos, bits_of(box.left)},
                           {property::ypos, bits_of(box.top)},
                           {property::frame, static_cast<Word>(tile.id)}}});
  }
  if (!list) return;
  scene.effect.stage.grids.push_back({drawn.shared.look, corner, size});
  drawn.lists = {*list};
  drawn.count = drawn.rows.size();
  add_entry(scene, std::move(drawn), field);
}

}  // namespace sparkjit
