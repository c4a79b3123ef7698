#include "storage.hpp"

#include "random.hpp"

namespace sparkjit {

void Storage::catch_up() {
  for (CodeId id = codes.size(); id < scene.programs.code_count(); ++id) {
    CodeFacts& facts = codes.emplace_back(CodeFacts{scene.programs.numbers_of_code(id)});
    if (const motion::Code* code = scene.programs.motion_code(id)) {
      facts.calls_host =
          std::ranges::count(code->sites, motion::Channel::host_word, &motion::Site::channel) > 0;
      facts.state = std::make_unique<motion::StateLayout>(*code);
    }
  }
  groups.catch_up();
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
  const Numbers to = scene.programs.numbers(program);
  if (to != numbers(block)) {
    for (PropertyId id = 0; id < property::frame; ++id)
      blocks.convert(block, block.columns[column::of(id)], to);
    for (ColumnId id = layout.first_past(); id < layout.first_local(); ++id)
      blocks.convert(block, block.columns[id], to);
  }
  if (to == Numbers::floats && to != numbers(block)) {
    blocks.map(block, block.columns[column::key], random::key_after_assembly);
  }
  blocks.set_uniform(block.columns[column::first_step], 0);
  blocks.set_uniform(block.columns[column::program], program);
  block.code = scene.programs[program].code;
  reset_locals(block);
}

void Storage::begin_first_step(Block& block) {
  Column& column = block.columns[column::first_step];
  if (codes[block.code].state == nullptr) {
    blocks.set_uniform(column, 0);
  } else if (column.form == Form::uniform && column.base == 0) {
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
