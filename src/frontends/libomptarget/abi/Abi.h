// The structures that compilers pass to libomptarget, in LLVM 19 to 23.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ompxray::abi {

struct Ident {
  std::int32_t Reserved[4];
  /// ";file;function;line;column;;"
  const char *Location;
};

/// The parallel arrays that describe a construct's map items.
struct MapArrays {
  void **Bases;
  void **Begins;
  std::int64_t *Sizes;
  std::int64_t *Types;
  /// Null without debug flags. Each is ";expression;file;line;column;;".
  void **Names;
  void **Mappers;
};

/// The start of the structure; what follows differs between versions.
struct KernelArgs {
  static constexpr std::uint32_t NewestVersion = 5;
  static constexpr std::uint64_t NoWait = 1, CudaStyle = 2;

  std::uint32_t Version;
  std::uint32_t Count;
  MapArrays Items;
  std::uint64_t TripCount;
  /// These are absent in version 1.
  std::uint64_t Flags;
  std::uint32_t Teams[3], Threads[3], DynamicTeamMemory;

  bool has(std::uint64_t Flag) const { return Version > 1 && (Flags & Flag); }
  /// Whether the last item only makes room for the runtime's own argument.
  bool endsInLaunchEnvironment() const { return Version >= 4; }
};
static_assert(offsetof(KernelArgs, TripCount) == 56);

enum MapBit : std::uint64_t {
  To = 0x1,
  From = 0x2,
  Always = 0x4,
  Delete = 0x8,
  PointerAndObject = 0x10,
  Parameter = 0x20,
  ReturnParameter = 0x40,
  Private = 0x80,
  Literal = 0x100,
  Implicit = 0x200,
  Close = 0x400,
  Present = 0x1000,
  Hold = 0x2000,
  Attach = 0x4000,
  NullifyIfUnmapped = 0x8000,
  NonContiguous = 1ULL << 44,
  MemberOf = 0xffffULL << 48,
  KnownBits = 0xf7ff | NonContiguous | MemberOf,
};

/// A map type in LLVM's bits. AMD's fork has the two newest one place higher.
/// That shows in the item, since LLVM nullifies only what it returns.
constexpr std::uint64_t fromAmdBits(std::uint64_t Type) {
  constexpr std::uint64_t Higher = (Attach | NullifyIfUnmapped) << 1;
  const std::uint64_t Moved =
      Type & Higher & ~(Type & ReturnParameter ? NullifyIfUnmapped : 0UL);
  return (Type & ~Moved) | Moved >> 1;
}

struct DeviceImage {
  const std::byte *Begin;
  const std::byte *End;
  const void *Entries[2];
};

struct BinaryDescriptor {
  std::int32_t ImageCount;
  const DeviceImage *Images;
  const std::byte *EntriesBegin;
  const std::byte *EntriesEnd;
};

struct EntryOfLlvm19 {
  void *Host;
  const char *Name;
  std::uint64_t Size;
  std::uint32_t Flags;
  std::uint32_t Data;
};
static_assert(sizeof(EntryOfLlvm19) == 32);

struct EntryOfLlvm20 {
  static constexpr std::uint16_t OpenMP = 1;

  std::uint64_t Zero;
  std::uint16_t Version;
  std::uint16_t Language;
  std::uint32_t Flags;
  void *Host;
  const char *Name;
  std::uint64_t Size;
  std::uint64_t Data;
  void *Spare;
};
static_assert(sizeof(EntryOfLlvm20) == 56);

inline constexpr std::uint32_t IndirectEntry = 0x8, RequiresEntry = 0x10,
                               VtableEntry = 0x20;
inline constexpr std::uint64_t RequiresSharedMemory = 0x8;

} // namespace ompxray::abi
