// Tells the access checks where the host's code takes unset values.
#pragma once

#include "frontends/rebuilt/HostAccess.h"

namespace ompxray::rebuilt {

/// Returns what Work() does, or 0 if the checks cannot run now.
template <class Function> std::uint64_t whileChecking(Function Work) {
  std::uint64_t Result = 0;
  if (mayHaveTraps() && access::CheckerLock::isAvailable())
    runGuarded([&] {
      if constexpr (std::is_void_v<decltype(Work())>)
        Work();
      else
        Result = Work();
    });
  return Result;
}

inline bool hasReadTraps(AddressRange Range) {
  return access::mayHaveUnset() && traps::readTrapsIn(Range).TrappedWords;
}

inline void reportUnsetUse(std::uint64_t Token, Address Code) {
  whileChecking([=] { access::reportUnsetUse(state(), Token, Code); });
}

/// After the store.
inline void noteUnsetStore(Address At, std::uint64_t Token) {
  whileChecking([=] { access::noteUnsetStore(At, Token); });
}

/// After the copy.
inline void noteUnsetCopy(Address Into, AddressRange From, Address Code) {
  if (hasReadTraps(From))
    whileChecking(
        [=] { access::noteUnsetCopy(Into, From, ownCallerOf(Code)); });
}

} // namespace ompxray::rebuilt
