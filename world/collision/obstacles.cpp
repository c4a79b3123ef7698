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

void answer_in_place(const Obstacles::Target& target, std::uint32_t bits, const CallRow* rows,
                     CallRow* answers, bool needs_earliest) {
  const CollisionGrid& grid = *target.grid;
  for (std::uint32_t near = grid.near_lanes(bits, rows); near != 0; near &= near - 1) {
    const int lane = std::countr_zero(near);
    const Sweep sweep = Sweep::of_lane(rows, lane);
    const std::optional<Hit> hit = has_area(sweep.box) ? grid.find(sweep, needs_earliest) : std::nullopt;
    if (!hit) continue;
    answers[collision_answer::hit][lane] = 1;
    if (!needs_earliest) continue;
    std::size_t row = collision_answer::travel_x;
    for (const float value : contact_of(*hit, sweep, grid, target.is_map))
      answers[row++][lane] = bits_of(value);
  }
}

/// A box cannot turn, so it keeps its centre and stays upright among the obstacles.
void move_to_frame(const Frame& frame, std::uint32_t lane, CallRow* rows) {
  namespace field = collision_field;
  const auto at = [&](std::size_t row) -> double { return float_of(rows[row][lane]); };
  const double width = at(field::width) * frame.scale(), height = at(field::height) * frame.scale();
  const auto [x, y] = frame.apply(at(field::x) + at(field::width) / 2, at(field::y) + at(field::height) / 2);
  const auto [move_x, move_y] = frame.turn(at(field::move_x), at(field::move_y));
  std::size_t row = field::x;
  for (const double value : {x - width / 2, y - height / 2, move_x, move_y, width, height})
    rows[row++][lane] = bits_of(static_cast<float>(value));
}

void turn_back(const Frame& back, std::uint32_t lane, CallRow* answers) {
  for (const auto& [row, factor] :
       {std::pair(collision_answer::travel_x, 1.0), {collision_answer::normal_x, 1 / back.scale()}}) {
    const Frame::Point turned = back.turn(float_of(answers[row][lane]), float_of(answers[row + 1][lane]));
    for (std::size_t axis = 0; axis < 2; ++axis)
      answers[row + axis][lane] = bits_of(static_cast<float>(turned[axis] * factor));
  }
}

}  // namespace

void Obstacles::add_map(NameId name) {
  std::optional<CollisionGrid>& grid = by_name_[name][0].grid;
  if (!grid) grid.emplace(effect_.maps[*catalog_.symbols.map_of(name)], std::vector<Word>(), broad_phase_);
}

void Obstacles::update(ListId list, const ListChanges::Change& change, Backend& backend) {
  if (!catalog_.schema.box()) return;
  BySlot& by_slot = by_name_[catalog_.symbols.lists()[list]];
  const auto follows = [&](Handle sprite) { return follow(by_slot[0], sprite, list, backend); };
  if (change.is_whole || catalog_.facts->has_instances() || !std::ranges::all_of(change.sprites, follows))
    rebuild(by_slot, list, backend);
}

Obstacles::Target Obstacles::find(NameId name, Word slot) const {
  const auto by_slot = by_name_.find(name);
  if (by_slot == by_name_.end()) return {};
  const bool is_map = catalog_.symbols.map_of(name).has_value();
  const auto boxes = by_slot->second.find(is_map ? 0 : slot);
  return {boxes != by_slot->second.end() ? &*boxes->second.grid : nullptr, is_map};
}

bool Obstacles::follow(Boxes& target, Handle sprite, ListId list, const Backend& backend) const {
  if (!target.grid) return false;
  for (const auto& [handle, box] : std::exchange(target.gathered, {})) target.box_of_sprite[handle] = box;
  if (const auto old = target.box_of_sprite.extract(sprite)) target.grid->remove(old.mapped());
  if (!backend.is_alive(sprite)) return true;
  const SpriteFacts facts = backend.facts(sprite);
  const Obstacle box = box_of(*catalog_.schema.box(), [&](PropertyId id) {
    return to_double(backend.get(sprite, id),
                     catalog_.schema.properties()[id].is_float(backend.scalar_type(sprite)));
  });
  if (!has_area(box) || !std::ranges::binary_search(facts.lists, list)) return true;
  const std::optional<std::uint32_t> added = target.grid->add(box, facts.key);
  if (added) target.box_of_sprite[sprite] = *added;
  return added.has_value();
}

void Obstacles::rebuild(BySlot& by_slot, ListId list, Backend& backend) const {
  struct Found {
    std::vector<Obstacle> boxes;
    std::vector<Word> keys;
    std::vector<std::pair<Handle, std::uint32_t>> named;
  };
  std::map<Word, Found> found;
  const PropertyId first_of_box = *catalog_.schema.box();
  backend.visit_list(list, [&](const SpriteRun& run) {
    Found* const only = run[column::instance].width == 0 ? &found[run[column::instance].base] : nullptr;
    run.for_each_live([&](std::uint32_t lane) {
      const Obstacle box = box_of(first_of_box, [&](PropertyId id) { return run.property(id)[lane]; });
      if (!has_area(box)) return;
      Found& own = only != nullptr ? *only : found[run[column::instance].bits(lane)];
      if (const Handle handle = run[column::handle].bits(lane); handle != 0)
        own.named.emplace_back(handle, own.boxes.size());
      own.boxes.push_back(box);
      own.keys.push_back(run[column::key].bits(lane));
    });
  });
  by_slot.clear();
  for (auto& [slot, own] : found) {
    by_slot[slot].grid.emplace(std::move(own.boxes), std::move(own.keys), broad_phase_);
    by_slot[slot].gathered = std::move(own.named);
  }
}

void Obstacles::answer(const Target& target, std::uint32_t bits, CallRow* rows, bool needs_earliest) {
  if (target.grid == nullptr) return;
  CallRow* const answers = rows + collision_field::count;
  const std::uint32_t moved = target.frame ? bits : 0;
  for (std::uint32_t left = moved; left != 0; left &= left - 1)
    move_to_frame(*target.frame, std::countr_zero(left), rows);
  answer_in_place(target, bits, rows, answers, needs_earliest);
  for (std::uint32_t left = needs_earliest ? moved : 0; left != 0; left &= left - 1) {
    if (const int lane = std::countr_zero(left); answers[collision_answer::hit][lane] != 0)
      turn_back(target.frame->inverse(), lane, answers);
  }
}

}  // namespace sparkjit
