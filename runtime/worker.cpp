#include "worker.hpp"

#include <numeric>

#include "combining.hpp"
#include "sleeping.hpp"

namespace sparkjit {

void Worker::for_each_watched(const Block& block, auto visit) const {
  if (!block.has_watched) return;
  NamedSprites::for_each(block, block.live(), [&](Handle handle, std::uint32_t) {
    if (storage_.named.is_watched(handle)) visit(handle);
  });
}

void Worker::run(Block& block, std::uint32_t task) {
  log_.next_order = std::uint64_t{task} << 32;
  const Lanes running = storage_.environment.due.empty() ? block.live() : held_.find_due(block);
  if (running.count == 0) return;
  log_.updates += running.count;
  for_each_watched(block, [&](Handle handle) { log_.ran.push_back(handle); });
  const bool runs_all = running.count == block.live_count;
  if (block.runs_to_sleep > 0 && runs_all) return run_asleep(storage_, block);
  block.note_run();
  const CodeId code = block.code;
  if (block.kernel == nullptr) {
    clamp_counters(storage_, block);
    block.kernel = &caller_.prepare(block, code, 0);
  }
  const bool may_sleep = runs_all && block.lanes >= small_block && block.group != nullptr;
  const Kernel& kernel = *block.kernel;
  run_kernel(kernel, block, code, running);
  if (may_sleep && block.code == code && block.live_count > 0) try_to_sleep(storage_, block);
  if (!spawner_.newborns.empty()) run_newborns(code);
}

void Worker::give_birth(const SpawnBatch& batch, std::uint32_t task) {
  log_.next_order = std::uint64_t{task} << 32;
  spawner_.make_batch(batch);
  run_newborns(batch.order->code);
}

void Worker::run_newborns(CodeId code) {
  // Clones may clone, so this list grows as it is walked.
  for (std::size_t n = 0; n < spawner_.newborns.size(); ++n) {  // NOLINT(modernize-loop-convert)
    const auto [newborn, part] = spawner_.newborns[n];
    run_kernel(caller_.prepare(*newborn, code, part), *newborn, code, newborn->live());
  }
  spawner_.newborns.clear();
}

void Worker::run_kernel(const Kernel& general, Block& block, CodeId code, const Lanes& running) {
  const Kernel* const fitting = caller_.for_path(general, block);
  const Kernel& kernel = fitting != nullptr ? *fitting : general;
  const bool holds_some = running.count < block.live_count;
  if (holds_some) held_.keep(block, kernel);
  caller_.call(kernel, block, code, running);
  // `borrow_to_run` gives a block of one lane another sprite's values without touching it.
  block.is_unchanged = !holds_some && !block.newborn && block.lanes > 1;
  for (std::size_t queue = 0; queue < kernel.queues.size(); ++queue) {
    if (kernel.queues[queue].kind == ir::QueueKind::overflow) take_overflows(kernel, queue, block);
  }
  if (!block.newborn) storage_.end_first_step(block);
  if (holds_some) held_.put_back(block);
  for (std::size_t queue = 0; queue < kernel.queues.size(); ++queue) {
    if (caller_.rows(queue) == 0 || kernel.queues[queue].kind == ir::QueueKind::overflow) continue;
    if (kernel.queues[queue].kind == ir::QueueKind::message) {
      take_messages(kernel, queue, code, block.newborn);
    } else if (kernel.queues[queue].kind == ir::QueueKind::spawn) {
      take_spawn_orders(kernel, queue, code);
    } else if (!storage_.has_too_many_births()) {
      for_each_watched(block, [&](Handle handle) { storage_.named.publish_to_own_clones(handle); });
      spawner_.make_clones(caller_, kernel, queue);
    }
  }
  if (block.newborn && !block.lists->empty()) {
    router_.deliver(block, block.lists);
  } else if (block.newborn || !kernel.mark_varies.empty()) {
    router_.settle(block, kernel, caller_.marks(), running);
  }
}

void Worker::take_overflows(const Kernel& kernel, std::size_t queue, Block& block) {
  const ColumnView lanes = caller_.field(kernel, queue, 0), values = caller_.field(kernel, queue, 1);
  for (std::uint32_t row = 0; row < caller_.rows(queue); ++row)
    storage_.blocks.fill_lane(block, kernel.queues[queue].site, lanes.bits(row), values.bits(row));
}

void Worker::take_messages(const Kernel& kernel, std::size_t queue, CodeId code, bool is_newborn) {
  const KernelQueue& from = kernel.queues[queue];
  fields_.resize(from.fields - (from.in_loop ? 1 : 0));
  for (std::uint32_t field = 0; field < fields_.size(); ++field)
    fields_[field] = caller_.field(kernel, queue, field);
  const MessageRows rows{from.site, fields_, caller_.rows(queue)};
  if (is_newborn) return rows.append_to(log_.newborn_messages, 0, rows.count);
  const motion::Code* const tree = storage_.catalog.programs.motion_code(code);
  const bool has_site = tree != nullptr && from.site < motion::movement_site;
  combine_messages(has_site ? tree->sites[from.site].channel : motion::Channel::event, rows,
                   storage_.blocks.ops(), log_);
}

void Worker::take_spawn_orders(const Kernel& kernel, std::size_t queue, CodeId code) {
  const KernelQueue& from = kernel.queues[queue];
  const std::uint32_t rows = caller_.rows(queue), fields = from.fields - (from.in_loop ? 1 : 0);
  if (from.in_loop) caller_.sort_by_lane(kernel, queue);
  for (std::uint32_t first = 0; first < rows && !storage_.has_too_many_births(); first += max_lanes) {
    Block& block = storage_.blocks.make(fields, std::min(rows - first, max_lanes));
    block.add_lanes(std::min(rows - first, max_lanes));
    for (std::uint32_t field = 0; field < fields; ++field) {
      ColumnView values = caller_.field(kernel, queue, field);
      if (values.array != nullptr) values.array = static_cast<const Word*>(values.array) + first;
      storage_.blocks.assign(block, block.columns[field], values);
    }
    SpawnOrder order{{log_.next_order++}, &block, code, from.site};
    const Column& counts = order.field(motion::spawn_field::count);
    order.children = counts.encoding == Encoding::uniform
                         ? std::uint64_t{counts.base} * block.lanes
                         : std::accumulate(counts.words(), counts.words() + block.lanes, std::uint64_t{0});
    storage_.births.fetch_add(order.children, std::memory_order_relaxed);
    log_.spawns.push_back(order);
  }
}

}  // namespace sparkjit
