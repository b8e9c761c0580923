#include "checks/Listing.h"

#include "checks/CaptureListing.h"
#include "checks/Classify.h"
#include "checks/Narrator.h"
#include "checks/PointerAdvice.h"
#include "checks/Signature.h"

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
  for (const Argument &Item : Within.Arguments) {
    const Type *Object = referentOf(Known.Program, Item);
    if (Object && !isPointer(Item.How) && Item.Position != Argument::None &&
        (Item.How == Route::PrivateCopy || Object->Is == Type::Kind::Closure) &&
        !Object->Fields.empty()) {
      const Listing Captures = listCaptures(Known, Within, Item, Suspects);
      List.Lines.push_back(Captures.Heading);
      for (const std::string &Line : Captures.Lines)
        List.Lines.push_back("  " + Line);
    } else if ((isPointer(Item.How) || Item.How == Route::Storage) &&
               !(isCapture(Item.How) && Item.Declared) &&
               (Item.How != Route::Word || couldBeAddress(Item.Value))) {
      List.Lines.push_back(fmt::format(
          "{}: {}", verdictOn(pathOf(Within, Item), Within, Suspects),
          resolutionOf(Known, Within, Item)));
    }
  }
  for (const Suspect &Pointer : Suspects)
    if (Pointer.Inside && (Pointer.Inside->Holder || !Pointer.Inside->Of))
      List.Lines.push_back(fmt::format(
          "{}: {} = {:#x} in the device copy; it is {}",
          nameOf(Pointer.level()), Pointer.Inside->Path, Pointer.Facts.Value,
          Narrator(Known).address(Pointer.Facts)));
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
