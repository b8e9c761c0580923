#include "symbols/DeviceImage.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <string_view>

namespace ompxray {

DeviceImage inspectDeviceImage(std::span<const std::byte> Bytes) {
  // An offload container is a header and a few strings in front of the image.
  constexpr std::size_t LongestPreamble = 4096;
  const std::string_view Start(reinterpret_cast<const char *>(Bytes.data()),
                               std::min(Bytes.size(), LongestPreamble));
  const std::size_t Offset = Start.find(ELFMAG);
  Elf64_Ehdr Header;
  if (Offset == std::string_view::npos || Bytes.size() - Offset < sizeof Header)
    return {};
  std::memcpy(&Header, Bytes.data() + Offset, sizeof Header);
  switch (Header.e_machine) {
  case EM_CUDA:
    return {"NVIDIA GPU", Header.e_ident[EI_ABIVERSION] >= 8};
  case EM_AMDGPU:
    return {"AMD GPU"};
  default:
    return {"CPU"};
  }
}

} // namespace ompxray
