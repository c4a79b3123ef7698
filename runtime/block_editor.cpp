#include "block_editor.hpp"

namespace sparkjit {

Word* BlockEditor::words(ColumnId id) {
  has_changed_ = true;
  Column& column = block_.columns[id];
  if (column.encoding != Encoding::wide) block_.kernel = nullptr;
  storage_.blocks.widen(block_, column, Encoding::wide);
  if (column.base != 0)
    storage_.blocks.ops().add(column.words(), block_.lanes, std::exchange(column.base, 0));
  return column.words();
}

void BlockEditor::destroy(std::uint32_t lane) {
  if (deaths_++ == 0) std::fill_n(dead_.words.begin(), words_for(block_.lanes), 0);
  dead_.words[lane / 64] |= std::uint64_t{1} << lane % 64;
}

void BlockEditor::finish() {
  NamedSprites& named = storage_.named;
  if (has_changed_ || deaths_ > 0) storage_.environment.list_changes.note(*block_.lists);
  if (deaths_ > 0) {
    const Lanes dead{dead_.words.data(), 0, words_for(block_.lanes), deaths_};
    NamedSprites::for_each(block_, dead, [&](Handle handle, std::uint32_t) {
      named.move(handle, {});
      named.publish(handle);
    });
    block_.remove(dead);
    storage_.live -= deaths_;
    storage_.groups.mark_untidy(*block_.group);
    if (block_.live_count > 0) storage_.groups.close_holes(block_);
  }
  if (!has_changed_) return;
  block_.touch();
  if (block_.has_watched)
    NamedSprites::for_each(block_, block_.live(),
                           [&](Handle handle, std::uint32_t) { named.publish(handle); });
}

}  // namespace sparkjit
