#include "fixes/DroppedCopies.h"

#include "fixes/FixBuilder.h"

namespace ompxray {

bool isCopyDropped(CheckContext &Ctx, const Allocation &Mapping, const Site *At,
                   std::string_view Direction) {
  using enum MappingEventKind;
  const bool IsIn = Direction == "to";
  if (!At || At->IsFortran || !Mapping.Name || !Mapping.Name->Parts.HasMember ||
      !Mapping.Name->Parts.Length ||
      Mapping.Past.last(IsIn ? CopiedIn : CopiedOut) ||
      Mapping.Past.last(IsIn ? SkippedIn : SkippedOut) == At)
    return false;
  FixBuilder Reader(Ctx, {});
  const auto Written = Reader.directiveAt(At);
  const auto Item = Written ? Reader.itemOf(*Written, Mapping) : std::nullopt;
  const std::string Type = Item ? Written->mapTypeOf(Item->In) : "";
  return Type == "tofrom" || Type == Direction;
}

bool hasDroppedCopy(CheckContext &Ctx, const Allocation &Mapping,
                    const CopyState &State) {
  return std::ranges::any_of(State.Skipped, &SkippedUpdate::IsDropped) ||
         isCopyDropped(Ctx, Mapping, Mapping.CreatedAt, "to");
}

} // namespace ompxray
