#include "storage.hpp"

namespace sparkjit {

void Storage::give_program(Block& block, ProgramId program) {
  const Numbers to = scene.programs.numbers(program);
  if (to != numbers(block)) {
    for (PropertyId id = 0; id < property::frame; ++id)
      blocks.convert(block, block.columns[column::of(id)], to);
    for (ColumnId id = layout.first_past(); id < layout.first_local(); ++id)
      blocks.convert(block, block.columns[id], to);
  }
  blocks.set_uniform(block.columns[column::program], program);
  block.code = scene.programs[program].code;
  reset_locals(block);
}

void Storage::narrow_columns(Block& block) {
  if (block.lanes < small_block) return;
  for (PropertyId id = 0; id < property::standard_count; ++id) {
    if (column::may_have_base(column::of(id)) && !scene.symbols.properties()[id].is_float(numbers(block))) {
      blocks.narrow(block, block.columns[column::of(id)]);
    }
  }
}

Block& Storage::take(Block& block, const Lanes& lanes) {
  if (lanes.count == block.live_count && block.group != nullptr) {
    block.group = nullptr;
    return block;
  }
  Block& taken = blocks.split_off(block, lanes);
  if (!block.named_lanes.empty()) named.locate(taken);
  return taken;
}

}  // namespace sparkjit
