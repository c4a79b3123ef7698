#pragma once

#include <initializer_list>
#include <random>
#include <string>

namespace sparkjit::test {

/// The same choices for one seed with any standard library.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  int between(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }
  bool one_in(int sides) { return between(1, sides) == 1; }
  std::string pick(std::initializer_list<const char*> words) {
    return words.begin()[engine_() % words.size()];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace sparkjit::test
