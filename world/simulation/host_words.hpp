#pragma once

#include "backend.hpp"
#include "scripts.hpp"
#include "sparkjit/world.hpp"

namespace sparkjit {

/// What the host runs outside a step: a single sprite, or else a list.
using Pass = std::pair<SpriteId, ListId>;

/// Carries programs' calls to the host's words, and keeps track of the holds and lasting calls in progress.
class HostWords {
 public:
  HostWords(SimulationState& state, const Scripts& scripts) : state_(state), scripts_(scripts) {}

  bool has_calls() const { return !calls_.empty(); }
  /// Before a pass outside a step.
  void begin_pass(const Pass& pass) { hosts_pass_ = pass; }
  void stop_all();

  void answer(const motion::Code& code, const motion::Site& site, std::uint32_t bits, CallRow* rows);
  /// Stops what its program has left: what was not called in this step, though its caller ran.
  void end_step();
  /// A host may never make a step. So a call also stops once the pass that last called it has missed it
  /// twice; after one miss its sprite may only have moved to another list.
  void end_pass();

 private:
  struct PendingCall {
    Activity activity;
    std::uint32_t word = 0;
    Word slot = 0;
    std::uint64_t instance = 0;
    const Call* pass = nullptr;  // Null for a program that runs in every step.
    std::optional<Pass> hosts_pass;
    int hosts_passes_since = 0;
    std::uint64_t script = 0;
    bool was_called = true;
  };

  class Batch;

  void start_or_step(Batch& batch, std::size_t call, std::uint32_t word);
  void poll(Batch& batch, std::size_t call);
  void touch(Word token, PendingCall& pending);
  void stop(PendingCall& pending);
  void age(std::map<Pass, std::set<Word>>::iterator entry, bool has_run);

  SimulationState& state_;
  const Scripts& scripts_;
  std::optional<Pass> hosts_pass_;
  std::map<Word, PendingCall> calls_;              // By token.
  std::map<Pass, std::set<Word>> tokens_by_pass_;  // Some have ended, or belong to another since.
  Pass last_inspected_;
  Word last_token_ = 0;
};

}  // namespace sparkjit
