#pragma once

#include "evaluation_plan.hpp"

namespace sparkjit {

/// Does what a variant's machine code would, to the same bits, with no compiler. One for each thread.
class Evaluator {
 public:
  explicit Evaluator(const LaneOps& ops) : ops_(ops) {}

  void run(const EvaluationPlan& plan, const KernelCall& call);

 private:
  using Step = EvaluationPlan::Step;
  struct alignas(sizeof(CallRow)) Vector {
    CallRow words;
  };

  void run(const std::vector<Step>& steps);
  Word* result_of(const Step& step);
  /// Sets `bits_` to the chunk's live lanes that are in the mask, and returns whether there are any.
  bool find_lanes(const Vectors& mask);
  void copy_vectors(Word* to, std::uint32_t count, const Vectors& from) const;
  void set_mark(const Step& step);
  void ask(const Step& step);
  void add_rows(const Step& step);

  const LaneOps& ops_;
  const EvaluationPlan* plan_ = nullptr;
  const KernelCall* call_ = nullptr;
  std::uint32_t first_lane_ = 0, vectors_ = 0;  // Of the chunk.
  std::vector<Vectors> values_;
  std::vector<Vector> scratch_;
  std::vector<CallRow> call_rows_;
  std::array<std::uint16_t, max_lanes / widest_vector> bits_{};
};

}  // namespace sparkjit
