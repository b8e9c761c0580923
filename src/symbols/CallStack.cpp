#include "symbols/CallStack.h"

#include <unwind.h>

namespace ompxray {

std::vector<Address> callersOf(Address ReturnAddress) {
  struct Search {
    Address Wanted;
    bool Passed = false;
    std::vector<Address> Callers;
  } State{ReturnAddress};
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Data) {
        Search &Found = *static_cast<Search *>(Data);
        const Address Here = _Unwind_GetIP(Frame);
        if (Found.Passed)
          Found.Callers.push_back(Here);
        Found.Passed |= Here == Found.Wanted;
        return Found.Callers.size() < MaxStackDepth ? _URC_NO_REASON
                                                    : _URC_END_OF_STACK;
      },
      &State);
  return State.Callers;
}

} // namespace ompxray
