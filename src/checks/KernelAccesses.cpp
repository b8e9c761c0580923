#include "checks/KernelAccesses.h"

#include "checks/Elements.h"
#include "checks/MemberAdvice.h"
#include "checks/Narrator.h"
#include "checks/PointerAdvice.h"
#include "support/Hash.h"
#include "support/Text.h"
#include "symbols/CallStack.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

using Action = KernelAccess::Action;

const char *verbOf(const KernelAccess &Tried) {
  return std::array{"reads", "writes", "updates",
                    "calls"}[static_cast<std::size_t>(Tried.Does)];
}

/// The part of a finding that all kinds share.
class AccessStory {
public:
  AccessStory(Evidence &Known, const Launch &Within, const KernelAccess &Tried,
              FindingKind Kind, std::string Title)
      : Words(Known), Found{.Kind = Kind,
                            .Level = Severity::Error,
                            .Title = std::move(Title),
                            .Value = Tried.Bytes.Begin},
        Known(Known), Within(Within), Tried(Tried) {}

  /// Says who accessed Object, where, and in which launch.
  void open(const std::string &Object) {
    std::vector<Place> Frames = Tried.Where;
    const Place Launched = Known.Program.locate(*Within.Where);
    for (Place &Frame : Frames) {
      Frame.Folder = Launched.Folder;
      if (!Frame.Line)
        Frame = Launched;
      else if (Frame.Function.empty())
        Frame.Function = Launched.Function;
    }
    Found.Details.push_back(fmt::format("thread {} of team {} {} {} {}",
                                        Tried.Thread, Tried.Team, verbOf(Tried),
                                        Object, phraseWithFunction(Frames[0])));
    for (const Place &Call : std::span(Frames).subspan(1))
      Found.Details.push_back(Words.callerLine(Call));
    Words.locate(Found, *Within.Where, Within.DeviceNumber);
    Found.Location = Frames[0];
    if (Frames.size() > 1 && Found.Caller == Place{})
      Found.Caller = Frames[1];
  }

  void open(const Allocation &Section) {
    ElementName Element = nameElement(Known, Section, Tried.Bytes);
    if (const Argument *Pointer =
            Element.Path.empty() ? argumentInto(Section) : nullptr) {
      Found.Formerly = {Found.Kind, ""};
      Element.Path = pathOf(Within, *Pointer);
      Element.Phrase += " through " + Element.Path;
    }
    Found.Variable = Element.Path;
    Found.Cause = hashOf(Section.CreatedAt, Section.Host, Section.Target);
    open(fmt::format("{} ({})", Element.Phrase,
                     countOf(Tried.Bytes.Size, "byte")));
  }

  void openAtAddress() {
    open(Tried.Does == Action::Call
             ? fmt::format("{:#x}", Tried.Bytes.Begin)
             : fmt::format("{} at {:#x}", countOf(Tried.Bytes.Size, "byte"),
                           Tried.Bytes.Begin));
  }

  void add(std::string Line) {
    if (!Line.empty())
      Found.Details.push_back(std::move(Line));
  }

  Finding finish(std::string Fix) {
    if (Tried.WasSkipped)
      add(Tried.Does == Action::Read ? "ompxray gave the kernel zeros instead."
                                     : "ompxray skipped the access.");
    Found.Fix = std::move(Fix);
    return Words.finish(std::move(Found));
  }

  Narrator Words;
  Finding Found;

  /// Findings of other launches then have other causes.
  void tieCauseToLaunch() {
    Found.Cause = hashOf(Found.Cause, Within.Where,
                         hashOfRange(callersOf(Within.Where->ReturnAddress)));
  }

private:
  /// The kernel's own name for memory that has none; null if there is none.
  const Argument *argumentInto(const Allocation &Section) const {
    const auto Found =
        std::ranges::find_if(Within.Arguments, [&](const Argument &Item) {
          const Address Received = Item.Target ? Item.Target : Item.Value;
          return (isPointer(Item.How) || Item.How == Route::Storage) &&
                 (Received == Tried.Base ||
                  Section.targetRange().contains(Received));
        });
    return Found == Within.Arguments.end() ? nullptr : &*Found;
  }

  Evidence &Known;
  const Launch &Within;
  const KernelAccess &Tried;
};

std::string titleOf(const KernelAccess &Tried, const PointerFacts &Facts) {
  return fmt::format("kernel {} {}", verbOf(Tried),
                     Facts.Kind == PointerKind::Freed ? "released memory"
                     : !Facts.isHostAddress()     ? "another device's memory"
                     : Tried.Does == Action::Call ? "host code"
                                                  : "host memory");
}

} // namespace

Finding explainForeignAccess(Evidence &Known, const Launch &Within,
                             const KernelAccess &Tried,
                             const PointerFacts &Facts,
                             const std::optional<Suspect> &Carrier) {
  AccessStory Story(Known, Within, Tried,
                    Facts.isHostAddress() ? FindingKind::HostMemoryAccess
                                          : FindingKind::OutOfSection,
                    titleOf(Tried, Facts));
  Story.openAtAddress();
  std::string Fix = "map the data, and have the kernel reach it through a "
                    "mapped or attached pointer";
  if (Carrier) {
    const Finding Cause = explain(Known, Within, *Carrier);
    Story.Found.Variable = Cause.Variable;
    Story.add("The address came from " + Cause.Details[0] + ".");
    for (const RelatedPlace &Other : Cause.Related)
      Story.Words.at(Other.Role, Other.Where);
    Fix = Cause.Fix;
    // The finding takes the place of the launch's own, and so keeps its kind.
    if (!Facts.isHostAddress() || Cause.Kind == FindingKind::WrongDevice) {
      Story.Found.Formerly = {Story.Found.Kind, Cause.Variable};
      Story.Found.Kind = Cause.Kind;
    }
    const Member *In = Carrier->Inside.get();
    Story.Found.Cause = In && In->Holder ? hashOf(In->Holder->CreatedAt,
                                                  In->OnHost, In->OnDevice)
                                         : hashOf(Cause.Variable);
    if (!In || !In->Holder)
      Story.tieCauseToLaunch();
  } else if (Facts.Record) {
    Story.Found.Variable = variableOf(*Facts.Record);
  }
  const bool IsUnmapped = Facts.isHostAddress() && !Facts.Record;
  Story.add(fmt::format("It is {}{}.", Story.Words.address(Facts),
                        IsUnmapped ? ", and not mapped" : ""));
  if (IsUnmapped)
    Story.add(Story.Words.neighbourhood(Facts));
  if (Facts.isHostAddress() && Within.On.IsCpu) {
    Story.add("On a GPU, this access faults.");
  } else if (Facts.isHostAddress() && Within.On.ReadsPageableMemory) {
    Story.Found.Level = Severity::Note;
    Story.add("This GPU can read host memory, but most cannot.");
  }
  return Story.finish(Fix);
}

Finding explainNullAccess(Evidence &Known, const Launch &Within,
                          const KernelAccess &Tried) {
  AccessStory Story(
      Known, Within, Tried, FindingKind::OutOfSection,
      fmt::format("kernel {} through a null pointer", verbOf(Tried)));
  Story.openAtAddress();
  for (const Argument &Item : Within.Arguments)
    if (isPointer(Item.How) && Item.How != Route::Word && Item.Used &&
        (!Item.Value || (Item.NullIfUnmapped && !Item.Target))) {
      Story.add(fmt::format("{} is null in the kernel; it is {}.",
                            pathOf(Within, Item), phraseOf(Item)));
      if (Story.Found.Variable.empty())
        Story.Found.Variable = pathOf(Within, Item);
    }
  Story.tieCauseToLaunch();
  return Story.finish(
      "set the pointer and map its data, or test it before use");
}

Finding explainUnlinkedAccess(Evidence &Known, const Launch &Within,
                              const KernelAccess &Tried,
                              const std::string &Name) {
  AccessStory Story(Known, Within, Tried, FindingKind::UnmappedMember,
                    fmt::format("kernel {} a link variable that is not mapped",
                                verbOf(Tried)));
  Story.open(Name);
  Story.Found.Variable = Name;
  Story.Found.Formerly = {FindingKind::OutOfSection, ""};
  Story.Found.Cause = hashOf(Name);
  Story.add(LinkRule);
  return Story.finish(linkFix(Name));
}

Finding explainOutOfSection(Evidence &Known, const Launch &Within,
                            const KernelAccess &Tried,
                            const Allocation &Section, bool MayBeShifted) {
  AccessStory Story(
      Known, Within, Tried, FindingKind::OutOfSection,
      fmt::format("kernel {} outside a {}", verbOf(Tried),
                  Section.isBlock() ? "block" : "mapped section"));
  Story.open(Section);
  Story.Found.Cause += Tried.Bytes.Begin < Section.Target;
  Story.tieCauseToLaunch();
  if (MayBeShifted) {
    Story.Found.Level = Severity::Warning;
    Story.Found.Doubt = "The pointer may be the other allocation's address "
                        "less a first index, and equal this one's by chance.";
  }
  const AddressRange Bytes = Tried.Bytes, Own = Section.targetRange();
  Story.add(Bytes.Begin < Own.Begin
                ? fmt::format("It starts {} before {}.",
                              countOf(Own.Begin - Bytes.Begin, "byte"),
                              Story.Words.allocation(Section))
                : fmt::format("It ends {} past the end of {}.",
                              countOf(Bytes.end() - Own.end(), "byte"),
                              Story.Words.allocation(Section)));
  std::optional<Allocation> Neighbour;
  if (const auto Tables = Known.Tables.lock();
      const Allocation *Hit = Tables->findHolder(Bytes.Begin))
    Neighbour = *Hit;
  if (Neighbour && Neighbour->Target != Own.Begin &&
      Neighbour->targetRange().contains(Bytes.Begin))
    Story.add(
        fmt::format("It lands in {}.", Story.Words.allocation(*Neighbour)));
  return Story.finish(
      Section.isBlock()
          ? "correct the index, or allocate more"
          : fmt::format(
                "correct the index, or widen {} where it is first mapped",
                clauseNameOf(Section)));
}

Finding explainUnsetRead(Evidence &Known, const Launch &Within,
                         const KernelAccess &Tried, const Allocation &Section) {
  AccessStory Story(Known, Within, Tried, FindingKind::UninitializedRead,
                    "kernel uses uninitialized data");
  Story.open(Section);
  Story.add(fmt::format("No copy and no kernel has set this part of {}.",
                        Story.Words.allocation(Section)));
  if (const Site *Skipped = Section.Past.last(Happening::SkippedIn))
    Story.add(fmt::format("It was NOT copied {}, as it was present.",
                          Story.Words.at("skipped", Skipped)));
  if (Section.isBlock())
    return Story.finish(
        "fill it with omp_target_memcpy, or in a kernel, first");
  return Story.finish(
      Section.Past.last(Happening::SkippedIn)
          ? fmt::format("add target "
                        "update to({}) before the kernel",
                        clauseNameOf(Section))
          : fmt::format(
                "map {} with to or tofrom, or set it on the device first",
                clauseNameOf(Section)));
}

Finding explainStaleRead(Evidence &Known, const Launch &Within,
                         const KernelAccess &Tried, const Allocation &Section,
                         Staleness Stale) {
  AccessStory Story(Known, Within, Tried, FindingKind::StaleDeviceRead,
                    "kernel reads an old value");
  Story.Found.Level =
      Stale.MayBeOverwritten ? Severity::Note : Severity::Warning;
  Story.open(Section);
  Story.add(
      fmt::format("The host has a newer value, which was not copied to {}.",
                  Story.Words.allocation(Section)));
  if (Stale.HostWriter)
    Story.add(fmt::format(
        "The host wrote to that section {}.",
        Story.Words.at("written", Story.Words.ownLineAt(Stale.HostWriter))));
  Story.add(Story.Words.history(Section));
  Story.Found.Cause = hashOf(Story.Found.Cause, Stale.HostWriter);
  if (!Stale.MayBeOverwritten)
    Story.Found.Doubt = "The program may mean the kernel to use the old value.";
  if (Stale.MayBeOverwritten)
    Story.add("A library may have written the device copy since: the program "
              "has handed out its address.");
  return Story.finish(
      fmt::format("add target update to({}) after the host's change",
                  clauseNameOf(Section)));
}

} // namespace ompxray
