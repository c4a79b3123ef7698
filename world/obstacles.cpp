#include "obstacles.hpp"

#include "values.hpp"
#include "way_out.hpp"

namespace sparkjit {
namespace {

/// A sprite without a box has one of no size. A NaN makes none either.
bool has_area(const Obstacle& box) { return box.left < box.right && box.top < box.bottom; }

/// `value_of` reads a property as a number.
Obstacle box_of(PropertyId first_of_box, auto value_of) {
  const auto at = [&](PropertyId id) { return static_cast<float>(value_of(id)); };
  const float left = at(property::xpos) + at(first_of_box), top = at(property::ypos) + at(first_of_box + 1);
  return {left, top, left + at(first_of_box + 2), top + at(first_of_box + 3)};
}

/// How far the box goes to its contact, and the normal there.
std::array<float, 4> contact_of(const Hit& hit, const Sweep& sweep, const CollisionGrid& grid, bool is_map) {
  if (hit.time >= 0) {
    const float time = hit.time > 0 ? static_cast<float>(hit.time) : 0;
    return {sweep.move_x * time, sweep.move_y * time, hit.normal_x, hit.normal_y};
  }
  const auto [x, y] = nearest_way_out(grid, sweep, is_map);
  const double length = std::sqrt(double{x} * x + double{y} * y);
  if (!(length > 0 && length < INFINITY)) return {};
  return {x, y, static_cast<float>(x / length), static_cast<float>(y / length)};
}

}  // namespace

void Obstacles::add_map(NameId name) {
  std::optional<CollisionGrid>& grid = targets_[name].grid;
  if (!grid) grid.emplace(scene_.maps[*scene_.symbols.map_of(name)], std::vector<Word>(), broad_phase_);
}

void Obstacles::update(ListId list, const ListChanges::Change& change, Backend& backend) {
  Target& target = targets_[scene_.symbols.lists()[list]];
  const auto follows = [&](Handle sprite) { return follow(target, sprite, list, backend); };
  if (change.is_whole || !std::ranges::all_of(change.sprites, follows)) rebuild(target, list, backend);
}

bool Obstacles::follow(Target& target, Handle sprite, ListId list, const Backend& backend) const {
  if (!target.grid) return false;
  for (const auto& [handle, box] : std::exchange(target.gathered, {})) target.box_of_sprite[handle] = box;
  if (const auto old = target.box_of_sprite.extract(sprite)) target.grid->remove(old.mapped());
  if (!backend.is_alive(sprite)) return true;
  const SpriteFacts facts = backend.facts(sprite);
  const Obstacle box = box_of(*scene_.symbols.box(), [&](PropertyId id) {
    return to_double(backend.get(sprite, id),
                     scene_.symbols.properties()[id].is_float(backend.numbers(sprite)));
  });
  if (!has_area(box) || !std::ranges::binary_search(facts.lists, list)) return true;
  const std::optional<std::uint32_t> added = target.grid->add(box, facts.key);
  if (added) target.box_of_sprite[sprite] = *added;
  return added.has_value();
}

void Obstacles::rebuild(Target& target, ListId list, Backend& backend) const {
  std::vector<Obstacle> boxes;
  std::vector<Word> keys;
  target.gathered.clear();
  target.box_of_sprite.clear();
  const PropertyId first_of_box = *scene_.symbols.box();
  backend.visit_list(list, [&](const SpriteRun& run) {
    run.for_each_live([&](std::uint32_t lane) {
      const Obstacle box = box_of(first_of_box, [&](PropertyId id) { return run.properties[id][lane]; });
      if (!has_area(box)) return;
      if (const Handle handle = run.handle.bits(lane); handle != 0)
        target.gathered.emplace_back(handle, boxes.size());
      boxes.push_back(box);
      keys.push_back(run.key.bits(lane));
    });
  });
  target.grid.emplace(std::move(boxes), std::move(keys), broad_phase_);
}

void Obstacles::answer(std::uint32_t bits, CallRow* rows, bool needs_earliest) const {
  namespace field = collision_field;
  CallRow* const answers = rows + field::count;
  answers[collision_answer::hit].fill(0);
  while (bits != 0) {
    // Programs that share code may name different targets, but seldom in one vector.
    const NameId name = rows[field::target][std::countr_zero(bits)];
    std::uint32_t alike = 0;
    for (std::uint32_t lane = 0; lane < widest_vector; ++lane)
      alike |= rows[field::target][lane] == name ? 1U << lane : 0;
    const CollisionGrid& grid = *targets_.at(name).grid;
    for (std::uint32_t near = grid.near_lanes(bits & alike, rows); near != 0; near &= near - 1) {
      const int lane = std::countr_zero(near);
      const Sweep sweep = Sweep::of_lane(rows, lane);
      const std::optional<Hit> hit = has_area(sweep.box) ? grid.find(sweep, needs_earliest) : std::nullopt;
      if (!hit) continue;
      answers[collision_answer::hit][lane] = 1;
      if (!needs_earliest) continue;
      std::size_t row = collision_answer::travel_x;
      for (const float value : contact_of(*hit, sweep, grid, scene_.symbols.map_of(name).has_value()))
        answers[row++][lane] = bits_of(value);
    }
    bits &= ~alike;
  }
}

}  // namespace sparkjit
