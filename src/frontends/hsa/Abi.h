// What we use of AMD's HSA runtime. test/vendor holds it against the headers.
#pragma once

#include "support/Address.h"

namespace ompxray::hsa {

using Agent = std::uint64_t;
inline constexpr int Success = 0;

/// The attributes of an agent, and their values.
inline constexpr int AgentName = 0, AgentFeature = 2, AgentDevice = 17;
inline constexpr std::size_t AgentNameSize = 64;
inline constexpr std::uint32_t DispatchesKernels = 1, GpuDevice = 1;

/// The first members of hsa_amd_pointer_info_t. The runtime fills in as many as
/// StructSize has room for.
struct PointerInfo {
  static constexpr std::uint32_t Unknown = 0, Locked = 2;

  std::uint32_t StructSize = sizeof(PointerInfo);
  std::uint32_t Type = Unknown;
  /// The two differ only for host memory that has been locked.
  Address OnAgent = 0, OnHost = 0;
  std::size_t Size = 0;
  void *UserData = nullptr;
  /// 0 for a GPU that this process is not shown.
  Agent Owner = 0;
};

using IterateAgents = int(int (*)(Agent, void *), void *);
using AgentGetInfo = int(Agent, int, void *);
using GetPointerInfo = int(const void *, PointerInfo *, void *(*)(std::size_t),
                           std::uint32_t *, Agent **);
using MemoryCopy = int(void *, const void *, std::size_t);

} // namespace ompxray::hsa
