// Where the stacks are, of the threads that have used the offload runtime.
#pragma once

#include "support/Address.h"
#include "support/Guarded.h"

#include <vector>

namespace ompxray {

/// Empty if the C library cannot tell.
AddressRange thisThreadsStack();

/// Thread-safe.
class ThreadStacks {
public:
  void add(AddressRange Stack) { Stacks.lock()->push_back(Stack); }
  void remove(AddressRange Stack);
  bool contains(Address Value);

private:
  Guarded<std::vector<AddressRange>> Stacks;
};

} // namespace ompxray
