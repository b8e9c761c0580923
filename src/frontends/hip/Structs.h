// The structs that HIP's functions take, as far as we read them.
#pragma once

#include <array>

namespace ompxray {

struct HipDimensions {
  unsigned X, Y, Z;
};

struct HipKernelNode {
  HipDimensions Block;
  void **Extra;
  const void *Kernel;
  HipDimensions Grid;
  void **Values;
};

struct HipAnyNode {
  int Type;
  std::array<int, 3> Reserved;
  HipKernelNode AsKernel;
};

struct HipAttributes {
  int Type;
  int Device;
  void *OnDevice, *OnHost;
  int IsManaged;
  unsigned Flags;
};

} // namespace ompxray
