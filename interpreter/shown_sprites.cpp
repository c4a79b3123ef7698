#include "shown_sprites.hpp"

namespace sparkjit::interpreter {

void ShownSprites::show_list(ListId list, std::span<Sprite* const> sprites, std::uint32_t history,
                             const RunVisitor& visitor) {
  std::vector<Word>& copy = copies_[list];
  copy.resize(sprites.size() * (properties_.size() + 2 * history + 1));
  Word* next = copy.data();
  while (!sprites.empty()) {
    const Numbers numbers = sprites[0]->body.numbers;
    std::uint32_t lanes = 1;
    while (lanes < std::min<std::size_t>(sprites.size(), BlockView::max_lanes) &&
           sprites[lanes]->body.numbers == numbers) {
      ++lanes;
    }
    const auto column = [&](bool is_float, auto value_of) {
      const ColumnView view{next, 0, 4, is_float};
      next = std::ranges::transform(sprites.first(lanes), next, value_of).out;
      return view;
    };
    std::vector<ColumnView> views;
    views.reserve(properties_.size() + 2 * history);
    for (PropertyId id = 0; id < properties_.size(); ++id) {
      views.push_back(
          column(properties_[id].is_float(numbers), [&](Sprite* sprite) { return sprite->body[id]; }));
    }
    for (std::uint32_t n = 0; n < 2 * history; ++n) {
      views.push_back(column(numbers == Numbers::floats, [&](Sprite* sprite) { return sprite->past[n]; }));
    }
    const ColumnView look = column(false, [](Sprite* sprite) { return sprite->body.look; });
    visitor({lanes, lanes, nullptr, ++version_, look, std::span(views).first(properties_.size()),
             std::span(views).subspan(properties_.size())});
    sprites = sprites.subspan(lanes);
  }
}

void ShownSprites::show_one(const Sprite& sprite, const RunVisitor& visitor) {
  views_.clear();
  for (PropertyId id = 0; id < properties_.size(); ++id) {
    views_.push_back({.base = sprite.body[id], .is_float = properties_[id].is_float(sprite.body.numbers)});
  }
  visitor({1, 1, nullptr, ++version_, {.base = sprite.body.look}, views_, {}, sprite.lists});
}

}  // namespace sparkjit::interpreter
