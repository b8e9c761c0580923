// What CUDA or HIP says about a kernel.
#pragma once

#include "model/Type.h"

#include <optional>
#include <span>

namespace ompxray {

struct ParameterSlot {
  /// In the buffer of all arguments.
  std::uint32_t Offset = 0;
  std::uint32_t Size = 0;
  /// False also where the vendor does not tell.
  bool IsPointer = false;
};

using ParameterLayout = std::vector<ParameterSlot>;

struct NativeKernel {
  Vendor Api = Vendor::None;
  std::string LinkerName;
  std::optional<ParameterLayout> Layout;
  /// For the summary, if Layout is missing.
  std::string WhyNoLayout;
  /// A lasting copy of its device image, if that has debug information.
  std::span<const std::byte> TypedImage;
};

/// A launch's arguments, in either form that CUDA and HIP take.
struct NativeArguments {
  /// The address of each.
  void **Separate = nullptr;
  /// Pairs of a key and a value, which name one buffer and its size.
  void **Extra = nullptr;
};

} // namespace ompxray
