#include "storage.hpp"

#include "random.hpp"

namespace sparkjit {

void Storage::sync() {
  for (CodeId id = codes.size(); id < catalog.programs.code_count(); ++id) {
    CodeFacts& facts = codes.emplace_back(CodeFacts{catalog.programs.scalar_type_of_code(id)});
    if (const motion::Code* code = catalog.programs.motion_code(id)) {
      facts.calls_host =
          std::ranges::count(code->sites, motion::Channel::host_word, &motion::Site::channel) > 0;
      facts.state = std::make_unique<motion::StateLayout>(*code);
    }
    const motion::Code* const tree = catalog.programs.motion_code(id);
    // Short scripts are interpreted.
    if (tree == nullptr || tree->role == motion::Role::sprite || !tree->is_light ||
        catalog.facts->has_instances())
      kernels.prepare(id);
  }
  groups.sync();
  tables.invalidate();
}

void Storage::renumber(const Renumbering& ids) {
  groups.renumber(ids);
  ids.rearrange(codes);
  kernels.renumber(ids);
  named.publish_all();
  tables.forget_programs();
}

void Storage::give_program(Block& block, ProgramId program) {
  const ScalarType to = catalog.programs.scalar_type(program);
  if (to != scalar_type(block)) {
    for (ColumnId id = 0; id < schema.first_local(); ++id) {
      if (schema[id].type == PropertyType::by_program) blocks.convert(block, block.columns[id], to);
    }
  }
  if (to == ScalarType::floats && to != scalar_type(block)) {
    blocks.map(block, block.columns[column::key], random::key_after_assembly);
  }
  blocks.set_uniform(block.columns[column::first_step], 0);
  blocks.set_uniform(block.columns[column::program], program);
  block.code = catalog.programs[program].code;
  reset_locals(block);
}

void Storage::begin_first_step(Block& block) {
  Column& column = block.columns[column::first_step];
  if (codes[block.code].state == nullptr) {
    blocks.set_uniform(column, 0);
  } else if (column.encoding == Encoding::uniform && column.base == 0) {
    column.base = bits_of(1.0F);
  }
}

void Storage::clear_first_steps(Block& block) {
  Column& column = block.columns[column::first_step];
  if (blocks.ops().bounds(column.words(), block.lanes).high == 0) return;
  // A small block would spend more on finding another kernel than on reading zeros.
  if (block.lanes < small_block) return blocks.ops().fill(column.words(), block.lanes, 0);
  blocks.set_uniform(column, 0);
  block.kernel = nullptr;
}

void Storage::narrow_columns(Block& block) {
  if (block.lanes < small_block) return;
  for (ColumnId id = 0; id < schema.first_past(); ++id) {
    if (schema[id].narrowest_array == Encoding::narrow && !schema[id].is_float(scalar_type(block)))
      blocks.narrow(block, block.columns[id]);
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
