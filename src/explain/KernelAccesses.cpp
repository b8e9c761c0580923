// Words a rebuilt kernel's bad accesses.
#include "checks/Descriptors.h"
#include "explain/AccessNames.h"
#include "explain/ClauseAdvice.h"
#include "explain/Explain.h"
#include "explain/MissedCopies.h"
#include "explain/Wording.h"
#include "source/SourceFile.h"
#include "source/Tokens.h"
#include "support/Demangle.h"
#include "support/Text.h"

#include <fmt/ranges.h>

namespace ompxray {
namespace {

const char *verbOf(const KernelAccess &Access) {
  return std::array{"reads", "writes", "updates",
                    "calls"}[static_cast<std::size_t>(Access.Kind)];
}

/// Says who accessed Object, where, and in which launch.
void describeAccess(DiagnosticBuilder &Out, const KernelAccess &Access,
                    const std::string &Object) {
  const std::vector<Place> Frames =
      framesOf(Out.Ctx, Access.Where, *Access.L.Where);
  // One thread runs all iterations of GCC's kernels.
  Out.detail("{} {} {} {}",
             Access.L.Where->IsOfGcc ? "the kernel"
                                     : fmt::format("thread {} of team {}",
                                                   Access.Thread, Access.Team),
             verbOf(Access), Object, phraseWithFunction(Frames[0]));
  for (const Place &Call : std::span(Frames).subspan(1))
    Out.detail(Out.callerLine(Call));
  Out.locate(*Access.L.Where, Access.L.DeviceNumber);
  Out.Result.Location = Frames[0];
  if (Frames.size() > 1 && Out.Result.Caller == Place{})
    Out.Result.Caller = Frames[1];
}

void describeByAddress(DiagnosticBuilder &Out, const KernelAccess &Access,
                       std::string_view What) {
  const auto [Begin, Size] = Access.Bytes;
  Out.headline(fmt::format("kernel {} {}", verbOf(Access), What), "", Begin);
  describeAccess(
      Out, Access,
      Access.Kind == AccessKind::Call
          ? fmt::format("{:#x}", Begin)
          : fmt::format("{} at {:#x}", countOf(Size, "byte"), Begin));
}

void describeByElement(DiagnosticBuilder &Out, const SectionAccess &Access,
                       std::string Title) {
  const std::vector<Place> Frames =
      framesOf(Out.Ctx, Access.Where, *Access.L.Where);
  const bool IsBaseInside = Access.Section.targetRange().contains(Access.Base);
  ElementName Element = nameAccess(Out, {Access.Section, Access.Bytes, Frames,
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
  if (Element.InBinary && Element.InBinary->IsVague &&
      Pointer != Arguments.end() && (Pointer->Name || Pointer->Declared))
    Element.InBinary = {pathOf(Access.L, *Pointer), Element.InBinary->Origin};
  if (Element.Path.empty() && Pointer != Arguments.end()) {
    Element.Path = pathOf(Access.L, *Pointer);
    Element.Phrase += " through " + Element.Path;
  }
  Out.headline(std::move(Title), Element, Access.Bytes.Begin);
  describeAccess(Out, Access,
                 fmt::format("{} ({})", Element.Phrase,
                             countOf(Access.Bytes.Size, "byte")));
}

/// Empty for a block.
AddressRange hostSideOf(AddressRange Bytes, const Allocation &Section) {
  return bothCopiesOf(Bytes, Section)[1];
}

/// Reader is the launch that first read it.
void describeUnset(DiagnosticBuilder &Out, const Allocation &Section,
                   AddressRange Bytes, const CopyState &State,
                   const Site &Reader) {
  Out.detail("No copy and no kernel has set this part of {}.",
             Out.allocation(Section));
  const Site *Skipped = Section.Past.last(MappingEventKind::SkippedIn);
  if (Skipped)
    Out.detail("It was NOT copied {}, as it was present.",
               Out.at("skipped", Skipped));
  if (State.HostWriter)
    Out.detail("The host wrote to that section {}, after it was mapped.",
               Out.at("written", &Out.Ctx.siteOf(State.HostWriter)));
  const auto Update = [&] {
    return Out.updateOf(Section, "to", Out.Ctx.Program.locate(Reader));
  };
  const std::string Retype =
      State.HostWriter
          ? ""
          : newMapTypeFor(Out, Section, true, Section.IsMappedFrom);
  if (Section.isBlock())
    Out.fix("fill it with omp_target_memcpy, or in a kernel, first");
  else if (!Retype.empty())
    Out.fix("{}, or set it on the device first", Retype);
  else if (State.HostWriter || Skipped ||
           (Section.CreatedAt != &Reader && Reader.Kind == Operation::Launch &&
            Out.isFromAllocator(Section)))
    Out.fix("add {} before the kernel {}", Update(),
            phraseOf(Out.Ctx.Program.locate(Reader)));
  else
    Out.fix("copy {} to the device where it is mapped, or set it on the "
            "device first",
            Section.Name ? Section.Name->Name : "it");
  describeDroppedCopy(Out, Section, Section.CreatedAt, true);
  describeSkippedUpdates(Out, Section, State, hostSideOf(Bytes, Section), true);
}

void describeUse(DiagnosticBuilder &Out, const KernelAccess &Read,
                 const Place &UsedAt) {
  const Place Use = framesOf(Out.Ctx, {UsedAt}, *Read.L.Where)[0];
  if (UsedAt.Line && (Use.Line != Out.Result.Location.Line ||
                      Use.File != Out.Result.Location.File))
    Out.detail("The value, or a result of it, is used {}.",
               Out.at("read", Use));
}

void describeUnsetVariable(DiagnosticBuilder &Out, const std::string &Name) {
  Out.detail("{} is the kernel's own variable or private copy, and nothing "
             "has set it.",
             Name);
  Out.fix("give {} a value before it is read; if it is listed as private and "
          "needs the original's value, write firstprivate",
          Name);
}

void describeIfSkipped(DiagnosticBuilder &Out, const KernelAccess &Access) {
  if (Access.WasSkipped)
    Out.detail(Access.Kind == AccessKind::Read
                   ? "ompxray gave the kernel zeros instead."
                   : "ompxray skipped the access.");
}

/// The declare target array with no data on the device that the access's line
/// names; or empty.
std::string unmappedArrayAt(DiagnosticBuilder &Out, const NullAccess &Access) {
  const std::string Line = lowercase(sourceLinesFrom(Out.Result.Location, 1));
  const Tokens Words = tokensOf(Line);
  for (const Variable *Array :
       unmappedGlobalArrays(Out.Ctx, Access.L.DeviceNumber))
    if (Line.empty() || std::ranges::count(Words, withoutModule(Array->Name)))
      return withoutModule(Array->Name);
  return {};
}

std::string textOf(const ArrayBounds &Bounds) {
  std::vector<std::string> Ranges;
  for (const auto &[Lower, Extent, Stride] : Bounds)
    Ranges.push_back(fmt::format("{}:{}", Lower, Lower + Extent - 1));
  return fmt::format("({})", fmt::join(Ranges, ", "));
}

/// False if the device has the host's bounds for the array.
bool describeStaleBounds(DiagnosticBuilder &Out,
                         const OutOfSectionAccess &Facts) {
  const auto OnDevice = staleBoundsOf(Out.Ctx, Facts.L, Facts.Section);
  if (!OnDevice)
    return false;
  const std::string Name = variableOf(Facts.Section);
  Out.headline("kernel uses an array's old bounds", Name, Facts.Bytes.Begin);
  describeAccess(Out, Facts, "outside " + Name);
  Out.detail("The host's bounds are {}, but the device's descriptor has {}.",
             textOf(*Facts.Section.Bounds), textOf(*OnDevice));
  Out.detail("The descriptor was copied before {} was allocated; mapping its "
             "data has changed only the address.",
             Name);
  describeIfSkipped(Out, Facts);
  Out.fix("map what holds {} only after that is allocated", Name);
  return true;
}

void describeOverwritten(DiagnosticBuilder &Out, const StaleDeviceRead &Facts) {
  const HostRead &Lost = *Facts.LostEarlier;
  describeByElement(Out, Facts, OverwrittenResultHeadline);
  describeOverwritingCopy(Out, Lost, Facts.Section);
  describeSkippedUpdates(Out, Facts.Section, Facts.State,
                         hostSideOf(Facts.Bytes, Facts.Section), false);
  Out.Result.Doubt = "The program may mean to reset the device's copy, and to "
                     "start again from its input.";
  Out.fix("{}, or limit it to what the host has changed",
          Lost.OverwrittenAt->Kind == Operation::Update
              ? "remove that update"
              : "drop always from that map clause");
}

} // namespace

void describe(DiagnosticBuilder &Out, const ForeignAccess &Facts) {
  const PointerFacts &Target = Facts.Facts;
  const bool IsHost = Target.isHostAddress();
  describeByAddress(Out, Facts,
                    Target.Kind == PointerKind::Freed ? "released memory"
                    : !IsHost                        ? "another device's memory"
                    : Facts.Kind == AccessKind::Call ? "host code"
                                                     : "host memory");
  if (Facts.Carrier) {
    const Diagnostic Carried =
        explain(Out.Ctx, findingFor(Facts.L, *Facts.Carrier));
    Out.Result.Variable = Carried.Variable;
    if (!Facts.CarrierInBinary.empty())
      Out.Result.InBinary = {Facts.CarrierInBinary};
    Out.detail("The address came from {}.", Carried.Details[0]);
    for (const RelatedPlace &Other : Carried.Related)
      Out.at(Other.Role, Other.Where);
    Out.Result.Fix = Carried.Fix;
    if (const std::string Clause =
            newClauseFor(Out, Facts.L, *Facts.Carrier, &Facts);
        !Clause.empty())
      Out.Result.Fix = Clause;
  } else {
    Out.Result.Variable = Target.Alloc ? variableOf(*Target.Alloc) : "";
    Out.fix("map the data, and have the kernel reach it through a mapped or "
            "attached pointer");
  }
  const bool IsUnmapped = IsHost && !Target.Alloc;
  Out.detail("It is {}{}.", Out.address(Target),
             IsUnmapped ? ", and not mapped" : "");
  if (IsUnmapped)
    Out.detail(Out.neighbourhood(Target));
  if (IsHost && Facts.L.On.IsCpu)
    Out.detail("On a GPU, this access faults.");
  Out.detail(Out.downgradeReason());
  describeIfSkipped(Out, Facts);
}

void describe(DiagnosticBuilder &Out, const NullAccess &Facts) {
  describeByAddress(Out, Facts, "through a null pointer");
  for (const Argument &Item : Facts.L.Arguments)
    if (isPointer(Item.PassedAs) && Item.PassedAs != Route::Word && Item.Used &&
        (!Item.Value || (Item.NullIfUnmapped && !Item.Target))) {
      Out.detail("{} is null in the kernel; it is {}.", pathOf(Facts.L, Item),
                 phraseOf(Item));
      if (Out.Result.Variable.empty())
        Out.Result.Variable = pathOf(Facts.L, Item);
    }
  const std::string Array = unmappedArrayAt(Out, Facts);
  describeIfSkipped(Out, Facts);
  if (Array.empty())
    return Out.fix("set the pointer and map its data, or test it before use");
  Out.Result.Variable = Array;
  Out.detail(
      "The host has allocated {}, but declare target maps only its descriptor.",
      Array);
  Out.fix("add {} map(always, to: {}) after it is allocated and set",
          Vocabulary(Facts.L.Where).enterData(), Array);
}

void describe(DiagnosticBuilder &Out, const UnlinkedAccess &Facts) {
  Out.headline(fmt::format("kernel {} a link variable that is not mapped",
                           verbOf(Facts)),
               Facts.Name, Facts.Bytes.Begin);
  describeAccess(Out, Facts, Facts.Name);
  Out.detail(LinkVariableRule);
  describeIfSkipped(Out, Facts);
  Out.fix(LinkVariableFix, Facts.Name);
}

void describe(DiagnosticBuilder &Out, const OutOfSectionAccess &Facts) {
  if (describeStaleBounds(Out, Facts))
    return;
  const Allocation &Section = Facts.Section;
  const AddressRange Bytes = Facts.Bytes, Own = Section.targetRange();
  describeByElement(
      Out, Facts,
      fmt::format("kernel {} outside a {}", verbOf(Facts),
                  Section.isBlock() ? "block" : "mapped section"));
  if (Bytes.Begin < Own.Begin)
    Out.detail("It starts {} before {}.",
               countOf(Own.Begin - Bytes.Begin, "byte"),
               Out.allocation(Section));
  else
    Out.detail("It ends {} past the end of {}.",
               countOf(Bytes.end() - Own.end(), "byte"),
               Out.allocation(Section));
  if (const auto Neighbour =
          Out.Ctx.copyOf(&DeviceTables::findHolder, Bytes.Begin);
      Neighbour && Neighbour->Target != Own.Begin &&
      Neighbour->targetRange().contains(Bytes.Begin))
    Out.detail("It lands in {}.", Out.allocation(*Neighbour));
  describeIfSkipped(Out, Facts);
  Out.Result.Doubt = Out.downgradeReason();
  if (Section.isBlock())
    Out.fix("correct the index, or allocate more");
  else if (const std::string Widen = wholeArrayFor(Out, Facts.L, Section);
           !Widen.empty())
    Out.fix("correct the index, or {}", Widen);
  else
    Out.fix("correct the index, or widen {} where it is first mapped{}",
            clauseNameOf(Section),
            Section.CreatedAt
                ? ", " + phraseOf(Out.Ctx.Program.locate(*Section.CreatedAt))
                : "");
}

void describe(DiagnosticBuilder &Out, const SharedObjectAccess &Facts) {
  const AddressRange Bytes = Facts.Bytes, Own = Facts.Section.targetRange();
  describeByElement(Out, Facts,
                    fmt::format("kernel {} {}", verbOf(Facts),
                                Facts.IsFreed
                                    ? "freed memory"
                                    : "outside an object of the host"));
  if (Facts.IsFreed)
    Out.detail("The host has freed the object.");
  else if (Bytes.Begin < Own.Begin)
    Out.detail("It starts {} before the object, which has {}.",
               countOf(Own.Begin - Bytes.Begin, "byte"),
               countOf(Own.Size, "byte"));
  else
    Out.detail("It ends {} past the end of the object, which has {}.",
               countOf(Bytes.end() - Own.end(), "byte"),
               countOf(Own.Size, "byte"));
  Out.detail("With unified shared memory, the kernel uses the host's own.");
  describeIfSkipped(Out, Facts);
  Out.fix("{}", Facts.IsFreed ? "free it only after its last kernel has ended"
                              : "correct the index, or allocate more");
}

void describe(DiagnosticBuilder &Out, const UninitializedDeviceRead &Facts) {
  const Allocation &Section = Facts.Section;
  describeByElement(Out, Facts, "kernel uses uninitialized data");
  describeIfSkipped(Out, Facts);
  describeUse(Out, Facts, Facts.UsedAt);
  if (Facts.Origin)
    return describeOrigin(Out, *Facts.Origin);
  describeUnset(Out, Section, Facts.Bytes, Facts.State, *Facts.L.Where);
}

void describe(DiagnosticBuilder &Out, const UnsetVariableRead &Facts) {
  Out.headline("kernel uses uninitialized data", Facts.Name, 0);
  describeAccess(Out, Facts, Facts.Name);
  describeUse(Out, Facts, Facts.UsedAt);
  describeUnsetVariable(Out, Facts.Name);
}

void describeOrigin(DiagnosticBuilder &Out, const UnsetOrigin &Origin) {
  Diagnostic &Result = Out.Result;
  if (Origin.ReadAt.empty() && Origin.By &&
      Origin.By->Kind == Operation::ApiCall) {
    Out.detail("It came from {}, by the copy {}.",
               Out.allocation(Origin.Source), Out.at("transferred", Origin.By));
  } else if (Origin.ReadAt.empty()) {
    Out.detail("The host's copy had it from {}, by the copy {}.",
               Out.device(Origin.Source.Device),
               Out.at("transferred", Origin.By));
  } else {
    const std::vector<Place> Frames =
        framesOf(Out.Ctx, Origin.ReadAt, *Origin.By);
    Out.AccessedAs = Result.Variable;
    const ElementName Element =
        Origin.Variable.empty()
            ? nameAccess(Out, {Origin.Source, Origin.Bytes, Frames})
            : ElementName{Origin.Variable, Origin.Variable};
    Out.detail("A kernel {} {}, {}.",
               Origin.isComputed() ? "computed it from"
                                   : "brought it there from",
               Element.Phrase, Out.at("copied", Frames[0]));
    Result.Variable = Element.Path;
    Result.InBinary = Element.InBinary;
  }
  // The mistake shows first where a kernel computes with the value.
  if (Origin.isComputed()) {
    const std::vector<Place> Frames =
        framesOf(Out.Ctx, Origin.ComputedAt, *Origin.ComputedBy);
    Out.at("read", Result.Location);
    Out.at("launched", Origin.ComputedBy);
    Result.Location = Frames[0];
    for (const Place &Call : std::span(Frames).subspan(1))
      Out.at("called-from", Call);
  }
  for (const std::string &Other : Origin.Others)
    Out.detail(
        "Or it came from {}, whose unset values went to the same section.",
        Other);
  if (Origin.Variable.empty())
    describeUnset(Out, Origin.Source, Origin.Bytes, Origin.State, *Origin.By);
  else
    describeUnsetVariable(Out, Origin.Variable);
}

void describe(DiagnosticBuilder &Out, const StaleDeviceRead &Facts) {
  if (Out.Found.Kind == FindingKind::OverwrittenResult)
    return describeOverwritten(Out, Facts);
  const AddressRange OnHost = hostSideOf(Facts.Bytes, Facts.Section);
  describeByElement(Out, Facts, "kernel reads an old value");
  if (const HostRead *Lost = Facts.LostEarlier.get()) {
    Out.detail("The kernel launched {} wrote a newer value to {}.",
               Out.at("launched", Lost->Cause), Out.allocation(Lost->Mapping));
    Out.detail("That was unmapped {} without a copy back, so the host sent "
               "its old value to {}.",
               Out.at("unmapped", Lost->ReleasedAt.value_or(nullptr)),
               Out.allocation(Facts.Section));
    Out.Result.Doubt =
        "The program may mean to start again from the old value.";
    Out.fix("{}, or keep it mapped across both kernels",
            copyBackFor(Out, Lost->Mapping, Lost->State,
                        Lost->ReleasedAt.value_or(nullptr)));
    return describeSkippedUpdates(Out, Lost->Mapping, Lost->State, OnHost,
                                  false);
  }
  Out.detail("The host has a newer value, which was not copied to {}.",
             Out.allocation(Facts.Section));
  if (Facts.State.HostWriter)
    Out.detail("The host wrote to that section {}.",
               Out.at("written", &Out.Ctx.siteOf(Facts.State.HostWriter)));
  Out.listHistory(Facts.Section);
  Out.detail(Out.downgradeReason());
  describeIfSkipped(Out, Facts);
  if (Out.Found.DowngradedBy == Downgrade::None)
    Out.Result.Doubt = "The program may mean the kernel to use the old value.";
  const Place Change = Out.Ctx.Program.locate(
      Facts.State.HostWriter ? Out.Ctx.siteOf(Facts.State.HostWriter)
                             : *Facts.L.Where);
  Out.fix("add {} after the host's change{}",
          Out.updateOf(Facts.Section, "to", Change),
          Facts.State.HostWriter ? " " + phraseOf(Change) : "");
  describeSkippedUpdates(Out, Facts.Section, Facts.State, OnHost, true);
  Out.blameTemporaryAt(Facts.State.HostWriter);
}

} // namespace ompxray
