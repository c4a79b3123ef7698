#include "instance_sprites.hpp"

#include <numbers>

namespace sparkjit {
namespace {

struct Move {
  Frame frame;  // From an instance's last frame to its next.
  double angle = 0;
};

/// Two columns that hold a point or a direction.
class PairColumns {
 public:
  /// Integers keep what rounding takes from them in `remainders`, so that many small moves add up.
  PairColumns(RunEditor& editor, ColumnId first, bool is_float, std::optional<ColumnId> remainders = {})
      : values_{editor.words(first), editor.words(first + 1)}, is_float_(is_float) {
    if (remainders && !is_float) remainders_ = {editor.words(*remainders), editor.words(*remainders + 1)};
  }

  void change(std::uint32_t lane, const Frame& frame, bool is_point) {
    const auto read = [&](std::size_t axis) {
      return to_double(values_[axis][lane], is_float_) +
             (remainders_[0] != nullptr ? float_of(remainders_[axis][lane]) : 0);
    };
    const Frame::Point moved = is_point ? frame.apply(read(0), read(1)) : frame.turn(read(0), read(1));
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const double kept = is_float_ ? moved[axis] : std::round(moved[axis]);
      values_[axis][lane] = to_word(kept, is_float_);
      if (remainders_[0] != nullptr) remainders_[axis][lane] = to_word(moved[axis] - kept, true);
    }
  }

 private:
  std::array<Word*, 2> values_, remainders_{};
  bool is_float_;
};

class Mover {
 public:
  Mover(const SimulationState& state, const std::vector<std::optional<Move>>& moves)
      : state_(state), schema_(state.catalog.schema), moves_(moves) {}

  void operator()(const SpriteRun& run, RunEditor& editor) {
    const std::vector<NameId>& names = state_.catalog.symbols.lists();
    const bool is_local = std::ranges::any_of(
        run.lists, [&](ListId list) { return state_.catalog.facts->local_lists.contains(names[list]); });
    moved_.clear();
    left_behind_.clear();
    bool any_turns = false;
    run.for_each_live([&](std::uint32_t lane) {
      const std::optional<Move>& move = moves_[run[column::instance].bits(lane)];
      if (!move) return;
      moved_.emplace_back(lane, &*move);
      if (is_local || run.property(schema_.origin()).bits(lane) != static_cast<Word>(Origin::spawned)) return;
      left_behind_.emplace_back(lane, &*move);
      any_turns = any_turns || move->frame.axis != Frame().axis;
    });
    const bool is_float = run.property(property::xpos).is_float;
    for (ColumnId id = 0; id < run.past.size(); id += 2)
      change(moved_, editor, schema_.first_past() + id, is_float, true);
    change(left_behind_, editor, column::of(property::xpos), is_float, true, remainders(property::xpos));
    if (any_turns) turn(run, editor, is_float);
  }

 private:
  using Sprites = std::vector<std::pair<std::uint32_t, const Move*>>;

  std::optional<ColumnId> remainders(PropertyId id) const {
    return remainders_ ? std::optional(column::of(*remainders_ + id)) : std::nullopt;
  }

  static void change(const Sprites& sprites, RunEditor& editor, ColumnId first, bool is_float, bool is_point,
                     std::optional<ColumnId> remainders = {}) {
    if (sprites.empty()) return;
    PairColumns columns(editor, first, is_float, remainders);
    for (const auto& [lane, move] : sprites) columns.change(lane, move->frame, is_point);
  }

  void turn(const SpriteRun& run, RunEditor& editor, bool is_float) const {
    change(left_behind_, editor, column::of(property::xvel), is_float, false, remainders(property::xvel));
    if (schema_.heading()) change(left_behind_, editor, column::of(*schema_.heading()), true, false);
    Word* const angles = editor.words(column::of(*schema_.find("angle")));
    for (const auto& [lane, move] : left_behind_) {
      // The picture of one that faces its motion has turned with its velocity already.
      if (!state_.effect.stage.looks[run[column::look].bits(lane)].faces_motion)
        angles[lane] = to_word(float_of(angles[lane]) + move->angle, true);
    }
  }

  const SimulationState& state_;
  const Schema& schema_;
  const std::vector<std::optional<Move>>& moves_;
  std::optional<PropertyId> remainders_ = schema_.remainders();
  Sprites moved_, left_behind_;
};

}  // namespace

void apply_moves(SimulationState& state, bool only_due) {
  std::vector<std::optional<Move>> moves;
  state.instances.for_each_live([&](Instance& instance) {
    if (only_due && !instance.is_due) return;
    const bool has_moved = instance.wanted != instance.placed;
    if (!std::exchange(instance.has_moved, has_moved) && !has_moved) return;
    Move move;
    if (has_moved) {
      const Frame before = instance.frame;
      move.angle =
          std::remainder(double{instance.placed.angle} - instance.wanted.angle, 2 * std::numbers::pi);
      place_instance(state.globals, instance, state.effect.anchor);
      move.frame = instance.frame.inverse().after(before);
      // Rounding must not change the velocities of an instance that only slides.
      if (before.axis == instance.frame.axis) move.frame.axis = Frame().axis;
      moves.resize(state.instances.slots.size());
      moves[instance.slot] = move;
    }
    show_frame(state.globals, instance.slot, clock_field::first_of_move, move.frame);
  });
  if (!moves.empty()) state.backend->edit(std::nullopt, Mover(state, moves));
}

void sweep(SimulationState& state) {
  const PropertyId origin = state.catalog.schema.origin();
  std::vector<std::uint8_t> fates(state.instances.slots.size());
  enum : std::uint8_t { lives, loses_roots, ends };
  for (const Word slot : state.instances.by_age)
    fates[slot] = !state.instances[slot].is_live     ? ends
                  : state.instances[slot].is_stopped ? loses_roots
                                                     : lives;
  state.backend->edit(std::nullopt, [&](const SpriteRun& run, RunEditor& editor) {
    const ColumnView slots = run[column::instance];
    for (std::uint32_t lane = 0; lane < run.lanes; ++lane) {
      const std::uint8_t fate = fates[slots.bits(lane)];
      if (fate == lives || !BlockView{.live = run.live}.is_live(lane)) continue;
      if (fate == ends || run.property(origin).bits(lane) == static_cast<Word>(Origin::root))
        editor.destroy(lane);
    }
  });
  for (const Word slot : state.instances.by_age) {
    if (fates[slot] != ends) continue;
    for (const std::vector<NameId>* names : {&state.catalog.symbols.sprites(), &state.effect.outer}) {
      for (const NameId name : *names) state.backend->unwatch(state.catalog.facts->scoped(name, slot));
    }
  }
}

void drop_trails(SimulationState& state, Word slot) {
  if (state.backend_context().longest_history() == 0) return;
  state.backend->edit(std::nullopt, [&](const SpriteRun& run, RunEditor& editor) {
    for (ColumnId id = 0; id < run.past.size(); ++id) {
      Word* past = nullptr;
      run.for_each_live([&](std::uint32_t lane) {
        if (run[column::instance].bits(lane) != slot) return;
        if (past == nullptr) past = editor.words(state.catalog.schema.first_past() + id);
        past[lane] = run.property(id % 2).bits(lane);
      });
    }
  });
}

void find_active(SimulationState& state, const std::vector<bool>& is_run, std::vector<std::uint8_t>& active) {
  active.assign(state.instances.slots.size(), 0);
  std::uint32_t unknown = 0;
  state.instances.for_each_live([&](const Instance& instance) {
    const auto runs_single = [&](const Call& call) {
      const Handle single = call.single == 0 || call.on.empty() || instance.is_stopped
                                ? 0
                                : state.ids.living(call.single, instance.slot);
      return single != 0 && !state.backend->facts(single).has_ended;
    };
    active[instance.slot] =
        !instance.children.empty() || instance.steps == 0 ||
        std::ranges::any_of(instance.scripts, [](const Detached& script) { return script.program != 0; }) ||
        std::ranges::any_of(state.effect.each_step, runs_single);
    unknown += 1 - active[instance.slot];
  });
  const auto look_at = [&](ListId list, std::uint32_t stride) {
    state.backend->visit_list(list, [&](const SpriteRun& run) {
      const ColumnView slots = run[column::instance];
      for (std::uint32_t lane = 0; lane < run.lanes && unknown > 0; lane += stride) {
        if (active[slots.bits(lane)] != 0 || !BlockView{.live = run.live}.is_live(lane)) continue;
        const Look& look = state.effect.stage.looks[run[column::look].bits(lane)];
        const bool is_drawn =
            run.property(property::frame)[lane] >= 0 && look.size[0] > 0 && look.size[1] > 0;
        if (!is_drawn && (!is_run[list] || run.progress.bits(lane) == run.ended)) continue;
        active[slots.bits(lane)] = 1;
        --unknown;
      }
    });
  };
  // A sample of the lanes mostly finds every instance.
  for (const std::uint32_t stride : {7, 1}) {
    for (ListId list = is_run.size(); unknown > 0 && list-- > 0;) look_at(list, stride);
  }
}

}  // namespace sparkjit
