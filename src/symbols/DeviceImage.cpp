#include "symbols/DeviceImage.h"

#include "support/Text.h"
#include "symbols/ElfImage.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <string_view>

namespace ompxray {
namespace {

bool importsAllocator(std::span<const std::byte> Bytes) {
  const ElfImage Image(Bytes);
  bool Found = false;
  Image.forEachSection([&](Elf_Scn *Section, const GElf_Shdr &,
                           std::string_view Name) {
    const Elf_Data *Names =
        Name == ".dynstr" ? elf_getdata(Section, nullptr) : nullptr;
    if (Names && Names->d_buf)
      for (const std::string_view Symbol : split(
               {static_cast<const char *>(Names->d_buf), Names->d_size}, '\0'))
        Found |= Symbol == "malloc" || Symbol == "calloc" ||
                 Symbol == "aligned_alloc" || Symbol.starts_with("_Zn");
  });
  return Found;
}

} // namespace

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
    return {.Target = "CPU",
            .UsesHostHeap = importsAllocator(Bytes.subspan(Offset))};
  }
}

} // namespace ompxray
