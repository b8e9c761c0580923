// Hashes whole buffers, large ones on several threads.
#pragma once

#include "model/Device.h"

#include <future>
#include <vector>

namespace ompxray::waste {

/// The bytes must stay as they are until value() has returned.
class Digest {
public:
  explicit Digest(AddressRange Host);
  Digest(const Digest &) = delete;

  /// The calling thread does its share of the hashing, and waits for the rest.
  std::uint64_t value();

private:
  void work();

  AddressRange Host;
  std::vector<std::uint64_t> Pieces;
  std::atomic<std::size_t> Next = 0;
  /// Last, so that they end first.
  std::vector<std::future<void>> Helpers;
};

/// The digest of device memory; empty if it cannot be read.
std::optional<std::uint64_t> digestOnDevice(const Device &On,
                                            AddressRange Target);

} // namespace ompxray::waste
