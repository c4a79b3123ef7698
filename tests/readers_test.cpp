#include "readers.hpp"

#include "dice.hpp"
#include "support.hpp"

// A quick, seeded slice of what scripts/fuzz.sh does.
namespace sparkjit::test {
namespace {

TEST(Readers, AcceptTheirExamplesAndSurviveDamageToThem) {
  for (const Reader& reader : readers()) {
    const std::vector<std::string> examples = reader.examples();
    for (const std::string& example : examples)
      EXPECT_EQ(refusal([&] { reader.read(example); }), "") << example;
    int refused = 0;
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
      Dice dice(seed);
      std::string input = examples[seed % examples.size()];
      input.replace(dice.between(0, static_cast<int>(input.size()) - 1), dice.between(0, 3),
                    dice.pick({"", "\"", "[", "}", "\n", "-", "9", "9999999999", "\xE9", "(", ")", "\x7F"}));
      refused += refusal([&] { reader.read(input); }).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 100) << reader.name;
  }
}

}  // namespace
}  // namespace sparkjit::test
