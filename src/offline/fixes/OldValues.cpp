#include "offline/fixes/OldValues.h"

#include "offline/fixes/Lengths.h"
#include "source/Tokens.h"

#include <algorithm>

namespace ompxray {
namespace {

/// Whether anything but Name comes back while the directive's mapping lasts.
bool hasOtherResults(const SourceDirective &Maps, const std::string &Name) {
  for (const SourceDirective &Other : Maps.At.directives())
    for (const Clause &In : Other->Clauses)
      for (const WrittenItem &Item : In.Items)
        if ((Maps->has("enter") || Maps.Region->Where.contains(Other.At.At)) &&
            (Other->mapTypeOf(In).ends_with("from") ||
             In.Name == "reduction") &&
            normalized(Item.parts().Base, Maps->IsFortran) != Name)
          return true;
  return false;
}

/// As a reference solution does that repeats a kernel's work in place.
bool readerStoresInto(FixBuilder &Edits, const std::string &Name) {
  for (const SourcePoint &Frame : Edits.outlinedStack())
    for (const Span &Statement :
         Frame.hostCode() ? Frame.hostCode()->Statements : std::vector<Span>{})
      for (const FunctionOutline::Assignment &Store : Frame.Function->Stores)
        if (Store.Name == Name && Statement.contains(Frame.At) &&
            Statement.contains(Store.At))
          return true;
  return false;
}

/// Whether the host code that directly follows an update, or a row of them,
/// names its data, so that those values have had their use.
bool isUsedAtOnce(FixBuilder &Edits, const remedy::FetchResult &Facts) {
  const auto Update = Edits.directiveAt(Facts.FetchedAt);
  const auto Item = Update ? Edits.itemOf(*Update, Facts.Data) : std::nullopt;
  if (!Item)
    return false;
  std::size_t Next = Update->Region->NextStatement;
  for (const SourceDirective &Other : Update->At.directives())
    if (Other.At.At == Next && Other->has("update"))
      Next = Other.Region->NextStatement;
  const std::string Root =
      normalized(Item->Item.parts().Root, (*Update)->IsFortran);
  return std::ranges::any_of(
      Update->At.Function->HostCodes, [&](const auto &Code) {
        return Code.Where.Begin == Next && std::ranges::count(Code.Names, Root);
      });
}

} // namespace

bool mayMeanOldValues(const FixBuilder &Edits,
                      const remedy::FetchResult &Facts) {
  // A builder of its own, so that what it cannot find is no obstacle.
  FixBuilder Probe = Edits;
  if (Facts.WasFetched)
    return !isUsedAtOnce(Probe, Facts);
  const auto Maps = Probe.directiveAt(Facts.Data.MappedAt);
  const auto Item = Maps ? Probe.itemOf(*Maps, Facts.Data) : std::nullopt;
  if (!Item)
    return false;
  const std::string Name =
      normalized(Item->Item.parts().Base, (*Maps)->IsFortran);
  if (Facts.WasSent && readerStoresInto(Probe, Name))
    return true;
  const auto Made = traceAllocation(Maps->At, Name, Facts.Data.Array);
  return (!Made || Made->MayBeSet) && Facts.HostHasPattern &&
         hasOtherResults(*Maps, Name);
}

} // namespace ompxray
