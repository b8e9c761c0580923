// Words the findings about one map item of a directive.
#include "checks/Classify.h"
#include "explain/Wording.h"
#include "support/Text.h"

namespace ompxray {
namespace {

constexpr const char *UnmapOldDataFix =
    "unmap the old data before it is freed or goes out of scope";

void describeItem(DiagnosticBuilder &Text, const DirectiveItem &Facts,
                  std::string Title) {
  const auto [Begin, Size] = Facts.Item.Section;
  const std::string Name = nameOf(Facts.Item);
  Text.headline(std::move(Title), Name, Begin);
  if (Size)
    Text.detail("{} is {} bytes at {:#x}", Name,
                static_cast<std::int64_t>(Size), Begin);
  else
    Text.detail("{} = {:#x}", Name, Begin);
  Text.locate(Facts.Where, Facts.DeviceNumber);
}

void describeOverlap(DiagnosticBuilder &Text, const MapItem &Item,
                     const Allocation &Other) {
  const AddressRange Common = Item.Section.intersection(Other.hostRange());
  Text.detail("Only its bytes {} to {} are in {}.",
              Common.Begin - Item.Section.Begin,
              Common.end() - Item.Section.Begin - 1, Text.allocation(Other));
}

/// "write a[0:n] in place of a[0:half] at f.c:3", where the item's names hold
/// there.
std::string mapAllOf(DiagnosticBuilder &Text, const DirectiveItem &Facts,
                     const Allocation &Part) {
  if (!Part.CreatedAt)
    return "map all of it in the first place";
  const Place Mapped = Text.Ctx.Program.locate(*Part.CreatedAt);
  const Variable *Whole = Facts.Item.Name;
  return Whole && Part.Name && Whole->Name != Part.Name->Name &&
                 Facts.Item.Section.contains(Part.hostRange()) &&
                 Mapped.Function == Text.Result.Location.Function
             ? fmt::format("write {} in place of {} {}", Whole->Name,
                           Part.Name->Name, phraseOf(Mapped))
             : "map all of it " + phraseOf(Mapped);
}

/// "write a[first:end - first]" for "a[first:end]".
std::string withLength(const Variable *Section) {
  if (!Section || !Section->Parts.Lower)
    return "subtract the first index";
  const std::string &First = *Section->Parts.Lower;
  return fmt::format(
      "write {} - {}]", Section->Name.substr(0, Section->Name.size() - 1),
      First.find(' ') == std::string::npos ? First : "(" + First + ")");
}

} // namespace

void describe(DiagnosticBuilder &Text, const SectionOverrun &Facts) {
  constexpr std::array Nouns{"heap object", "global", "local variable"};
  const AddressRange Section = Facts.Item.Section, Object = Facts.Object.Range;
  describeItem(Text, Facts, "section runs outside its object");
  const std::string Target = fmt::format(
      "a {} of {}", Nouns[static_cast<std::size_t>(Facts.Object.Kind)],
      countOf(Object.Size, "byte"));
  const bool IsNegative = static_cast<std::int64_t>(Section.Size) < 0;
  if (IsNegative) {
    Text.detail("Its length is negative. It is in {}.", Target);
    Text.fix("correct the length");
  } else if (Section.Begin < Object.Begin) {
    Text.detail("It begins {} before {}.",
                countOf(Object.Begin - Section.Begin, "byte"), Target);
    Text.fix("correct the first index");
  } else {
    Text.detail("It ends {} past the end of {}.",
                countOf(Section.end() - Object.end(), "byte"), Target);
    const Type *Element = elementTypeOf(
        Text.Ctx, {.Name = Facts.Item.Name, .CreatedAt = &Facts.Where});
    Text.fix(
        "shorten the section{}, or make the object larger{}",
        Element && Element->Size && Section.Begin < Object.end()
            ? " to " + countOf((Object.end() - Section.Begin) / Element->Size,
                               "element")
            : "",
        Facts.Where.IsFortran ? "" : "; a length counts elements, not bytes");
  }
  if (Facts.Reached) {
    Text.detail("It overlaps {}, so the runtime aborts.",
                Text.allocation(*Facts.Reached));
  } else {
    Text.detail("A copy to the device reads, and a copy back overwrites, "
                "whatever lies there.");
  }
  // Fortran's sections do give an end index.
  if (!IsNegative && Facts.looksLikeEndIndex() && !Facts.Where.IsFortran)
    Text.fix("{}{}", remedy::ShortenSection::EndIndexCause,
             withLength(Facts.Item.Name));
}

void describe(DiagnosticBuilder &Text, const MappingExtended &Facts) {
  describeItem(Text, Facts, "map clause extends an existing mapping");
  describeOverlap(Text, Facts.Item, Facts.Other);
  if (Facts.Other.HostDied) {
    Text.detail("That mapping is left over: {}.", Text.death(Facts.Other));
    Text.fix(UnmapOldDataFix);
  } else if (Facts.Other.Target) {
    Text.fix("{}, or release the other mapping before this directive",
             mapAllOf(Text, Facts, Facts.Other));
  } else {
    Text.fix("list one section that covers both, first");
  }
  Text.detail("A mapping cannot grow, so the runtime aborts.");
}

void describe(DiagnosticBuilder &Text, const SectionNotMapped &Facts) {
  const MapItem &Item = Facts.Item;
  const bool Exits = Facts.Where.Kind == Operation::Exit;
  describeItem(Text, Facts,
               Exits ? "release of data that is not mapped"
               : Facts.Where.Kind == Operation::Update
                   ? "update of data that is not mapped"
                   : "data with the present modifier is not mapped");
  if (Facts.Partly) {
    describeOverlap(Text, Item, *Facts.Partly);
    Text.fix("{}, or name only the part that is mapped",
             mapAllOf(Text, Facts, *Facts.Partly));
  } else {
    const PointerFacts Target =
        classify(Text.Ctx, Item.Section.Begin, Facts.DeviceNumber, true);
    Text.detail("It is {}.", Text.address(Target));
    if (std::string Near = Text.neighbourhood(Target);
        Target.Kind != PointerKind::OtherDevice)
      Text.detail(std::move(Near));
    const Site *Unmapped = nullptr;
    if (const auto Tables = Text.Ctx.Tables.lock();
        const auto *Earlier =
            Tables->findReleasedHost(Facts.DeviceNumber, Item.Section.Begin))
      Unmapped = Earlier->Was.hostRange() == Item.Section ? Earlier->ReleasedAt
                                                          : nullptr;
    if (Exits)
      Text.fix("give the enter and exit directives the same conditions, device "
               "and section");
    else if (Item.CopiesBack && Unmapped && Unmapped->Kind == Operation::Exit)
      Text.fix("copy it back before it is unmapped {}, or keep it mapped until "
               "after this directive",
               Text.at("unmapped", Unmapped));
    else
      Text.fix("map it before this directive, and keep it mapped until after");
  }
  Text.detail(Item.MustBePresent
                  ? "It has the present modifier, so the runtime aborts."
              : Exits && !Item.CopiesBack
                  ? "The clause does nothing."
                  : "The directive does nothing, so nothing is copied.");
}

void describe(DiagnosticBuilder &Text, const DanglingMappingReused &Facts) {
  const bool Exits = Facts.Where.Kind == Operation::Exit;
  describeItem(
      Text, Facts,
      Exits
          ? "a device copy is copied back over host data that no longer exists"
          : "new data inherits the device copy of earlier data");
  Text.detail("That address still belongs to {}, although {}.",
              Text.allocation(Facts.Old), Text.death(Facts.Old));
  Text.detail(
      Exits
          ? "The copy overwrites memory that is free, or another object's."
          : "The runtime takes it for present, and kernels get the old copy.");
  Text.fix(UnmapOldDataFix);
}

void describe(DiagnosticBuilder &Text, const FreedBlockUsed &Facts) {
  describeItem(Text, Facts,
               "host data is associated with a block that was freed");
  Text.detail("It belongs to {}.", Text.allocation(Facts.Association));
  Text.detail("That leads to {}.",
              Text.address(classify(Text.Ctx, Facts.Association.Target,
                                    Facts.DeviceNumber, false)));
  Text.fix("call omp_target_disassociate_ptr before omp_target_free");
}

void describe(DiagnosticBuilder &Text, const FreedDataMapped &Facts) {
  describeItem(Text, Facts, "host memory is mapped after it was freed");
  Text.detail("A heap object started there, and has been freed.");
  Text.fix(
      "free it after its last directive, or use the pointer that replaced it");
}

void describe(DiagnosticBuilder &Text, const TaskOutlivedStorage &Facts) {
  describeItem(Text, Facts, "a deferred task maps data that no longer exists");
  Text.detail("{} while the nowait task was waiting to run.",
              Facts.FreedAt ? "It was freed " + Text.at("freed", Facts.FreedAt)
                            : "Its function returned");
  Text.fix("wait for the task, with taskwait, before the data is freed or goes "
           "out of scope");
}

} // namespace ompxray
