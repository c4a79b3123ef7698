#pragma once

#include <algorithm>
#include <cstring>
#include <functional>

#include "list_changes.hpp"
#include "scene_data.hpp"
#include "sparkjit/block.hpp"
#include "sparkjit/options.hpp"

// What the world asks of the interpreter and of the column engine alike, and what they ask of it.
namespace sparkjit {

/// Sprites that have the same code and lists, as columns.
struct SpriteRun {
  std::uint32_t lanes = 0;
  std::span<const ListId> lists;
  ColumnView key, handle, program, look, frames;
  std::span<const ColumnView> properties;
  /// When adding, past positions that are left out are the present one.
  std::span<const ColumnView> past;
  /// A motion program's, in its portable form. Empty stands for the start.
  std::span<const ColumnView> state;

  // Only when a back end shows its sprites.
  std::uint32_t live_count = 0;
  const std::uint64_t* live = nullptr;
  std::uint64_t version = 0;

  bool runs_singly = false;  // A hint when adding: the scene runs this sprite by itself.

  void for_each_live(auto visit) const {
    const BlockView view{.live = live};
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      if (view.is_live(lane)) visit(lane);
    }
  }
};

using RunVisitor = std::function<void(const SpriteRun&)>;

/// One value if they are all equal.
inline ColumnView simplest_view(std::span<const Word> words) {
  const bool varies = std::memcmp(words.data(), words.data() + 1, words.size_bytes() - sizeof(Word)) != 0;
  return varies ? ColumnView{words.data(), 0, 4} : ColumnView{.base = words[0]};
}

struct SpriteFacts {
  ProgramId program = 0;
  std::uint32_t look = 0;
  Word frames = 0;
  std::span<const ListId> lists;
  Word key = 0;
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

struct CompileCosts {
  std::uint64_t kernels = 0;
  double seconds = 0;
};

/// The world around the sprites.
class Outside {
 public:
  virtual ~Outside() = default;

  /// Fills in the answers of the lanes whose bits are set. If the code calls no host word, threads may
  /// ask at once.
  virtual void answer(CodeId code, std::uint32_t site, std::uint32_t bits, CallRow* rows) = 0;

  /// By `world_table`. Each ends with a 0, which is what an index past its end reads.
  std::array<std::vector<Word>, world_table::count> tables{{{0}, {0}, {0}, {0}, {0}}};
  /// The wave's letters in no order, each a program, a site and the site's fields.
  std::vector<Word> letters;
  ListChanges list_changes;
};

/// Its sprites have the properties that the scene had when it was made.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Throws `Error` if it could not run the programs and properties that were added to the scene.
  virtual void check_growth() const {}
  /// After programs, names or lists were added to the scene.
  virtual void catch_up() = 0;
  /// After the scene has dropped programs that no live sprite holds.
  virtual void renumber(const Renumbering& ids) = 0;
  virtual void add(const SpriteRun& sprites) = 0;
  /// Lets programs see a sprite under a name, for as long as it lives, in place of a dead one that had it.
  virtual void watch(NameId name, Handle handle) = 0;

  virtual void forget_watches() = 0;

  /// Notes the positions that trails start from, and the headings that resting sprites keep.
  virtual void begin_step() = 0;
  virtual WaveResult run_single(Handle handle, Word salt) = 0;
  virtual WaveResult run_detached(Detached& program) = 0;
  /// The first wave of a pass.
  virtual WaveResult run_members(ListId list, Word salt) = 0;
  /// Each later wave.
  virtual WaveResult run_joiners(ListId list, Word salt) = 0;

  /// The calls after this one take only a living sprite.
  virtual bool is_alive(Handle handle) const = 0;
  virtual Numbers numbers(Handle handle) const = 0;
  virtual SpriteFacts facts(Handle handle) const = 0;
  virtual Word get(Handle handle, PropertyId property) const = 0;
  /// A lifelong slot of its motion program.
  virtual Word get_slot(Handle handle, motion::SlotId slot) const = 0;
  virtual void set(Handle handle, PropertyId property, Word value) = 0;
  virtual void set_frames(Handle handle, Word frames) = 0;
  /// Sets the latest `steps` of its past positions.
  virtual void set_past(Handle handle, std::uint32_t steps, Word xpos, Word ypos) = 0;
  virtual void set_program(Handle handle, ProgramId program) = 0;
  virtual void set_lists(Handle handle, std::span<const ListId> lists) = 0;
  virtual void destroy(Handle handle) = 0;
  virtual void empty_list(ListId list) = 0;

  virtual std::uint64_t live() const = 0;
  virtual std::uint64_t count(ListId list) const = 0;
  virtual CompileCosts compile_costs() const { return {}; }
  virtual std::uint64_t threaded_waves() const { return 0; }
  /// In draw order, without `state`. The runs need not have one code, and only newborns that have yet to run
  /// are sure to have a run's lists.
  virtual void visit_list(ListId list, const RunVisitor& visitor) = 0;
  /// In an order in which adding them to another back end keeps each list's order.
  virtual void visit_all(bool with_state, const RunVisitor& visitor) = 0;
};

/// Past positions that a list's sprites must keep.
inline std::uint32_t history_of(const ListStyle& list, Trails trails) {
  return trails == Trails::none ? 0 : std::max<std::uint32_t>(list.blur.history, trails == Trails::all);
}

inline std::uint32_t longest_history(const Stage& stage, Trails trails) {
  std::uint32_t longest = history_of({}, trails);
  for (const ListStyle& list : stage.lists) longest = std::max(longest, history_of(list, trails));
  return longest;
}

}  // namespace sparkjit
