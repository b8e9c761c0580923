// What the files of the running program say about its addresses.
#pragma once

#include "model/Site.h"
#include "support/Guarded.h"
#include "symbols/ObjectFile.h"

#include <vector>

namespace ompxray {

/// Thread-safe. Files are opened at their first use.
class Symbols {
public:
  /// The call that returns to ReturnAddress, then the inlined calls around it.
  std::vector<Place> callsAt(Address ReturnAddress);

  /// What the compiler recorded, with the gaps filled from debug information.
  Place locate(const Site &Where);

  /// The host function or global that holds Inside, at its run-time address.
  std::optional<Symbol> symbolAt(Address Inside);

private:
  /// Calls Ask(ObjectFile &, Address InFile) under the lock; the result is
  /// empty for an address that is in no loaded object.
  template <class Question> auto ask(Address Inside, Question Ask);

  Guarded<std::map<std::string, ObjectFile>> Files;
};

} // namespace ompxray
