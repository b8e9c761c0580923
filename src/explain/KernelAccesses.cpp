// Words a rebuilt kernel's bad accesses.
#include "explain/AccessNames.h"
#include "explain/ClauseAdvice.h"
#include "explain/Explain.h"
#include "explain/MissedCopies.h"
#include "explain/Wording.h"
#include "support/Text.h"

namespace ompxray {
namespace {

const char *verbOf(const KernelAccess &Access) {
  return std::array{"reads", "writes", "updates",
                    "calls"}[static_cast<std::size_t>(Access.Kind)];
}

/// Says who accessed Object, where, and in which launch.
void describeAccess(DiagnosticBuilder &Text, const KernelAccess &Access,
                    const std::string &Object) {
  const std::vector<Place> Frames =
      framesOf(Text.Ctx, Access.Where, *Access.L.Where);
  Text.detail("thread {} of team {} {} {} {}", Access.Thread, Access.Team,
              verbOf(Access), Object, phraseWithFunction(Frames[0]));
  for (const Place &Call : std::span(Frames).subspan(1))
    Text.detail(Text.callerLine(Call));
  Text.locate(*Access.L.Where, Access.L.DeviceNumber);
  Text.Result.Location = Frames[0];
  if (Frames.size() > 1 && Text.Result.Caller == Place{})
    Text.Result.Caller = Frames[1];
}

void describeByAddress(DiagnosticBuilder &Text, const KernelAccess &Access,
                       std::string_view What) {
  const auto [Begin, Size] = Access.Bytes;
  Text.headline(fmt::format("kernel {} {}", verbOf(Access), What), "", Begin);
  describeAccess(
      Text, Access,
      Access.Kind == AccessKind::Call
          ? fmt::format("{:#x}", Begin)
          : fmt::format("{} at {:#x}", countOf(Size, "byte"), Begin));
}

void describeByElement(DiagnosticBuilder &Text, const SectionAccess &Access,
                       std::string Title) {
  const std::vector<Place> Frames =
      framesOf(Text.Ctx, Access.Where, *Access.L.Where);
  const bool IsBaseInside = Access.Section.targetRange().contains(Access.Base);
  ElementName Element = nameAccess(Text, {Access.Section, Access.Bytes, Frames,
                                          IsBaseInside ? Access.Base : 0});
  // Memory that has no name takes that of the kernel's pointer to it.
  const std::vector<Argument> &Arguments = Access.L.Arguments;
  const auto Pointer =
      std::ranges::find_if(Arguments, [&Access](const Argument &Item) {
        const Address Received = Item.Target ? Item.Target : Item.Value;
        return (isPointer(Item.PassedAs) || Item.PassedAs == Route::Storage) &&
               ((Received && Received == Access.Base) ||
                Access.Section.targetRange().contains(Received));
      });
  if (Element.InBinary && Element.InBinary->Variable.empty() &&
      Pointer != Arguments.end())
    Element.InBinary->Variable = pathOf(Access.L, *Pointer);
  if (Element.Path.empty() && Pointer != Arguments.end()) {
    Element.Path = pathOf(Access.L, *Pointer);
    Element.Phrase += " through " + Element.Path;
  }
  Text.headline(std::move(Title), Element, Access.Bytes.Begin);
  describeAccess(Text, Access,
                 fmt::format("{} ({})", Element.Phrase,
                             countOf(Access.Bytes.Size, "byte")));
}

/// Empty for a block.
AddressRange hostSideOf(AddressRange Bytes, const Allocation &Section) {
  return bothCopiesOf(Bytes, Section)[1];
}

/// Reader is the launch that first read it.
void describeUnset(DiagnosticBuilder &Text, const Allocation &Section,
                   AddressRange Bytes, const CopyState &State,
                   const Site &Reader) {
  Text.detail("No copy and no kernel has set this part of {}.",
              Text.allocation(Section));
  const Site *Skipped = Section.Past.last(MappingEventKind::SkippedIn);
  if (Skipped)
    Text.detail("It was NOT copied {}, as it was present.",
                Text.at("skipped", Skipped));
  if (State.HostWriter)
    Text.detail("The host wrote to that section {}, after it was mapped.",
                Text.at("written", &Text.Ctx.siteOf(State.HostWriter)));
  const auto Update = [&] {
    return Text.updateOf(Section, "to", Text.Ctx.Program.locate(Reader));
  };
  const std::string Retype =
      State.HostWriter
          ? ""
          : newMapTypeFor(Text, Section, true, Section.IsMappedFrom);
  if (Section.isBlock())
    Text.fix("fill it with omp_target_memcpy, or in a kernel, first");
  else if (!Retype.empty())
    Text.fix("{}, or set it on the device first", Retype);
  else if (State.HostWriter || Skipped ||
           (Section.CreatedAt != &Reader && Reader.Kind == Operation::Launch &&
            Text.isFromAllocator(Section)))
    Text.fix("add {} before the kernel {}", Update(),
             phraseOf(Text.Ctx.Program.locate(Reader)));
  else
    Text.fix("copy {} to the device where it is mapped, or set it on the "
             "device first",
             Section.Name ? Section.Name->Name : "it");
  describeDroppedCopy(Text, Section, Section.CreatedAt, true);
  describeSkippedUpdates(Text, Section, State, hostSideOf(Bytes, Section),
                         true);
}

void describeUse(DiagnosticBuilder &Text, const KernelAccess &Read,
                 const Place &UsedAt) {
  const Place Use = framesOf(Text.Ctx, {UsedAt}, *Read.L.Where)[0];
  if (UsedAt.Line && (Use.Line != Text.Result.Location.Line ||
                      Use.File != Text.Result.Location.File))
    Text.detail("The value, or a result of it, is used {}.",
                Text.at("read", Use));
}

void describeUnsetVariable(DiagnosticBuilder &Text, const std::string &Name) {
  Text.detail("{} is the kernel's own variable or private copy, and nothing "
              "has set it.",
              Name);
  Text.fix("give {} a value before it is read; if it is listed as private and "
           "needs the original's value, write firstprivate",
           Name);
}

void describeIfSkipped(DiagnosticBuilder &Text, const KernelAccess &Access) {
  if (Access.WasSkipped)
    Text.detail(Access.Kind == AccessKind::Read
                    ? "ompxray gave the kernel zeros instead."
                    : "ompxray skipped the access.");
}

void describeOverwritten(DiagnosticBuilder &Text,
                         const StaleDeviceRead &Facts) {
  const HostRead &Lost = *Facts.LostEarlier;
  describeByElement(Text, Facts, OverwrittenResultHeadline);
  describeOverwritingCopy(Text, Lost, Facts.Section);
  describeSkippedUpdates(Text, Facts.Section, Facts.State,
                         hostSideOf(Facts.Bytes, Facts.Section), false);
  Text.Result.Doubt = "The program may mean to reset the device's copy, and to "
                      "start again from its input.";
  Text.fix("{}, or limit it to what the host has changed",
           Lost.OverwrittenAt->Kind == Operation::Update
               ? "remove that update"
               : "drop always from that map clause");
}

} // namespace

void describe(DiagnosticBuilder &Text, const ForeignAccess &Facts) {
  const PointerFacts &Target = Facts.Facts;
  const bool IsHost = Target.isHostAddress();
  describeByAddress(Text, Facts,
                    Target.Kind == PointerKind::Freed ? "released memory"
                    : !IsHost                        ? "another device's memory"
                    : Facts.Kind == AccessKind::Call ? "host code"
                                                     : "host memory");
  if (Facts.Carrier) {
    const Diagnostic Carried =
        explain(Text.Ctx, findingFor(Facts.L, *Facts.Carrier));
    Text.Result.Variable = Carried.Variable;
    if (!Facts.CarrierInBinary.empty())
      Text.Result.InBinary = {Facts.CarrierInBinary};
    Text.detail("The address came from {}.", Carried.Details[0]);
    for (const RelatedPlace &Other : Carried.Related)
      Text.at(Other.Role, Other.Where);
    Text.Result.Fix = Carried.Fix;
    if (const std::string Clause =
            newClauseFor(Text, Facts.L, *Facts.Carrier, &Facts);
        !Clause.empty())
      Text.Result.Fix = Clause;
  } else {
    Text.Result.Variable = Target.Alloc ? variableOf(*Target.Alloc) : "";
    Text.fix("map the data, and have the kernel reach it through a mapped or "
             "attached pointer");
  }
  const bool IsUnmapped = IsHost && !Target.Alloc;
  Text.detail("It is {}{}.", Text.address(Target),
              IsUnmapped ? ", and not mapped" : "");
  if (IsUnmapped)
    Text.detail(Text.neighbourhood(Target));
  if (IsHost && Facts.L.On.IsCpu)
    Text.detail("On a GPU, this access faults.");
  Text.detail(Text.downgradeReason());
  describeIfSkipped(Text, Facts);
}

void describe(DiagnosticBuilder &Text, const NullAccess &Facts) {
  describeByAddress(Text, Facts, "through a null pointer");
  for (const Argument &Item : Facts.L.Arguments)
    if (isPointer(Item.PassedAs) && Item.PassedAs != Route::Word && Item.Used &&
        (!Item.Value || (Item.NullIfUnmapped && !Item.Target))) {
      Text.detail("{} is null in the kernel; it is {}.", pathOf(Facts.L, Item),
                  phraseOf(Item));
      if (Text.Result.Variable.empty())
        Text.Result.Variable = pathOf(Facts.L, Item);
    }
  describeIfSkipped(Text, Facts);
  Text.fix("set the pointer and map its data, or test it before use");
}

void describe(DiagnosticBuilder &Text, const UnlinkedAccess &Facts) {
  Text.headline(fmt::format("kernel {} a link variable that is not mapped",
                            verbOf(Facts)),
                Facts.Name, Facts.Bytes.Begin);
  describeAccess(Text, Facts, Facts.Name);
  Text.detail(LinkVariableRule);
  describeIfSkipped(Text, Facts);
  Text.fix(LinkVariableFix, Facts.Name);
}

void describe(DiagnosticBuilder &Text, const OutOfSectionAccess &Facts) {
  const Allocation &Section = Facts.Section;
  const AddressRange Bytes = Facts.Bytes, Own = Section.targetRange();
  describeByElement(
      Text, Facts,
      fmt::format("kernel {} outside a {}", verbOf(Facts),
                  Section.isBlock() ? "block" : "mapped section"));
  if (Bytes.Begin < Own.Begin)
    Text.detail("It starts {} before {}.",
                countOf(Own.Begin - Bytes.Begin, "byte"),
                Text.allocation(Section));
  else
    Text.detail("It ends {} past the end of {}.",
                countOf(Bytes.end() - Own.end(), "byte"),
                Text.allocation(Section));
  if (const auto Neighbour =
          Text.Ctx.copyOf(&DeviceTables::findHolder, Bytes.Begin);
      Neighbour && Neighbour->Target != Own.Begin &&
      Neighbour->targetRange().contains(Bytes.Begin))
    Text.detail("It lands in {}.", Text.allocation(*Neighbour));
  describeIfSkipped(Text, Facts);
  Text.Result.Doubt = Text.downgradeReason();
  if (Section.isBlock())
    Text.fix("correct the index, or allocate more");
  else if (const std::string Widen = wholeArrayFor(Text, Facts.L, Section);
           !Widen.empty())
    Text.fix("correct the index, or {}", Widen);
  else
    Text.fix("correct the index, or widen {} where it is first mapped{}",
             clauseNameOf(Section),
             Section.CreatedAt
                 ? ", " + phraseOf(Text.Ctx.Program.locate(*Section.CreatedAt))
                 : "");
}

void describe(DiagnosticBuilder &Text, const UninitializedDeviceRead &Facts) {
  const Allocation &Section = Facts.Section;
  describeByElement(Text, Facts, "kernel uses uninitialized data");
  describeIfSkipped(Text, Facts);
  describeUse(Text, Facts, Facts.UsedAt);
  if (Facts.Origin)
    return describeOrigin(Text, *Facts.Origin);
  describeUnset(Text, Section, Facts.Bytes, Facts.State, *Facts.L.Where);
}

void describe(DiagnosticBuilder &Text, const UnsetVariableRead &Facts) {
  Text.headline("kernel uses uninitialized data", Facts.Name, 0);
  describeAccess(Text, Facts, Facts.Name);
  describeUse(Text, Facts, Facts.UsedAt);
  describeUnsetVariable(Text, Facts.Name);
}

void describeOrigin(DiagnosticBuilder &Text, const UnsetOrigin &Origin) {
  Diagnostic &Result = Text.Result;
  if (Origin.ReadAt.empty() && Origin.By &&
      Origin.By->Kind == Operation::ApiCall) {
    Text.detail("It came from {}, by the copy {}.",
                Text.allocation(Origin.Source),
                Text.at("transferred", Origin.By));
  } else if (Origin.ReadAt.empty()) {
    Text.detail("The host's copy had it from {}, by the copy {}.",
                Text.device(Origin.Source.Device),
                Text.at("transferred", Origin.By));
  } else {
    const std::vector<Place> Frames =
        framesOf(Text.Ctx, Origin.ReadAt, *Origin.By);
    Text.AccessedAs = Result.Variable;
    const ElementName Element =
        Origin.Variable.empty()
            ? nameAccess(Text, {Origin.Source, Origin.Bytes, Frames})
            : ElementName{Origin.Variable, Origin.Variable};
    Text.detail("A kernel {} {}, {}.",
                Origin.isComputed() ? "computed it from"
                                    : "brought it there from",
                Element.Phrase, Text.at("copied", Frames[0]));
    Result.Variable = Element.Path;
    Result.InBinary = Element.InBinary;
  }
  // The mistake shows first where a kernel computes with the value.
  if (Origin.isComputed()) {
    const std::vector<Place> Frames =
        framesOf(Text.Ctx, Origin.ComputedAt, *Origin.ComputedBy);
    Text.at("read", Result.Location);
    Text.at("launched", Origin.ComputedBy);
    Result.Location = Frames[0];
    for (const Place &Call : std::span(Frames).subspan(1))
      Text.at("called-from", Call);
  }
  for (const std::string &Other : Origin.Others)
    Text.detail(
        "Or it came from {}, whose unset values went to the same section.",
        Other);
  if (Origin.Variable.empty())
    describeUnset(Text, Origin.Source, Origin.Bytes, Origin.State, *Origin.By);
  else
    describeUnsetVariable(Text, Origin.Variable);
}

void describe(DiagnosticBuilder &Text, const StaleDeviceRead &Facts) {
  if (Text.Found.Kind == FindingKind::OverwrittenResult)
    return describeOverwritten(Text, Facts);
  const AddressRange OnHost = hostSideOf(Facts.Bytes, Facts.Section);
  describeByElement(Text, Facts, "kernel reads an old value");
  if (const HostRead *Lost = Facts.LostEarlier.get()) {
    Text.detail("The kernel launched {} wrote a newer value to {}.",
                Text.at("launched", Lost->Cause),
                Text.allocation(Lost->Mapping));
    Text.detail("That was unmapped {} without a copy back, so the host sent "
                "its old value to {}.",
                Text.at("unmapped", Lost->ReleasedAt.value_or(nullptr)),
                Text.allocation(Facts.Section));
    Text.Result.Doubt =
        "The program may mean to start again from the old value.";
    Text.fix("{}, or keep it mapped across both kernels",
             copyBackFor(Text, Lost->Mapping, Lost->State,
                         Lost->ReleasedAt.value_or(nullptr)));
    return describeSkippedUpdates(Text, Lost->Mapping, Lost->State, OnHost,
                                  false);
  }
  Text.detail("The host has a newer value, which was not copied to {}.",
              Text.allocation(Facts.Section));
  if (Facts.State.HostWriter)
    Text.detail("The host wrote to that section {}.",
                Text.at("written", &Text.Ctx.siteOf(Facts.State.HostWriter)));
  Text.listHistory(Facts.Section);
  Text.detail(Text.downgradeReason());
  describeIfSkipped(Text, Facts);
  if (Text.Found.DowngradedBy == Downgrade::None)
    Text.Result.Doubt = "The program may mean the kernel to use the old value.";
  const Place Change = Text.Ctx.Program.locate(
      Facts.State.HostWriter ? Text.Ctx.siteOf(Facts.State.HostWriter)
                             : *Facts.L.Where);
  Text.fix("add {} after the host's change{}",
           Text.updateOf(Facts.Section, "to", Change),
           Facts.State.HostWriter ? " " + phraseOf(Change) : "");
  describeSkippedUpdates(Text, Facts.Section, Facts.State, OnHost, true);
  Text.blameTemporaryAt(Facts.State.HostWriter);
}

} // namespace ompxray
