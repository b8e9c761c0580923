// Where the stacks are, of the threads that have used the offload runtime.
#pragma once

#include "support/Address.h"
#include "support/Guarded.h"

#include <vector>

namespace ompxray {

/// Thread-safe.
class ThreadStacks {
public:
  /// Returns the calling thread's stack, to be given to remove() at its end.
  AddressRange addThisThread();
  void remove(AddressRange Stack);
  bool contains(Address Value);

private:
  Guarded<std::vector<AddressRange>> Stacks;
};

} // namespace ompxray
