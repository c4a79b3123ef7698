#include <fmt/format.h>

#include <cmath>

#include "probe.hpp"

// Scenes that the design does not favour. In most, the size counts something other than sprites, and ten
// times the size should cost about ten times as much.
namespace sparkjit::survey {
namespace {

using Text = std::function<std::string(int)>;

std::string times(int count, const Text& piece) {
  std::string text;
  for (int n = 0; n < count; ++n) text += piece(n);
  return text;
}

/// `pattern` for each number up to `count`, which stands for `{0}`.
std::string numbered(int count, const std::string& pattern) {
  return times(count, [&](int n) { return fmt::format(fmt::runtime(pattern), n); });
}

Probe scaled(const std::string& name, const Text& scene,
             const std::vector<int>& sizes = {100, 1000, 10'000}) {
  return {.name = "scene " + name, .scene = scene, .sizes = sizes};
}

Probe crowded(const std::string& name, const std::string& keys) {
  return {"scene " + name, [=](int size) { return crowd(size, keys); }};
}

const std::string one_list = "[[list]]\nname = 'all'\n", member = "[[sprite]]\nlists = ['all']\n";

Probe long_program(const std::string& name, const std::string& key, const std::string& line) {
  return scaled(name,
                [=](int size) { return one_list + member + key + " = '''" + numbered(size, line) + "'''"; },
                {20, 200, 2000});
}

std::string differently_shaped(int n) {
  std::string lines;
  for (int digits = n + 1; digits > 0; digits /= 4)
    lines += std::array{"add xpos, xvel\n", "add ypos, xpos\n", "add xvel, ypos\n",
                        "add yvel, xvel\n"}[digits % 4];
  return member + "program = '''" + lines + "'''\n";
}

std::vector<Probe> many_things() {
  const auto many = [](const std::string& name, const std::string& head, const std::string& pattern) {
    return scaled(name, [=](int size) { return head + numbered(size, pattern); });
  };
  const std::string list = "[[list]]\nname = 'l{0}'\n[[sprite]]\nlists = ['l{0}']\n";
  return {
      many("programs, other numbers", one_list, member + "program = 'add xpos, {0}'\n"),
      many("scripts, other numbers", one_list, member + "motion = '(loop (set! xvel {0}) (wait 1.{0}))'\n"),
      scaled("programs, other shapes", [](int size) { return one_list + times(size, differently_shaped); }),
      many("emitters", one_list + "[[sprite]]\nname = 'mote'\nprogram = 'destroy'\n",
           member + "xpos = {0}\nprogram = '''clone mote\nl-add all'''\n"),
      many("prototypes", one_list,
           "[[sprite]]\nname = 'm{0}'\nprogram = 'destroy'\n" + member +
               "program = '''clone m{0}\nl-add all'''\n"),
      many("lists", "", list + "program = 'add xpos, 1'\n"),
      many("counted lists", "", list + "motion = '(while true (set! xvel (count l{0})))'\n"),
      many("lists to hit", "", list + "box = [2, 2]\nprogram = '''bcs l{0}\nadd xpos, 1'''\n"),
      many("level-wide programs", "", "[[motion]]\nname = 'm{0}'\nsource = '(loop (wait (random)))'\n"),
      many("listeners", one_list, member + "motion = '(on e{0} (set! xvel 1))'\n"),
      scaled("singles that collide", [](int size) {
        return "each_step = [" + numbered(size, "{{ single = 's{0}' }},") + "]\n" + one_list +
               numbered(size, member +
                                  "name = 's{0}'\nxpos = 1{0}0\nbox = [2, 2]\n"
                                  "program = '''add ypos, 1\nbcs all\nadd frame, 1'''\n");
      })};
}

}  // namespace

std::vector<Probe> scene_probes() {
  std::vector<Probe> probes = many_things();
  const auto boxes = [](const std::string& name,
                        const std::function<std::string(int size, int half)>& place) {
    return scaled(name, [=](int size) {
      return one_list + times(2, [&](int half) {
               return fmt::format(
                   "{}count = {}\n{}\nbox = [2, 2]\n"
                   "motion = '(while true (set! frame (if (touching all) 1 0)))'\n",
                   member, size / 2, place(size, half));
             });
    });
  };
  const auto spread = [](int size) {
    return fmt::format("spread = {{ xpos = {0}, ypos = {0} }}", 3 * std::sqrt(size));
  };
  probes.insert(
      probes.end(),
      {crowded("all change lists", "program = '''add frame, 2\nl-remove x\nbeq frame, 0\nl-add x'''"),
       crowded("half change lists", "program = '''l-remove x\nbst 2\nl-add x'''"),
       crowded("five lists", "lists = ['all', 'other', 'x', 'y', 'z']\nprogram = 'add xpos, xvel'"),
       crowded("five lists at random",
               "program = '''l-remove x\nl-remove y\nl-remove z\nl-remove walls\n"
               "bst 2\nl-add x\nbst 2\nl-add y\nbst 2\nl-add z\nbst 2\nl-add walls'''"),
       crowded("all loadp",
               "program = 'loadp b'\n[[sprite]]\nname = 'a'\nprogram = '''add xpos, 1\nloadp b'''\n"
               "[[sprite]]\nname = 'b'\nprogram = '''add ypos, 1\nloadp a'''"),
       crowded("half loadp",
               "program = 'loadp b'\n[[sprite]]\nname = 'a'\nprogram = '''bst 2\nloadp b'''\n"
               "[[sprite]]\nname = 'b'\nprogram = '''add ypos, 1\nbst 2\nloadp a'''"),
       boxes("boxes apart", [=](int size, int) { return spread(size); }),
       boxes("boxes in a heap", [](int, int) { return std::string("spread = { xpos = 1, ypos = 1 }"); }),
       boxes("boxes in far clusters",
             [=](int size, int half) {
               return fmt::format("xpos = {0}e6\nypos = {0}e6\n{1}", half, spread(size));
             }),
       long_program("lines of assembly", "program", "jitter xpos, {0}\nbst 1{0}\n"),
       long_program("lines of sums", "motion", "(set! xvel (+ (* xvel ypos) {0}))\n"),
       long_program("lines of waits", "motion", "(set! xvel {0}) (wait 0.1)\n")});
  return probes;
}

}  // namespace sparkjit::survey
