#pragma once

#include "backend.hpp"
#include "sparkjit/world.hpp"

namespace sparkjit {

class Engine;

/// What the host runs outside a step: a single sprite, or else a list.
using Pass = std::pair<SpriteId, ListId>;

/// Carries programs' calls to the host's words, and keeps track of the holds and lasting calls in progress.
class HostWords {
 public:
  explicit HostWords(Engine& engine) : engine_(engine) {}
  void stop_all();

  void answer(const motion::Code& code, const motion::Site& site, std::uint32_t bits, CallRow* rows);
  /// Stops what its program has left: what was not called in this step, though its caller ran.
  void end_step();
  /// A host may never make a step. So a stay also stops once the pass that last called it has missed it
  /// twice; after one miss its sprite may only have moved to another list.
  void end_pass(const Pass& pass);

 private:
  struct Stay {
    Activity activity;
    std::uint32_t word = 0;
    const Call* pass = nullptr;  // Null for a program that runs in every step.
    std::optional<Pass> hosts_pass;
    int hosts_passes_since = 0;
    std::uint64_t script = 0;
    bool was_called = true;
  };

  class Batch;

  void start_or_step(Batch& batch, std::size_t call, std::uint32_t word);
  void poll(Batch& batch, std::size_t call);
  void touch(Word token, Stay& stay);
  void stop(Stay& stay);
  void age(std::map<Pass, std::set<Word>>::iterator entry, bool has_run);

  Engine& engine_;
  std::map<Word, Stay> stays_;                     // By token.
  std::map<Pass, std::set<Word>> tokens_by_pass_;  // Some have ended, or belong to another since.
  Pass last_inspected_;
  Word last_token_ = 0;
};

}  // namespace sparkjit
