#include "baked_stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sparkjit/world.hpp"

namespace sparkjit::drawing {
namespace {

/// A ramp has an entry for each tick. One that lasts longer than this has this many, evenly spread.
constexpr double max_ramp_entries = 2048;
/// A follower's offset is a share of the way that its sprite goes in this time.
constexpr double speed_seconds = 1.0 / 15;

float mix(float from, float to, float share) { return std::lerp(from, to, share); }

Color mix(const Color& from, const Color& to, float share) {
  return {mix(from.red, to.red, share), mix(from.green, to.green, share), mix(from.blue, to.blue, share),
          mix(from.alpha, to.alpha, share)};
}

template <typename Value>
Value evaluate(const std::vector<Stop<Value>>& stops, double tick, Value neutral) {
  if (stops.empty()) return neutral;
  const auto next = std::ranges::find_if(stops, [&](const auto& stop) { return stop.tick > tick; });
  if (next == stops.begin()) return next->value;
  const Stop<Value>& last = *(next - 1);
  if (next == stops.end()) return last.value;
  return mix(last.value, next->value, (tick - last.tick) / (static_cast<double>(next->tick) - last.tick));
}

/// The low 32 bits of a number, as two floats that hold them exactly.
std::array<float, 2> halves_of(std::int64_t number) {
  return {static_cast<float>(number >> 16 & 0xFFFF), static_cast<float>(number & 0xFFFF)};
}

struct BakedRamps {
  Row pointer{};
  std::int32_t first_tick = 0;
};

/// Appends the entries, two rows each.
BakedRamps bake_ramps(const Ramps& ramps, std::vector<Row>& table) {
  std::vector<double> ticks;
  const auto add_ends = [&](const auto& stops) {
    if (!stops.empty()) ticks.insert(ticks.end(), {1.0 * stops.front().tick, 1.0 * stops.back().tick});
  };
  add_ends(ramps.color);
  add_ends(ramps.opacity);
  add_ends(ramps.size);
  if (ticks.empty()) ticks.push_back(0);
  const auto [first, last] = std::ranges::minmax(ticks);
  const double last_entry = std::min(last - first, max_ramp_entries);
  const double ticks_per_entry = last_entry == 0 ? 1 : (last - first) / last_entry;

  const Row pointer{static_cast<float>(table.size()), static_cast<float>(1 / ticks_per_entry),
                    static_cast<float>(last_entry)};
  for (int entry = 0; entry <= last_entry; ++entry) {
    const double tick = first + entry * ticks_per_entry;
    const auto [red, green, blue, alpha] = evaluate(ramps.color, tick, Color{});
    table.push_back({red, green, blue, alpha * evaluate(ramps.opacity, tick, 1.0F)});
    table.push_back({evaluate(ramps.size, tick, 1.0F)});
  }
  return {pointer, static_cast<std::int32_t>(first)};
}

int paint_of(const Look& look) {
  switch (look.shape) {
    case Shape::dot: return paint_dot;
    case Shape::square: return paint_square;
    case Shape::glow: return paint_glow;
    default: return look.filter == Filter::smooth ? paint_smooth_image : paint_nearest_image;
  }
}

LookNeeds needs_of(const Look& look) {
  LookNeeds needs{.paints = 1U << paint_of(look),
                  .reads_tick = !look.ramps.empty() || look.rotation_per_tick != 0};
  if (look.rotation != 0 || look.rotation_per_tick != 0 || look.faces_motion)
    needs.features |= feature_turned;
  if (look.faces_motion) needs.features |= feature_faces_motion;
  if (!look.ramps.empty()) needs.features |= feature_ramps;
  float peak = look.ramps.size.empty() ? 1 : 0;
  for (const Stop<float>& stop : look.ramps.size) peak = std::max(peak, stop.value);
  needs.longest_side = std::max(look.size[0], look.size[1]) * peak;
  return needs;
}

void bake_looks(const Stage& stage, const Atlas& atlas, std::vector<Row>& table) {
  table.resize(stage.looks.size() * look_rows);
  std::map<Sheet, float> sheet_rows;
  for (const auto& [sheet, levels] : atlas.levels) {
    sheet_rows[sheet] = table.size();
    table.insert(table.end(), levels.begin(), levels.end());
  }
  std::map<Ramps, BakedRamps> baked_ramps;
  for (std::size_t index = 0; index < stage.looks.size(); ++index) {
    const Look& look = stage.looks[index];
    const auto [ramps, is_new] = baked_ramps.try_emplace(look.ramps);
    if (is_new) ramps->second = bake_ramps(look.ramps, table);

    Row* rows = &table[index * look_rows];
    rows[look_box] = {look.size[0], look.size[1], look.origin[0], look.origin[1]};
    rows[look_color] = {look.color.red, look.color.green, look.color.blue, look.color.alpha};
    const double turns = std::remainder(look.rotation_per_tick / (2 * std::numbers::pi), 1);
    const double coarse = std::round(turns * 0x1p32);
    rows[look_turn] = {look.rotation, static_cast<float>(turns - coarse * 0x1p-32),
                       look.faces_motion ? 1.0F : 0.0F, static_cast<float>(paint_of(look))};
    rows[look_ramp] = ramps->second.pointer;
    const std::array spin = halves_of(std::llround(coarse)), first_tick = halves_of(ramps->second.first_tick);
    rows[look_ticks] = {spin[0], spin[1], first_tick[0], first_tick[1]};
    rows[look_sheet] = {0, 0, 1, 0};
    if (look.shape != Shape::image) continue;
    const Sheet sheet = Sheet::of(look);
    const std::size_t last_level = look.filter == Filter::smooth ? atlas.levels.at(sheet).size() - 1 : 0;
    rows[look_sheet] = {sheet_rows[sheet], static_cast<float>(last_level), static_cast<float>(sheet.grid[0]),
                        static_cast<float>(std::max(look.frames - 1, 0))};
  }
}

/// From a tile's place to the corner of its picture, if pictures of that look just fill the grid's cells.
std::optional<Row> shift_of_tiles(const Look& look, std::array<float, 2> tile) {
  const double quarters = look.rotation / (std::numbers::pi / 2);
  const bool stays = look.rotation_per_tick == 0 && !look.faces_motion && look.ramps.size.empty();
  if (look.shape == Shape::dot || look.shape == Shape::glow || !stays ||
      std::abs(quarters - std::round(quarters)) > 1e-6) {
    return std::nullopt;
  }
  std::array size = look.size;
  std::array middle{(0.5F - look.origin[0]) * size[0], (0.5F - look.origin[1]) * size[1]};
  for (long turns = std::lround(quarters) & 3; turns > 0; --turns) {
    size = {size[1], size[0]};
    middle = {-middle[1], middle[0]};
  }
  if (size != tile) return std::nullopt;
  return Row{middle[0] - size[0] / 2, middle[1] - size[1] / 2};
}

/// Appends two rows for each grid, and points its look to them.
void bake_grids(const Stage& stage, std::vector<Row>& table) {
  std::map<std::uint32_t, std::vector<Row>> rows_of_look;
  for (const auto& [look, corner, tile] : stage.grids) {
    const std::optional<Row> shift = shift_of_tiles(stage.looks.at(look), tile);
    if (!shift) continue;
    std::vector<Row>& rows = rows_of_look[look];
    rows.insert(rows.end(), {Row{corner[0], corner[1], tile[0], tile[1]}, *shift});
  }
  for (const auto& [look, rows] : rows_of_look) {
    table[look * look_rows + look_grids] = {static_cast<float>(table.size()),
                                            static_cast<float>(rows.size()) / 2};
    table.insert(table.end(), rows.begin(), rows.end());
  }
}

}  // namespace

void LookNeeds::add(const LookNeeds& other) {
  features |= other.features;
  paints |= other.paints;
  reads_tick |= other.reads_tick;
  longest_side = std::max(longest_side, other.longest_side);
}

bool BakedStage::is_behind(const World& world) const {
  return &world.stage() != &world.scene().stage() && world.stage().lists.size() > lists.size();
}

BakedStage::BakedStage(const Stage& stage, StageLimits limits, int atlas_gutter)
    : atlas(stage, limits.atlas_side, atlas_gutter),
      draw_order(stage.draw_order),
      background(stage.background),
      size(stage.size),
      post(stage.post) {
  for (std::uint32_t list = 0; stage.draw_order.empty() && list < stage.lists.size(); ++list)
    draw_order.push_back(list);
  bake_looks(stage, atlas, table);
  bake_grids(stage, table);
  for (std::size_t index = 0; index < stage.looks.size(); ++index) {
    LookNeeds& needs = looks.emplace_back(needs_of(stage.looks[index]));
    if (table[index * look_rows + look_grids][1] > 0) needs.features |= feature_tiles;
  }
  for (const ListStyle& style : stage.lists) {
    lists.push_back({style, static_cast<std::int32_t>(table.size())});
    table.push_back({0, 1});
    for (const auto [offset, opacity] : style.blur.followers) {
      table.push_back({static_cast<float>(offset * stage.rate * speed_seconds), opacity});
    }
  }
  table.emplace_back();  // A buffer cannot be empty.

  // Rows point to each other with floats, which are exact up to 2 to the 24th.
  const std::uint32_t most = std::min(limits.table_rows, 1U << 24);
  if (table.size() > most) {
    throw Error(fmt::format("the scene's looks and ramps need {} rows, and this device allows {}",
                            table.size(), most));
  }
}

}  // namespace sparkjit::drawing
