// The settings of a run, from the command line or OMPXRAY_OPTIONS.
#pragma once

#include "options/FindingKind.h"

#include <bitset>
#include <filesystem>
#include <set>
#include <span>
#include <vector>

namespace ompxray {

inline constexpr const char *OptionsVariable = "OMPXRAY_OPTIONS";

struct OptionInfo {
  const char *Name;
  const char *Values;
  const char *Default;
  const char *Help;
};

std::span<const OptionInfo> optionTable();

enum class AccessLevel : std::uint8_t { Off, Bounds, All };
enum class Choice : std::uint8_t { Auto, On, Off };

struct Options {
  using ExitStatus = int;
  using Path = std::filesystem::path;
  using KindSet = std::bitset<FindingKindNames.size()>;

#define OMPXRAY_OPTION(Type, Field, Name, Values, Default, Help) Type Field{};
#include "options/Options.def"

  Options();

  /// Returns what is wrong, with the valid choices, and then changes nothing.
  std::optional<std::string> set(std::string_view Name, std::string_view Value);

  /// Applies "name=value:name=value", where "\:", "\=" and "\\" are literal. A
  /// comma or a blank in front of an option separates too. It returns a message
  /// for each part that it had to skip.
  std::vector<std::string> apply(std::string_view List);

  /// The list that apply() turns back into these settings, with paths made
  /// absolute so that they survive a change of directory.
  std::string toList() const;

  bool disables(FindingKind Kind) const {
    return Disable.test(static_cast<std::size_t>(Kind));
  }
  /// Whether the user has set it, if only to its default.
  bool wasGiven(std::string_view Name) const { return Given.contains(Name); }

private:
  std::optional<std::string> noteGiven(const char *Name,
                                       std::optional<std::string> Refusal);

  std::set<std::string_view> Given;
};

/// Whether a value such as "a.json,fail-on=warning" runs on into another
/// option.
bool swallowsOption(std::string_view Value);

/// For what must be decided before the library's state exists. Bad parts are
/// skipped in silence.
Options optionsFromEnvironment();

} // namespace ompxray
