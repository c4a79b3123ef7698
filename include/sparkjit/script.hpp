#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "sparkjit/error.hpp"
#include "sparkjit/value.hpp"

namespace sparkjit {

struct ScriptData;

struct ScriptOptions {
  std::string target;    ///< A named sprite that it acts on. Without one it is level-wide.
  Values parameters;     ///< Its own, which hide the world's.
  std::string name;      ///< The payload of its `motion:done` and `motion:stop`; its id if empty.
  bool is_owner = true;  ///< If not, a program with an owner-only word is refused.
};

enum class ScriptState { running, paused, done, stopped, failed };

/// A motion program that belongs to no sprite. A handle is cheap to copy, and may outlive its world.
class Script {
 public:
  explicit Script(std::shared_ptr<ScriptData> data) : data_(std::move(data)) {}

  std::uint64_t id() const;
  /// As `id`, but a rewind never takes it back to be given again.
  std::uint64_t serial() const;
  static constexpr std::uint64_t serials_in_an_era = std::uint64_t{1} << 36;  ///< Each rewind adds this.
  /// Whether a rewind went back to before it started. It is then stopped.
  bool is_undone() const;
  ScriptState state() const;
  /// Why it failed.
  const std::optional<Diagnostic>& error() const;

  /// These take effect in its next run, and do nothing once it has ended.
  void set(std::string_view parameter, const Value& value);
  /// Makes `(trigger name)` true for one run.
  void trigger(std::string_view name);
  void pause();
  void resume();
  void stop();

  /// Called after the step, for each event of that name that this program emitted.
  void on(std::string_view event, std::function<void(const Event&)> listener);
  /// Called once: after the step in which it ends, or now if it has.
  void on_end(std::function<void(ScriptState)> listener);

  /// Plain JSON that `World::adopt` continues exactly. Throws `Error` if it has ended.
  std::string snapshot() const;
  /// Stops it here and returns its snapshot. If another world refuses that, this one can adopt it again.
  std::string hand_over();

 private:
  std::shared_ptr<ScriptData> data_;
};

/// Programs as data. Each takes text or JSON, and throws `Error` if that is not well formed.
std::string motion_to_json(std::string_view source);
std::string motion_to_text(std::string_view source);

}  // namespace sparkjit
