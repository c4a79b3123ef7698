#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sparkjit/block.hpp"
#include "sparkjit/checkpoint.hpp"
#include "sparkjit/effects.hpp"
#include "sparkjit/options.hpp"
#include "sparkjit/scene.hpp"
#include "sparkjit/script.hpp"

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

/// `World::property` finds the others.
enum class SpriteProperty : std::uint32_t { xpos, ypos, xvel, yvel, frame, tick };

enum class Language { assembly, motion };

/// One property of spawned sprites: one value for all, or one for each.
struct SpawnValues {
  std::string property;
  std::vector<double> values;
};

struct Statistics {
  std::uint64_t steps = 0;
  std::uint64_t live = 0;      ///< Every live sprite, prototypes too.
  std::uint64_t updates = 0;   ///< Runs of programs, in this process.
  std::uint64_t kernels = 0;   ///< Compiled for the scene and its effects, by any of its worlds.
  double compile_seconds = 0;  ///< For those. Only with `BackendKind::compiled` does a step wait for them.
  std::uint64_t threaded_waves = 0;  ///< Waves that were shared among threads.
  std::uint64_t dropped_events = 0;  ///< That were left untaken for too long: see `World::take_events`.
  std::uint64_t instances = 0;       ///< That have not finished.
};

class Engine;

/// The sprites of a scene as they move. Use a world from one thread at a time; worlds share only what never
/// changes. A call that is refused throws `Error` and leaves the world as it was.
class World {
 public:
  /// Throws `Error` if this processor lacks `options.isa`.
  explicit World(Scene scene, const WorldOptions& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Running. A fault in a program does not throw: see `errors`.

  /// Level-wide and targeted programs, then the scene's `each_step`.
  void step();
  /// One pass or one run, outside any step.
  void run_list(std::size_t list);
  void run_single(SpriteId sprite);
  /// Faults met while running: one for each place, with a count.
  std::vector<Diagnostic> errors() const;

  // Reading

  const Scene& scene() const;
  /// The scene's, with the lists and looks of the effects that were loaded since. It lasts until the next is.
  const Stage& stage() const;
  Statistics statistics() const;
  /// Shows the sprites of a list in draw order, with no copy on the JIT back end. The arrays last until
  /// the world changes; the view and its spans last for the call.
  void visit(std::size_t list, const std::function<void(const BlockView&)>& visitor) const;
  /// The same for a picture. A newborn with a motion program does not count as live here until its first
  /// run, unless no step runs its lists.
  void visit_drawn(std::size_t list, const std::function<void(const BlockView&)>& visitor) const;
  /// Copies a list out, in draw order.
  std::vector<SpriteState> sprites(std::size_t list) const;
  /// Copies one property of a list out, in draw order, and returns the list's length. `values` must hold
  /// that.
  std::size_t read(std::size_t list, std::string_view property, std::span<float> values) const;
  std::size_t read(std::size_t list, std::string_view property, std::span<double> values) const;
  /// Sets it, from one value for each sprite or one for all. The change leaves no trail.
  void write(std::size_t list, std::string_view property, std::span<const float> values);
  void write(std::size_t list, std::string_view property, std::span<const double> values);
  /// The named sprites that live, in the order in which they were named.
  std::vector<NamedSprite> named_sprites() const;
  /// Covers sprites' properties and lists, programs' variables and waits, parameters, the blackboard, flows,
  /// unheard events and instances. The order of sprites does not count.
  std::uint64_t hash() const;
  /// Also covers the keys that draws are made from, which depend on the seed and on the order of creation.
  std::uint64_t hash_with_keys() const;

  // Lists. The scene's and its effects' are numbered as in `Stage::lists`, and added ones follow. An effect's
  // are
  // named as "boom.sparks", and show the sprites of all its instances in the world's coordinates.

  std::size_t list(std::string_view name) const;
  std::size_t list_count() const;
  std::string list_name(std::size_t list) const;
  std::size_t add_list(std::string_view name);
  std::uint64_t count(std::size_t list) const;
  /// Takes every sprite out. Those that have no other list and no id are dropped.
  void empty_list(std::size_t list);

  // Sprites

  SpriteId sprite(std::string_view name) const;
  /// At the origin, in no list, with no program.
  SpriteId create_sprite();
  /// As the `clone` instruction makes one.
  SpriteId clone(SpriteId prototype);
  /// Clones a sprite `count` times into a list, at tick 0.
  void spawn(SpriteId prototype, std::size_t list, std::uint64_t count,
             const std::vector<SpawnValues>& values = {});
  void destroy(SpriteId sprite);
  bool is_alive(SpriteId sprite) const;
  /// Lets programs name it. A sprite may have several. Once it has died, its names may be given again.
  void name_sprite(SpriteId sprite, std::string_view name);

  /// Built in, or one of the scene's `vars` that holds a number. Finding it changes nothing.
  SpriteProperty property(std::string_view name) const;
  double get(SpriteId sprite, SpriteProperty property) const;
  /// Where it was one step ago, two steps ago, and so on, as far as `WorldOptions::trails` keeps that.
  std::vector<std::array<double, 2>> past_positions(SpriteId sprite) const;
  /// Rounds toward zero for a property that holds integers. A change of position is a `move`.
  void set(SpriteId sprite, SpriteProperty property, double value);
  /// The move counts as the sprite's own, so it is blurred.
  void move(SpriteId sprite, double xpos, double ypos);
  /// Leaves no trail.
  void place(SpriteId sprite, double xpos, double ypos);
  /// The count that `frame` is reduced by; 0 for none.
  void set_frames(SpriteId sprite, std::int32_t frames);
  /// One text is checked and compiled once, however many sprites load it.
  void load_program(SpriteId sprite, std::string_view text, Language language);
  void clear_program(SpriteId sprite);
  void join(SpriteId sprite, std::size_t list);
  void leave(SpriteId sprite, std::size_t list);
  /// The sprites of a list that have ids, in draw order.
  std::vector<SpriteId> members(std::size_t list) const;
  /// One for each of `sprites(list)`: its id, or a blank one if a program made it.
  std::vector<SpriteId> ids(std::size_t list) const;

  // Effects: see docs/effects.md. An instance that has finished is an error to steer.

  EffectId effect(std::string_view name) const;
  /// Adds an effect, and leaves all sprites as they are. A saved world keeps its path.
  EffectId load_effect(const std::filesystem::path& file, const EffectOptions& options = {});
  /// It first runs in the next step.
  InstanceId play(EffectId effect, const PlayOptions& options = {});
  /// A new place and angle take effect in the next step.
  void move(InstanceId instance, const InstanceMove& move);
  void set_parameter(InstanceId instance, std::string_view name, const Value& value);
  void deliver(InstanceId instance, std::string_view name, const Value& payload = {});
  /// Ends its roots and its level-wide programs, and lets the rest live out their lives.
  void stop(InstanceId instance);
  void kill(InstanceId instance);
  void pause(InstanceId instance);
  void resume(InstanceId instance);
  bool is_alive(InstanceId instance) const;
  InstanceState state(InstanceId instance) const;
  /// Its sprites that are in lists. It reads all of the effect's to count them.
  std::uint64_t count(InstanceId instance) const;

  // Talking with programs

  /// Programs read the value from the next step on.
  void set_parameter(std::string_view name, const Value& value);
  /// Programs get the event in the next step.
  void deliver(std::string_view name, const Value& payload = {});
  /// What programs emitted in the last step and since, unless it was taken.
  std::vector<Event> events() const;
  /// All that they emitted since this was last called. Of those from before the latest step or pass, the
  /// newest 65,536 are kept; `errors` and `Statistics::dropped_events` then say how many were not.
  std::vector<Event> take_events();
  Value blackboard(std::string_view name) const;

  // Programs that belong to no sprite. A source is text or JSON.

  /// Shares the source's definitions and starts each of its other forms, in place of any module of that name.
  std::vector<Script> load_module(const std::string& name, std::string_view source);
  void remove_module(const std::string& name);
  std::vector<std::string> modules() const;
  /// It first runs in the next step.
  Script run(std::string_view source, const ScriptOptions& options = {});
  /// Runs a shared `defmotion` with values, which need no quoting.
  Script call(std::string_view definition, const std::vector<Value>& arguments = {},
              const Values& keywords = {}, const ScriptOptions& options = {});
  /// Runs a source now, as far as its first wait. Gives its value, or nothing if it waited; the rest
  /// is never run.
  std::optional<Value> evaluate(std::string_view source, const ScriptOptions& options = {});
  /// Those that have not ended, in the order in which they run.
  std::vector<Script> scripts() const;
  /// The one of those that has this id.
  std::optional<Script> script(std::uint64_t id) const;
  /// Continues a `Script::snapshot` from this world or another.
  Script adopt(std::string_view snapshot, bool is_owner = true);

  /// Carries out a JSON command and gives its result as JSON; docs/commands.md lists them.
  std::string command(std::string_view json);

  // Rollback

  /// Copies the world's state into `checkpoint`, whose memory is used again.
  void checkpoint(Checkpoint& checkpoint) const;
  /// Puts the world back as it was. Ids from before stay valid, and later ones go stale. Untaken events of
  /// the steps that it undoes are dropped. Effects that were loaded since stay.
  void rewind(const Checkpoint& checkpoint);

  // Saved worlds, which do not depend on the back end

  std::string save() const;
  /// Replaces the file only once the new one is whole.
  void save(const std::filesystem::path& path) const;
  /// `scene` must be the one that the world was made from. `options.seed` is ignored.
  static World restore(Scene scene, std::string_view saved, const WorldOptions& options = {});
  static World load(Scene scene, const std::filesystem::path& path, const WorldOptions& options = {});

 private:
  World(Scene scene, std::unique_ptr<Engine> engine);

  Scene scene_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace sparkjit
