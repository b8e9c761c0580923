// Turns the host's accesses into events, if they spring a trap. It is inline,
// since hooks run inside the program's loops.
#pragma once

#include "Descriptor.h"
#include "checks/access/Checker.h"
#include "checks/access/Modules.h"
#include "checks/access/host/UnsetOnHost.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "model/HostTraps.h"
#include "runtime/State.h"
#include "support/platform/Linux.h"

#include <cstring>

#define OMPXRAY_HOOK extern "C" [[gnu::visibility("default")]]

namespace ompxray::rebuilt {

/// False in a run that has mapped nothing, or has lost track.
inline bool mayHaveTraps() {
  const State *Run = stateIfStarted();
  return Run && access::keepsState() && Run->isTracking();
}

inline bool isRebuilt(Address Function) {
  return Function % SmallestPage >= sizeof layout::RebuiltMark &&
         std::memcmp(pointerTo(Function - sizeof layout::RebuiltMark),
                     &layout::RebuiltMark, sizeof layout::RebuiltMark) == 0;
}

inline void read(HostLoad Load) {
  if (!mayHaveTraps())
    return;
  const traps::ReadTraps Traps = traps::readTrapsIn(Load.Bytes);
  // A copy of a struct or a grid may take along parts that go unused.
  // Guess: it counts as a read if at least half of its words are trapped. With
  // fewer, a bad value in it is missed here.
  Load.IsTrapped =
      Traps.TrappedWords && (!Load.MayOnlyCopy || Load.TakesEachElement ||
                             2 * Traps.TrappedWords >= Traps.AllWords);
  Load.IsAwaited = Traps.IsAwaited;
  if ((Load.IsTrapped || Load.IsAwaited) && access::CheckerLock::isAvailable())
    runGuarded([&Load] {
      Load.Task = Load.IsAwaited ? currentTask() : nullptr;
      publish(Load);
    });
}

/// Code itself, unless it lies in a function of the standard library. Then it
/// is the return address of the program's call that has led there, which only
/// the present stack can tell.
Address ownCallerOf(Address Code);

inline std::uint64_t tokenOf(AddressRange Bytes, Address Code) {
  std::uint64_t Token = 0;
  if (access::mayHaveUnset() && mayHaveTraps() &&
      traps::firstReadTrapIn(Bytes) && access::CheckerLock::isAvailable())
    runGuarded([&] { Token = access::tokenOfLoad(Bytes, ownCallerOf(Code)); });
  return Token;
}

inline void write(AddressRange Bytes, Address Code) {
  if (mayHaveTraps() && traps::noteWrite(Bytes) &&
      (!access::HostWrites::covers(Bytes, Code) ||
       traps::isAwaited(Bytes.Begin)))
    runGuarded([&] { publish(HostStore{Bytes, ownCallerOf(Code)}); });
}

/// As write(), for bytes that a library has changed already. The bytes beside
/// them would otherwise seem to have been changed unseen.
inline void wrote(AddressRange Bytes, Address Code) {
  traps::untrapReads(Bytes);
  write(Bytes, Code);
}

/// A routine of Fortran's library uses Array. Result is read only for
/// ArrayUse::CopyFront.
void useArray(const fortran::Descriptor &Array, fortran::ArrayUse Use,
              const fortran::Descriptor &Result, Address Code);

/// A library takes all these bytes elsewhere.
inline void copyOut(AddressRange Bytes, std::uint64_t ElementSize,
                    Address Code) {
  read({Bytes, ElementSize, true, Code, true});
}

} // namespace ompxray::rebuilt
