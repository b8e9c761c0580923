// Reads a binary's table of kernels and declare target globals.
#pragma once

#include "model/Allocation.h"
#include "support/Address.h"

#include <span>
#include <string>
#include <vector>

namespace ompxray {

struct OffloadEntry {
  /// Host.Size is 0 for a kernel.
  AddressRange Host;
  std::string LinkerName;
  CallTarget Calls = CallTarget::None;
};

struct OffloadEntries {
  std::vector<OffloadEntry> Entries;
  bool RequiresSharedMemory = false;
};

/// Takes either layout of the table.
OffloadEntries readOffloadEntries(std::span<const std::byte> Table);

} // namespace ompxray
