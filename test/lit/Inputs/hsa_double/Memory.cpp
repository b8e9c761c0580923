// Allocations, copies, and what an address is.
#include "Double.h"

#include <map>
#include <mutex>
#include <sys/mman.h>

using namespace hsa_double;

namespace {

/// As in the real runtime, memory comes from reserved address space, which
/// wrappers of the host's allocator do not take for objects.
struct Arena {
  static constexpr std::size_t Size = std::size_t{64} << 30;

  char *Begin = static_cast<char *>(
      mmap(nullptr, Size, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t Used = 0;

  void protect(int Access) const { mprotect(Begin, Size, Access); }
};

struct Block {
  hsa_agent_t Owner;
  std::size_t Size;
};

struct Memory {
  Memory() { ForAll.protect(PROT_READ | PROT_WRITE); }

  std::mutex Lock;
  Arena ForAll, ForGpus;
  std::map<const char *, Block> Blocks;
  int DeviceAccesses = 0;
};

Memory &memory() {
  static Memory &Only = *new Memory;
  return Only;
}

} // namespace

DeviceAccess::DeviceAccess() {
  const std::lock_guard Held(memory().Lock);
  if (memory().DeviceAccesses++ == 0)
    memory().ForGpus.protect(PROT_READ | PROT_WRITE);
}

DeviceAccess::~DeviceAccess() {
  const std::lock_guard Held(memory().Lock);
  if (--memory().DeviceAccesses == 0)
    memory().ForGpus.protect(PROT_NONE);
}

void hsa_double::adopt(hsa_agent_t Owner, void *Begin, std::size_t Size) {
  const std::lock_guard Held(memory().Lock);
  memory().Blocks[static_cast<char *>(Begin)] = {Owner, Size};
}

void *hsa_double::allocate(hsa_agent_t Owner, std::size_t Size) {
  constexpr std::size_t Granule = 4096;
  const std::lock_guard Held(memory().Lock);
  Arena &From = Owner.handle == Cpu.handle || isApu(Owner) ? memory().ForAll
                                                           : memory().ForGpus;
  if (Size >= Arena::Size - From.Used)
    return nullptr;
  char *Begin = From.Begin + From.Used;
  From.Used += (Size + Granule - 1) / Granule * Granule;
  memory().Blocks[Begin] = {Owner, Size};
  return Begin;
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t Pool,
                                          std::size_t Size, std::uint32_t,
                                          void **Into) {
  *Into = allocate(ownerOf(Pool), Size);
  return *Into ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_amd_memory_pool_free(void *Begin) {
  const std::lock_guard Held(memory().Lock);
  const auto Gone = memory().Blocks.extract(static_cast<char *>(Begin));
  if (!Gone)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  madvise(Begin, Gone.mapped().Size, MADV_DONTNEED);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock(void *Begin, std::size_t, hsa_agent_t *, int,
                                 void **OnAgent) {
  *OnAgent = Begin;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void *) { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_amd_agents_allow_access(std::uint32_t, const hsa_agent_t *,
                                         const std::uint32_t *, const void *) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void *Inside,
                                  hsa_amd_pointer_info_t *Into,
                                  void *(*)(std::size_t), std::uint32_t *,
                                  hsa_agent_t **) {
  hsa_amd_pointer_info_t Info{};
  Info.size = std::min<std::uint32_t>(Into->size, sizeof Info);
  const std::lock_guard Held(memory().Lock);
  if (auto Next =
          memory().Blocks.upper_bound(static_cast<const char *>(Inside));
      Next != memory().Blocks.begin())
    if (const auto &[Begin, Around] = *--Next; Inside < Begin + Around.Size) {
      Info.type = HSA_EXT_POINTER_TYPE_HSA;
      Info.agentBaseAddress = Info.hostBaseAddress = const_cast<char *>(Begin);
      Info.sizeInBytes = Around.Size;
      Info.agentOwner = Around.Owner;
    }
  std::memcpy(Into, &Info, Info.size);
  return HSA_STATUS_SUCCESS;
}

// The real one takes a range that is not within one allocation for the host's,
// and so faults on it too.
hsa_status_t hsa_memory_copy(void *Into, const void *From, std::size_t Size) {
  hsa_amd_pointer_info_t Source{.size = sizeof Source};
  hsa_amd_pointer_info(From, &Source, nullptr, nullptr, nullptr);
  if (handleOf(From) + Size >
      handleOf(Source.agentBaseAddress) + Source.sizeInBytes) {
    std::memcpy(Into, From, Size);
    return HSA_STATUS_SUCCESS;
  }
  const DeviceAccess Open;
  std::memcpy(Into, From, Size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void *Into, hsa_agent_t,
                                       const void *From, hsa_agent_t,
                                       std::size_t Size, std::uint32_t,
                                       const hsa_signal_t *,
                                       hsa_signal_t Done) {
  const DeviceAccess Open;
  std::memcpy(Into, From, Size);
  hsa_signal_subtract_screlease(Done, 1);
  return HSA_STATUS_SUCCESS;
}
