#pragma once

#include "lane_ops.hpp"
#include "specialise.hpp"

namespace sparkjit {

/// A variant as the evaluator runs it: one operation at a time, over a chunk of lanes that is small enough
/// for all live values to stay in the first cache.
struct EvaluationPlan {
  enum class Action : std::uint8_t {
    compute,
    constant,
    base,
    unchanged,
    wide_array,
    narrow_array,
    lane,
    lookup,
    copy,
    skip,
    end_skip,
    merge,
    again,
    store_base,
    store_array,
    store_narrow_array,
    mark,
    call,
    field,
    push,
  };

  struct Step {
    Action action = Action::compute;
    bool varies = false;  // From lane to lane. Otherwise its result is one vector.
    ir::ValueId result = 0;
    std::array<ir::ValueId, 3> arguments{};
    /// The instruction's, or for `skip` and `again` the step to go on from.
    std::uint32_t index = 0;
    std::uint32_t slot = 0;
    std::uint32_t offset = 0;  // Of its result in the scratch memory.
    std::uint32_t first_row = 0, end_row = 0;
    LaneFunction function = nullptr;
  };

  /// A field of a push, or an argument or an answer of a call.
  struct Row {
    std::uint32_t slot = 0;
    ir::ValueId value = 0;
    bool is_answer = false;
    std::uint32_t offset = 0;  // For an answer.
  };

  EvaluationPlan(const ir::Variant& variant, const LaneOps& ops);

  std::vector<Step> block_steps, chunk_steps;
  std::vector<Row> rows;
  std::uint32_t values = 0, chunk_lanes = 0, scratch_words = 0, call_rows = 0;
};

}  // namespace sparkjit
