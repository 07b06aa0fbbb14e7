#include <accept/fleets.hpp>
#include <accept/judging/answers.hpp>
#include <accept/judging/placement.hpp>

namespace squall::test {
namespace {

TEST(Accept, FindsSharedGpusAndCores) {
  EXPECT_THAT(find_shared({device("a", "1", {0}), device("a", "1", {1}), device("b", "1", {0})}),
              ElementsAre(Key(0), Key(1)));
  EXPECT_THAT(find_shared({device("a", "", {0}), device("a", "", {0}), device("a", "", {1})}),
              ElementsAre(Key(0), Key(1)));
  EXPECT_THAT(find_shared({device("a", "", {0, 1}), device("a", "", {0, 1})}), IsEmpty());
  EXPECT_THAT(find_shared({device("a", "", {0, 1}, 2), device("a", "", {0, 1}, 2)}),
              ElementsAre(Key(0), Key(1)));
  EXPECT_THAT(find_shared(fleet_of(2000, 8)), IsEmpty());
}

std::vector<Measurement> with_digests(const std::vector<std::uint64_t>& digests) {
  std::vector<Measurement> by_rank;
  by_rank.reserve(digests.size());
  for (const std::uint64_t digest : digests) by_rank.push_back({1, digest});
  return by_rank;
}

TEST(Accept, AnAnswerIsWrongByItsDigestItsOwnChecksOrItsRepeat) {
  std::vector<Measurement> first = with_digests({7, 8, 7, 7, 7});
  first[2].passed = false;
  WrongAnswers wrong;
  wrong.judge("work", first, 7);
  wrong.judge_repeat("work", with_digests({7, 8, 7, 9, 7}), first);
  EXPECT_THAT(wrong.blame().suspects, ElementsAre(Key(1), Pair(2, HasSubstr("its own checks")),
                                                  Pair(3, HasSubstr("repeated"))));
}

TEST(Accept, TheKnownDigestOutweighsAMajorityButBlamesNobodyForABadBuild) {
  const auto judged = [](const std::vector<std::uint64_t>& digests) {
    WrongAnswers wrong;
    wrong.judge("work", with_digests(digests), 8);
    return who(wrong.blame());
  };
  EXPECT_EQ(judged({7, 7, 8}), "0 1");
  EXPECT_EQ(judged({7, 7, 7}), "?");
  EXPECT_EQ(judged({7}), "0");
}

TEST(Accept, AVoteNeedsAMajorityOfReliableRanks) {
  const auto voted = [](const std::vector<std::uint64_t>& digests, const std::vector<int>& bad) {
    WrongAnswers wrong;
    wrong.vote("work", with_digests(digests), bad);
    return who(wrong.blame());
  };
  EXPECT_EQ(voted({7, 7, 7}, {}), "");
  EXPECT_EQ(voted({7, 7, 8}, {}), "2");
  EXPECT_EQ(voted({7, 8}, {}), "?");
  EXPECT_EQ(voted({7, 8}, {0}), "0");
}

}  // namespace
}  // namespace squall::test
