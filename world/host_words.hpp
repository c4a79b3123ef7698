#pragma once

#include "backend.hpp"

namespace sparkjit {

class Engine;

/// A run of a single sprite, or else of a list, and how many passes came before it.
struct Pass {
  Handle single = 0;
  ListId list = 0;
  std::uint64_t number = 0;
};

/// Carries programs' calls to the host's words, and keeps track of the holds and lasting calls in progress.
class HostWords {
 public:
  explicit HostWords(Engine& engine) : engine_(engine) {}
  void stop_all();

  void answer(const motion::Code& code, const motion::Site& site, std::uint32_t bits, CallRow* rows);
  /// Stops what its program has left: what was not called in this step, though its caller ran.
  void end_step();
  /// The same after a pass that the host made outside a step, since it may never make one.
  void end_pass();

 private:
  struct Stay {
    Activity activity;
    std::uint32_t word = 0;
    const Call* pass = nullptr;  // Null for a program that runs in every step.
    std::optional<Pass> hosts_pass;
    std::uint64_t script = 0;
    bool was_called = true;
  };

  class Batch;

  void start_or_step(Batch& batch, std::size_t call, std::uint32_t word);
  void poll(Batch& batch, std::size_t call);
  void touch(Stay& stay) const;
  void stop(Stay& stay);
  void stop_unless(const std::function<bool(Stay&)>& goes_on);

  Engine& engine_;
  std::map<Word, Stay> stays_;  // By token.
  Word last_token_ = 0;
};

}  // namespace sparkjit
