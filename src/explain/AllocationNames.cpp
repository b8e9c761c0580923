#include "explain/AllocationNames.h"

#include "findings/CallChains.h"
#include "source/SourceFile.h"
#include "source/WrittenNames.h"

#include <fmt/format.h>

namespace ompxray {

static Place placeOfAllocator(CheckContext &Ctx,
                              const RecordedAllocation &Data) {
  for (const Place &Call : Data.Allocator ? Ctx.Program.callsAt(Data.Allocator)
                                          : std::vector<Place>())
    if (Call.Line && !isInStandardLibrary(Call))
      return Call;
  return {};
}

std::pair<std::string, Place> nameOfAllocation(CheckContext &Ctx,
                                               const RecordedAllocation &Data) {
  const Place Allocated = placeOfAllocator(Ctx, Data);
  // A function that only allocates has one name for many arrays.
  const bool IsOfUser =
      std::ranges::any_of(Data.Steps, [&](const RecordedStep &Step) {
        return !Step.isOnHost() &&
               std::ranges::count(callChainOf(Ctx, Step.Through),
                                  Allocated.Function, &Place::Function);
      });
  std::string Name =
      IsOfUser && Allocated.Column
          ? variableSetAt(sourceLinesFrom(Allocated, 1), Allocated.Column)
          : "";
  if (Name.empty() && Data.Name)
    Name = Data.Name->Parts.Base;
  return {std::move(Name), Allocated};
}

std::string linesThatUse(CheckContext &Ctx, const RecordedAllocation &Data) {
  const Place Allocated = placeOfAllocator(Ctx, Data);
  std::vector<std::vector<Place>> Chains;
  for (const RecordedStep &Step : Data.Steps)
    if (!Step.isOnHost())
      Chains.push_back(callChainOf(Ctx, Step.Through));
  for (const std::string &Function :
       {Allocated.Function, Chains.empty() ? "" : Chains[0].back().Function}) {
    std::vector<Place> Lines;
    for (const std::vector<Place> &Chain : Chains)
      if (const auto Call =
              std::ranges::find(Chain, Function, &Place::Function);
          Call != Chain.end() && Call->Line)
        Lines.push_back(*Call);
    if (Lines.empty() || Lines.size() != Chains.size())
      continue;
    const auto [First, Last] = std::ranges::minmax(Lines, {}, &Place::Line);
    return fmt::format(
        "{}:{}{} in {}", First.File, First.Line,
        Last.Line == First.Line ? "" : fmt::format(" to {}", Last.Line),
        Function);
  }
  return {};
}

} // namespace ompxray
