#include <accept/fleets.hpp>
#include <accept/judging/stall.hpp>

namespace squall::test {
namespace {

/// Two looks at eight ranks on four hosts, which all poll in the same collective.
struct Stall {
  Sightings earlier = Sightings(8, {Note{1, {5, 3}, 10}});
  Sightings later = Sightings(8, {Note{9, {5, 3}, 12}});

  Stall& at(int rank, Position position) {
    earlier[rank].note->position = later[rank].note->position = position;
    return *this;
  }
  Stall& silent(int rank) {
    later[rank] = earlier[rank];
    return *this;
  }
  Stall& in_files() {
    for (Sighting& rank : later) rank.note->uses_files = true;
    return *this;
  }
  std::string blamed() const { return who(blame_stall(earlier, later, fleet_of(4, 2), 10)); }
};

TEST(Accept, AStallIsBlamedOnWhoeverIsNotWaiting) {
  EXPECT_EQ(Stall().blamed(), "?");
  EXPECT_EQ(Stall().silent(3).blamed(), "3");
  EXPECT_EQ(Stall().silent(2).silent(3).blamed(), "2 3");
  // Its neighbours wait in an earlier exchange than the rest, and are not at fault.
  EXPECT_EQ(Stall().at(3, {5, 2}).at(2, {5, 1}).at(4, {5, 1}).blamed(), "3");
  Stall all_busy;
  for (int rank = 0; rank < 5; ++rank) all_busy.at(rank, {5, 2});
  EXPECT_EQ(all_busy.blamed(), "?");
}

TEST(Accept, AStallInsideMpiIsBlamedOnTheHindmostOrTheSleeper) {
  EXPECT_EQ(Stall().at(6, {4, 7}).blamed(), "6");
  Stall stall = Stall().at(6, {5, 1}).at(7, {5, 1});
  EXPECT_EQ(stall.blamed(), "?");
  stall.later[7].note->cpu_seconds = 10.01;
  EXPECT_EQ(stall.blamed(), "7");
}

TEST(Accept, NobodyIsBlamedWhileARankWorksOrTheFileSystemHangs) {
  Stall stall = Stall().at(3, {5, 0});
  ++stall.later[3].note->position.ticks;
  EXPECT_EQ(stall.blamed(), "");
  EXPECT_EQ(Stall().at(3, {5, 0}).in_files().blamed(), "?");
  EXPECT_EQ(Stall().silent(1).silent(4).in_files().blamed(), "?");
  EXPECT_EQ(Stall().silent(4).silent(5).in_files().blamed(), "4 5");
}

TEST(Accept, ADeathIsBlamedUnlessItWasAnnounced) {
  Sightings ranks = Stall().later;
  EXPECT_EQ(who(blame_ended(ranks)), "");
  ranks[1].gone = ranks[1].note->leaving = true;
  EXPECT_EQ(who(blame_ended(ranks)), "");
  ranks[1].note->error = {"MPI_Waitall failed"};
  EXPECT_EQ(who(blame_ended(ranks)), "1");
  ranks[6].gone = true;
  EXPECT_EQ(who(blame_ended(ranks)), "6");
}

}  // namespace
}  // namespace squall::test
