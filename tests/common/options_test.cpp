#include <squall/app/cli/options.hpp>

#include <support/testing.hpp>

#include <random>

namespace squall::test {
namespace {

Settings read(const std::vector<std::string>& words, const std::string& deck = "") {
  const std::vector<Option> options{
      {"nx", "N", ""},   {"output-every", "S", ""}, {"time", "S", ""},        {"steps", "N", ""},
      {"quiet", "", ""}, {"case", "NAME", ""},      {"bubble", "B", "", true}};
  const std::string path = deck.empty() ? "" : "decks/d.toml";
  return {parse_command_line(options, words).flags, parse_deck(options, deck, path), path};
}

TEST(Options, AFlagOverridesTheDeck) {
  const Settings s = read({"--nx=1e3", "--steps", "5", "--quiet"},
                          "NX = 7\r\n\r\nOutput_Every = 0.5\r\ntime = 9\r\ncase = \"B_c\"\r\n");
  EXPECT_EQ(s.integer("nx", 0, 1, 5000), 1000);
  EXPECT_EQ(s.real("output-every", 0, 0, 1), 0.5);
  EXPECT_EQ(s.one_of({"time", "steps"}), "steps");
  EXPECT_EQ(s.choice("case", {"a", "b-c"}), "b-c");
  EXPECT_EQ(s.input_path("case"), "decks/B_c");
  EXPECT_TRUE(s.flag("quiet"));
  EXPECT_THAT(read({}, "bubble = [[1, 2.5], [3, 4]]").list("bubble"), ElementsAre("1,2.5", "3,4"));
}

TEST(Options, MessagesNameThePlaceAndTheValue) {
  EXPECT_EQ(error_of([] { read({"--nxx", "3"}); }), "unknown flag --nxx; did you mean --nx?");
  EXPECT_EQ(error_of([] { read({}, "\nsetps = 3"); }),
            "decks/d.toml:2: unknown key \"setps\"; did you mean steps?");
  EXPECT_EQ(error_of([] { read({}, "nx = 2.5").integer("nx", 0, 1, 9); }),
            "decks/d.toml:1: nx \"2.5\" must be a whole number from 1 to 9");
  EXPECT_THAT(error_of([] { read({"--time", "nan"}).real("time", 0, 0, 1); }),
              HasSubstr("--time \"nan\""));
  EXPECT_THAT(error_of([] { read({"--nx"}); }), HasSubstr("needs a value"));
  EXPECT_THAT(error_of([] { read({}, "nx = 1\nNX = 2"); }), HasSubstr("twice"));
  EXPECT_THAT(error_of([] { read({"--time=1", "--steps=1"}).one_of({"time", "steps"}); }),
              HasSubstr("exclude each other"));
}

TEST(Options, EveryNumberSurvivesADeck) {
  std::mt19937_64 random(8);
  for (int trial = 0; trial < 500; ++trial) {
    const double number =
        std::ldexp(std::normal_distribution()(random), static_cast<int>(random() % 200) - 100);
    std::ostringstream deck;
    deck << "time = " << std::scientific << std::setprecision(17) << number;
    ASSERT_EQ(read({}, deck.str()).real("time", 0, -1e300, 1e300), number);
  }
}

}  // namespace
}  // namespace squall::test
