#include "checks/Overruns.h"

#include "checks/Describer.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

const char *nounOf(HostObjectKind Kind) {
  return std::array{"heap object", "global",
                    "local variable"}[static_cast<std::size_t>(Kind)];
}

/// Had the length been an end index, the section would fit.
bool looksLikeEndIndex(const MapItem &Item, AddressRange Object) {
  const Address Skipped = Item.Section.Begin - Item.Base;
  return Skipped > 0 && Skipped < Item.Section.Size &&
         Object.contains(
             AddressRange{Item.Section.Begin, Item.Section.Size - Skipped});
}

/// "a[first:end - first]" for "a[first:end]".
std::string withLength(const std::string &Section) {
  const std::size_t Open = Section.rfind('['), Colon = Section.rfind(':');
  if (!Section.ends_with(']') || Open == std::string::npos ||
      Colon == std::string::npos || Colon < Open)
    return "a[first:end - first]";
  const std::string First = Section.substr(Open + 1, Colon - Open - 1);
  return fmt::format("{} - {}]", Section.substr(0, Section.size() - 1),
                     First.find(' ') == std::string::npos ? First
                                                          : "(" + First + ")");
}

} // namespace

Diagnostic explainOverrun(CheckContext &Ctx, const DirectiveItems &Directive,
                          const MapItem &Item, const HostObject &Object,
                          const std::optional<Allocation> &Reached) {
  const AddressRange Section = Item.Section;
  const bool Negative = static_cast<std::int64_t>(Section.Size) < 0;
  Describer Words(Ctx);
  Diagnostic Found{.Kind = FindingKind::MapOverrunsObject,
                   .Level = Severity::Error,
                   .Title = "section runs outside its object",
                   .Variable = nameOf(Item),
                   .Value = Section.Begin,
                   .Details = {sectionLine(Item)},
                   .Fix = "shorten the section, or make the object larger; a "
                          "length counts elements, not bytes"};
  Words.locate(Found, *Directive.Where, Directive.DeviceNumber);
  const std::string Target = fmt::format("a {} of {}", nounOf(Object.Kind),
                                         countOf(Object.Range.Size, "byte"));
  if (Negative) {
    Found.Details.push_back(
        fmt::format("Its length is negative. It is in {}.", Target));
    Found.Fix = "correct the length";
  } else if (Section.Begin < Object.Range.Begin) {
    Found.Details.push_back(fmt::format(
        "It begins {} before {}.",
        countOf(Object.Range.Begin - Section.Begin, "byte"), Target));
    Found.Fix = "correct the first index";
  } else {
    Found.Details.push_back(fmt::format(
        "It ends {} past the end of {}.",
        countOf(Section.end() - Object.Range.end(), "byte"), Target));
  }
  Found.Details.push_back(
      Reached ? fmt::format("It overlaps {}, so the runtime aborts.",
                            Words.allocation(*Reached))
              : "A copy to the device reads, and a copy back overwrites, "
                "whatever lies there.");
  if (Reached)
    Found.Formerly = {FindingKind::MapExtendsMapping, Found.Variable};
  if (!Negative && looksLikeEndIndex(Item, Object.Range) &&
      !Found.Variable.ends_with(')'))
    Found.Fix = "a section is [first:length], not [first:end]; write " +
                withLength(Found.Variable);
  return Words.finish(std::move(Found));
}

} // namespace ompxray
