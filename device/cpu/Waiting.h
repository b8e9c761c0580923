// How a thread waits: at a barrier, or by giving way until something changes.
#pragma once

#include "Team.h"

namespace ompxray::cpu {

/// Returns once each thread of the region has arrived, or cannot.
void waitAtBarrier(Thread &Self, const Ident *Where);
/// Threads that have ended count as arrived, as on a GPU.
void leaveBarriers(Thread &Ending);
/// Whether that thread of the team's outermost region is at a barrier.
bool isAtBarrier(const Team &Of, std::uint32_t Number);
/// For a barrier at which a thread holds a lock that another needs.
void breakBarrier(Team &Of);

/// Lets each other thread of the team run that can.
void takeTurns(Thread &Self);
/// As takeTurns, for a thread that cannot go on. Other teams get to run too.
void giveWay(Thread &Self);

void waitUntil(Thread &Self, auto IsMet) {
  if (IsMet())
    return;
  do
    giveWay(Self);
  while (!IsMet());
  Self.team().noteProgress();
}

/// Self has looked at something that others may change, and Seen is a hash of
/// what it found. It gives way if it keeps finding the same.
void poll(Thread &Self, std::uint64_t Seen);

} // namespace ompxray::cpu
