// Follows the original of a private copy in which a kernel has left a result.
// The host's bytes have read traps, and those of a mapping count as stale.
#pragma once

#include "checks/access/AccessResults.h"
#include "checks/access/Checker.h"

namespace ompxray::access {

// Call these three with no lock held.

/// The construct that filled the copy of Lost.Bytes has ended, or is deferred.
void notePrivateResult(Checker &Checks, LostPrivateWrite Lost);
/// Returns the bytes whose traps the caller removes, once the other checks have
/// seen the load.
AddressRange reportPrivateResult(Checker &Checks, const HostLoad &Load);
/// A firstprivate clause reads its original, with no load that the host checks.
void reportPrivateInputs(Checker &Checks, const Launch &L);

// Hold a CheckerLock for the rest.

/// After a copy to the device that has kept the host's traps.
void markPrivateResults(Checker &Checks, TrackedSection &Section);

/// Lives across a copy back, which brings the host an original that is as
/// unchanged as its own.
class PrivateResultsInCopy {
public:
  PrivateResultsInCopy(TrackedSection &Section, AddressRange Part,
                       Address Destination);
  void restore(Checker &Checks) const;

private:
  TrackedSection &Section;
  std::shared_ptr<const LostPrivateWrite> Lost;
  std::vector<AddressRange> Unchanged;
};

/// Sets LoggedAccess::Private for the reads of such an original.
void blamePrivateResults(Checker &Checks, DeviceChecker &Device,
                         std::span<LoggedAccess> Records);

/// Something else writes the original, so its traps go too.
void forgetPrivateResults(Checker &Checks, AddressRange Host);

} // namespace ompxray::access
