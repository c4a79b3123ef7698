#include "passes.hpp"

#include <fmt/format.h>

#include "interpreter.hpp"
#include "list_watch.hpp"

namespace sparkjit {

Word* first_unheard_of(Detached& script, const Programs& programs) {
  const motion::Code& code = *programs.tree_of(script.program);
  std::vector<Word>& state = script.state;
  return code.first_unheard && !state.empty() && (state[0] & 1) != 0
             ? &state[code.word_of(*code.first_unheard)]
             : nullptr;
}

Word Passes::next_salt() {
  const std::uint64_t passes = ++state_.passes;
  return random::mix(static_cast<Word>(passes) ^ random::mix(static_cast<Word>(passes >> 32)));
}

void Passes::show_events(const auto& items, auto first_unheard) {
  if (state_.catalog.needs.heard_events.empty()) return;
  wanted_.clear();
  for (const auto& item : items) {
    const auto [slot, step] = first_unheard(item);
    if (const auto events = state_.instances[slot].events.since(step); !events.empty())
      wanted_.push_back({slot, events});
  }
  state_.shown_events.show(wanted_);
}

void Passes::run_list(ListId list, std::span<const Word> slots, const SourceLocation& source) {
  show_events(slots, [&](Word slot) {
    ProgramEvents& events = state_.instances[slot].events;
    const std::uint64_t step = events.first_unheard_in(list);
    events.note_pass(list);
    return std::pair(slot, step);
  });
  const bool is_masked = slots.size() < state_.instances.live;
  if (is_masked) {
    due_.resize(state_.instances.slots.size());
    for (const Word slot : slots) due_[slot] = 1;
    state_.environment.due = due_;
  }
  const Word pass_salt = next_salt();
  WaveResult result{.has_joiners = true};
  for (Word wave = 0; result.has_joiners && wave < limits::waves; ++wave) {
    refresh_lists(state_);
    const Word salt = pass_salt + random::mix(wave);
    result = wave == 0 ? state_.backend->run_members(list, salt) : state_.backend->run_joiners(list, salt);
    state_.environment.due = {};
    note(result, source);
    messages_.deliver();
  }
  if (is_masked) std::ranges::for_each(slots, [&](Word slot) { due_[slot] = 0; });
  if (result.has_joiners)
    state_.world.faults.add(
        source, fmt::format("a pass was cut off at the limit of {} waves: newborns keep joining this list",
                            limits::waves));
}

void Passes::run_singles(std::span<const Handle> sprites, const SourceLocation& source) {
  const auto listens = [&](Handle sprite) { return state_.first_unheard(sprite) != 0; };
  if (!state_.catalog.needs.heard_events.empty() && std::ranges::any_of(sprites, listens)) {
    show_events(sprites, [&](Handle sprite) {
      const Word slot = state_.backend->get(sprite, property::instance);
      return std::pair(slot, state_.instances[slot].events.step_from(state_.first_unheard(sprite)));
    });
  }
  // Instances cannot see each other's lists, so once is enough.
  refresh_lists(state_);
  const Word salt = next_salt() + random::mix(Word{0});
  for (const Handle sprite : sprites) note(state_.backend->run_single(sprite, salt), source);
  messages_.deliver();
}

void Passes::run_detached(std::span<Detached* const> programs) {
  const Programs& known = state_.catalog.programs;
  const ProgramId program = programs[0]->program;
  if (std::ranges::any_of(programs,
                          [&](Detached* script) { return first_unheard_of(*script, known) != nullptr; })) {
    show_events(programs, [&](Detached* script) {
      const Word slot = script->properties[property::instance], *const unheard =
                                                                    first_unheard_of(*script, known);
      return std::pair(slot, state_.instances[slot].events.step_from(unheard != nullptr ? *unheard : 0));
    });
  }
  refresh_lists(state_);
  constexpr std::size_t least_to_fill_a_vector = 4;
  const bool is_light = known.tree_of(program)->is_light && programs.size() < least_to_fill_a_vector &&
                        !state_.world.options.testing.compiles_every_script;
  if (is_light && !light_runner_)
    light_runner_ = make_interpreter({state_.effect, state_.catalog, state_.environment});
  note((is_light ? light_runner_ : state_.backend)->run_detached(programs), known[program].start);
}

void Passes::report_refused_births(const SourceLocation& source) {
  state_.world.faults.add(
      source, fmt::format("a wave made no births, because they would pass max_sprites, which is {}",
                          state_.world.max_sprites));
}

}  // namespace sparkjit
