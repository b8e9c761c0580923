// What compilers pass to the runtime, and what it uses of other libraries.
//
// The runtime becomes part of users' images, also of C programs. So it uses no
// part of the C++ library that has to be linked.
#pragma once

#include "CpuDevice.h"
#include "RaceLayout.h"

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace ompxray::cpu {

/// libomp's ident_t.
struct Ident {
  std::uint32_t Hints, Flags, Unused[2];
  const char *Text;
};

/// The runtime ignores this parameter, and knows the caller by its own means.
using GlobalThread = std::int32_t;

[[noreturn]] inline void giveUp(const char *Reason) {
  std::fprintf(stderr, "ompxray: the CPU device %s\n", Reason);
  std::abort();
}

/// Zeros, for free().
inline void *allocateOrGiveUp(std::size_t Size) {
  void *Block = std::calloc(1, Size);
  if (!Block)
    giveUp("has no memory left");
  return Block;
}

} // namespace ompxray::cpu

// NOLINTBEGIN(readability-identifier-naming): other libraries' names
#pragma GCC visibility push(default)
extern "C" {
// A plain build may run without ompxray's library.
[[gnu::weak]] ompxray::layout::CpuLaunch *ompxray_cpu_launch();
[[gnu::weak]] std::uint64_t ompxray_race_step(ompxray::layout::RaceStep,
                                              std::uint64_t, std::uint64_t);

int omp_get_num_procs();
std::size_t kmp_get_stacksize_s();
void *omp_aligned_alloc(std::size_t Alignment, std::size_t Size,
                        std::uintptr_t Allocator);
void omp_free(void *Block, std::uintptr_t Allocator);
std::uintptr_t omp_init_allocator(std::uintptr_t Space, int Count,
                                  const void *Traits);
void omp_destroy_allocator(std::uintptr_t Allocator);
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

/// Defines one of the runtime's functions, with a name that is not ours.
#define OMPXRAY_ENTRY(Result, Name, ...)                                       \
  /* NOLINTNEXTLINE */                                                         \
  extern "C" Result Name(__VA_ARGS__)

/// Gives the entry Known a second name.
#define OMPXRAY_ALIAS(Name, Known)                                             \
  /* NOLINTNEXTLINE */                                                         \
  extern "C" [[gnu::alias(#Known)]] decltype(Known) Name
