#include "options/FindingKind.h"

#include "support/Text.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace ompxray {

std::optional<FindingKind> parseFindingKind(std::string_view Name) {
  const auto *Found = std::ranges::find(FindingKindNames, lowercase(Name));
  if (Found == FindingKindNames.end())
    return std::nullopt;
  return static_cast<FindingKind>(Found - FindingKindNames.begin());
}

std::optional<Severity> parseSeverity(std::string_view Name) {
  for (const Severity Level :
       {Severity::Note, Severity::Warning, Severity::Error, Severity::Never})
    if (lowercase(Name) == nameOf(Level))
      return Level;
  return std::nullopt;
}

std::string unknownKindMessage(std::string_view Name) {
  return fmt::format("unknown finding kind '{}'; the kinds are {}",
                     excerpt(Name), fmt::join(FindingKindNames, ", "));
}

} // namespace ompxray
