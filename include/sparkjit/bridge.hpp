#pragma once

#include <functional>
#include <optional>
#include <span>

#include "sparkjit/signature.hpp"
#include "sparkjit/value.hpp"

// Words that the host adds to the motion language. The thread that steps the world calls them, during
// the step, so they must not change that world. If one throws, the program that called it stops with an
// error, and the world goes on.
namespace sparkjit {

/// Calls of one word from one place in a program, for up to a vector of sprites. Their order is not defined.
class HostBatch {
 public:
  virtual ~HostBatch() = default;

  virtual std::size_t size() const = 0;
  virtual std::size_t argument_count() const = 0;
  /// A number argument, for every call.
  virtual std::span<const float> numbers(std::size_t argument) const = 0;
  virtual Value value(std::size_t call, std::size_t argument) const = 0;
  /// Runs a function argument to its end. Throws `Error` if it fails.
  virtual Value apply(std::size_t call, std::size_t argument, std::span<const Value> values) const = 0;
  virtual std::array<float, 2> position(std::size_t call) const = 0;
  /// From 0 to 1 inside a `ramp`, else 1.
  virtual float weight(std::size_t call) const = 0;

  virtual void set_result(std::size_t call, const Value& result) = 0;
  /// Stops that one program.
  virtual void fail(std::size_t call, const std::string& reason) = 0;
};

/// One call of a batch. It lasts until the host's function returns.
class HostCall {
 public:
  HostCall(const HostBatch& batch, std::size_t call) : batch_(batch), call_(call) {}

  std::size_t size() const { return batch_.argument_count(); }
  Value operator[](std::size_t argument) const { return batch_.value(call_, argument); }
  Value apply(std::size_t argument, const std::vector<Value>& values) const {
    return batch_.apply(call_, argument, values);
  }
  std::array<float, 2> position() const { return batch_.position(call_); }
  float weight() const { return batch_.weight(call_); }

 private:
  const HostBatch& batch_;
  std::size_t call_;
};

/// One program's stay on a hold or a lasting call. Any member may be empty.
struct Activity {
  /// For a hold: called in each step, the first too, with its arguments evaluated afresh.
  std::function<void(const HostCall&)> step;
  /// For a lasting call: called in each later step until it gives the result.
  std::function<std::optional<Value>()> poll;
  /// Called at the end of the step in which the program left a hold, or a call that was not done.
  std::function<void()> stop;
};

class Bridge {
 public:
  struct Word {
    Signature signature;
    std::function<void(HostBatch&)> call;
    std::function<Activity(const HostCall&)> start;
  };

  /// Takes the command as a JSON object, and gives its result as JSON.
  using Command = std::function<std::string(const std::string&)>;

  /// Each replaces an earlier word of that name.
  void define(Signature signature, std::function<Value(const HostCall&)> word);
  void define_batched(Signature signature, std::function<void(HostBatch&)> word);
  void define_hold(Signature signature, std::function<Activity(const HostCall&)> start);
  void define_lasting(Signature signature, std::function<Activity(const HostCall&)> start);

  const std::vector<Word>& words() const { return words_; }

  /// The host's own commands, by name in lower case.
  std::map<std::string, Command, std::less<>> commands;
  /// What `(cmd ...)` may call: whole names, and prefixes that end in a dot.
  std::vector<std::string> allowed_commands{"actuator.", "flow.",    "rotor.", "vessel.",
                                            "motion.",   "gravity.", "wind.",  "body."};

 private:
  void add(Word word, WordKind kind);

  std::vector<Word> words_;
};

}  // namespace sparkjit
