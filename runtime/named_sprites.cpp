#include "named_sprites.hpp"

namespace sparkjit {

NamedSprites::NamedSprites(const SceneData& scene, const Layout& layout)
    : programs_(scene.programs),
      end_column_(layout.first_past()),
      handles_(scene.symbols.name_count()),
      locations_(scene.symbols.sprites().size() + 1) {
  Handle last = 0;
  const auto give_handle = [&](NameId name) {
    if (scene.symbols.is_sprite(name) && handles_[name] == 0) handles_[name] = ++last;
  };
  for (ProgramId id = 0; id < programs_.size(); ++id)
    std::ranges::for_each(programs_[id].operands, give_handle);
  watched_ = last;
  std::ranges::for_each(scene.symbols.sprites(), give_handle);
  table_.resize((end_column_ + 1) * stride());
}

void NamedSprites::locate(Block& block, std::uint32_t first) {
  if (first == 0) block.named_lanes.clear();
  const Column& handles = block.columns[column::handle];
  if (handles.form == Form::uniform && handles.base == 0) return;
  const Lanes live = block.live();
  for (std::uint32_t lane = first; lane < block.lanes; ++lane) {
    if (handles[lane] == 0 || !live.has(lane)) continue;
    block.named_lanes.push_back(lane);
    locations_[handles[lane]] = {&block, lane};
  }
}

void NamedSprites::publish(Handle handle) {
  if (is_watched(handle)) write_row(handle, locations_[handle]);
}

void NamedSprites::publish_to_own_clones(Handle handle) {
  if (!is_watched(handle)) return;
  write_row(handle + own_rows(), locations_[handle]);
  // The kernel has counted a run that, as the clones see it, is not over.
  --table_[(column::of(property::tick) + 1) * stride() + handle + own_rows()];
}

void NamedSprites::write_row(std::uint32_t row, const Location& location) {
  const Block* const block = location.block;
  table_[row] = block == nullptr
                    ? 0
                    : 2 * (block->code + 1) + (programs_.numbers_of_code(block->code) == Numbers::floats);
  for (ColumnId id = column::look; id < end_column_; ++id) {
    table_[(id + 1) * stride() + row] = block == nullptr ? 0 : block->columns[id][location.lane];
  }
}

}  // namespace sparkjit
