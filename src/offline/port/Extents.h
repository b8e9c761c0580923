// Which part of an array a statement uses, with all its loops.
#pragma once

#include "offline/flow/Flow.h"

namespace ompxray::port {

using flow::Access;
using flow::Value;

using Accesses = std::span<const Access *const>;

/// Those of All, which is in the order of the run, that lie in that step.
Accesses within(Accesses All, const flow::Step &Run);

/// That of its pointer; null if that can be another each time within Run.
const Value *originIn(const Access &Use, const flow::Step &Run);

struct Extent {
  /// In bytes.
  const Value *First, *Size;
  bool IsWhole = false;
  /// Each byte is written, and none is read before that.
  bool IsFilled = false;
};

/// Empty unless all of them, which lie in Run, go through the same bytes
/// whenever it runs.
std::optional<Extent> extentOf(flow::Values &Pool, Accesses All,
                               const flow::Step &Run);

} // namespace ompxray::port
