// A pointer that may be wrong for a kernel, before it is put into words.
#pragma once

#include "model/Launch.h"
#include "model/PointerFacts.h"
#include "options/FindingKind.h"

namespace ompxray {

/// Why a pointer that a kernel cannot use, or not everywhere, is only a note.
enum class Excuse : std::uint8_t {
  None,
  /// A device pointer that LLVM passes on, and older OpenMP rules do not.
  WorksOnLlvm,
  /// This GPU reads host memory.
  WorksOnThisGpu,
  NotUsed,
  ComputedEmpty,
  MappedEmpty,
  EmptyLoop,
  EndPointer,
  /// We cannot ask this device's vendor about its memory.
  MayBeVendorMemory,
};

struct Suspect {
  /// Index into Launch::Arguments.
  std::size_t Index = 0;
  PointerFacts Facts;
  FindingKind Kind{};
  Excuse Because = Excuse::None;

  Severity level() const {
    return Because == Excuse::None ? Severity::Warning : Severity::Note;
  }
};

} // namespace ompxray
