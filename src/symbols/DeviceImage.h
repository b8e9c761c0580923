// What a device image in the program was compiled for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace ompxray {

struct DeviceImage {
  /// Such as "NVIDIA GPU"; empty for an image that is not ELF.
  std::string Target;
  /// Assembled by CUDA 13 or later, whose format libomptarget 19 rejects.
  bool HasCuda13Format = false;
  /// The image's kernels call malloc, or one of its kin.
  bool Allocates = false;
  /// The image has layout::ByteAccessMark, or cannot be searched for it.
  bool MayAccessBytes = true;
  /// In bytes, if a kernel's calls leave the size of its stack open; else 0.
  std::uint32_t LargestFrameOfOpenStack = 0;
};

/// Bytes is the image or the offload container around it.
DeviceImage inspectDeviceImage(std::span<const std::byte> Bytes);

} // namespace ompxray
