#include "symbols/DeviceImage.h"

#include "Layout.h"
#include "support/Text.h"
#include "symbols/ElfImage.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <string_view>

namespace ompxray {
namespace {

void readSymbolNames(std::span<const std::byte> Bytes, DeviceImage &Into) {
  Into.MayAccessBytes = false;
  ElfImage(Bytes).forEachSection([&](Elf_Scn *Section, const GElf_Shdr &,
                                     std::string_view Name) {
    // A cubin has no dynamic symbols.
    const Elf_Data *Names =
        Name == (Into.Target == "NVIDIA GPU" ? ".strtab" : ".dynstr")
            ? elf_getdata(Section, nullptr)
            : nullptr;
    if (!Names || !Names->d_buf)
      return;
    for (const std::string_view Symbol : split(
             {static_cast<const char *>(Names->d_buf), Names->d_size}, '\0')) {
      Into.Allocates |= Symbol == "malloc" || Symbol == "calloc" ||
                        Symbol == "aligned_alloc" || Symbol.starts_with("_Zn");
      Into.MayAccessBytes |= Symbol == layout::ByteAccessMark;
    }
  });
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
  DeviceImage Found{.Target = Header.e_machine == EM_CUDA     ? "NVIDIA GPU"
                              : Header.e_machine == EM_AMDGPU ? "AMD GPU"
                                                              : "CPU",
                    .HasCuda13Format = Header.e_machine == EM_CUDA &&
                                       Header.e_ident[EI_ABIVERSION] >= 8};
  readSymbolNames(Bytes.subspan(Offset), Found);
  return Found;
}

} // namespace ompxray
