#include "random_scene.hpp"

#include <fmt/format.h>

#include <array>

#include "random_motion.hpp"

namespace sparkjit::test {
namespace {

constexpr const char* surroundings = R"toml([[map]]
name = "tiles"
tile = [4, 3]
position = [-8, -3]
tiles = "#..#\n.#.."
[[zone]]
name = "pond"
circle = [2, 0, 4]
[[flow]]
name = "wind"
kind = "noise"
strength = 3
size = 5
[[motion]]
source = "(defn twice (n) (* 2 n)) (defmotion pause (n) (wait 0.1s) (set! yvel (+ yvel n)))"
)toml";

class Generator {
 public:
  explicit Generator(std::uint32_t seed) : dice_(seed), seed_(seed) {}

  std::string scene(int count) {
    is_small_ = count < 500;
    std::string text = fmt::format("seed = {}\nrate = 10\nbudget = 20\nmax_sprites = {}\n", seed_,
                                   3 * count + 40 + dice_.between(0, 400));
    if (dice_.one_in(2)) {
      text += fmt::format(
          R"(each_step = [{{ single = "{}" }}, {{ list = "a" }}, {{ list = "b", period = 3, on = [0, 2] }}, )",
          sprite());
      text += fmt::format(R"({{ single = "{}" }}, {{ list = "{}" }}])"
                          "\n",
                          sprite(), list());
    }
    for (const char* name : {"a", "b", "c"}) {
      text += fmt::format("[[list]]\nname = '{}'\nblur = '{}'\n", name, dice_.pick({"none", "followers"}));
    }
    text += surroundings;
    const std::array shapes{shape(), shape(), shape()};
    if (has_motion())
      text +=
          "[[motion]]\nsource = '''" + with_names("(bind $ " + random_motion(dice_) + ")", dice_) + "'''\n";
    // Two crowds with one shape share code but not operands, so their lanes share vectors.
    for (const int copies : {count, dice_.one_in(2) ? count : 0}) {
      text += fmt::format(
          "[[sprite]]\ncount = {}\nlists = ['a']\nspread = {{ xpos = 9, xvel = 3, yvel = {}, tick = {} }}\n",
          copies, dice_.pick({"0", "2", "500"}), dice_.pick({"0", "0", "4"}));
      text += values() + program(shapes[0]);
    }
    for (const char* name : {"p", "q", "r", "s"}) {
      text += fmt::format("[[sprite]]\nname = '{}'\nlists = [{}]\n", name,
                          dice_.pick({"", "", "'a'", "'b'", "'a', 'c'"}));
      text += values();
      text += dice_.one_in(5) ? fmt::format("ypos = {}\n", dice_.pick({"1.5", "-7.75", "3e9", "-1e20"}))
                              : program(shapes[dice_.between(0, 2)]);
    }
    return text;
  }

 private:
  bool has_motion() const { return seed_ % 2 == 1; }
  std::string shape() { return has_motion() && !dice_.one_in(4) ? random_motion(dice_) : assembly_shape(); }
  std::string sprite() { return dice_.pick({"p", "q", "r", "s"}); }
  std::string list() { return dice_.pick({"a", "b", "c"}); }
  std::string property() { return dice_.pick({"xpos", "ypos", "xvel", "yvel", "frame", "tick"}); }
  std::string source() { return dice_.one_in(2) ? property() : immediate(); }

  std::string immediate() {
    return dice_.one_in(10) ? dice_.pick({"2147483647", "-2147483648", "100000", "300"})
                            : std::to_string(dice_.between(-4, 8));
  }

  std::string values() {
    std::string text = fmt::format("frames = {}\n", dice_.pick({"0", "1", "3", "7"}));
    for (const char* name : {"xpos", "xvel", "frame"}) text += fmt::format("{} = {}\n", name, immediate());
    // The interpreter tests every box against every other.
    if (is_small_ && dice_.one_in(2)) text += "box = [2, 1.5]\n";
    text += fmt::format("vars = {{ reach = 2, friend = '{}' }}\ndrag = {}\n", sprite(),
                        dice_.pick({"0", "0", "0.5"}));
    if (has_motion() && dice_.one_in(8)) text += "face_motion = true\n";
    return text;
  }

  /// `$` stands for a sprite and `@` for a list.
  std::string assembly_shape() {
    std::string text;
    for (int lines = dice_.between(1, 9); lines > 0; --lines) text += instruction() + "\n";
    return text;
  }

  std::string instruction() {
    const std::string target = property();
    switch (dice_.between(0, 16)) {
      case 0: return dice_.pick({"trk ", "avg "}) + target + ", $";
      case 1: return dice_.pick({"beq ", "bne ", "blt ", "bgt "}).append(target + ", ").append(source());
      case 2: return dice_.pick({"ce-lt ", "ce-gt "}).append(std::to_string(dice_.between(0, 6)));
      case 3: return dice_.one_in(2) ? "bst " + source() : "ce-jitter " + dice_.pick({"0", "1", "2", "60"});
      case 4:
      case 5:
        return "bst " +
               dice_.pick({"1", "2", "5"}).append("\nclone $").append(dice_.one_in(4) ? "" : "\nl-add @");
      case 6:
      case 7: return dice_.pick({"l-add @", "l-remove @"});
      case 8:
        return "bst " + dice_.pick({"2", "4", "9"})
                            .append(dice_.pick({"\ndestroy", "\nloadp $", "\nxchgp $", "\neoc"}));
      case 10: return dice_.pick({"bcs @", "bnc @", "bmp tiles", "bnm tiles", "sound pop"});
      case 9: return dice_.pick({"xchgp $", "bst 40\nxchgp $", "add tick, 1"});
      default: return dice_.pick({"set ", "add ", "add ", "jitter "}).append(target + ", ").append(source());
    }
  }

  std::string program(const std::string& shape) {
    return fmt::format("{} = '''\n{}'''\n", shape[0] == '(' ? "motion" : "program", with_names(shape, dice_));
  }

  Dice dice_;
  std::uint32_t seed_;
  bool is_small_ = false;
};

}  // namespace

std::string with_names(const std::string& shape, Dice& dice) {
  std::string text;
  for (const char letter : shape) {
    text += letter == '$'   ? dice.pick({"p", "q", "r", "s"})
            : letter == '@' ? dice.pick({"a", "b", "c"})
                            : std::string(1, letter);
  }
  return text;
}

std::string random_scene(std::uint32_t seed, int count) { return Generator(seed).scene(count); }

}  // namespace sparkjit::test
