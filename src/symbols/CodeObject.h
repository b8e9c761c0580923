// The kernels of an AMD code object, from its metadata note.
#pragma once

#include "model/ParameterLayout.h"

#include <map>
#include <span>
#include <string>

namespace ompxray {

struct CodeObject {
  std::map<std::string, ParameterLayout, std::less<>> Kernels;
  /// The code object's ELF file, within the bytes that were read.
  std::span<const std::byte> Image;
  /// Why it could not be read; empty if it could.
  std::string Problem;
};

/// Bytes start with a code object, or with clang's bundle of several. Only what
/// their headers point to is read.
CodeObject readCodeObject(std::span<const std::byte> Bytes);

} // namespace ompxray
