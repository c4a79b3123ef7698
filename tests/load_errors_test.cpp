#include <fmt/format.h>

#include "dice.hpp"
#include "random_scene.hpp"
#include "support.hpp"

namespace sparkjit::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string program_errors(const std::string& program) {
  return load_errors("[[list]]\nname = 'sparks'\n[[sprite]]\nname = 'spark'\nprogram = '''\n" + program +
                     "'''");
}

TEST(LoadErrors, ShowPlaceLineCaretAndSuggestion) {
  EXPECT_EQ(program_errors("add xpos, 1\n\tadd ypso, 1\n"),
            "scene.toml:7:6: 'ypso' is not a property; did you mean 'ypos'?\n   add ypso, 1\n       ^");
}

TEST(LoadErrors, NameEachFaultOfAProgram) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"jiter xpos 1", "6:1: unknown instruction 'jiter'; did you mean 'jitter'?"},
      {"add xpos", "6:1: 'add' takes a property, then a property or a whole number"},
      {"destroy now", "6:9: 'destroy' takes no arguments"},
      {"add 1 xpos", "6:5: '1' is not a property"},
      {"add xpos 1.5", "6:10: '1.5' is not a whole decimal number"},
      {"add xpos +-1", "6:10: '+-1' is not a whole"},
      {"ce-lt tick", "6:7: 'tick' is not a whole"},
      {"add xpos 2147483648", "6:10: '2147483648' does not fit 32 bits"},
      {"clone spork", "6:7: unknown sprite 'spork'; did you mean 'spark'?"},
      {"clone sparks", "6:7: 'sparks' is a list, but a sprite is needed"},
      {"l-add sprks", "6:7: unknown list 'sprks'; did you mean 'sparks'?"},
      {"eoc\nnonsense", "7:1: unknown instruction"}};
  for (const auto& [program, message] : faults)
    EXPECT_THAT(program_errors(program), StartsWith("scene.toml:" + message));
  EXPECT_EQ(program_errors("CLONE Spark ; a comment\n# another\nLADD SPARKS#more"), "");
}

TEST(LoadErrors, FindThePlaceInEveryKindOfTomlString) {
  const std::vector<std::pair<std::string, std::string>> places{{R"("eoc\n\teoc\u0020;\u00e9\nbad")", "2:37"},
                                                                {R"('bad')", "2:12"},
                                                                {"\"\"\"\r\neoc\r\n bad\"\"\"", "4:2"},
                                                                {"\"\"\"eoc\\n\\\n\n   bad\"\"\"", "4:4"},
                                                                {"'''; é \\n\nbad'''", "3:1"},
                                                                {R"("; é\nbad")", "2:17"}};
  for (const auto& [text, place] : places) {
    EXPECT_THAT(load_errors("\xEF\xBB\xBF[[sprite]]\nprogram = " + text),
                StartsWith("scene.toml:" + place + ": unknown instruction 'bad'"));
  }
}

TEST(LoadErrors, NameEachFaultOfAScene) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"sead = 1", "1:1: unknown key 'sead'; did you mean 'seed'?"},
      {"[[sprite]]\nXpos = 1", ""},
      {"[[sprite]]\nxpoz = 1", "2:1: unknown key 'xpoz'; did you mean 'xpos'?"},
      {"[[sprite]]\ncolour = '#ffffff'", "2:1: unknown key 'colour'; did you mean 'color'?"},
      {"[[sprite]]\ncolor = 'rouge'", "2:9: 'color' must be a colour"},
      {"[[sprite]]\nxpos = 1.5\nprogram = ''", "2:8: 'xpos' must be a whole number, because"},
      {"[[sprite]]\nxpos = nan", "2:8: 'xpos' must be a number from"},
      {"[[sprite]]\ncount = 1_000_000_000_000", "2:9: this scene starts with more than max_sprites"},
      {"[[sprite]]\ncount = 2\nrows = []", "2:9: give 'count' or 'rows'"},
      {"[[sprite]]\nrows = [{ reach = 1 }]", "2:11: unknown key 'reach'"},
      {"[[sprite]]\nlists = ['all']", "2:10: unknown list 'all'"},
      {"[[sprite]]\nname = 'a'\n[[sprite]]\nname = 'A'", "4:8: another sprite is named 'a'"},
      {"[[sprite]]\nname = 'a'\ncount = 2\nprogram = 'clone a'", "4:18: 'a' has 'count' or 'rows'"},
      {"[[sprite]]\nfile = 'none.mcp'", "2:8: none.mcp: cannot read this file"},
      {"[[sprite]]\nimage = 'none.png'", "2:9: cannot read the image"},
      {"[sprite]", "1:1: 'sprite' must be an array of tables, such as [[sprite]]"},
      {"[[list]]", "1:1: this table needs the key 'name'"},
      {"each_step = [{}]", "1:14: a call runs one thing"},
      {"each_step = [{ list = 'a', period = 2, on = [2] }]\n[[list]]\nname = 'a'",
       "1:46: 'on' must be a whole number from 0 to 1"},
      {"rate = 0", "1:8: 'rate' must be a number from"},
      {"rate = ", "1:8: Error while parsing"}};
  for (const auto& [scene, message] : faults) {
    if (message.empty()) {
      EXPECT_EQ(load_errors(scene), "");
    } else {
      EXPECT_THAT(load_errors(scene), StartsWith("scene.toml:" + message));
    }
  }
}

TEST(LoadErrors, AreFewAndShort) {
  std::string program;
  for (int n = 0; n < 1000; ++n) program += std::string(500, ' ') + std::string(500, 'x') + "\n";
  const std::string errors = program_errors(program);
  EXPECT_EQ(std::ranges::count(errors, '^'), 20);
  EXPECT_LT(errors.size(), 20U * 500);
}

TEST(LoadErrors, RefuseWhatIsPastALimit) {
  EXPECT_THAT(load_errors(std::string((16 << 20) + 1, '\n')), HasSubstr("limit of 16 MiB"));
  EXPECT_THAT(program_errors(repeated("add xpos 1\n", 100'001)), HasSubstr("limit of 100000 operations"));
  EXPECT_THAT(load_errors(repeated("'a,('.", 200'000) + "a = 1"), HasSubstr("nesting limit of 256"));
  EXPECT_THAT(load_errors("a = " + repeated("[", 200'000)), HasSubstr("256"));
  EXPECT_EQ(load_errors("# " + repeated("a.", 1000) + "\n[[sprite]]\nname = '" + repeated("a.", 1000) + "'"),
            "");
  EXPECT_THAT(load_errors(std::string("\xFF\xFEs\0e\0", 6)), HasSubstr("save it as UTF-8"));
}

TEST(LoadErrors, DamagedScenesLoadOrNameAPlace) {
  int refused = 0;
  for (std::uint32_t seed = 0; seed < 1500; ++seed) {
    Dice dice(seed);
    std::string text = random_scene(seed % 40 * 2, 3);
    const std::size_t at = dice.between(0, static_cast<int>(text.size()) - 1);
    text.replace(at, dice.between(0, 6),
                 dice.pick({"", "'", "[", "]", "{", "=", "\n", "-", "9999999999", "é", "(", ")"}));
    const std::string errors = load_errors(text);
    refused += errors.empty() ? 0 : 1;
    if (!errors.empty()) {
      EXPECT_THAT(errors, testing::ContainsRegex("^scene.toml:[0-9]+:[0-9]+: ")) << text;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace sparkjit::test
