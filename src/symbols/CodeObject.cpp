#include "symbols/CodeObject.h"

#include "symbols/ElfImage.h"

#include <cstring>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace ompxray {
namespace {

using ByteSpan = std::span<const std::byte>;

ByteSpan partOf(ByteSpan Whole, std::uint64_t Offset, std::uint64_t Size) {
  if (!AddressRange{0, Whole.size()}.contains({Offset, Size}))
    throw std::out_of_range("code object");
  return Whole.subspan(Offset, Size);
}

template <class T> T load(ByteSpan Whole, std::uint64_t Offset) {
  T Value;
  std::memcpy(&Value, partOf(Whole, Offset, sizeof Value).data(), sizeof Value);
  return Value;
}

bool startsWith(ByteSpan Whole, std::string_view Magic) {
  return Whole.size() >= Magic.size() &&
         std::memcmp(Whole.data(), Magic.data(), Magic.size()) == 0;
}

/// Any architecture will do: they agree on the parameters.
ByteSpan unbundle(ByteSpan Whole) {
  constexpr std::string_view Magic = "__CLANG_OFFLOAD_BUNDLE__";
  struct Entry {
    std::uint64_t Offset, Size, NameSize;
  };
  if (!startsWith(Whole, Magic))
    return Whole;
  std::uint64_t At = Magic.size() + sizeof(std::uint64_t);
  for (auto Left = load<std::uint64_t>(Whole, Magic.size()); Left > 0; --Left) {
    const auto Next = load<Entry>(Whole, At);
    if (const ByteSpan Image = partOf(Whole, Next.Offset, Next.Size);
        startsWith(Image, ELFMAG))
      return Image;
    At += sizeof Next + partOf(Whole, At, Next.NameSize).size();
  }
  return {};
}

std::vector<std::uint8_t> metadataOf(ByteSpan Image) {
  constexpr unsigned AmdgpuMetadata = 32;
  const ElfImage File(Image);
  GElf_Phdr Segment;
  for (int Index = 0; gelf_getphdr(File.handle(), Index, &Segment); ++Index) {
    Elf_Data *Notes =
        Segment.p_type == PT_NOTE
            ? elf_getdata_rawchunk(File.handle(), Segment.p_offset,
                                   Segment.p_filesz, ELF_T_NHDR)
            : nullptr;
    GElf_Nhdr Note;
    for (std::size_t At = 0, Name = 0, Contents = 0;
         (At = gelf_getnote(Notes, At, &Note, &Name, &Contents));)
      if (const auto *First =
              static_cast<const std::uint8_t *>(Notes->d_buf) + Contents;
          Note.n_type == AmdgpuMetadata)
        return {First, First + Note.n_descsz};
  }
  return {};
}

CodeObject parseMetadata(const std::vector<std::uint8_t> &Note) {
  const auto Metadata = nlohmann::json::from_msgpack(Note, false);
  CodeObject Result;
  for (const auto &Kernel : Metadata.at("amdhsa.kernels")) {
    ParameterLayout &Layout = Result.Kernels[Kernel.at(".name")];
    for (const auto &Slot : Kernel.value(".args", nlohmann::json::array()))
      if (const std::string Kind = Slot.at(".value_kind");
          !Kind.starts_with("hidden_"))
        Layout.push_back(
            {Slot.at(".offset"), Slot.at(".size"), Kind == "global_buffer"});
  }
  return Result;
}

} // namespace

CodeObject readCodeObject(ByteSpan Bytes) {
  constexpr int OldestVersion = 3, NewestVersion = 6;
  if (startsWith(Bytes, "CCOB"))
    return {.Problem = "their code object is compressed"};
  try {
    const ByteSpan Image = unbundle(Bytes);
    if (!startsWith(Image, ELFMAG))
      return {.Problem = "their code object has an unknown format"};
    const auto Header = load<Elf64_Ehdr>(Image, 0);
    const int Version = Header.e_ident[EI_ABIVERSION] + 2;
    if (Version < OldestVersion || Version > NewestVersion)
      return {
          .Problem = fmt::format(
              "their code object has version {}, and ompxray knows {} to {}",
              Version, OldestVersion, NewestVersion)};
    CodeObject Result = parseMetadata(metadataOf(Image));
    // The section headers come last.
    Result.Image =
        partOf(Image, 0, Header.e_shoff + Header.e_shnum * sizeof(Elf64_Shdr));
    return Result;
  } catch (const std::exception &) {
    return {.Problem = "their code object is damaged"};
  }
}

} // namespace ompxray
