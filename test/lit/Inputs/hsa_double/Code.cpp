// Loads a code object. Its kernels and variables are those of the twin, and
// what only the GPU's runtime has gets memory that no kernel uses.
#include "Double.h"

#include <array>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <link.h>
#include <map>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

using namespace hsa_double;

namespace {

struct Symbol {
  bool IsKernel;
  /// Null for a kernel that only runs constructors, which dlopen has done.
  void *Address;
  std::uint32_t Size, ArgumentBytes;
};
using Executable = std::map<std::string, Symbol>;

/// Calls Visit(its name, its size, its bytes or null) for each symbol.
void forEachSymbol(const char *Image, auto Visit) {
  const auto *Header = reinterpret_cast<const Elf64_Ehdr *>(Image);
  const std::span Sections(
      reinterpret_cast<const Elf64_Shdr *>(Image + Header->e_shoff),
      Header->e_shnum);
  for (const Elf64_Shdr &Table : Sections)
    if (Table.sh_type == SHT_DYNSYM)
      for (const Elf64_Sym &Next : std::span(
               reinterpret_cast<const Elf64_Sym *>(Image + Table.sh_offset),
               Table.sh_size / sizeof(Elf64_Sym)))
        if (Next.st_shndx && Next.st_shndx < Sections.size()) {
          const Elf64_Shdr &In = Sections[Next.st_shndx];
          Visit(std::string(Image + Sections[Table.sh_link].sh_offset +
                            Next.st_name),
                Next.st_size,
                In.sh_type == SHT_NOBITS
                    ? nullptr
                    : Image + In.sh_offset + Next.st_value - In.sh_addr);
        }
}

/// The CPU image in the twin of the loaded file that holds Image's bytes.
std::string twinOf(std::string_view Image) {
  struct Search {
    std::string_view Image;
    std::string Twin;
  } State{Image};
  dl_iterate_phdr(
      [](dl_phdr_info *Loaded, std::size_t, void *Data) {
        auto &[Image, Twin] = *static_cast<Search *>(Data);
        const auto Read = [](const std::string &Path) {
          std::ifstream File(Path);
          return std::string(std::istreambuf_iterator<char>(File), {});
        };
        const std::string Path =
            *Loaded->dlpi_name
                ? Loaded->dlpi_name
                : std::filesystem::read_symlink("/proc/self/exe");
        const std::string Whole = Read(Path + ".twin");
        if (Whole.empty() || Read(Path).find(Image) == std::string::npos)
          return 0;
        Twin = Whole.substr(Whole.find(ELFMAG "\2\1\1", 1));
        return 1;
      },
      &State);
  return State.Twin;
}

/// Each call makes a copy of its own.
void *load(const std::string &Twin) {
  const std::string Path = "/proc/" + std::to_string(getpid()) + "/fd/" +
                           std::to_string(memfd_create("twin", MFD_CLOEXEC));
  std::ofstream(Path) << Twin;
  return Twin.empty() ? nullptr : dlopen(Path.c_str(), RTLD_NOW);
}

template <std::size_t... Index>
void call(void *Kernel,
          const std::array<std::uint64_t, sizeof...(Index)> &Words,
          std::index_sequence<Index...>) {
  reinterpret_cast<void (*)(decltype(Index)...)>(Kernel)(Words[Index]...);
}

} // namespace

void hsa_double::runKernel(const hsa_kernel_dispatch_packet_t &Packet) {
  const Symbol &Kernel =
      objectOf<Symbol>(hsa_executable_symbol_t{Packet.kernel_object});
  std::array<std::uint64_t, 256> Words{};
  std::memcpy(Words.data(), Packet.kernarg_address,
              std::min<std::size_t>(Kernel.ArgumentBytes, sizeof Words));
  const DeviceAccess Open;
  const RunningKernel Watched;
  if (Kernel.Address)
    call(Kernel.Address, Words, std::make_index_sequence<Words.size()>());
}

hsa_status_t hsa_code_object_deserialize(void *Image, std::size_t Size,
                                         const char *,
                                         hsa_code_object_t *Into) {
  return answer(Into, new std::string(static_cast<char *>(Image), Size));
}

hsa_status_t hsa_code_object_destroy(hsa_code_object_t Gone) {
  delete &objectOf<std::string>(Gone);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t,
                                       hsa_default_float_rounding_mode_t,
                                       const char *, hsa_executable_t *Into) {
  return answer(Into, new Executable);
}

hsa_status_t hsa_executable_load_code_object(hsa_executable_t Into,
                                             hsa_agent_t Gpu,
                                             hsa_code_object_t Code,
                                             const char *) {
  const std::string &Image = objectOf<std::string>(Code);
  void *Twin = load(twinOf(Image));
  if (!Twin)
    return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  forEachSymbol(Image.data(), [&](const std::string &Name, std::uint32_t Size,
                                  const char *Bytes) {
    // A kernel's descriptor has the size of its arguments in its third word.
    const bool IsKernel = Name.ends_with(".kd");
    Symbol New{
        IsKernel,
        dlsym(Twin, Name.substr(0, Name.size() - (IsKernel ? 3 : 0)).c_str()),
        Size};
    if (IsKernel) {
      std::memcpy(&New.ArgumentBytes, Bytes + 8, sizeof New.ArgumentBytes);
    } else if (New.Address) {
      adopt(Gpu, New.Address, Size);
    } else {
      const DeviceAccess Open;
      New.Address = allocate(Gpu, Size + 1);
      if (Bytes)
        std::memcpy(New.Address, Bytes, Size);
    }
    objectOf<Executable>(Into)[Name] = New;
  });
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t, const char *) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_validate(hsa_executable_t, std::uint32_t *Faults) {
  return answer(Faults, 0U);
}

hsa_status_t hsa_executable_destroy(hsa_executable_t Gone) {
  delete &objectOf<Executable>(Gone);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t In,
                                               const char *Name,
                                               const hsa_agent_t *,
                                               hsa_executable_symbol_t *Into) {
  const auto Found = objectOf<Executable>(In).find(Name);
  return Found == objectOf<Executable>(In).end()
             ? HSA_STATUS_ERROR_INVALID_SYMBOL_NAME
             : answer(Into, &Found->second);
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t Handle,
                                            hsa_executable_symbol_info_t What,
                                            void *Into) {
  const Symbol &Of = objectOf<Symbol>(Handle);
  switch (What) {
  case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
    return answer(Into, Of.IsKernel ? HSA_SYMBOL_KIND_KERNEL
                                    : HSA_SYMBOL_KIND_VARIABLE);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
    return answer(Into, Of.Address);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
    return answer(Into, Of.Size);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    return answer(Into, Handle);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
    return answer(Into, Of.ArgumentBytes);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
    return answer(Into, 0U);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    return answer(Into, false);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}
