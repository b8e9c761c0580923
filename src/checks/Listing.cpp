#include "checks/Listing.h"

#include "checks/Classify.h"
#include "checks/Narrator.h"
#include "checks/PointerAdvice.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray {
namespace {

std::string headingOf(Evidence &Known, std::string_view Contents,
                      const Launch &Within) {
  return fmt::format("{} of the {} {}, {}", Contents,
                     Within.isKernel() ? "launch" : "directive",
                     phraseOf(Known.Program.locate(*Within.Where)),
                     Narrator(Known).device(Within.DeviceNumber));
}

std::string resolutionOf(Evidence &Known, const Launch &Within,
                         const Argument &Item) {
  const PointerFacts Facts =
      classify(Known, Item.Value, Within.DeviceNumber, isTranslated(Item.How));
  const Address Received =
      Item.Target ? Item.Target : (Item.NullIfUnmapped ? 0 : Item.Value);
  return fmt::format("{} = {:#x} -> {:#x}, {}; it is {}", pathOf(Within, Item),
                     Item.Value, Received, phraseOf(Item),
                     Narrator(Known).address(Facts));
}

} // namespace

Listing listPointers(Evidence &Known, const Launch &Within,
                     std::span<const Suspect> Suspects) {
  Listing List{headingOf(Known, "pointers", Within), {}};
  for (std::size_t Index = 0; Index < Within.Arguments.size(); ++Index) {
    const Argument &Item = Within.Arguments[Index];
    if ((!isPointer(Item.How) && Item.How != Route::Storage) ||
        (Item.How == Route::Word && !couldBeAddress(Item.Value)))
      continue;
    const auto Verdict = std::ranges::find(Suspects, Index, &Suspect::Index);
    List.Lines.push_back(fmt::format(
        "{}: {}", Verdict == Suspects.end() ? "ok" : nameOf(Verdict->level()),
        resolutionOf(Known, Within, Item)));
  }
  return List;
}

Listing listSections(Evidence &Known, const Launch &Within) {
  Listing List{headingOf(Known, "zero-length sections", Within), {}};
  for (const Argument &Item : Within.Arguments)
    if (isZeroLengthSection(Item.How))
      List.Lines.push_back(fmt::format("{}: {}",
                                       Item.Target ? "mapped" : "unmapped",
                                       resolutionOf(Known, Within, Item)));
  return List;
}

} // namespace ompxray
