#include "fixes/OldValues.h"

#include "fixes/Lengths.h"
#include "fixes/Tokens.h"
#include "support/SafeRead.h"

#include <algorithm>

namespace ompxray {
namespace {

/// Whether the start of the host's copy is more than one value repeated.
bool hasPattern(AddressRange Host) {
  constexpr std::size_t MaxCompared = 1 << 20;
  const std::size_t Period =
      Host.Size > 2 * sizeof(double) ? sizeof(double) : 1;
  std::vector<std::byte> Bytes(std::min(Host.Size, MaxCompared));
  return !safeRead(Host.Begin, Bytes) ||
         !std::equal(Bytes.begin() + Period, Bytes.end(), Bytes.begin());
}

/// Whether anything but Name comes back while the directive's mapping lasts.
bool hasOtherResults(const SourceDirective &Maps, const std::string &Name) {
  const auto *Region = Maps.has("enter") ? nullptr : Maps.At.region();
  for (const auto &[At, Other] : Maps.At.directives())
    for (const Clause &In : Other.Clauses)
      for (const WrittenItem &Item : In.Items)
        if ((!Region || Region->Where.contains(At.At)) &&
            (Other.mapTypeOf(In).ends_with("from") || In.Name == "reduction") &&
            normalized(Item.parts().Base, Maps.IsFortran) != Name)
          return true;
  return false;
}

/// As a reference solution does that repeats a kernel's work in place.
bool readerStoresInto(FixBuilder &Edits, const HostRead &Read,
                      const std::string &Name) {
  for (const Spot &Frame : Edits.outlinedStack(Read.Code))
    for (const Span &Statement :
         Frame.run() ? Frame.run()->Statements : std::vector<Span>{})
      for (const FunctionOutline::Assignment &Store : Frame.Function->Stores)
        if (Store.Name == Name && Statement.contains(Frame.At) &&
            Statement.contains(Store.At))
          return true;
  return false;
}

/// Whether the host code that directly follows an update names its data, so
/// that those values have had their use.
bool isUsedAtOnce(FixBuilder &Edits, const Site *Fetched,
                  const Allocation &Mapping) {
  const auto Update = Edits.directiveAt(Fetched);
  const auto Item = Update ? Edits.itemOf(*Update, Mapping) : std::nullopt;
  if (!Item || !Update->At.Function)
    return false;
  const SourceFile &File = Update->At.source();
  unsigned Next = Update->LastLine + 1;
  const auto IsPassedOver = [&File](unsigned Line) {
    const auto Words = tokensOf(File.textOf(File.line(Line)));
    const auto Other = readDirective(File, Line);
    return Other ? Other->has("update")
                 : Words.empty() || Words[0] == (File.IsFortran ? "!" : "/");
  };
  while (File.line(Next).Begin < File.Text.size() && IsPassedOver(Next))
    ++Next;
  const std::size_t Begin =
      File.line(Next).Begin + File.indentationOf(Next).size();
  const std::string Root = Item->Item.parts().Root;
  return std::ranges::any_of(Update->At.Function->Runs, [&](const auto &Run) {
    return Run.Where.Begin == Begin &&
           std::ranges::count(tokensOf(File.textOf(Run.Where)), Root);
  });
}

} // namespace

bool mayMeanOldValues(FixBuilder &Edits, const HostRead &Read) {
  const Allocation &Mapping = Read.Mapping;
  // A builder of its own, so that what it cannot find is no obstacle.
  FixBuilder Probe = Edits;
  const auto Maps = Probe.directiveAt(Mapping.CreatedAt);
  const auto Item = Maps ? Probe.itemOf(*Maps, Mapping) : std::nullopt;
  const auto Now = Edits.Ctx.currentFormOf(Mapping);
  if (const Site *Fetched = Now.Past.last(MappingEventKind::CopiedOut))
    return !isUsedAtOnce(Probe, Fetched, Mapping);
  if (!Item)
    return false;
  const std::string Name = normalized(Item->Item.parts().Base, Maps->IsFortran);
  if (Now.Past.last(MappingEventKind::CopiedIn) &&
      readerStoresInto(Probe, Read, Name))
    return true;
  const auto Made =
      traceAllocation(Edits.Ctx, Maps->At, Name, Mapping.HostBase);
  return (!Made || Made->MayBeSet) && hasPattern(Mapping.hostRange()) &&
         hasOtherResults(*Maps, Name);
}

} // namespace ompxray
