#include "shown_sprites.hpp"

namespace sparkjit::interpreter {

void ShownSprites::show(std::span<Sprite* const> sprites, const Request& request, const RunVisitor& visitor) {
  Copies copies{copies_[request.list]};
  while (!sprites.empty()) {
    const Sprite& first = *sprites[0];
    const auto differs = [&](const Sprite* other) {
      if (request.list) {
        return other->body.scalar_type != first.body.scalar_type || other->lists != first.lists;
      }
      return programs_[other->body.program].code != programs_[first.body.program].code ||
             other->lists != first.lists;
    };
    const auto most = sprites.first(std::min<std::size_t>(sprites.size(), BlockView::max_lanes));
    const std::size_t lanes = std::ranges::find_if(most, differs) - most.begin();
    show_run(sprites.first(lanes), request, copies, visitor);
    sprites = sprites.subspan(lanes);
    if (!request.list) copies.used = 0;
  }
  copies.columns.resize(copies.used);
}

void ShownSprites::show_run(std::span<Sprite* const> sprites, const Request& request, Copies& copies,
                            const RunVisitor& visitor) {
  const auto column = [&](auto value_of, bool is_float = false) {
    std::vector<Word>& words =
        copies.used < copies.columns.size() ? copies.columns[copies.used] : copies.columns.emplace_back();
    ++copies.used;
    words.resize(sprites.size());
    std::ranges::transform(sprites, words.begin(), value_of);
    return ColumnView{words.data(), 0, 4, is_float};
  };
  const Body& body = sprites[0]->body;
  std::vector<ColumnView> past, state,
      columns{column([](const Sprite* sprite) { return sprite->key; }),
              column([](const Sprite* sprite) { return sprite->handle; })};
  for (ColumnId id = column::look; id < schema_.first_past(); ++id)
    columns.push_back(column([&](Sprite* sprite) { return sprite->body.in_column(id); },
                             schema_[id].is_float(body.scalar_type)));
  while (past.size() < 2 * request.history) {
    past.push_back(column([&](const Sprite* sprite) { return sprite->past[past.size()]; },
                          body.scalar_type == ScalarType::floats));
  }
  if (const motion::Code* code = request.with_state ? programs_.tree_of(body.program) : nullptr) {
    for (Sprite* sprite : sprites) {
      sprite->state.resize(code->state_words());
      motion::clear_dead_slots(*code, sprite->state);
    }
    while (state.size() < code->state_words())
      state.push_back(column([&](const Sprite* sprite) { return sprite->state[state.size()]; }));
  }
  const auto lanes = static_cast<std::uint32_t>(sprites.size());
  visitor({lanes, sprites[0]->lists, columns, past, state, lanes, nullptr, ++version_,
           column([&](const Sprite* sprite) { return sprite->has_ended(programs_) ? 1 : 0; }), 1});
}

Word* SpriteEditor::words(ColumnId id) {
  std::vector<Word>& words = columns_[id];
  while (words.size() < sprites_.size()) words.push_back(word(*sprites_[words.size()], id));
  return words.data();
}

void SpriteEditor::write_back() {
  for (const auto& [id, words] : columns_) {
    for (std::size_t lane = 0; lane < words.size(); ++lane) word(*sprites_[lane], id) = words[lane];
  }
}

}  // namespace sparkjit::interpreter
