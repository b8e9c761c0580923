// A mistake as a check reports it: its kind, its severity and plain facts.
#pragma once

#include "findings/AccessFacts.h"
#include "findings/Facts.h"
#include "findings/RaceFacts.h"
#include "findings/WasteFacts.h"

#include <variant>

namespace ompxray {

/// Each alternative has a function in explain/Wording.h. Its key() is a hash
/// that only its repeats share, and subjects() is the memory that it is about.
/// Facts refer to their event, and so last only as long as that.
using AnyFacts = std::variant<
    UnusablePointer, SectionOverrun, MappingExtended, SectionNotMapped,
    DanglingMappingReused, FreedDataMapped, TaskOutlivedStorage,
    BadRoutineArgument, MappedDataFreed, MappedLocalReturned, LeakedMappings,
    KernelFault, UnmappedLinkVariable, ReadOnlyCopyBack, ForeignAccess,
    NullAccess, UnlinkedAccess, OutOfSectionAccess, UninitializedDeviceRead,
    UnsetVariableRead, StaleDeviceRead, UninitializedHostRead, StaleHostRead,
    EarlyHostRead, LostPrivateWrite, OverwrittenResult, DeviceMemoryAccess,
    FreedBlockUsed, AssociatedBlockFreed, FreedPointerRestored,
    RequestOutlivedMemory, WastedWork, KernelRace, ConstructRace,
    DivergentBarrier, SharedObjectAccess>;

struct Finding {
  FindingKind Kind;
  Severity Level;
  AnyFacts Facts;
  /// hashOfCallers(), if repeats are counted for each chain of callers.
  std::size_t Callers = 0;
  Downgrade DowngradedBy = Downgrade::None;
};

inline Finding findingFor(const Launch &L, const BadPointer &Pointer,
                          std::size_t Callers = 0) {
  return {Pointer.Kind, Pointer.level(), UnusablePointer{L, Pointer}, Callers,
          Pointer.Reason};
}

/// Equal only for repeats, which can then be counted without being worded. It
/// covers kind and severity, so a warning never hides a later error.
std::size_t keyOf(const Finding &Found);

Subjects subjectsOf(const Finding &Found);

struct CheckContext;

/// Equal for the findings of one run that a single change mends; 0 for one that
/// stands alone. It is slow, so ask only for a new finding, on its own thread.
std::size_t causeOf(CheckContext &Ctx, const Finding &Found);

} // namespace ompxray
