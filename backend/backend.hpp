#pragma once

#include <algorithm>
#include <cstring>
#include <functional>

#include "effect.hpp"
#include "list_changes.hpp"
#include "sparkjit/block.hpp"
#include "sparkjit/options.hpp"

// What the world asks of the interpreter and of the column engine alike, and what they ask of it.
namespace sparkjit {

/// Sprites that have the same code and lists, as columns.
struct SpriteRun {
  std::uint32_t lanes = 0;
  std::span<const ListId> lists;
  /// One for each attribute of the schema.
  std::span<const ColumnView> columns;
  /// When adding, past positions that are left out are the present one.
  std::span<const ColumnView> past;
  /// A motion program's, in its portable form. Empty stands for the start.
  std::span<const ColumnView> state;

  // Only when a back end shows its sprites.
  std::uint32_t live_count = 0;
  const std::uint64_t* live = nullptr;
  std::uint64_t version = 0;

  /// A lane whose program has ended, or that has none, holds `ended` here.
  ColumnView progress;
  Word ended = 0;

  // Hints when adding.
  bool runs_singly = false;  // The scene runs this sprite by itself.
  bool is_restored = false;

  const ColumnView& operator[](ColumnId id) const { return columns[id]; }
  const ColumnView& property(PropertyId id) const { return columns[column::of(id)]; }

  void for_each_live(auto visit) const {
    const BlockView view{.live = live};
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      if (view.is_live(lane)) visit(lane);
    }
  }
};

using RunVisitor = std::function<void(const SpriteRun&)>;

/// Changes the sprites of the run that it comes with.
class RunEditor {
 public:
  virtual ~RunEditor() = default;

  /// A word for each lane of a property's column or a past position's. The run's own view of it is then void.
  virtual Word* words(ColumnId id) = 0;
  virtual void destroy(std::uint32_t lane) = 0;
};

using RunChange = std::function<void(const SpriteRun&, RunEditor&)>;

/// All that a back end holds of its sprites, in a form that only one of its kind can read.
struct SpriteSnapshot {
  virtual ~SpriteSnapshot() = default;
};

/// One value if they are all equal.
inline ColumnView simplest_view(std::span<const Word> words) {
  const bool varies =
      words.size() > 1 && std::memcmp(words.data(), words.data() + 1, words.size_bytes() - sizeof(Word)) != 0;
  return varies ? ColumnView{words.data(), 0, 4} : ColumnView{.base = words[0]};
}

struct SpriteFacts {
  ProgramId program = 0;
  std::uint32_t look = 0;
  Word frames = 0;
  std::span<const ListId> lists;
  Word key = 0;
  bool has_ended = false;  // Its program, or it has none.
};

/// A motion program that no sprite holds, with a copy of its target's properties as floats.
struct Detached {
  ProgramId program = 0;
  Word key = 0;
  Word frames = 0;
  std::vector<Word> properties;
  std::vector<Word> state;
  bool destroyed_target = false;
};

struct WaveResult {
  std::uint64_t updates = 0;
  bool has_joiners = false;     // Newborns joined the list that is being run.
  bool births_refused = false;  // They would have passed `max_sprites`.
};

/// The world around the sprites.
class Environment {
 public:
  virtual ~Environment() = default;

  /// Fills in the answers of the lanes whose bits are set. If the code calls no host word, threads may
  /// ask at once.
  virtual void answer(CodeId code, std::uint32_t site, std::uint32_t bits, CallRow* rows) = 0;

  /// By `world_table`. Each ends with a 0, which is what an index past its end reads.
  std::array<std::vector<Word>, world_table::count> tables{{{0}, {0}, {0}, {0}, {0}, {0}, {0}}};
  /// By slot: the instances whose sprites a pass runs. Empty for all.
  std::span<const std::uint8_t> due;
  /// What the world's limit leaves for this back end.
  std::uint64_t max_sprites = 0;
  /// The wave's messages in no order, each a program, a site, an instance and the site's fields.
  std::vector<Word> messages;
  /// Writes to the blackboard of which only the greatest is in `messages`. Each set is an instance, a count,
  /// the fields of that one, each write's number, and each write's writer.
  std::vector<Word> lesser_writes;
  ListChanges list_changes;
};

/// What a back end works with. All of it outlasts the back end.
struct BackendContext {
  const Effect& effect;
  const Catalog& catalog;  // The effect's, with what the host has added.
  Environment& environment;
  Trails trails = Trails::none;

  /// Past positions that a list's sprites must keep.
  std::uint32_t history_of(ListId list) const {
    const std::uint32_t blurred = list < effect.blur_history.size() ? effect.blur_history[list] : 0;
    return trails == Trails::none ? 0 : std::max<std::uint32_t>(blurred, trails == Trails::all);
  }
  /// The same for sprites in no list, of which the camera may follow one.
  std::uint32_t unlisted_history() const { return trails == Trails::none ? 0 : effect.camera_history; }
  std::uint32_t longest_history() const {
    std::uint32_t longest = unlisted_history();
    for (ListId list = 0; list <= effect.blur_history.size(); ++list)
      longest = std::max(longest, history_of(list));
    return longest;
  }
};

/// Its sprites have the properties that the catalog had when it was made.
class Backend {
 public:
  virtual ~Backend() = default;

  /// After programs, names or lists were added to the scene.
  virtual void sync() = 0;
  /// After the scene has dropped programs that no live sprite holds.
  virtual void renumber(const Renumbering& ids) = 0;
  virtual void add(const SpriteRun& sprites) = 0;
  /// Lets programs see a sprite under a name, for as long as it lives, in place of a dead one that had it.
  virtual void watch(NameId name, Handle handle) = 0;

  /// For the only name of a sprite that has died, or for one that is not watched.
  virtual void unwatch(NameId name) = 0;
  virtual void forget_watches() = 0;

  /// Notes the positions that trails start from, and the headings that resting sprites keep.
  virtual void begin_step() = 0;
  virtual WaveResult run_single(Handle handle, Word salt) = 0;
  /// They have one program, and each is of another instance.
  virtual WaveResult run_detached(std::span<Detached* const> programs) = 0;
  /// The first wave of a pass.
  virtual WaveResult run_members(ListId list, Word salt) = 0;
  /// Each later wave.
  virtual WaveResult run_joiners(ListId list, Word salt) = 0;

  /// The calls after this one take only a living sprite.
  virtual bool is_alive(Handle handle) const = 0;
  virtual ScalarType scalar_type(Handle handle) const = 0;
  virtual SpriteFacts facts(Handle handle) const = 0;
  virtual Word get(Handle handle, PropertyId property) const = 0;
  /// A lifelong slot of its motion program.
  virtual Word get_slot(Handle handle, motion::SlotId slot) const = 0;
  virtual void set(Handle handle, PropertyId property, Word value) = 0;
  virtual void set_frames(Handle handle, Word frames) = 0;
  /// x and y one step ago, then two steps ago, and so on.
  virtual std::vector<Word> past(Handle handle) const = 0;
  /// Sets the latest `steps` of its past positions.
  virtual void set_past(Handle handle, std::uint32_t steps, Word xpos, Word ypos) = 0;
  virtual void set_program(Handle handle, ProgramId program) = 0;
  virtual void set_lists(Handle handle, std::span<const ListId> lists) = 0;
  virtual void destroy(Handle handle) = 0;
  virtual void empty_list(ListId list) = 0;

  virtual std::uint64_t live() const = 0;
  virtual std::uint64_t count(ListId list) const = 0;
  virtual std::uint64_t threaded_waves() const { return 0; }
  /// In draw order, without `state`. The runs need not have one code.
  virtual void visit_list(ListId list, const RunVisitor& visitor) = 0;
  /// In an order in which adding them to another back end keeps each list's order.
  virtual void visit_all(bool with_state, const RunVisitor& visitor) = 0;
  /// The runs of a list in draw order, or else all.
  virtual void edit(std::optional<ListId> list, const RunChange& change) = 0;

  /// Uses the memory of `snapshot` again, if that is one of its own kind.
  virtual void save(std::unique_ptr<SpriteSnapshot>& snapshot) = 0;
  /// In place of all its sprites, and with nothing watched. The catalog is as it was at the snapshot.
  virtual void restore(const SpriteSnapshot& snapshot) = 0;
  /// Gives back the memory of its sprites, before another back end takes its place.
  virtual void clear() = 0;
};

}  // namespace sparkjit
