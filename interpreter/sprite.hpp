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
  Numbers numbers = Numbers::floats;
  std::uint32_t look = 0;
  Word frames = 0;

  Word& operator[](PropertyId id) {
    return id < standard.size() ? standard[id] : others[id - standard.size()];
  }
  Word operator[](PropertyId id) const {
    return id < standard.size() ? standard[id] : others[id - standard.size()];
  }
  /// For the standard properties.
  bool is_float(PropertyId id) const { return id < property::frame && numbers == Numbers::floats; }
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

  void join(ListId list) {
    if (!is_in(list)) lists.insert(std::ranges::upper_bound(lists, list), list);
  }

  void take_program(ProgramId program, Numbers numbers) {
    if (numbers != body.numbers) {
      const auto convert = [&](Word& value) {
        value = numbers == Numbers::floats ? bits_of(to_float(value)) : to_int(float_of(value));
      };
      std::for_each_n(body.standard.begin(), property::frame, convert);
      std::ranges::for_each(past, convert);
      if (numbers == Numbers::floats) key = random::key_after_assembly(key);
    }
    body[property::first_step] = 0;
    body.program = program;
    body.numbers = numbers;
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
  Surroundings(const SceneData& scene_data, Outside& world) : scene(scene_data), outside(world) {}
  virtual ~Surroundings() = default;

  /// A named sprite as the wave began, or null if it was dead.
  virtual const Body* seen(NameId name) const = 0;
  virtual bool is_named(const Sprite& sprite, NameId name) const = 0;
  virtual Sprite& make(const Body& body, Word key) = 0;
  virtual void swap_programs_later(Sprite& sprite, NameId other) = 0;

  /// A newborn's letters are posted only if its wave's births are allowed.
  std::vector<Word>& letters_of(const Sprite& sprite) {
    return sprite.newborn ? newborn_letters : outside.letters;
  }

  const SceneData& scene;
  Outside& outside;
  std::vector<Word> newborn_letters;
  std::vector<SpawnOrder> spawns;
  std::uint64_t spawned = 0;
};

}  // namespace sparkjit::interpreter
