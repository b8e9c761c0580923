#include "checks/access/host/MovedResults.h"

#include "checks/access/host/UnsetOnHost.h"
#include "model/HostHeap.h"
#include "model/HostTraps.h"
#include "support/ThreadLocal.h"

namespace ompxray::access {
namespace {

struct ResultsInMove {
  Address From = 0;
  std::vector<std::pair<AddressRange, StaleHostRange>> Reasons;
  LineMasks Bytes;
};

} // namespace

void keepLostResultsForMove(Checker &Checks, AddressRange From) {
  ResultsInMove &Moving = ThreadLocal<ResultsInMove>::get() = {From.Begin};
  {
    const CheckerLock Lock;
    for (const auto &[Range, Lost] : Checks.LostResults.overlapping(From))
      Moving.Reasons.emplace_back(Range.intersection(From), Lost);
  }
  // The pass has unset values carried along by itself.
  for (const auto &[Range, Lost] : Moving.Reasons)
    forEachLine(Range, [&Moving](Address Line, ByteMask Bytes) {
      Bytes &= traps::readTrapsOf(Line);
      if (Bytes && traps::isUnchanged(Line))
        Moving.Bytes.emplace_back(Line, Bytes & ~unsetIn(Line));
    });
}

void finishMoveOfLostResults(Checker &Checks, Address Into) {
  ResultsInMove Moved = std::exchange(ThreadLocal<ResultsInMove>::get(), {});
  if (!Into || Moved.Bytes.empty() || !TheHostHeap.watchObjectAround(Into))
    return;
  const Address Distance = Into - Moved.From;
  LineMasks Trapped;
  for (const auto &[Line, Bytes] : Moved.Bytes)
    addBytes(Trapped, Line + Distance, Bytes);
  const CheckerLock Lock;
  for (auto &[Range, Lost] : Moved.Reasons) {
    Lost.Host = {Range.Begin + Distance, Range.Size};
    Lost.Read.Mapping.Host += Distance;
    Lost.Read.Mapping.HostBase += Distance;
    Checks.LostResults.assign(Lost.Host, Lost);
  }
  for (const auto &[Line, Bytes] : Trapped)
    traps::trapReads(Line, Bytes, pointerTo<std::byte>(Line));
}

} // namespace ompxray::access
