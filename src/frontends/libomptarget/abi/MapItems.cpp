#include "frontends/libomptarget/abi/MapItems.h"

namespace ompxray {

MapItem mapItemOf(const RawMapItem &Item,
                  std::span<const RawMapItem> Siblings) {
  const bool IsPart =
      Item.hasAny(abi::MemberOf) && !Item.hasAny(abi::PointerAndObject);
  const auto At = [Siblings](int Index) {
    return Index >= 0 && Index < std::ssize(Siblings) ? Siblings[Index]
                                                      : RawMapItem{};
  };
  // A parent comes right before its first member.
  const bool IsParent = At(Item.Ordinal + 1).parent() == Item.Ordinal &&
                        !At(Item.Ordinal + 1).isCapture();
  return {.Section = Item.Section,
          .Base = Item.sectionBase(),
          .Name = Item.Name,
          .Ordinal = Item.Ordinal,
          .MayOverlap = Item.hasAny(abi::Implicit) || Item.HasMapper,
          .MustBePresent = Item.hasAny(abi::Present),
          .CopiesIn = Item.hasAny(abi::To),
          .CopiesBack = Item.hasAny(abi::From),
          .IsPart = IsPart,
          .IsCompilerAdded = IsParent || (IsPart && At(Item.parent()).From ==
                                                        Origin::Descriptor)};
}

} // namespace ompxray
