#pragma once

#include "message_handler.hpp"

namespace sparkjit {

/// Runs sprites in waves, and carries out what each wave leaves.
class Passes {
 public:
  explicit Passes(SimulationState& state) : state_(state), messages_(state) {}

  /// For the instances in `slots`. `source` is blamed for what goes wrong.
  void run_list(ListId list, std::span<const Word> slots, const SourceLocation& source);
  /// At most one sprite of each instance.
  void run_singles(std::span<const Handle> sprites, const SourceLocation& source);
  /// The same for scripts, which have one program. `deliver_messages` must follow.
  void run_detached(std::span<Detached* const> programs);
  void deliver_messages() { messages_.deliver(); }

 private:
  Word next_salt();
  /// Shows the events that `first_unheard(item)`, a slot and a step, asks for.
  void show_events(const auto& items, auto first_unheard);
  void note(const WaveResult& wave, const SourceLocation& source) {
    state_.world.updates += wave.updates;
    if (wave.births_refused) report_refused_births(source);
  }
  void report_refused_births(const SourceLocation& source);

  SimulationState& state_;
  MessageHandler messages_;
  /// An interpreter with no sprites, for scripts that would gain nothing from kernels.
  std::unique_ptr<Backend> light_runner_;
  std::vector<EventTable::Wanted> wanted_;
  std::vector<std::uint8_t> due_;
};

/// Where a script's state holds the first step that it has yet to hear. Null unless it has started, and
/// listens.
Word* first_unheard_of(Detached& script, const Programs& programs);

}  // namespace sparkjit
