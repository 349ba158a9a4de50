#include "core/split/lists/list_store.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace nqueens::core::split {
namespace {

struct List {
  int number;
  static std::size_t bytes() { return 1; }
};

/// Asks for each of some lists once, and returns how many had to be made.
int run_tile(ListCache& cache, const Shelf<List>& shelf, int first, int lists) {
  cache.start_tile();
  int made = 0;
  for (int number = first; number < first + lists; ++number) {
    cache.start_join();
    const List& list = cache.get(shelf, {{number, 0}}, [&] {
      ++made;
      return List{number};
    });
    EXPECT_EQ(list.number, number);
  }
  return made;
}

struct ListsOfATeam : testing::Test {
  ListStore store{6};
  Shelf<List> shelf = store.new_shelf<List>();
  ListCache cache{store};
  ListCache other{store};
};

TEST_F(ListsOfATeam, AreKeptAsFarAsTheyFit) {
  EXPECT_EQ(run_tile(cache, shelf, 0, 10), 10);
  EXPECT_EQ(run_tile(cache, shelf, 0, 10), 4);
  EXPECT_EQ(run_tile(cache, shelf, 0, 10), 4);
  EXPECT_EQ(run_tile(other, shelf, 0, 10), 4);
}

TEST_F(ListsOfATeam, ThatDoNotFitLastUntilAJoinDoesWithoutThem) {
  run_tile(other, shelf, 0, 6);
  EXPECT_EQ(run_tile(cache, shelf, 10, 1), 1);
  EXPECT_EQ(run_tile(cache, shelf, 10, 2), 1);
  EXPECT_EQ(run_tile(cache, shelf, 10, 1), 1);
}

TEST_F(ListsOfATeam, MakeRoomOnceATileHasDoneWithoutThem) {
  run_tile(cache, shelf, 0, 6);
  run_tile(cache, shelf, 10, 6);
  run_tile(cache, shelf, 10, 6);
  EXPECT_EQ(run_tile(cache, shelf, 10, 6), 0);
  EXPECT_EQ(run_tile(cache, shelf, 0, 6), 6);
}

TEST_F(ListsOfATeam, AreNotGivenBackWhileThereIsPlentyOfRoom) {
  for (const int number : {0, 1, 1, 1}) run_tile(cache, shelf, number, 1);
  run_tile(other, shelf, 10, 6);
  EXPECT_EQ(run_tile(other, shelf, 10, 6), 2);
}

TEST_F(ListsOfATeam, StayWhileAnotherWorkerHasThem) {
  run_tile(cache, shelf, 0, 6);
  run_tile(other, shelf, 0, 2);
  for (int tile = 0; tile < 3; ++tile) run_tile(cache, shelf, 10, 6);
  EXPECT_EQ(run_tile(cache, shelf, 10, 6), 2);
  EXPECT_EQ(run_tile(other, shelf, 0, 2), 0);
}

TEST_F(ListsOfATeam, AreNotAllLostInACycleThatIsTooLong) {
  for (int number = 0; number < 8; ++number) run_tile(cache, shelf, number, 1);
  int made = 0;
  for (int number = 0; number < 8; ++number) made += run_tile(cache, shelf, number, 1);
  EXPECT_LE(made, 4);
}

TEST_F(ListsOfATeam, LastAsLongAsTheirShelfIsInUse) {
  const ListStore::Label label{{3, 5}};
  const auto made_on = [&](const ListStore::Label& own) {
    const Shelf labelled = store.shelf<List>(own);
    ListCache visitor(store);
    return run_tile(visitor, labelled, 0, 3);
  };
  {
    const Shelf held = store.shelf<List>(label);
    EXPECT_EQ(made_on(label), 3);
    EXPECT_EQ(made_on({{3, 6}}), 3);
    EXPECT_EQ(made_on({{3, 5}, 1}), 3);
    EXPECT_EQ(made_on(label), 0);
    EXPECT_NE(*store.shelf<int>(label).number, *held.number);
  }
  EXPECT_EQ(made_on(label), 3);
}

TEST_F(ListsOfATeam, AreTheFirstFinishedOfThoseMadeAtOnce) {
  const auto overtaken = [&] {
    other.get(shelf, {}, [] { return List{1}; });
    return List{2};
  };
  EXPECT_EQ(cache.get(shelf, {}, overtaken).number, 1);
}

TEST_F(ListsOfATeam, AreMadeAgainAfterAnInterruption) {
  const auto interrupted = []() -> List { throw std::runtime_error("stopped"); };
  EXPECT_THROW(cache.get(shelf, {{0, 0}}, interrupted), std::runtime_error);
  EXPECT_EQ(run_tile(other, shelf, 0, 1), 1);
  EXPECT_EQ(run_tile(cache, shelf, 0, 1), 0);
}

}  // namespace
}  // namespace nqueens::core::split
