#include "checks/KernelAccesses.h"

#include "checks/Describer.h"
#include "checks/Elements.h"
#include "checks/MemberAdvice.h"
#include "checks/PointerAdvice.h"
#include "support/Hash.h"
#include "support/Text.h"
#include "symbols/CallStack.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

using Action = KernelAccess::Action;

const char *verbOf(const KernelAccess &Access) {
  return std::array{"reads", "writes", "updates",
                    "calls"}[static_cast<std::size_t>(Access.Kind)];
}

/// The part of a finding that all kinds share.
class AccessStory {
public:
  AccessStory(CheckContext &Ctx, const Launch &L, const KernelAccess &Access,
              FindingKind Kind, std::string Title)
      : Words(Ctx), Found{.Kind = Kind,
                          .Level = Severity::Error,
                          .Title = std::move(Title),
                          .Value = Access.Bytes.Begin},
        Ctx(Ctx), L(L), Access(Access) {}

  /// Says who accessed Object, where, and in which launch.
  void open(const std::string &Object) {
    std::vector<Place> Frames = Access.Where;
    const Place Launched = Ctx.Program.locate(*L.Where);
    for (Place &Frame : Frames) {
      Frame.Folder = Launched.Folder;
      if (!Frame.Line)
        Frame = Launched;
      else if (Frame.Function.empty())
        Frame.Function = Launched.Function;
    }
    Found.Details.push_back(
        fmt::format("thread {} of team {} {} {} {}", Access.Thread, Access.Team,
                    verbOf(Access), Object, phraseWithFunction(Frames[0])));
    for (const Place &Call : std::span(Frames).subspan(1))
      Found.Details.push_back(Words.callerLine(Call));
    Words.locate(Found, *L.Where, L.DeviceNumber);
    Found.Location = Frames[0];
    if (Frames.size() > 1 && Found.Caller == Place{})
      Found.Caller = Frames[1];
  }

  void open(const Allocation &Section) {
    ElementName Element = nameElement(Ctx, Section, Access.Bytes);
    if (const Argument *Pointer =
            Element.Path.empty() ? argumentInto(Section) : nullptr) {
      Found.Formerly = {Found.Kind, ""};
      Element.Path = pathOf(L, *Pointer);
      Element.Phrase += " through " + Element.Path;
    }
    Found.Variable = Element.Path;
    Found.Cause = hashOf(Section.CreatedAt, Section.Host, Section.Target);
    open(fmt::format("{} ({})", Element.Phrase,
                     countOf(Access.Bytes.Size, "byte")));
  }

  void openAtAddress() {
    open(Access.Kind == Action::Call
             ? fmt::format("{:#x}", Access.Bytes.Begin)
             : fmt::format("{} at {:#x}", countOf(Access.Bytes.Size, "byte"),
                           Access.Bytes.Begin));
  }

  void add(std::string Line) {
    if (!Line.empty())
      Found.Details.push_back(std::move(Line));
  }

  Diagnostic finish(std::string Fix) {
    if (Access.WasSkipped)
      add(Access.Kind == Action::Read ? "ompxray gave the kernel zeros instead."
                                      : "ompxray skipped the access.");
    Found.Fix = std::move(Fix);
    return Words.finish(std::move(Found));
  }

  Describer Words;
  Diagnostic Found;

  /// Findings of other launches then have other causes.
  void tieCauseToLaunch() {
    Found.Cause = hashOf(Found.Cause, L.Where,
                         hashOfRange(callersOf(L.Where->ReturnAddress)));
  }

private:
  /// The kernel's own name for memory that has none; null if there is none.
  const Argument *argumentInto(const Allocation &Section) const {
    const auto Found =
        std::ranges::find_if(L.Arguments, [&](const Argument &Item) {
          const Address Received = Item.Target ? Item.Target : Item.Value;
          return (isPointer(Item.PassedAs) ||
                  Item.PassedAs == Route::Storage) &&
                 (Received == Access.Base ||
                  Section.targetRange().contains(Received));
        });
    return Found == L.Arguments.end() ? nullptr : &*Found;
  }

  CheckContext &Ctx;
  const Launch &L;
  const KernelAccess &Access;
};

std::string titleOf(const KernelAccess &Access, const PointerFacts &Facts) {
  return fmt::format("kernel {} {}", verbOf(Access),
                     Facts.Kind == PointerKind::Freed ? "released memory"
                     : !Facts.isHostAddress()      ? "another device's memory"
                     : Access.Kind == Action::Call ? "host code"
                                                   : "host memory");
}

} // namespace

Diagnostic explainForeignAccess(CheckContext &Ctx, const Launch &L,
                                const KernelAccess &Access,
                                const PointerFacts &Facts,
                                const std::optional<BadPointer> &Carrier) {
  AccessStory Text(Ctx, L, Access,
                   Facts.isHostAddress() ? FindingKind::HostMemoryAccess
                                         : FindingKind::OutOfSection,
                   titleOf(Access, Facts));
  Text.openAtAddress();
  std::string Fix = "map the data, and have the kernel reach it through a "
                    "mapped or attached pointer";
  if (Carrier) {
    const Diagnostic Cause = explain(Ctx, L, *Carrier);
    Text.Found.Variable = Cause.Variable;
    Text.add("The address came from " + Cause.Details[0] + ".");
    for (const RelatedPlace &Other : Cause.Related)
      Text.Words.at(Other.Role, Other.Where);
    Fix = Cause.Fix;
    // The finding takes the place of the launch's own, and so keeps its kind.
    if (!Facts.isHostAddress() || Cause.Kind == FindingKind::WrongDevice) {
      Text.Found.Formerly = {Text.Found.Kind, Cause.Variable};
      Text.Found.Kind = Cause.Kind;
    }
    const Member *In = Carrier->Inside.get();
    Text.Found.Cause = In && In->Holder ? hashOf(In->Holder->CreatedAt,
                                                 In->OnHost, In->OnDevice)
                                        : hashOf(Cause.Variable);
    if (!In || !In->Holder)
      Text.tieCauseToLaunch();
  } else if (Facts.Record) {
    Text.Found.Variable = variableOf(*Facts.Record);
  }
  const bool IsUnmapped = Facts.isHostAddress() && !Facts.Record;
  Text.add(fmt::format("It is {}{}.", Text.Words.address(Facts),
                       IsUnmapped ? ", and not mapped" : ""));
  if (IsUnmapped)
    Text.add(Text.Words.neighbourhood(Facts));
  if (Facts.isHostAddress() && L.On.IsCpu) {
    Text.add("On a GPU, this access faults.");
  } else if (Facts.isHostAddress() && L.On.ReadsPageableMemory) {
    Text.Found.Level = Severity::Note;
    Text.add("This GPU can read host memory, but most cannot.");
  }
  return Text.finish(Fix);
}

Diagnostic explainNullAccess(CheckContext &Ctx, const Launch &L,
                             const KernelAccess &Access) {
  AccessStory Text(
      Ctx, L, Access, FindingKind::OutOfSection,
      fmt::format("kernel {} through a null pointer", verbOf(Access)));
  Text.openAtAddress();
  for (const Argument &Item : L.Arguments)
    if (isPointer(Item.PassedAs) && Item.PassedAs != Route::Word && Item.Used &&
        (!Item.Value || (Item.NullIfUnmapped && !Item.Target))) {
      Text.add(fmt::format("{} is null in the kernel; it is {}.",
                           pathOf(L, Item), phraseOf(Item)));
      if (Text.Found.Variable.empty())
        Text.Found.Variable = pathOf(L, Item);
    }
  Text.tieCauseToLaunch();
  return Text.finish("set the pointer and map its data, or test it before use");
}

Diagnostic explainUnlinkedAccess(CheckContext &Ctx, const Launch &L,
                                 const KernelAccess &Access,
                                 const std::string &Name) {
  AccessStory Text(Ctx, L, Access, FindingKind::UnmappedMember,
                   fmt::format("kernel {} a link variable that is not mapped",
                               verbOf(Access)));
  Text.open(Name);
  Text.Found.Variable = Name;
  Text.Found.Formerly = {FindingKind::OutOfSection, ""};
  Text.Found.Cause = hashOf(Name);
  Text.add(LinkRule);
  return Text.finish(linkFix(Name));
}

Diagnostic explainOutOfSection(CheckContext &Ctx, const Launch &L,
                               const KernelAccess &Access,
                               const Allocation &Section, bool MayBeShifted) {
  AccessStory Text(Ctx, L, Access, FindingKind::OutOfSection,
                   fmt::format("kernel {} outside a {}", verbOf(Access),
                               Section.isBlock() ? "block" : "mapped section"));
  Text.open(Section);
  Text.Found.Cause += Access.Bytes.Begin < Section.Target;
  Text.tieCauseToLaunch();
  if (MayBeShifted) {
    Text.Found.Level = Severity::Warning;
    Text.Found.Doubt = "The pointer may be the other allocation's address "
                       "less a first index, and equal this one's by chance.";
  }
  const AddressRange Bytes = Access.Bytes, Own = Section.targetRange();
  Text.add(Bytes.Begin < Own.Begin
               ? fmt::format("It starts {} before {}.",
                             countOf(Own.Begin - Bytes.Begin, "byte"),
                             Text.Words.allocation(Section))
               : fmt::format("It ends {} past the end of {}.",
                             countOf(Bytes.end() - Own.end(), "byte"),
                             Text.Words.allocation(Section)));
  std::optional<Allocation> Neighbour;
  if (const auto Tables = Ctx.Tables.lock();
      const Allocation *Hit = Tables->findHolder(Bytes.Begin))
    Neighbour = *Hit;
  if (Neighbour && Neighbour->Target != Own.Begin &&
      Neighbour->targetRange().contains(Bytes.Begin))
    Text.add(fmt::format("It lands in {}.", Text.Words.allocation(*Neighbour)));
  return Text.finish(
      Section.isBlock()
          ? "correct the index, or allocate more"
          : fmt::format(
                "correct the index, or widen {} where it is first mapped",
                clauseNameOf(Section)));
}

Diagnostic explainUnsetRead(CheckContext &Ctx, const Launch &L,
                            const KernelAccess &Access,
                            const Allocation &Section) {
  AccessStory Text(Ctx, L, Access, FindingKind::UninitializedRead,
                   "kernel uses uninitialized data");
  Text.open(Section);
  Text.add(fmt::format("No copy and no kernel has set this part of {}.",
                       Text.Words.allocation(Section)));
  if (const Site *Skipped = Section.Past.last(MappingEventKind::SkippedIn))
    Text.add(fmt::format("It was NOT copied {}, as it was present.",
                         Text.Words.at("skipped", Skipped)));
  if (Section.isBlock())
    return Text.finish("fill it with omp_target_memcpy, or in a kernel, first");
  return Text.finish(
      Section.Past.last(MappingEventKind::SkippedIn)
          ? fmt::format("add target "
                        "update to({}) before the kernel",
                        clauseNameOf(Section))
          : fmt::format(
                "map {} with to or tofrom, or set it on the device first",
                clauseNameOf(Section)));
}

Diagnostic explainStaleRead(CheckContext &Ctx, const Launch &L,
                            const KernelAccess &Access,
                            const Allocation &Section, Staleness Stale) {
  AccessStory Text(Ctx, L, Access, FindingKind::StaleDeviceRead,
                   "kernel reads an old value");
  Text.Found.Level =
      Stale.MayBeOverwritten ? Severity::Note : Severity::Warning;
  Text.open(Section);
  Text.add(
      fmt::format("The host has a newer value, which was not copied to {}.",
                  Text.Words.allocation(Section)));
  if (Stale.HostWriter)
    Text.add(fmt::format(
        "The host wrote to that section {}.",
        Text.Words.at("written", Text.Words.ownLineAt(Stale.HostWriter))));
  Text.add(Text.Words.history(Section));
  Text.Found.Cause = hashOf(Text.Found.Cause, Stale.HostWriter);
  if (!Stale.MayBeOverwritten)
    Text.Found.Doubt = "The program may mean the kernel to use the old value.";
  if (Stale.MayBeOverwritten)
    Text.add("A library may have written the device copy since: the program "
             "has handed out its address.");
  return Text.finish(
      fmt::format("add target update to({}) after the host's change",
                  clauseNameOf(Section)));
}

} // namespace ompxray
