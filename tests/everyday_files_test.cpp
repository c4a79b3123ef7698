#include <fmt/format.h>

#include <clocale>

#include "support.hpp"

// Files as people save them, and hosts as people set them up.
namespace sparkjit::test {
namespace {

using testing::HasSubstr;
using Change = std::function<std::string(std::string)>;

const std::vector<std::pair<std::string, std::string>> clean_files{
    {"my scène.toml", R"x(# Déjà vu
list = [{ name = "étincelles" }]
map = [{ name = "sol", tile = [4, 4], file = "sol é.csv" }, { name = "mur", tile = [4, 4], tiles = """
.#
##""" }]
sprite = [
  { name = "fusée", lists = ["étincelles"], box = [2, 2], file = "un deux.mcp" },
  { lists = ["étincelles"], box = [2, 2], xpos = 0.5, file = "à pied.motion" },
  { lists = ["étincelles"], file = "arbre ß.json" },
]
)x"},
    {"sol é.csv", "-1,0\n1,-1\n"},
    {"un deux.mcp", "add xpos, 1 ; à droite\nbmp sol\nadd ypos, 2\nbnm mur\nsound éclat\n"},
    {"à pied.motion", "; à gauche\n(while true\n  (set! xvel (if (touching mur) 1.25 (of fusée xpos))))\n"},
    {"arbre ß.json", "[\n  [\"wait\", 0.05],\n  [\"set!\", \"yvel\", 2.5]\n]\n"}};

std::uint64_t hash_of_files(const Change& change) {
  const Scratch scratch;
  for (const auto& [name, text] : clean_files) scratch.write(name, change(text));
  World world(Scene::load(scratch.path(clean_files[0].first)));
  step(world, 12);
  EXPECT_EQ(world.count(0), 3U);
  EXPECT_GT(named(world, "fusée").ypos, 0);
  return World::restore(world.scene(), world.save()).hash();
}

Change replacing(const std::string& from, const std::string& to) {
  return [=](std::string text) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
    return text;
  };
}

TEST(EverydayFiles, EveryKindOfFileGivesWhatACleanOneDoes) {
  const std::uint64_t clean = hash_of_files(std::identity());
  const std::map<std::string, Change> changes{
      {"CRLF", replacing("\n", "\r\n")},
      {"a byte-order mark", [](const std::string& text) { return "\xEF\xBB\xBF" + text; }},
      {"tabs", replacing(", ", ",\t")},
      {"tabs to indent", replacing("\n  ", "\n\t")},
      {"no last line end", [](const std::string& text) { return text.substr(0, text.size() - 1); }},
      {"blank lines at the end", [](const std::string& text) { return text + "\n\n"; }},
      {"capitals", replacing("add xpos", "ADD XPos")},
      {"a no-break space in assembly", replacing("add xpos", "add\u00A0xpos")},
      {"a no-break space in a form", replacing("of fusée xpos", "of\u00A0fusée\u202Fxpos")},
      {"a no-break space in a map", replacing("\n.#", "\n\u00A0#")},
      {"the cells of a .tmx", replacing("-1,0\n1,-1", "0,1,\n2,0")}};
  for (const auto& [name, change] : changes) EXPECT_EQ(hash_of_files(change), clean) << name;
  EXPECT_NE(hash_of_files(replacing("2.5", "2.75")), clean);
}

/// The column, row and frame of each tile, or why the map is refused.
std::string tiles_of(const std::string& cells, const std::string& keys = "") {
  const Scratch scratch;
  scratch.write("m.csv", cells);
  std::string tiles;
  const std::string error = refusal([&] {
    const World world(Scene::parse(
        "list = [{ name = 'a' }]\n[[map]]\nname = 'm'\ntile = 1\nlist = 'a'\nfile = 'm.csv'\n" + keys,
        scratch.path("s.toml")));
    for (const SpriteState& tile : world.sprites(0))
      tiles += fmt::format("{}{}{} ", tile.xpos, tile.ypos, tile.frame);
  });
  return tiles + error;
}

TEST(EverydayFiles, AMapsCellsAreReadRightlyOrRefused) {
  EXPECT_EQ(tiles_of("\n0,1,\r\n3,0\r\n"), "100 012 ");
  EXPECT_EQ(tiles_of("0,1\n3,0\n"), "000 101 013 110 ");
  EXPECT_EQ(tiles_of("0,1\n2147483651,0\n", "empty = 0"), "100 012 ");
  EXPECT_EQ(tiles_of("-1,1,\n-2147483645,-1,\n"), "101 013 ");
  EXPECT_EQ(tiles_of("0,1,\n3,0,\n", "empty = -1"), "000 101 013 110 ");
  EXPECT_THAT(tiles_of("0,1,\n3,0,\n"), HasSubstr("'empty = 0' or 'empty = -1'"));
  EXPECT_THAT(tiles_of("0,1,\n3,0\n", "solid = [1]"), HasSubstr("'empty = 0' or 'empty = -1'"));
  EXPECT_THAT(tiles_of("-1,-2\n"), HasSubstr("m.csv:1:4: '-2' is not a tile's number; an empty tile is -1"));
  EXPECT_THAT(tiles_of("0,-1\n", "empty = 0"), HasSubstr("an empty tile is 0"));
}

TEST(EverydayFiles, ColoursAndSizesMayBeShort) {
  const auto look = [](const std::string& keys) {
    return Scene::parse("[[sprite]]\n" + keys).stage().looks.at(0);
  };
  EXPECT_EQ(look("color = '#f80'").color, (Color{1, 0x88 / 255.0F, 0, 1}));
  EXPECT_EQ(look("color = '#F803'").color, (Color{1, 0x88 / 255.0F, 0, 0.2F}));
  EXPECT_EQ(look("color = 'RebeccaPurple'").color, (Color{0.4F, 0.2F, 0.6F, 1}));
  EXPECT_EQ(look("color = 'transparent'").color.alpha, 0);
  EXPECT_THAT(look("size = 8.5").size, testing::ElementsAre(8.5, 8.5));
  EXPECT_THAT(load_errors("[[sprite]]\ncolor = 'orang'"), HasSubstr("did you mean 'orange'?"));
  for (const char* color : {"#", "#ff", "#fffff", "#-ff", "#ggg"})
    EXPECT_THAT(load_errors(fmt::format("background = '{}'", color)), HasSubstr("a colour")) << color;
}

TEST(EverydayFiles, SlipsAreNamedForWhatTheyAre) {
  EXPECT_THAT(load_errors("[[sprite]]\nramp.opacity = [[0, 1], [0.5, 0]]"),
              HasSubstr("2:26: a ramp's pairs are [tick, value], and a tick is a whole"));
  EXPECT_THAT(load_errors("rate\u00A0= 60"), HasSubstr("1:5: this is a no-break space"));
}

TEST(EverydayFiles, Latin1MayStandInCommentsButNotInWords) {
  World world(Scene::parse("sprite = [{ name = 'a' }]"));
  const auto load = [&](const char* text, Language language) {
    return refusal([&] { world.load_program(world.sprite("a"), text, language); });
  };
  EXPECT_EQ(load("(emit cafe) ; caf\xE9", Language::motion), "");
  EXPECT_EQ(load("sound cafe ; caf\xE9", Language::assembly), "");
  EXPECT_THAT(load("(emit caf\xE9)", Language::motion), HasSubstr(":1:7: this word is not UTF-8"));
  EXPECT_THAT(load("(emit \"caf\xE9\")", Language::motion), HasSubstr("save the file as UTF-8"));
  EXPECT_THAT(load_errors("# caf\xE9\n"), HasSubstr("save the file as UTF-8"));
  EXPECT_THAT(load("sound caf\xE9", Language::assembly), HasSubstr(":1:7: this word is not UTF-8"));
}

TEST(EverydayFiles, AHostsNameThatIsNotUtf8IsTheSameAfterASave) {
  World world(
      Scene::parse("list = [{ name = 'all' }]\n[[sprite]]\nlists = ['all']\nvars = { mood = 'calm' }\n"
                   "motion = '(set! mood (param given))'"));
  world.set_parameter("given", "caf\xE9");
  const std::size_t list = world.add_list("th\xE9");
  world.step();
  const World restored = World::restore(world.scene(), world.save());
  EXPECT_EQ(restored.hash(), world.hash());
  EXPECT_EQ(restored.list("th\xE9"), list);
}

/// Numbers as they pass through each kind of text.
std::string numbers_in_text() {
  World world(Scene::parse("rate = 2.5\n[[sprite]]\nname = 'a'\nxpos = 1234.5"));
  const Script script = world.run("(let ((n (random 0.5 1500.25))) (wait 9.5s))");
  world.step();
  return fmt::format(
      "{} {} {} {} {} {}", hash_of_files(std::identity()), motion_to_json("(wait 1234.5ms)"),
      world.command(
          R"x({"command": "motion.eval", "source": "(+ (of a xpos) (param p))", "params": {"p": 0.25}})x"),
      world.adopt(script.snapshot()).snapshot(), world.save(), load_errors("rate = -0.5"));
}

TEST(EverydayFiles, ALocaleWithDecimalCommasChangesNothing) {
  const std::string plain = numbers_in_text();
  const Scratch scratch;
  ASSERT_EQ(run_program({"localedef", "-i", "de_DE", "-f", "UTF-8", scratch.path("de_DE.UTF-8")}).status, 0);
  setenv("LOCPATH", scratch.path("").c_str(), 1);
  const std::locale before = std::locale::global(std::locale("de_DE.UTF-8"));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(numbers_in_text(), plain);
  std::locale::global(before);
}

}  // namespace
}  // namespace sparkjit::test
