#include "symbols/ThreadStacks.h"

#include <algorithm>
#include <pthread.h>

namespace ompxray {

AddressRange thisThreadsStack() {
  [[gnu::tls_model(
      "initial-exec")]] static constinit thread_local AddressRange Stack;
  pthread_attr_t Attributes;
  if (Stack.Size || pthread_getattr_np(pthread_self(), &Attributes) != 0)
    return Stack;
  void *Lowest = nullptr;
  std::size_t Size = 0;
  pthread_attr_getstack(&Attributes, &Lowest, &Size);
  pthread_attr_destroy(&Attributes);
  // With `ulimit -s unlimited` the range reaches down to the heap, which then
  // grows into it.
  const std::size_t Plausible = std::min<std::size_t>(Size, 1ULL << 36);
  return Stack = {addressOf(Lowest) + Size - Plausible, Plausible};
}

void ThreadStacks::remove(AddressRange Stack) {
  std::erase(*Stacks.lock(), Stack);
}

bool ThreadStacks::contains(Address Value) {
  return std::ranges::any_of(*Stacks.lock(), [Value](AddressRange Stack) {
    return Stack.contains(Value);
  });
}

} // namespace ompxray
