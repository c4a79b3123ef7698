#include "effect_files.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

namespace sparkjit::bench {
namespace {

constexpr std::array behaviours{"(for {0} (set! yvel (+ yvel {1})))",
                                "(for {0} (set! xvel (* xvel 0.9{1})) (set! alpha (- 1 progress)))",
                                "(for {0} (set! xvel (+ xvel (random -{1} {1}))))",
                                "(for {0} (set! scale (+ 1 (* 0.{1} (sin (* 9 time))))))",
                                "(race (wait {0}) (loop (wait 0.{1}) (set! yvel (- yvel))))",
                                "(set! spin {1}) (set! drag 2) (wait {0})"};

constexpr const char* launch = ":xvel (random -90 90) :yvel (random -90 90)";

std::string effect_text(int n) {
  const auto spark = [&](const char* life, const char* keys) {
    return fmt::format("[[sprite]]\n{}\nshape = 'glow'\nmotion = '{} (destroy)'\n", keys,
                       fmt::format(fmt::runtime(behaviours[n / 5]), life, 2 + n % 7));
  };
  const std::string lists = "list = [{ name = 'emitters' }, { name = 'sparks', blend = 'add' }]\n",
                    prototype = "name = 'spark'";
  const std::string emitter = "[[sprite]]\nlists = ['emitters']\nsize = 0\n";
  switch (n % 5) {
    case 0:
      return lists + spark("(random 2.1 2.5)", prototype.c_str()) +
             fmt::format("[[motion]]\nsource = '(spawn spark :into sparks :count 36 {})'", launch);
    case 1:
      return lists + spark("(random 1.9 2.5)", prototype.c_str()) + emitter +
             fmt::format("motion = '(spawn spark :into sparks :count 38 {})'", launch);
    case 2:
      return lists + spark("1.25", prototype.c_str()) + emitter +
             fmt::format("motion = '(for 1.25 (spawn spark :into sparks :rate 52 {}))'", launch);
    case 3: return lists + spark("2.5", "lists = ['sparks']\ncount = 32\nspread = { xvel = 90, yvel = 90 }");
    default:
      return lists + spark("1.5", prototype.c_str()) +
             fmt::format(
                 "[[motion]]\nsource = '(repeat 3 (spawn spark :into sparks :count 18 {}) (wait 0.5))'",
                 launch);
  }
}

}  // namespace

std::filesystem::path write_effect_files(const std::filesystem::path& folder) {
  std::ofstream scene(folder / "game.toml");
  for (int n = 0; n < effect_count; ++n) {
    std::ofstream(folder / fmt::format("fx{}.toml", n)) << effect_text(n);
    scene << fmt::format("[[effect]]\nname = 'fx{0}'\nfile = 'fx{0}.toml'\n", n);
  }
  return folder / "game.toml";
}

}  // namespace sparkjit::bench
