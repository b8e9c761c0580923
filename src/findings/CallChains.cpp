#include "findings/CallChains.h"

#include "support/LoadedObjects.h"
#include "symbols/CallStack.h"
#include "symbols/LlvmNames.h"

namespace ompxray {

std::vector<Place> callChainOf(CheckContext &Ctx, const Site &Where) {
  if (Where.Api != Vendor::None) {
    std::vector<Place> Chain = Ctx.Program.nativeCallChain(Where);
    Chain.erase(
        std::remove_if(Chain.begin() + 1, Chain.end(),
                       [](const Place &Call) { return Call.File.empty(); }),
        Chain.end());
    return Chain;
  }
  std::vector<Place> Chain = Ctx.Program.inlinedCallersOf(Where);
  Chain.insert(Chain.begin(), Ctx.Program.locate(Where));
  // flang's data directives know the main program by its own name.
  const std::vector<Place> Own = Where.IsFortran
                                     ? Ctx.Program.callsAt(Where.ReturnAddress)
                                     : std::vector<Place>();
  const bool IsInMain = !Own.empty() && Own.back().Function == "main";
  for (const Address Caller :
       Where.Stack.empty() ? callersOf(Where.ReturnAddress) : Where.Stack) {
    if (IsInMain || Chain.back().Function == "main")
      break;
    if (!isInSystemLibrary(Caller))
      for (Place &Call : Ctx.Program.callsAt(Caller))
        Chain.push_back(std::move(Call));
  }
  // Frames of the compiler or the standard library, or with no source, add
  // nothing.
  Chain.erase(std::remove_if(Chain.begin() + 1, Chain.end(),
                             [](const Place &Call) {
                               return Call.File.empty() ||
                                      isInStandardLibrary(Call) ||
                                      llvm_names::isGenerated(Call.Function);
                             }),
              Chain.end());
  Chain.erase(std::unique(Chain.begin(), Chain.end()), Chain.end());
  while (Chain.size() > 1 &&
         (Chain[0].File.ends_with("ompxray.hpp") ||
          (Chain[0].File.empty() && Where.Kind == Operation::ApiCall)))
    Chain.erase(Chain.begin());
  return Chain;
}

std::vector<Place> hostFramesAt(CheckContext &Ctx, Address Code) {
  const Site &Own = Ctx.siteOf(Code);
  std::vector<Place> Frames{Ctx.Program.locate(Own)};
  bool IsOutside = false;
  for (Place &Call : callChainOf(Ctx, {.ReturnAddress = Code})) {
    // A parallel region seems to be called by its own function.
    if (IsOutside && Call.Function != Frames.back().Function)
      Frames.push_back(Call);
    IsOutside |= Call == Frames[0];
  }
  return Frames;
}

} // namespace ompxray
