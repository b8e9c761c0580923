// The data directives that an unmapped array can join, beside its siblings.
#pragma once

#include "offline/fixes/MappedData.h"

namespace ompxray {

/// An array that is not mapped where a directive needs it.
struct MissingArray {
  DataNames Names;
  /// Of that directive.
  SourceDirective Needs;
  SourceStack Stack;
  /// 0 if it is unknown.
  std::uint64_t Bytes = 0;
  bool IsConstant = false, IsWritten = false;
  /// It is a variable, and takes no section.
  bool IsWhole = false;
  /// Its elements' type, as in a Use.
  std::string Type;
};

/// Begins a way for each data region around the directive, and each
/// `target enter data` that has mapped other data of it. With TakesAny, any
/// that is live will do.
void joinSiblings(Plan &Ways, const MissingArray &Missing, bool TakesAny);

} // namespace ompxray
