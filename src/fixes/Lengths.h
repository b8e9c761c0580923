// Finds the user's own expression for the length of a host array.
#pragma once

#include "findings/CheckContext.h"
#include "fixes/Spot.h"

namespace ompxray {

/// What the source says about the memory that a pointer starts.
struct TracedAllocation {
  /// Expressions for its number of elements that hold at the place asked for.
  std::vector<std::string> Counts;
  std::uint64_t ElementSize = 0;
  /// 0 unless it is a constant.
  std::uint64_t Bytes = 0;
  /// False if the host cannot have given its elements values yet.
  bool MayBeSet = false;
};

/// Follows Name back from Where, also through parameters and copies. Value is
/// the pointer's in this run, and an allocation that cannot have made it does
/// not count.
std::optional<TracedAllocation> traceAllocation(CheckContext &Ctx,
                                                const Spot &Where,
                                                const std::string &Name,
                                                Address Value);

/// The product of the bounds of the kernel's outermost loops, if it is Count in
/// this launch and they index Name. Kernel is the launch's directive.
std::optional<std::string> loopBoundOf(CheckContext &Ctx, const Launch &L,
                                       const Spot &Kernel,
                                       const std::string &Name,
                                       std::uint64_t Count);

/// The bound of the kernel's outermost loop, whatever its value, if that loop
/// indexes Name.
std::optional<std::string> loopBoundTextOf(const Spot &Kernel,
                                           const std::string &Name);

/// The program's own line that allocated a heap object, if that is known.
std::optional<Place> allocatorOf(CheckContext &Ctx, Address Object);

} // namespace ompxray
