#include "frontends/libomptarget/abi/VisibleDevices.h"

#include "support/Text.h"

#include <algorithm>
#include <cstdlib>

namespace ompxray {

int hipOrdinalOf(int Index) {
  for (const char *Variable :
       {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"}) {
    const char *List = std::getenv(Variable);
    if (!List || !*List)
      continue;
    // HIP drops repeats, and stops at the first entry that names no device.
    std::vector<std::int64_t> Visible;
    for (const std::string_view Entry : split(List, ',')) {
      if (Entry.starts_with("GPU-"))
        return Index; // We cannot resolve a UUID.
      const auto Number = parseInteger(Entry);
      if (!Number || *Number < 0)
        break;
      if (*Number == Index)
        return static_cast<int>(Visible.size());
      if (!std::ranges::count(Visible, *Number))
        Visible.push_back(*Number);
    }
    return -1;
  }
  return Index;
}

} // namespace ompxray
