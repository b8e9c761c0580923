// The facts about a check that did not run.
#pragma once

#include "model/Site.h"

namespace ompxray {

enum class SkipReason : std::uint8_t {
#define OMPXRAY_SKIP(Enumerator, ...) Enumerator,
#include "findings/Skips.def"
};

struct Skip {
  SkipReason Reason{};
  /// For the texts of its row: a name or a number, never a sentence.
  std::string Name, Detail;
  /// If set, the device is the name.
  std::optional<int> DeviceNumber;
  /// The construct at which it happened, if that matters.
  const Site *Where = nullptr;
  /// The user did not ask for the check, so it never counts as unmet.
  bool IsUnwanted = false;

  auto operator<=>(const Skip &) const = default;
};

} // namespace ompxray
