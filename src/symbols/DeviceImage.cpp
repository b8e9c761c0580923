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

/// False if Bytes end before all of it.
template <class T>
bool readAt(std::span<const std::byte> Bytes, std::uint64_t Offset, T &Into) {
  const bool Fits =
      Offset <= Bytes.size() && Bytes.size() - Offset >= sizeof Into;
  if (Fits)
    std::memcpy(&Into, &Bytes[Offset], sizeof Into);
  return Fits;
}

/// .nv.info is a list of attributes. Those of one format have a value after
/// their header, which for these two is a function and a size.
std::uint32_t largestFrameOfOpenStack(std::span<const std::byte> Cubin) {
  constexpr std::uint8_t HasValue = 4, FrameSize = 0x11, StackSize = 0x12;
  struct {
    std::uint8_t Format, Name;
    std::uint16_t ValueSize;
  } Header{};
  struct {
    std::uint32_t Function, Size;
  } Value{};
  std::uint32_t Largest = 0;
  bool IsOpen = false;
  ElfImage(Cubin).forEachSection(
      [&](Elf_Scn *, const GElf_Shdr &Section, std::string_view Name) {
        for (std::uint64_t At = Section.sh_offset;
             Name == ".nv.info" && At - Section.sh_offset < Section.sh_size &&
             readAt(Cubin, At, Header);) {
          At += sizeof Header;
          if (Header.Format != HasValue || !readAt(Cubin, At, Value))
            continue;
          At += Header.ValueSize;
          IsOpen |= Header.Name == StackSize && Value.Size == ~0U;
          if (Header.Name == FrameSize)
            Largest = std::max(Largest, Value.Size);
        }
      });
  return IsOpen ? Largest : 0;
}

/// The layouts are those of LLVM's OffloadBinary. 0 for a bare image.
std::uint64_t offsetOfImageIn(std::span<const std::byte> Bytes) {
  constexpr std::uint32_t ContainerMagic = 0xad10ff10;
  struct {
    std::uint32_t Magic, Version;
    std::uint64_t Size, EntryOffset;
  } Header{};
  struct {
    std::uint64_t KindsAndFlags, StringOffset, StringCount, ImageOffset;
  } Entry{};
  return readAt(Bytes, 0, Header) && Header.Magic == ContainerMagic &&
                 readAt(Bytes, Header.EntryOffset, Entry)
             ? Entry.ImageOffset
             : 0;
}

} // namespace

DeviceImage inspectDeviceImage(std::span<const std::byte> Bytes) {
  const std::uint64_t Offset = offsetOfImageIn(Bytes);
  Elf64_Ehdr Header;
  if (!readAt(Bytes, Offset, Header) ||
      std::memcmp(Header.e_ident, ELFMAG, SELFMAG) != 0)
    return {};
  DeviceImage Found{.Target = Header.e_machine == EM_CUDA     ? "NVIDIA GPU"
                              : Header.e_machine == EM_AMDGPU ? "AMD GPU"
                                                              : "CPU",
                    .HasCuda13Format = Header.e_machine == EM_CUDA &&
                                       Header.e_ident[EI_ABIVERSION] >= 8};
  readSymbolNames(Bytes.subspan(Offset), Found);
  if (Header.e_machine == EM_CUDA)
    Found.LargestFrameOfOpenStack =
        largestFrameOfOpenStack(Bytes.subspan(Offset));
  return Found;
}

} // namespace ompxray
