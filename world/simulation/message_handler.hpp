#pragma once

#include "message_queue.hpp"
#include "simulation_state.hpp"

namespace sparkjit {

/// Carries out the messages that programs send.
class MessageHandler {
 public:
  explicit MessageHandler(SimulationState& state)
      : state_(state), queue_(state.catalog, state.effect.catalog.programs.size()) {}

  /// After a wave.
  void deliver() {
    if (!state_.environment.messages.empty()) deliver_all();
  }

 private:
  void deliver_all();
  SourceLocation place_of(const Message& message) const;
  /// The values that follow `first_field`, under the site's texts from `first_text` on.
  Values values_of(const Message& message, std::size_t first_field, std::size_t first_text) const;
  void carry_out(const Message& message);
  BlackboardWrites::Write write_at(const Word* fields) const;
  void keep_lesser_writes();
  void report_fault(const Message& message);
  void change_flow(const Message& message);
  void request_play(const Message& message);
  void apply_pushes();

  SimulationState& state_;
  MessageQueue queue_;
  std::uint64_t wave_ = 0;
  std::map<std::pair<Word, NameId>, std::array<ExactSum, push_field::count>> pushes_;  // By slot and target.
};

}  // namespace sparkjit
