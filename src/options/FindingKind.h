// The kinds and severities of findings, under the names that users type.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ompxray {

enum class FindingKind : std::uint8_t {
#define OMPXRAY_FINDING(Enumerator, Name, ...) Enumerator,
#include "options/Findings.def"
};

inline constexpr std::array FindingKindNames{
#define OMPXRAY_FINDING(Enumerator, Name, ...) Name,
#include "options/Findings.def"
};

/// Never is above every finding; only thresholds have it.
enum class Severity : std::uint8_t { Note, Warning, Error, Never };

constexpr const char *nameOf(FindingKind Kind) {
  return FindingKindNames[static_cast<std::size_t>(Kind)];
}

constexpr const char *nameOf(Severity Level) {
  return std::array{"note", "warning", "error",
                    "never"}[static_cast<std::size_t>(Level)];
}

// Both parsers ignore letter case.
std::optional<FindingKind> parseFindingKind(std::string_view Name);

std::optional<Severity> parseSeverity(std::string_view Name);

/// The message for a name that parseFindingKind refused.
std::string unknownKindMessage(std::string_view Name);

} // namespace ompxray
