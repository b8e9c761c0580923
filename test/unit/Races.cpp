// The race check, fed with made-up events and strands.
#include "MadeUpProgram.h"
#include "checks/races/ShadowWord.h"
#include "checks/races/Strand.h"

using namespace ompxray;

namespace {

struct RaceRun : MadeUpProgram {
  RaceRun() : MadeUpProgram("races=on") { map(); }

  void spawn(const char &Task, std::optional<Dependence::Type> OnArray = {}) {
    Events.publish(TaskSpawn{&Parent, &Task, TaskSpawn::Type::DeferredTarget});
    if (const Dependence Only{Mapping.Host,
                              OnArray.value_or(Dependence::Type::In)};
        OnArray)
      Events.publish(TaskDependences{&Task, {&Only, 1}});
  }

  /// Only their addresses count.
  char Parent = 0, First = 0, Second = 0;
};

races::Concurrency between(const races::Strand &First,
                           const races::Strand &Second) {
  const layout::RaceSite Site{.Flags = layout::RaceUnconditional};
  return races::concurrencyOf({First, Site}, {Second, Site}, {true, true},
                              races::Reach::AllTeams);
}

} // namespace

TEST_CASE_METHOD(RaceRun, "two nowait updates of one array race") {
  spawn(First);
  spawn(Second);
  send(Updated, &First);
  fetch(UpdatedAgain, &Second);
  REQUIRE(kinds() == std::vector{FindingKind::DataRace});
  CHECK(Ctx.Findings[0].Variable == "a");
}

TEST_CASE_METHOD(RaceRun, "a dependence orders them") {
  spawn(First, Dependence::Type::Out);
  spawn(Second, Dependence::Type::In);
  send(Updated, &First);
  fetch(UpdatedAgain, &Second);
  CHECK(kinds().empty());
}

TEST_CASE_METHOD(RaceRun, "two dependences of type in order nothing") {
  spawn(First, Dependence::Type::In);
  spawn(Second, Dependence::Type::In);
  send(Updated, &First);
  fetch(UpdatedAgain, &Second);
  CHECK(kinds() == std::vector{FindingKind::DataRace});
}

TEST_CASE_METHOD(RaceRun,
                 "a taskwait orders a nowait update with what follows") {
  spawn(First);
  send(Updated, &First);
  Events.publish(
      TaskSynchronization{&Parent, TaskSynchronization::Type::AllChildren});
  fetch(UpdatedAgain, &Parent);
  CHECK(kinds().empty());
}

TEST_CASE("a barrier parts the threads of a team, and nothing parts teams") {
  using enum races::Concurrency;
  CHECK(between({}, {.Thread = 1}) == OfThreads);
  CHECK(between({}, {.Thread = 1, .Phase = 1}) == None);
  CHECK(between({}, {.Team = 1, .Phase = 1}) == OfTeams);
}

TEST_CASE("iterations may run at once, unless they share a chunk") {
  const auto Iteration = [](std::uint64_t Number) {
    return races::Strand{.OfThreads = {.Kind = ShareKind::Iteration,
                                       .Chunk = 4,
                                       .Iteration = Number}};
  };
  CHECK(between(Iteration(4), Iteration(7)) == races::Concurrency::None);
  CHECK(between(Iteration(7), Iteration(8)) == races::Concurrency::OfThreads);
}

TEST_CASE(
    "accesses conflict in a common byte, if one writes and one is not atomic") {
  using Word = races::ShadowWord;
  CHECK(Word{0x3 | Word::Writes}.conflictsWith({0x2}));
  CHECK_FALSE(Word{0x3 | Word::Writes}.conflictsWith({0xc}));
  CHECK_FALSE(Word{0xf}.conflictsWith({0xf}));
  CHECK(Word{0xf | Word::Writes | Word::Atomic}.conflictsWith({0xf}));
  CHECK_FALSE(Word{0xf | Word::Writes | Word::Atomic}.conflictsWith(
      {0xf | Word::Atomic}));
}
