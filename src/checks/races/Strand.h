// Who makes an access, in OpenMP's terms, and whether two such can run at once.
#pragma once

#include "findings/RaceFacts.h"

namespace ompxray::races {

/// The work that a team has of a distribute loop, or a thread of a worksharing
/// construct.
struct Share {
  ShareKind Kind = ShareKind::None;
  /// With no share: none has come before, so all members have done the same.
  bool IsUniform = true;
  bool IsStatic = false;
  /// Counts the constructs of a region, so it is the same for all members.
  std::uint16_t Construct = 0;
  /// Equal for two constructs that give equal iterations to the same member.
  std::uint32_t Shape = 0;
  std::uint32_t Chunk = 1;
  std::uint64_t Iteration = 0;
};

struct Strand {
  /// The team and the thread that really ran the strand.
  std::uint32_t Team = 0, Thread = 0;
  /// Counts the team's barriers, and the starts and ends of parallel regions.
  std::uint32_t Phase = 0;
  /// A bit for each lock that is held. Locks may share a bit.
  std::uint32_t Locks = 0;
  Share OfTeams, OfThreads;
  /// Which of the two belong to the innermost loop.
  bool StepsTeams = false, StepsThreads = false;

  Strand advancedBy(std::uint64_t Iterations) const {
    Strand Later = *this;
    Later.OfTeams.Iteration += StepsTeams ? Iterations : 0;
    Later.OfThreads.Iteration += StepsThreads ? Iterations : 0;
    return Later;
  }
};

/// The bit of Strand::Locks for combining a reduction.
constexpr std::uint32_t ReductionLock = 1U << 31;

/// Whether work that one team or thread did might have gone to two. It might
/// not if there is only one, or if the program has asked for their numbers and
/// may have chosen its storage by them.
struct Freedom {
  bool AmongTeams = false, AmongThreads = false;
};

struct Side {
  const Strand &By;
  /// As layout::RaceUnconditional.
  bool IsUnconditional;
};

enum class Concurrency : std::uint8_t { None, OfThreads, OfTeams };

/// Both are of one kernel. IsOfOneTeam says that each team has its own copy of
/// the memory.
Concurrency concurrencyOf(Side First, Side Second, Freedom Free,
                          bool IsOfOneTeam);

} // namespace ompxray::races
