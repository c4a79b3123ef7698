#include "worker.hpp"

namespace sparkjit {
namespace {

/// Until a newborn has copied its prototype, the column for its own handle holds the prototype's row.
constexpr ColumnId prototype_row = column::handle;

}  // namespace

void Worker::run(Block& block, std::uint32_t task) {
  log_.next_order = std::uint64_t{task} << 32;
  log_.updates += block.live_count;
  block.touch();
  NamedSprites::for_each(block, block.live(), [&](Handle handle, std::uint32_t) {
    if (storage_.named.is_watched(handle)) log_.ran.push_back(handle);
  });
  const CodeId code = block.code;
  if (block.kernel == nullptr) block.kernel = &caller_.prepare(block, code, 0);
  run_kernel(*block.kernel, block);

  // Clones may clone, so this list grows as it is walked.
  for (std::size_t n = 0; n < newborns_.size(); ++n) {  // NOLINT(modernize-loop-convert)
    const auto [newborn, part] = newborns_[n];
    run_kernel(caller_.prepare(*newborn, code, part), *newborn);
  }
  newborns_.clear();
}

void Worker::run_kernel(const Kernel& kernel, Block& block) {
  caller_.call(kernel, block);
  for (std::size_t queue = 0; queue < kernel.queues.size(); ++queue) {
    if (caller_.rows(queue) == 0 ||
        storage_.births.load(std::memory_order_relaxed) > storage_.scene.max_sprites)
      continue;
    NamedSprites::for_each(block, block.live(), [&](Handle handle, std::uint32_t) {
      storage_.named.publish_to_own_clones(handle);
    });
    make_clones(kernel, queue);
  }
  if (!kernel.mark_varies.empty() || block.newborn) router_.settle(block, kernel, caller_.marks());
}

void Worker::make_clones(const Kernel& kernel, std::size_t queue) {
  BlockStore& store = storage_.blocks;
  const ColumnId locals = storage_.layout.first_local();
  const std::uint32_t part = kernel.queues[queue].site;
  Block& block = store.make(locals + birth_local::count, caller_.rows(queue));
  block.add_lanes(caller_.rows(queue));
  block.newborn = true;
  block.lists = storage_.no_lists;
  Column &origins = block.columns[locals + birth_local::origin],
         &runners = block.columns[locals + birth_local::runner];
  store.assign(block, block.columns[column::key], caller_.field(kernel, queue, clone_field::key));
  store.assign(block, origins, caller_.field(kernel, queue, clone_field::origin));
  store.assign(block, runners, caller_.field(kernel, queue, clone_field::runner));

  Column operands, &rows = block.columns[prototype_row];
  store.look_up(block, operands, storage_.tables[table::first_operand], store.indices(block, origins));
  store.look_up(block, rows, storage_.tables[table::operands] + kernel.part->prototype,
                store.indices(block, operands));
  store.set_uniform(operands, 0);

  // A sprite that clones itself copies what this run has made of it.
  if (runners.form != Form::uniform || storage_.named.is_watched(runners.base)) {
    store.widen(block, rows, Form::wide);
    for (std::uint32_t lane = 0; lane < block.lanes; ++lane) {
      if (rows[lane] == runners[lane]) rows.words()[lane] += storage_.named.own_rows();
    }
  }
  copy_prototypes(block, part);
}

/// Uses up `block`, and leaves a newborn for each code among its living prototypes.
void Worker::copy_prototypes(Block& block, std::uint32_t part) {
  BlockStore& store = storage_.blocks;
  Column statuses;
  store.look_up(block, statuses, storage_.named.statuses(),
                store.indices(block, block.columns[prototype_row]));
  const bool all_alike = statuses.form == Form::uniform && statuses.base != 0;
  sorter_.for_each_value(statuses, block.live(), [&](Word status, const Lanes& lanes) {
    if (status == 0) return;
    Block& newborn = all_alike ? block : store.split_off(block, lanes);
    newborn.code = NamedSprites::code_of(status);
    const Indices rows = store.indices(newborn, newborn.columns[prototype_row]);
    for (ColumnId id = column::look; id < storage_.layout.first_past(); ++id) {
      if (id == column::of(property::tick) && newborn.code != 0) continue;
      store.look_up(newborn, newborn.columns[id], storage_.named.seen(id), rows);
    }
    store.set_uniform(newborn.columns[prototype_row], 0);
    newborns_.push_back({&newborn, part});
  });
  store.set_uniform(statuses, 0);
  if (!all_alike) store.recycle(block);
}

}  // namespace sparkjit
