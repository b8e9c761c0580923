// Words the findings about one map item of a directive.
#include "checks/Classify.h"
#include "explain/Wording.h"
#include "support/Text.h"

namespace ompxray {
namespace {

constexpr const char *UnmapOldDataFix =
    "unmap the old data before it is freed or goes out of scope";

void describeItem(DiagnosticBuilder &Out, const DirectiveItem &Facts,
                  std::string Title) {
  const auto [Begin, Size] = Facts.Item.Section;
  const std::string Name = Facts.Item.Name || !Facts.Where.IsFortran
                               ? nameOf(Facts.Item)
                               : "an unnamed variable";
  Out.headline(std::move(Title), Name, Begin);
  if (Size)
    Out.detail("{} is {} bytes at {:#x}", Name, static_cast<std::int64_t>(Size),
               Begin);
  else
    Out.detail("{} = {:#x}", Name, Begin);
  Out.locate(Facts.Where, Facts.DeviceNumber);
}

void describeOverlap(DiagnosticBuilder &Out, const MapItem &Item,
                     const Allocation &Other) {
  const AddressRange Common = Item.Section.intersection(Other.hostRange());
  Out.detail("Only its bytes {} to {} are in {}.",
             Common.Begin - Item.Section.Begin,
             Common.end() - Item.Section.Begin - 1, Out.allocation(Other));
}

/// "write a[0:n] in place of a[0:half] at f.c:3", where the item's names hold
/// there.
std::string mapAllOf(DiagnosticBuilder &Out, const DirectiveItem &Facts,
                     const Allocation &Part) {
  if (!Part.CreatedAt)
    return "map all of it in the first place";
  const Place Mapped = Out.Ctx.Program.locate(*Part.CreatedAt);
  const Variable *Whole = Facts.Item.Name;
  return Whole && Part.Name && Whole->Name != Part.Name->Name &&
                 Facts.Item.Section.contains(Part.hostRange()) &&
                 Out.sharesFunction(*Part.CreatedAt, Out.Result.Location)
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

void describe(DiagnosticBuilder &Out, const SectionOverrun &Facts) {
  constexpr std::array Nouns{"heap object", "global", "local variable"};
  const AddressRange Section = Facts.Item.Section, Object = Facts.Object.Range;
  describeItem(Out, Facts, "section runs outside its object");
  const std::string Target = fmt::format(
      "a {} of {}", Nouns[static_cast<std::size_t>(Facts.Object.Kind)],
      countOf(Object.Size, "byte"));
  const bool IsNegative = static_cast<std::int64_t>(Section.Size) < 0;
  if (IsNegative) {
    Out.detail("Its length is negative. It is in {}.", Target);
    Out.fix("correct the length");
  } else if (Section.Begin < Object.Begin) {
    Out.detail("It begins {} before {}.",
               countOf(Object.Begin - Section.Begin, "byte"), Target);
    Out.fix("correct the first index");
  } else {
    Out.detail("It ends {} past the end of {}.",
               countOf(Section.end() - Object.end(), "byte"), Target);
    const Type *Element = elementTypeOf(
        Out.Ctx, {.Name = Facts.Item.Name, .CreatedAt = &Facts.Where});
    Out.fix(
        "shorten the section{}, or make the object larger{}",
        Element && Element->Size && Section.Begin < Object.end()
            ? " to " + countOf((Object.end() - Section.Begin) / Element->Size,
                               "element")
            : "",
        Facts.Where.IsFortran ? "" : "; a length counts elements, not bytes");
  }
  if (Facts.Reached) {
    Out.detail("It overlaps {}, so the runtime aborts.",
               Out.allocation(*Facts.Reached));
  } else {
    Out.detail("A copy to the device reads, and a copy back overwrites, "
               "whatever lies there.");
  }
  // Fortran's sections do give an end index.
  if (!IsNegative && Facts.looksLikeEndIndex() && !Facts.Where.IsFortran)
    Out.fix("{}{}", remedy::ShortenSection::EndIndexCause,
            withLength(Facts.Item.Name));
}

void describe(DiagnosticBuilder &Out, const MappingExtended &Facts) {
  describeItem(Out, Facts, "map clause extends an existing mapping");
  describeOverlap(Out, Facts.Item, Facts.Other);
  if (Facts.Other.HostDied) {
    Out.detail("That mapping is left over: {}.", Out.death(Facts.Other));
    Out.fix(UnmapOldDataFix);
  } else if (Facts.Other.Target) {
    Out.fix("{}, or release the other mapping before this directive",
            mapAllOf(Out, Facts, Facts.Other));
  } else {
    Out.fix("list one section that covers both, first");
  }
  Out.detail("A mapping cannot grow, so the runtime aborts.");
}

void describe(DiagnosticBuilder &Out, const SectionNotMapped &Facts) {
  const MapItem &Item = Facts.Item;
  const bool Exits = Facts.Where.Kind == Operation::Exit;
  describeItem(Out, Facts,
               Exits ? "release of data that is not mapped"
               : Facts.Where.Kind == Operation::Update
                   ? "update of data that is not mapped"
                   : "data with the present modifier is not mapped");
  if (Facts.Partly) {
    describeOverlap(Out, Item, *Facts.Partly);
    Out.fix("{}, or name only the part that is mapped",
            mapAllOf(Out, Facts, *Facts.Partly));
  } else {
    const PointerFacts Target =
        classify(Out.Ctx, Item.Section.Begin, Facts.DeviceNumber, true);
    Out.detail("It is {}.", Out.address(Target));
    if (std::string Near = Out.neighbourhood(Target);
        Target.Kind != PointerKind::OtherDevice)
      Out.detail(std::move(Near));
    const Site *Unmapped = nullptr;
    if (const auto Tables = Out.Ctx.Tables.lock();
        const auto *Earlier =
            Tables->findReleasedHost(Facts.DeviceNumber, Item.Section.Begin))
      Unmapped = Earlier->Was.hostRange() == Item.Section ? Earlier->ReleasedAt
                                                          : nullptr;
    if (Exits)
      Out.fix("give the enter and exit directives the same conditions, device "
              "and section");
    else if (Item.CopiesBack && Unmapped && Unmapped->Kind == Operation::Exit)
      Out.fix("copy it back before it is unmapped {}, or keep it mapped until "
              "after this directive",
              Out.at("unmapped", Unmapped));
    else
      Out.fix("map it before this directive, and keep it mapped until after");
  }
  Out.detail(Item.MustBePresent
                 ? "It has the present modifier, so the runtime aborts."
             : Exits && !Item.CopiesBack
                 ? "The clause does nothing."
                 : "The directive does nothing, so nothing is copied.");
}

void describe(DiagnosticBuilder &Out, const DanglingMappingReused &Facts) {
  const bool Exits = Facts.Where.Kind == Operation::Exit;
  describeItem(
      Out, Facts,
      Exits
          ? "a device copy is copied back over host data that no longer exists"
          : "new data inherits the device copy of earlier data");
  Out.detail("That address still belongs to {}, although {}.",
             Out.allocation(Facts.Old), Out.death(Facts.Old));
  Out.detail(
      Exits
          ? "The copy overwrites memory that is free, or another object's."
          : "The runtime takes it for present, and kernels get the old copy.");
  Out.fix(UnmapOldDataFix);
}

void describe(DiagnosticBuilder &Out, const FreedBlockUsed &Facts) {
  describeItem(Out, Facts,
               "host data is associated with a block that was freed");
  Out.detail("It belongs to {}.", Out.allocation(Facts.Association));
  Out.detail("That leads to {}.",
             Out.address(classify(Out.Ctx, Facts.Association.Target,
                                  Facts.DeviceNumber, false)));
  Out.fix("call omp_target_disassociate_ptr before omp_target_free");
}

void describe(DiagnosticBuilder &Out, const FreedDataMapped &Facts) {
  describeItem(Out, Facts, "host memory is mapped after it was freed");
  Out.detail("A heap object started there, and has been freed.");
  Out.fix(
      "free it after its last directive, or use the pointer that replaced it");
}

void describe(DiagnosticBuilder &Out, const TaskOutlivedStorage &Facts) {
  describeItem(Out, Facts, "a deferred task maps data that no longer exists");
  Out.detail("{} while the nowait task was waiting to run.",
             Facts.FreedAt ? "It was freed " + Out.at("freed", Facts.FreedAt)
                           : "Its function returned");
  if (Facts.Item.Name && Facts.Item.Name->IsOnlyPrivate)
    Out.detail("{} is private, so it needs no mapping. That flang maps it all "
               "the same is flang's fault.",
               Facts.Item.Name->Name);
  Out.fix("wait for the task, with taskwait, before the data is freed or goes "
          "out of scope");
}

} // namespace ompxray
