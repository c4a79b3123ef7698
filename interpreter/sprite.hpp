#pragma once

#include <algorithm>

#include "backend.hpp"
#include "random.hpp"

namespace sparkjit::interpreter {

/// What a clone copies.
struct Body {
  std::array<Word, property::standard_count> standard{};
  std::vector<Word> others;
  ProgramId program = 0;
  ScalarType scalar_type = ScalarType::floats;
  std::uint32_t look = 0;
  Word frames = 0;

  Word& operator[](PropertyId id) {
    return id < standard.size() ? standard[id] : others[id - standard.size()];
  }
  Word operator[](PropertyId id) const {
    return id < standard.size() ? standard[id] : others[id - standard.size()];
  }
  /// From `column::look` on.
  Word& in_column(ColumnId id) {
    return id == column::look      ? look
           : id == column::frames  ? frames
           : id == column::program ? program
                                   : (*this)[id - column::first_property];
  }
  /// For the standard properties.
  bool is_float(PropertyId id) const { return id < property::frame && scalar_type == ScalarType::floats; }
  float as_float(PropertyId id) const {
    return is_float(id) ? float_of(standard[id]) : to_float(standard[id]);
  }
};

struct Sprite {
  Body body;
  Word key = 0;
  Handle handle = 0;
  bool alive = true;
  bool newborn = false;       // Made in this wave.
  bool is_moving = false;     // To the end of its lists.
  std::uint32_t swaps = 0;    // That this wave has asked of it.
  std::uint64_t arrival = 0;  // When it last joined a list.
  std::vector<ListId> lists;  // Sorted.
  std::vector<Word> past;     // x and y, the latest first.
  std::vector<Word> state;    // A motion program's, in the portable form; empty at the start.

  bool is_in(ListId list) const { return std::ranges::binary_search(lists, list); }

  bool has_ended(const Programs& programs) const {
    const motion::Code* const code = programs.tree_of(body.program);
    return code == nullptr
               ? body.program == 0
               : !state.empty() && (state[0] & 1) != 0 && !motion::is_waiting(state, code->body.waits);
  }
  void join(ListId list) {
    if (!is_in(list)) lists.insert(std::ranges::upper_bound(lists, list), list);
  }

  void take_program(ProgramId program, ScalarType scalar_type) {
    if (scalar_type != body.scalar_type) {
      const auto convert = [&](Word& value) {
        value = scalar_type == ScalarType::floats ? bits_of(to_float(value)) : to_int(float_of(value));
      };
      std::for_each_n(body.standard.begin(), property::frame, convert);
      std::ranges::for_each(past, convert);
      if (scalar_type == ScalarType::floats) key = random::key_after_assembly(key);
    }
    body[property::first_step] = 0;
    body.program = program;
    body.scalar_type = scalar_type;
    state.clear();
  }
};

/// Children that a motion program asked for. They are made when the wave's runs are over.
struct SpawnOrder {
  ProgramId origin = 0;
  std::uint32_t routine = 0;
  std::vector<Word> fields;  // A `motion::spawn_field` each.
};

/// What a running program can reach beyond its sprite.
class Surroundings {
 public:
  Surroundings(const Catalog& checked, Environment& world) : catalog(checked), environment(world) {}
  virtual ~Surroundings() = default;

  /// A named sprite as the wave began, or null if it was dead.
  virtual const Body* seen(NameId name) const = 0;
  virtual bool is_named(const Sprite& sprite, NameId name) const = 0;
  virtual Sprite& make(const Body& body, Word key) = 0;
  virtual void swap_programs_later(Sprite& sprite, NameId other) = 0;

  /// A newborn's messages are posted only if its wave's births are allowed.
  std::vector<Word>& messages_of(const Sprite& sprite) {
    return sprite.newborn ? newborn_messages : environment.messages;
  }

  const Catalog& catalog;
  Environment& environment;
  std::vector<Word> newborn_messages;
  std::vector<SpawnOrder> spawns;
  std::uint64_t spawned = 0;
};

}  // namespace sparkjit::interpreter
