#pragma once

#include <algorithm>

#include "scene_data.hpp"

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
  bool is_float(PropertyId id) const { return id < property::frame && numbers == Numbers::floats; }
};

struct Sprite {
  Body body;
  Word key = 0;
  NameId name = 0;
  bool alive = true;
  bool newborn = false;       // Made in this wave.
  std::vector<ListId> lists;  // Sorted.
  std::vector<Word> past;     // x and y, the latest first.
  std::uint32_t swaps = 0;    // That this wave has asked of it.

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
    }
    body.program = program;
    body.numbers = numbers;
  }
};

/// What a running program can reach beyond its sprite.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  virtual const SceneData& scene() const = 0;
  /// A named sprite as the wave began, or null if it was dead.
  virtual const Body* seen(NameId name) const = 0;
  virtual Sprite& make(const Body& body, Word key) = 0;
  virtual void swap_programs_later(Sprite& sprite, NameId other) = 0;
};

}  // namespace sparkjit::interpreter
