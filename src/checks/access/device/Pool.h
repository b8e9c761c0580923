// Hands out device memory for shadows and tables, with few calls to the vendor.
#pragma once

#include "model/DeviceBackend.h"

#include <array>
#include <vector>

namespace ompxray::access {

/// Not synchronized.
class Pool {
public:
  explicit Pool(DeviceBackend &Source) : Source(Source) {}

  DeviceBackend &source() const { return Source; }

  /// Begin is 0 if there is no memory.
  AddressRange take(std::uint64_t Size);

  /// Kernels that run now may still use it, so it is reused after they end.
  void retire(AddressRange Block);

  /// Returns the ticket for kernelEnded().
  std::uint64_t kernelStarting();
  void kernelEnded(std::uint64_t Ticket);

private:
  static constexpr unsigned SmallestClass = 6, LargestClass = 18;
  static constexpr std::uint64_t SlabSize = 2 << 20;

  void reclaim();

  DeviceBackend &Source;
  AddressRange Slab;
  /// By the logarithm of their size. Larger blocks go back to Source.
  std::array<std::vector<Address>, LargestClass + 1> Free;
  std::uint64_t NextTicket = 0;
  std::vector<std::uint64_t> Running;
  /// Each with the first ticket that cannot have seen it.
  std::vector<std::pair<AddressRange, std::uint64_t>> Retired;
};

} // namespace ompxray::access
