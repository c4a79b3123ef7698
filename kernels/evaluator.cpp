#include "evaluator.hpp"

#include <algorithm>
#include <cstring>

namespace sparkjit {

void Evaluator::run(const EvaluationPlan& plan, const KernelCall& call) {
  plan_ = &plan;
  call_ = &call;
  const auto make_room = [](auto& items, std::size_t count) {
    if (items.size() < count) items.resize(count);
  };
  make_room(values_, plan.values);
  make_room(scratch_, plan.scratch_words / widest_vector + 1);
  make_room(call_rows_, plan.call_rows);
  run(plan.block_steps);
  if (plan.chunk_steps.empty()) return;
  for (first_lane_ = 0; first_lane_ < call.lanes; first_lane_ += plan.chunk_lanes) {
    vectors_ = (std::min(plan.chunk_lanes, call.lanes - first_lane_) + widest_vector - 1) / widest_vector;
    run(plan.chunk_steps);
  }
}

inline Word* Evaluator::result_of(const Step& step) {
  Word* const to = reinterpret_cast<Word*>(scratch_.data()) + step.offset;
  values_[step.result] = {to, step.varies ? widest_vector : 0};
  return to;
}

void Evaluator::run(const std::vector<Step>& steps) {
  using enum EvaluationPlan::Action;
  bool has_skipped = false;
  for (std::size_t next = 0; next < steps.size();) {
    const Step& step = steps[next++];
    const Vectors& a = values_[step.arguments[0]];
    const std::uint32_t count = step.varies ? vectors_ : 1;
    switch (step.action) {
      case compute:
        step.function(result_of(step), count, a, values_[step.arguments[1]], values_[step.arguments[2]]);
        break;
      case constant: ops_.fill(result_of(step), widest_vector, step.index); break;
      case base: ops_.fill(result_of(step), widest_vector, call_->columns[step.index].base); break;
      case unchanged: ops_.fill(result_of(step), widest_vector, -call_->is_unchanged); break;
      case wide_array:
        values_[step.result] = {call_->columns[step.index].words() + first_lane_, widest_vector};
        break;
      case narrow_array:
        ops_.widen(result_of(step),
                   static_cast<const std::uint8_t*>(call_->columns[step.index].array) + first_lane_,
                   count * widest_vector, 0);
        break;
      case lane: ops_.count_up(result_of(step), count * widest_vector, first_lane_); break;
      case lookup: ops_.look_up(result_of(step), count, a, call_->tables[step.index]); break;
      case copy: {
        const Vectors from = a;
        copy_vectors(result_of(step), count, from);
        break;
      }
      case skip:
        has_skipped = step.varies ? !find_lanes(a) : a.words[0] == 0;
        if (has_skipped) next = step.index;
        break;
      case end_skip: has_skipped = false; break;
      case merge: values_[step.result] = values_[step.arguments[has_skipped ? 0 : 1]]; break;
      case again:
        if (step.varies ? find_lanes(a) : a.words[0] != 0) next = step.index;
        break;
      case store_base: call_->columns[step.index].base = a.words[0]; break;
      case store_array: copy_vectors(call_->columns[step.index].words() + first_lane_, count, a); break;
      case store_narrow_array: {
        std::uint8_t* const bytes =
            static_cast<std::uint8_t*>(call_->columns[step.index].array) + first_lane_;
        a.stride == 0 ? void(std::memset(bytes, a.words[0], count * widest_vector))
                      : ops_.narrow(bytes, a.words, count * widest_vector, 0);
        break;
      }
      case mark: set_mark(step); break;
      case call: ask(step); break;
      case field: {
        const QueueBuffer& queue = call_->queues[step.index];
        queue.data[std::size_t{step.slot} * queue.capacity] = a.words[0];
        break;
      }
      case push: add_rows(step); break;
    }
  }
}

bool Evaluator::find_lanes(const Vectors& mask) {
  ops_.to_bits(bits_.data(), vectors_, mask);
  unsigned any = 0;
  for (std::uint32_t vector = 0, lane = first_lane_; vector < vectors_; ++vector, lane += widest_vector)
    any |= bits_[vector] &= call_->live[lane / 64] >> lane % 64;
  return any != 0;
}

void Evaluator::copy_vectors(Word* to, std::uint32_t count, const Vectors& from) const {
  if (from.stride == 0) return ops_.fill(to, count * widest_vector, from.words[0]);
  if (to != from.words) std::memcpy(to, from.words, count * sizeof(CallRow));
}

void Evaluator::set_mark(const Step& step) {
  std::uint64_t* const words = call_->marks + std::size_t{step.index} * mask_words;
  const Vectors& mask = values_[step.arguments[0]];
  if (!step.varies) return void(words[0] = mask.words[0] & 1);
  ops_.to_bits(reinterpret_cast<std::uint16_t*>(words + first_lane_ / 64), vectors_, mask);
}

void Evaluator::ask(const Step& step) {
  const auto rows = std::span(plan_->rows).subspan(step.first_row, step.end_row - step.first_row);
  Word* const scratch = reinterpret_cast<Word*>(scratch_.data());
  for (const EvaluationPlan::Row& row : rows) {
    if (row.is_answer) values_[row.value] = {scratch + row.offset, widest_vector};
  }
  find_lanes(values_[step.arguments[0]]);
  for (std::size_t vector = 0; vector < vectors_; ++vector) {
    if (bits_[vector] == 0) continue;
    for (const EvaluationPlan::Row& row : rows) {
      const Vectors& from = values_[row.value];
      if (!row.is_answer)
        std::copy_n(from.words + vector * from.stride, widest_vector, call_rows_[row.slot].begin());
    }
    call_->ask(call_, step.index, bits_[vector], call_rows_.data());
    for (const EvaluationPlan::Row& row : rows) {
      if (row.is_answer)
        std::ranges::copy(call_rows_[row.slot], scratch + row.offset + vector * widest_vector);
    }
  }
}

void Evaluator::add_rows(const Step& step) {
  if (!find_lanes(values_[step.arguments[0]])) return;
  QueueBuffer& queue = call_->queues[step.index];
  for (std::size_t vector = 0; vector < vectors_; ++vector) {
    const std::uint64_t bits = bits_[vector];
    if (bits == 0) continue;
    for (std::uint32_t n = step.first_row; n < step.end_row; ++n) {
      const EvaluationPlan::Row& row = plan_->rows[n];
      const Vectors& from = values_[row.value];
      ops_.compress(queue.data + std::size_t{row.slot} * queue.capacity + queue.count,
                    from.words + vector * from.stride, {&bits, 0, 1});
    }
    queue.count += std::popcount(bits);
    if (queue.capacity - queue.count < widest_vector) queue.grow(&queue);
  }
}

}  // namespace sparkjit
