#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sparkjit/block.hpp"
#include "sparkjit/options.hpp"
#include "sparkjit/scene.hpp"

namespace sparkjit {

/// A copy of one sprite's properties. A double holds each of them exactly.
struct SpriteState {
  double xpos = 0, ypos = 0, xvel = 0, yvel = 0;
  std::int32_t frame = 0, tick = 0;
  bool holds_floats = false;
  auto operator<=>(const SpriteState&) const = default;

  static SpriteState from(const BlockView& block, std::size_t lane);
};

struct NamedSprite {
  std::string name;
  SpriteState state;
};

/// Nothing, a number, a name or a vector.
using Payload = std::variant<std::monostate, float, std::string, std::array<float, 3>>;

/// Something that a program told the host.
struct Event {
  std::string name;
  Payload payload;
  float xpos = 0, ypos = 0;  ///< Where its sender was.
};

struct Statistics {
  std::uint64_t steps = 0;
  std::uint64_t live = 0;      ///< Every live sprite, prototypes too.
  std::uint64_t updates = 0;   ///< Runs of programs.
  std::uint64_t kernels = 0;   ///< Kernels compiled.
  double compile_seconds = 0;  ///< A kernel is compiled inside the step that first needs it.
};

/// The sprites of a scene as they move. Use a world from one thread at a time; worlds share nothing.
class World {
 public:
  /// Throws `Error` if this processor lacks `options.isa`.
  explicit World(Scene scene, const WorldOptions& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  /// Makes one whole step. A fault in a program does not throw: see `errors`.
  void step();

  const Scene& scene() const;
  Statistics statistics() const;

  /// Shows the sprites of `Stage::lists[list]` in draw order, with no copy on the JIT back end.
  /// The arrays last until the world changes; the view and its spans last for the call.
  void visit(std::size_t list, const std::function<void(const BlockView&)>& visitor) const;
  /// Copies a list out, in draw order.
  std::vector<SpriteState> sprites(std::size_t list) const;
  /// The named sprites that live, in the scene's order.
  std::vector<NamedSprite> named_sprites() const;
  /// Covers every live sprite's properties and lists, in any order.
  std::uint64_t hash() const;

  /// Programs read the value from the next step on. A name that no program reads is ignored.
  void set_parameter(std::string_view name, const Payload& value);
  /// Programs get the event in the next step.
  void deliver(std::string_view name, const Payload& payload = {});
  /// What programs emitted in the last step.
  std::vector<Event> events() const;

  /// Faults met while running: one for each place, with a count.
  std::vector<Diagnostic> errors() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sparkjit
