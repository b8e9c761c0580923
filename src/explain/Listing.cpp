#include "explain/Listing.h"

#include "checks/Classify.h"
#include "explain/Wording.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

std::string headingOf(CheckContext &Ctx, std::string_view Contents,
                      const Launch &L) {
  return fmt::format("{} of the {} {}, {}", Contents,
                     L.isKernel() ? "launch" : "directive",
                     phraseOf(Ctx.Program.locate(*L.Where)),
                     Describer(Ctx).device(L.DeviceNumber));
}

std::string resolutionOf(CheckContext &Ctx, const Launch &L,
                         const Argument &Item) {
  const PointerFacts Facts =
      classify(Ctx, Item.Value, L.DeviceNumber, isTranslated(Item.PassedAs));
  const Address Received =
      Item.Target ? Item.Target : (Item.NullIfUnmapped ? 0 : Item.Value);
  return fmt::format("{} = {:#x} -> {:#x}, {}; it is {}", pathOf(L, Item),
                     Item.Value, Received, phraseOf(Item),
                     Describer(Ctx).address(Facts));
}

} // namespace

Listing listPointers(CheckContext &Ctx, const Launch &L,
                     std::span<const BadPointer> BadPointers) {
  Listing List{headingOf(Ctx, "pointers", L), {}};
  for (const Argument &Item : L.Arguments) {
    const Type *Object = Ctx.Program.referentOf(Item);
    if (Object && !isPointer(Item.PassedAs) &&
        Item.Position != Argument::None &&
        (Item.PassedAs == Route::PrivateCopy ||
         Object->Kind == TypeKind::Closure) &&
        !Object->Fields.empty()) {
      const Listing Captures = listCaptures(Ctx, L, Item, BadPointers);
      List.Lines.push_back(Captures.Heading);
      for (const std::string &Line : Captures.Lines)
        List.Lines.push_back("  " + Line);
    } else if ((Item.mayBePointer() || Item.PassedAs == Route::Storage) &&
               !(isCapture(Item.PassedAs) && Item.Declared)) {
      List.Lines.push_back(
          fmt::format("{}: {}", verdictOn(pathOf(L, Item), L, BadPointers),
                      resolutionOf(Ctx, L, Item)));
    }
  }
  for (const BadPointer &Pointer : BadPointers)
    if (Pointer.Inside && (Pointer.Inside->Holder || !Pointer.Inside->Of))
      List.Lines.push_back(fmt::format(
          "{}: {} = {:#x} in the device copy; it is {}",
          nameOf(Pointer.level()), Pointer.Inside->Path.Text,
          Pointer.Facts.Value, Describer(Ctx).address(Pointer.Facts)));
  return List;
}

Listing listSections(CheckContext &Ctx, const Launch &L) {
  Listing List{headingOf(Ctx, "zero-length sections", L), {}};
  for (const Argument &Item : L.Arguments)
    if (isZeroLengthSection(Item.PassedAs))
      List.Lines.push_back(fmt::format("{}: {}",
                                       Item.Target ? "mapped" : "unmapped",
                                       resolutionOf(Ctx, L, Item)));
  return List;
}

} // namespace ompxray
