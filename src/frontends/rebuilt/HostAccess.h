// Turns the host's accesses into events, if they spring a trap. It is inline,
// since hooks run inside the program's loops.
#pragma once

#include "access/Checker.h"
#include "access/Modules.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "model/HostTraps.h"
#include "runtime/State.h"

#define OMPXRAY_HOOK extern "C" [[gnu::visibility("default")]]

namespace ompxray::rebuilt {

/// False in a run that has mapped nothing, or has lost track.
inline bool mayHaveTraps() {
  const State *Run = stateIfStarted();
  return Run && access::keepsState() && Run->isTracking();
}

/// Returns the token of a load that may only be copied.
inline std::uint64_t read(HostLoad Load) {
  if (!mayHaveTraps())
    return 0;
  const traps::ReadTraps Traps = traps::readTrapsIn(Load.Bytes);
  // A copy of a struct or a grid may take along parts that go unused.
  Load.IsTrapped =
      Traps.TrappedWords && (!Load.MayOnlyCopy || Load.TakesEachElement ||
                             2 * Traps.TrappedWords >= Traps.AllWords);
  Load.IsAwaited = Traps.IsAwaited;
  if ((Load.IsTrapped || Load.IsAwaited) && access::CheckerLock::isAvailable())
    runGuarded([&Load] {
      Load.Task = Load.IsAwaited ? currentTask() : nullptr;
      publish(Load);
    });
  return Load.UnsetToken;
}

/// Code itself, unless it lies in a function of the standard library. Then it
/// is the return address of the program's call that has led there, which only
/// the present stack can tell.
Address ownCallerOf(Address Code);

inline void write(AddressRange Bytes, Address Code) {
  if (mayHaveTraps() && traps::noteWrite(Bytes))
    runGuarded([&] { publish(HostStore{Bytes, ownCallerOf(Code)}); });
}

/// As write(), for bytes that a library has changed already. The bytes beside
/// them would otherwise seem to have been changed unseen.
inline void wrote(AddressRange Bytes, Address Code) {
  traps::untrapReads(Bytes);
  write(Bytes, Code);
}

/// A library takes all these bytes elsewhere.
inline void copyOut(AddressRange Bytes, std::uint64_t ElementSize,
                    Address Code) {
  read({Bytes, ElementSize, true, Code, true});
}

} // namespace ompxray::rebuilt
