// Finds the user's own expression for the length of a host array.
#pragma once

#include "findings/Remedy.h"
#include "offline/analysis/Scopes.h"

namespace ompxray {

/// What the source says about the memory that a pointer starts.
struct TracedAllocation {
  /// Expressions for its number of elements that hold at the place asked for.
  std::vector<Spelling> Counts;
  std::uint64_t ElementSize = 0;
  /// 0 unless it is a constant.
  std::uint64_t Bytes = 0;
  /// False if the host cannot have given its elements values yet.
  bool MayBeSet = false;
};

/// Follows Name back from Where, also through parameters and copies. An
/// allocation that cannot have made the array of this run does not count.
std::optional<TracedAllocation> traceAllocation(const SourcePoint &Where,
                                                const std::string &Name,
                                                const remedy::HeapArray &InRun);

/// The product of the bounds of the kernel's outermost loops, if it is Count in
/// this launch and they index Name.
std::optional<Spelling> loopBoundOf(const SourceDirective &Kernel,
                                    const remedy::Launch &InRun,
                                    const std::string &Name,
                                    std::uint64_t Count);

/// Other expressions of the kernel that may be the length of Name: those of its
/// integers, or products of two, that are Count in this launch, and the bounds
/// of the loops that index it.
std::vector<std::string> likelyLengths(const SourceDirective &Kernel,
                                       const remedy::Launch &InRun,
                                       const std::string &Name,
                                       std::uint64_t Count);

} // namespace ompxray
