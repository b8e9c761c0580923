// OpenMP's allocators, and the variables that exist once for each team.
#include "PerCore.h"
#include "Team.h"

#include <algorithm>
#include <utility>

namespace ompxray::cpu {
namespace {

using layout::RaceStep;

void *allocateAligned(std::size_t Alignment, std::size_t Size) {
  void *Block = nullptr;
  return posix_memalign(&Block, std::max(Alignment, alignof(std::max_align_t)),
                        Size)
             ? nullptr
             : Block;
}

std::uint64_t asWord(const void *Pointer) {
  return reinterpret_cast<std::uintptr_t>(Pointer);
}

/// The threads of a team can share what its initial thread allocates.
void *announced(void *Block, std::size_t Size) {
  if (const Thread &Self = self(); !Self.In.Level && Block)
    raceStep(Self, RaceStep::TeamBlock, asWord(Block), Size);
  return Block;
}

/// The handles of the predefined allocators are small numbers.
bool isPredefined(std::uintptr_t Allocator) { return Allocator < 0x400; }

/// A core runs one team at a time, so it needs one copy of each variable. As on
/// a GPU, a team finds there what an earlier one has left.
class TeamMemory {
public:
  TeamMemory() = default;
  TeamMemory(const TeamMemory &) = delete;
  ~TeamMemory() {
    while (Variables) {
      std::free(Variables->Block);
      std::free(std::exchange(Variables, Variables->Next));
    }
    for (void *Block : Released)
      std::free(Block);
  }

  void *find(const layout::RaceLocal *Key, std::size_t Size,
             std::size_t Alignment) {
    Variable **Link = &Variables;
    while (*Link && (*Link)->Key != Key)
      Link = &(*Link)->Next;
    if (!*Link)
      *Link = new (allocateOrGiveUp(sizeof(Variable))) Variable{Key};
    Variable &Found = **Link;
    if (Size > Found.Size) {
      std::free(Found.Block);
      Found.Block = allocateAligned(Alignment, Found.Size = Size);
      if (!Found.Block)
        giveUp("has no memory left for a team's variable");
    }
    if (const Thread &Self = self();
        std::exchange(Found.Team, Self.team().Identity) != Found.Team) {
      raceStep(Self, RaceStep::TeamBlock, asWord(Found.Block), Size);
      if (Key)
        raceStep(Self, RaceStep::TeamName, asWord(Found.Block), asWord(Key));
    }
    return Found.Block;
  }

  /// flang 23 can release a block in each iteration of a loop that goes on
  /// using it. So a block is freed only once several others have been released
  /// after it.
  void releaseLater(void *Block) {
    void *Oldest = Block;
    for (void *&Slot : Released) {
      std::swap(Slot, Oldest);
      if (Oldest == Block)
        return;
    }
    raceStep(self(), RaceStep::TeamBlock, asWord(Oldest), 0);
    std::free(Oldest);
  }

private:
  struct Variable {
    const layout::RaceLocal *Key = nullptr;
    Variable *Next = nullptr;
    void *Block = nullptr;
    std::size_t Size = 0;
    /// The identity of the latest team that has used it.
    std::uint64_t Team = 0;
  };

  Variable *Variables = nullptr;
  /// Newest first.
  void *Released[16] = {};
};

[[gnu::destructor]] void withdrawTeamMemory() {
  PerCore<TeamMemory>::withdraw();
}

} // namespace

/// The pass calls it for a variable with the allocator omp_pteam_mem_alloc.
OMPXRAY_ENTRY(void *, __ompxray_team_variable, const layout::RaceLocal *Which,
              std::size_t Alignment) {
  return PerCore<TeamMemory>::get().find(Which, Which->Size, Alignment);
}

/// The memory that the ompx_dyn_cgroup_mem clause asks for.
OMPXRAY_ENTRY(void *, llvm_omp_target_dynamic_shared_alloc) {
  const layout::CpuLaunch *Launch = self().team().Launch;
  return Launch ? PerCore<TeamMemory>::get().find(nullptr,
                                                  Launch->DynamicTeamMemory, 0)
                : nullptr;
}

OMPXRAY_ENTRY(void *, __kmpc_aligned_alloc, GlobalThread, std::size_t Alignment,
              std::size_t Size, std::uintptr_t Allocator) {
  return announced(isPredefined(Allocator)
                       ? allocateAligned(Alignment, Size)
                       : omp_aligned_alloc(Alignment, Size, Allocator),
                   Size);
}

OMPXRAY_ENTRY(void *, __kmpc_alloc, GlobalThread Global, std::size_t Size,
              std::uintptr_t Allocator) {
  return __kmpc_aligned_alloc(Global, 1, Size, Allocator);
}

OMPXRAY_ENTRY(void, __kmpc_free, GlobalThread, void *Block,
              std::uintptr_t Allocator) {
  announced(Block, 0);
  if (isPredefined(Allocator))
    std::free(Block);
  else
    omp_free(Block, Allocator);
}

OMPXRAY_ENTRY(std::uintptr_t, __kmpc_init_allocator, GlobalThread,
              std::uintptr_t Space, int Count, const void *Traits) {
  return omp_init_allocator(Space, Count, Traits);
}

OMPXRAY_ENTRY(void, __kmpc_destroy_allocator, GlobalThread,
              std::uintptr_t Allocator) {
  omp_destroy_allocator(Allocator);
}

OMPXRAY_ENTRY(void *, __kmpc_alloc_shared, std::size_t Size) {
  return announced(allocateAligned(0, Size), Size);
}

OMPXRAY_ENTRY(void, __kmpc_free_shared, void *Block) {
  PerCore<TeamMemory>::get().releaseLater(Block);
}

} // namespace ompxray::cpu
