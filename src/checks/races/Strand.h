// Who makes an access, in OpenMP's terms, and whether two such can run at once.
#pragma once

#include "RaceLayout.h"
#include "checks/races/Locks.h"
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

  bool operator==(const Share &) const = default;
};

/// An iteration of a simd loop that is not shared out.
struct Lane {
  /// Counts the simd loops that the thread has run; 0 outside them.
  std::uint16_t Loop = 0;
  /// Iterations that are so far apart never run at once.
  std::uint16_t SafeLength = 0;
  std::uint32_t Iteration = 0;

  bool operator==(const Lane &) const = default;
};

struct Strand {
  /// The team and the thread that really ran the strand.
  std::uint32_t Team = 0, Thread = 0;
  /// Counts the team's barriers, and the starts and ends of parallel regions.
  std::uint32_t Phase = 0;
  /// What differs between the records of one segment.
  bool StepsTeams : 1 = false, StepsThreads : 1 = false, StepsLanes : 1 = false,
                    StepsMembers : 1 = false;
  LockSet Locks;
  Share OfTeams, OfThreads;
  Lane OfLanes;

  bool isInLoop() const { return StepsTeams || StepsThreads || StepsLanes; }
  Strand advancedBy(std::uint64_t Steps) const {
    Strand Later = *this;
    Later.OfTeams.Iteration += StepsTeams ? Steps : 0;
    Later.OfThreads.Iteration += StepsThreads ? Steps : 0;
    Later.OfLanes.Iteration += StepsLanes ? Steps : 0;
    Later.Thread += StepsMembers ? Steps : 0;
    return Later;
  }
  bool operator==(const Strand &) const = default;
};

/// Whether work that one team or thread did might have gone to two. It might
/// not if there is only one, or if the program has asked for their numbers and
/// may have chosen its storage by them.
struct Freedom {
  bool AmongTeams = false, AmongThreads = false;
};

struct Side {
  const Strand &By;
  const layout::RaceSite &Site;
};

/// Who can reach some memory.
enum class Reach : std::uint8_t {
  AllTeams,
  /// Each team has its own.
  OneTeam,
  /// A scalar that came by value. Compilers differ in whether teams share it.
  ByValue,
};

enum class Concurrency : std::uint8_t { None, OfLanes, OfThreads, OfTeams };

/// Both are of one kernel, and First has run first.
Concurrency concurrencyOf(Side First, Side Second, Freedom Free, Reach Of);

KernelParty partyOf(Side Made, Concurrency With);

} // namespace ompxray::races
