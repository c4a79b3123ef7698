#pragma once

#include <functional>

#include "scene_data.hpp"
#include "sparkjit/block.hpp"
#include "sparkjit/options.hpp"

// What the world asks of the interpreter and of the column engine alike.
namespace sparkjit {

/// New sprites that share an entry of the scene, as columns.
struct Batch {
  const SpriteEntry& entry;
  std::uint32_t count = 0;
  std::span<const Word> keys;
  ColumnView look, frames;
  std::span<const ColumnView> properties;
};

/// Stored sprites that are in the same lists.
struct SpriteRun {
  std::uint32_t lanes = 0;
  std::uint32_t live_count = 0;
  const std::uint64_t* live = nullptr;
  std::uint64_t version = 0;
  ColumnView look;
  std::span<const ColumnView> properties;
  std::span<const ColumnView> past;
  std::span<const ListId> lists;
};

using RunVisitor = std::function<void(const SpriteRun&)>;

struct WaveResult {
  std::uint64_t updates = 0;
  bool has_joiners = false;     // Newborns joined the list that is being run.
  bool births_refused = false;  // They would have passed `max_sprites`.
};

struct CompileCosts {
  std::uint64_t kernels = 0;
  double seconds = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual void add(const Batch& batch) = 0;

  /// Notes the positions that trails start from.
  virtual void begin_step() = 0;
  virtual WaveResult run_single(NameId sprite, Word salt) = 0;
  /// The first wave of a pass.
  virtual WaveResult run_members(ListId list, Word salt) = 0;
  /// Each later wave.
  virtual WaveResult run_joiners(ListId list, Word salt) = 0;

  virtual std::uint64_t live() const = 0;
  virtual CompileCosts compile_costs() const { return {}; }
  /// In draw order.
  virtual void visit_list(ListId list, const RunVisitor& visitor) = 0;
  virtual void visit_all(const RunVisitor& visitor) = 0;
  /// Shows a named sprite as lane `lane` of a run, unless it is dead.
  virtual void visit_named(NameId sprite,
                           const std::function<void(const SpriteRun&, std::size_t lane)>& visitor) = 0;
};

/// Past positions that a list's sprites must keep.
inline std::uint32_t history_of(const ListStyle& list, Trails trails) {
  return trails == Trails::none ? 0 : std::max<std::uint32_t>(list.blur.history, trails == Trails::all);
}

inline std::uint32_t longest_history(const Stage& stage, Trails trails) {
  std::uint32_t longest = 0;
  for (const ListStyle& list : stage.lists) longest = std::max(longest, history_of(list, trails));
  return longest;
}

/// Gives `backend` the sprites that the scene starts with.
void populate(const SceneData& scene, std::uint64_t seed, Backend& backend);

}  // namespace sparkjit
