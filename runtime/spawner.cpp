#include "spawner.hpp"

namespace sparkjit {
namespace {

namespace field = motion::spawn_field;

/// Until a newborn has copied its prototype, the column for its own handle holds the prototype's row.
constexpr ColumnId prototype_row = column::handle;

}  // namespace

void divide_into_batches(const SpawnOrder& order, std::vector<SpawnBatch>& batches) {
  const Column& counts = order.field(field::count);
  const std::uint64_t shares = (order.children + max_lanes - 1) / max_lanes;
  std::uint64_t row = 0, index = 0;
  for (std::uint64_t share = 0; share < shares; ++share) {
    const std::uint64_t count = (share + 1) * order.children / shares - share * order.children / shares;
    if (counts.encoding == Encoding::uniform) {
      row += index / counts.base;
      index %= counts.base;
    }
    while (index >= counts[row]) index -= counts[row++];
    batches.push_back({&order, static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(index),
                       static_cast<std::uint32_t>(count)});
    index += count;
  }
}

Block& Spawner::make_block(std::uint32_t lanes, std::uint32_t locals) {
  Block& block = storage_.blocks.make(storage_.schema.first_local() + locals, lanes);
  block.add_lanes(lanes);
  block.newborn = true;
  block.lists = storage_.no_lists;
  return block;
}

void Spawner::make_clones(const KernelCaller& caller, const Kernel& kernel, std::size_t queue) {
  BlockStore& store = storage_.blocks;
  Block& block = make_block(caller.rows(queue), birth_local::count);
  const ColumnId locals = storage_.schema.first_local();
  Column &origins = block.columns[locals + birth_local::origin],
         &runners = block.columns[locals + birth_local::runner];
  store.assign(block, block.columns[column::key], caller.field(kernel, queue, clone_field::key));
  store.assign(block, origins, caller.field(kernel, queue, clone_field::origin));
  store.assign(block, runners, caller.field(kernel, queue, clone_field::runner));

  Column& rows = block.columns[prototype_row];
  find_prototypes(block, origins, caller.field(kernel, queue, clone_field::scope), kernel.part.prototype);

  // A sprite that clones itself copies what this run has made of it.
  if (runners.encoding != Encoding::uniform || storage_.named.is_watched(runners.base)) {
    store.widen(block, rows, Encoding::wide);
    const Word* const handles = storage_.named.seen(column::handle);
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (runners[lane] != 0 && handles[rows[lane]] == runners[lane])
        rows.words()[lane] += storage_.named.own_rows();
    }
  }
  copy_prototypes(block, kernel.queues[queue].site, false);
}

void Spawner::find_prototypes(Block& block, const Column& origins, const ColumnView& scopes,
                              std::uint32_t operand) {
  BlockStore& store = storage_.blocks;
  Column& rows = block.columns[prototype_row];
  if (!storage_.catalog.facts->has_instances())
    return store.look_up(block, rows, storage_.tables.rows_of_operand(operand),
                         store.indices(block, origins));
  const Word *const first_operands = storage_.tables[table::first_operand],
                    *const names = storage_.tables[table::operand_names];
  Word* const words = store.add_array(block, rows);
  for (std::uint32_t lane = 0; lane < block.lanes; ++lane)
    words[lane] = storage_.named.row_of(names[first_operands[origins[lane]] + operand] + scopes.bits(lane));
}

Column Spawner::find_parents(Block& block, const SpawnBatch& batch) {
  BlockStore& store = storage_.blocks;
  const Column& counts = batch.order->field(field::count);
  Column parents{.base = batch.row};
  if (counts.encoding == Encoding::uniform && counts.base == 1) {
    if (batch.count == 1) return parents;
    store.ops().count_up(store.add_array(block, parents = {}), batch.count, batch.row);
    return parents;
  }
  Word* const indices =
      store.add_array(block, block.columns[storage_.schema.first_local() + spawn_local::index]);
  const bool has_one_parent = counts[batch.row] - batch.index >= batch.count;
  if (!has_one_parent) store.add_array(block, parents = {});
  for (std::uint32_t lane = 0, row = batch.row, index = batch.index; lane < batch.count; ++row, index = 0) {
    const std::uint32_t siblings = std::min(counts[row] - index, batch.count - lane);
    store.ops().count_up(indices + lane, siblings, index);
    if (!has_one_parent) store.ops().fill(parents.words() + lane, siblings, row);
    lane += siblings;
  }
  return parents;
}

void Spawner::make_batch(const SpawnBatch& batch) {
  BlockStore& store = storage_.blocks;
  const SpawnOrder& order = *batch.order;
  const std::uint32_t captures = order.rows->columns.size() - 1 - field::first_capture;
  Block& block = make_block(batch.count, spawn_local::first_capture + captures);
  Column* const locals = &block.columns[storage_.schema.first_local()];

  Column parents = find_parents(block, batch);
  const Indices rows = store.indices(block, parents);
  const auto inherit = [&](Column& column, const Column& from) {
    from.encoding == Encoding::uniform ? store.set_uniform(column, from.base)
                                       : store.look_up(block, column, from.words(), rows);
  };
  Column prototypes, lists;
  inherit(locals[spawn_local::origin], order.rows->columns[0]);
  inherit(prototypes, order.field(field::prototype));
  inherit(lists, order.field(field::list));
  inherit(block.columns[column::key], order.field(field::seed));
  for (std::uint32_t n = 0; n < captures; ++n)
    inherit(locals[spawn_local::first_capture + n], order.field(field::first_capture + n));
  store.look_up(block, block.columns[prototype_row], storage_.tables[table::row_of_name],
                store.indices(block, prototypes));

  const bool has_one_list = lists.encoding == Encoding::uniform;
  by_list_.for_each_value(lists, block.live(), [&](NameId list, const Lanes& lanes) {
    Block& children = has_one_list ? block : store.split_off(block, lanes);
    lists_ = {*storage_.catalog.symbols.list_of(list)};
    children.lists = storage_.groups.intern(lists_);
    copy_prototypes(children, order.part, true);
  });
  for (Column* used : {&parents, &prototypes, &lists}) store.set_uniform(*used, 0);
  if (!has_one_list) store.recycle(block);
}

/// Uses up `block`, and leaves a newborn for each code among its living prototypes.
void Spawner::copy_prototypes(Block& block, std::uint32_t part, bool resets_tick) {
  BlockStore& store = storage_.blocks;
  Column statuses;
  store.look_up(block, statuses, storage_.named.statuses(),
                store.indices(block, block.columns[prototype_row]));
  const bool all_alike = statuses.encoding == Encoding::uniform && statuses.base != 0;
  by_status_.for_each_value(statuses, block.live(), [&](Word status, const Lanes& lanes) {
    if (status == 0) return;
    Block& newborn = all_alike ? block : store.split_off(block, lanes);
    newborn.code = NamedSprites::code_of(status);
    const Indices rows = store.indices(newborn, newborn.columns[prototype_row]);
    const bool has_no_own_row = static_cast<std::uint32_t>(rows.bounds.high) < storage_.named.own_rows();
    for (ColumnId id = column::look; id < storage_.schema.first_past(); ++id) {
      if (!storage_.schema[id].is_inherited ||
          (id == column::of(property::tick) && (resets_tick || newborn.code != 0)))
        continue;
      if (rows.bounds.low == rows.bounds.high || (has_no_own_row && storage_.named.is_alike_in_all(id))) {
        newborn.columns[id].base = storage_.named.seen(id)[rows.bounds.low];
      } else {
        store.look_up(newborn, newborn.columns[id], storage_.named.seen(id), rows);
      }
    }
    store.set_uniform(newborn.columns[prototype_row], 0);
    newborns.push_back({&newborn, part});
  });
  store.set_uniform(statuses, 0);
  if (!all_alike) store.recycle(block);
}

}  // namespace sparkjit
