#pragma once

#include "sprite.hpp"

namespace sparkjit::interpreter {

/// Walks the tree of a motion program for one sprite at a time.
class MotionRunner {
 public:
  explicit MotionRunner(Surroundings& world) : world_(world) {}

  /// One run, with the movement that ends it.
  void run(Sprite& sprite);
  void set_up_child(Sprite& child, const SpawnOrder& order, Word index);
  /// A function for the host. Nothing if it fails, and then its message says why.
  std::optional<std::vector<Word>> apply(Sprite& stand_in, const motion::Code& code, std::uint32_t routine,
                                         std::span<const Word> inputs);

 private:
  void begin(Sprite& sprite, ProgramId program, const motion::Code& code);
  bool run_routine(const motion::Routine& routine, std::span<const Word> inputs);

  // Each returns whether the node has finished.
  bool start(const motion::Node& node);
  bool resume(const motion::Node& node);
  bool start_each(std::span<const motion::Node> nodes);
  bool start_counted(const motion::Node& node);
  bool start_rounds(const motion::Node& node);
  bool start_round(const motion::Node& body, Word iteration);
  bool start_sustained_body(const motion::Node& node);
  bool resume_sustain(const motion::Node& node);
  bool run_branches(const motion::Node& node, bool resuming);
  bool holds(const motion::Node& node, std::size_t test, std::size_t operand);
  bool cut_off(const motion::Node& node);
  bool is_waiting(const motion::Node& node) const { return motion::is_waiting(sprite_->state, node.waits); }

  void act(const motion::Node& node);
  Word compute(const motion::Node& node);
  Word read_other(PropertyId id, NameId name) const;
  void ask(const motion::Node& node);
  Word read(const motion::Operand& operand) const {
    return operand.is_slot ? slots_[operand.value] : operand.value;
  }

  Surroundings& world_;
  Sprite* sprite_ = nullptr;
  ProgramId program_ = 0;
  const motion::Code* code_ = nullptr;
  std::vector<Word> slots_;
  std::vector<CallRow> call_rows_;
  Word round_ = 0;
  std::uint32_t rounds_ = 0;  // That count against the budget.
  bool halted_ = false;
};

}  // namespace sparkjit::interpreter
