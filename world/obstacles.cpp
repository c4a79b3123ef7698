#include "obstacles.hpp"

namespace sparkjit {
namespace {

/// A sprite without a box has one of no size. A NaN makes none either.
bool has_area(const Obstacle& box) { return box.left < box.right && box.top < box.bottom; }

}  // namespace

void Obstacles::refresh(Backend& backend) {
  for (const NameId name : scene_.obstacles) {
    Target& target = targets_[name];
    if (const std::optional<std::uint32_t> map = scene_.symbols.map_of(name)) {
      if (!target.grid) target.grid.emplace(scene_.maps[*map], std::vector<Word>(), broad_phase_);
      continue;
    }
    const ListId list = *scene_.symbols.list_of(name);
    versions_.clear();
    backend.visit_list(list, [this](const SpriteRun& run) { versions_.push_back(run.version); });
    if (target.grid && versions_ == target.versions) continue;
    target.versions = versions_;
    target.grid = grid_of(list, backend);
  }
}

CollisionGrid Obstacles::grid_of(ListId list, Backend& backend) const {
  std::vector<Obstacle> boxes;
  std::vector<Word> keys;
  const PropertyId first = *scene_.symbols.box();
  backend.visit_list(list, [&](const SpriteRun& run) {
    run.for_each_live([&](std::uint32_t lane) {
      const auto at = [&](PropertyId id) { return static_cast<float>(run.properties[id][lane]); };
      const float left = at(property::xpos) + at(first), top = at(property::ypos) + at(first + 1);
      const Obstacle box{left, top, left + at(first + 2), top + at(first + 3)};
      if (!has_area(box)) return;
      boxes.push_back(box);
      keys.push_back(run.key.bits(lane));
    });
  });
  return {std::move(boxes), std::move(keys), broad_phase_};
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
    for (std::uint32_t near = broad_phase_ ? grid.near_lanes(bits & alike, rows) : bits & alike; near != 0;
         near &= near - 1) {
      const int lane = std::countr_zero(near);
      const auto at = [&](std::size_t row) { return float_of(rows[row][lane]); };
      const Sweep sweep{
          {at(field::x), at(field::y), at(field::x) + at(field::width), at(field::y) + at(field::height)},
          at(field::move_x),
          at(field::move_y),
          rows[field::key][lane]};
      const std::optional<Hit> hit = has_area(sweep.box) ? grid.find(sweep, needs_earliest) : std::nullopt;
      if (!hit) continue;
      answers[collision_answer::hit][lane] = 1;
      answers[collision_answer::time][lane] = bits_of(hit->time > 0 ? static_cast<float>(hit->time) : 0);
      answers[collision_answer::normal_x][lane] = bits_of(hit->normal_x);
      answers[collision_answer::normal_y][lane] = bits_of(hit->normal_y);
    }
    bits &= ~alike;
  }
}

}  // namespace sparkjit
