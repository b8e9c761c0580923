#include "checks/Presence.h"

#include "checks/Classify.h"
#include "checks/Describer.h"
#include "support/Hash.h"
#include "support/Text.h"
#include "symbols/CallStack.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

std::string overlapOf(Describer &Words, const MapItem &Item,
                      const Allocation &Other) {
  const AddressRange Common = Item.Section.intersection(Other.hostRange());
  return fmt::format(
      "Only its bytes {} to {} are in {}.", Common.Begin - Item.Section.Begin,
      Common.end() - Item.Section.Begin - 1, Words.allocation(Other));
}

} // namespace

Diagnostic explainExtension(CheckContext &Ctx, const DirectiveItems &Directive,
                            const MapItem &Item, const Allocation &Other) {
  Describer Words(Ctx);
  Diagnostic Found{.Kind = FindingKind::MapExtendsMapping,
                   .Level = Severity::Error,
                   .Title = "map clause extends an existing mapping",
                   .Variable = nameOf(Item),
                   .Value = Item.Section.Begin,
                   .Details = {sectionLine(Item)},
                   .Fix =
                       "map all of it in the first place, or release the other "
                       "mapping before this directive"};
  Words.locate(Found, *Directive.Where, Directive.DeviceNumber);
  Found.Details.push_back(overlapOf(Words, Item, Other));
  if (!Other.Target)
    Found.Fix = "list one section that covers both, first";
  if (Other.HostDied) {
    Found.Details.push_back("That mapping is left over: " + Words.death(Other) +
                            ".");
    Found.Fix = "unmap the old data before its life ends";
  }
  Found.Details.emplace_back("A mapping cannot grow, so the runtime aborts.");
  return Words.finish(std::move(Found));
}

Diagnostic explainAbsence(CheckContext &Ctx, const DirectiveItems &Directive,
                          const MapItem &Item,
                          const std::optional<Allocation> &Partly) {
  const Operation Kind = Directive.Where->Kind;
  Describer Words(Ctx);
  Diagnostic Found{
      .Kind = FindingKind::MapExtendsMapping,
      .Level = Severity::Warning,
      .Title = "data with the present modifier is not mapped",
      .Variable = nameOf(Item),
      .Value = Item.Section.Begin,
      .Details = {sectionLine(Item)},
      .Fix = "map it before this directive, and keep it mapped until after"};
  std::string Outcome = "The directive does nothing, so nothing is copied.";
  if (Kind == Operation::Update) {
    Found.Kind = FindingKind::UpdateUnmapped;
    Found.Title = "update of data that is not mapped";
  } else if (Kind == Operation::Exit) {
    Found.Kind = FindingKind::ReleaseUnmapped;
    Found.Title = "release of data that is not mapped";
    Found.Cause =
        hashOf(Directive.Where,
               hashOfRange(callersOf(Directive.Where->ReturnAddress)));
    Found.Fix = "give the enter and exit directives the same conditions, "
                "device and section";
    if (!Item.CopiesBack)
      Outcome = "The clause does nothing.";
    if (!Item.CopiesBack && !Partly)
      Found.Level = Severity::Note;
  }
  if (Item.MustBePresent) {
    Found.Level = Severity::Error;
    Outcome = "It has the present modifier, so the runtime aborts.";
  }
  Words.locate(Found, *Directive.Where, Directive.DeviceNumber);
  if (Partly) {
    Found.Details.push_back(overlapOf(Words, Item, *Partly));
    Found.Fix = "name only the part that is mapped, or map all of it";
  } else {
    const PointerFacts Facts =
        classify(Ctx, Item.Section.Begin, Directive.DeviceNumber, true);
    Found.Details.push_back(fmt::format("It is {}.", Words.address(Facts)));
    if (std::string Near = Words.neighbourhood(Facts);
        !Near.empty() && Facts.Kind != PointerKind::OtherDevice)
      Found.Details.push_back(std::move(Near));
  }
  Found.Details.push_back(Outcome);
  return Words.finish(std::move(Found));
}

} // namespace ompxray
