#include "findings/CheckContext.h"

#include "symbols/CallStack.h"

namespace ompxray {

const Site &CheckContext::siteOf(Address Caller) {
  std::vector<Address> Stack = callersOf(Caller);
  Stack.insert(Stack.begin(), Caller);
  const std::size_t Key = hashOfRange(Stack);
  if (const auto Known = CallSites.lock(); Known->contains(Key))
    return Known->at(Key);
  const Site New = Program.firstOwnCall(Stack);
  return CallSites.lock()->try_emplace(Key, New).first->second;
}

} // namespace ompxray
