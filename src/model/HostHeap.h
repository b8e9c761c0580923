// The extent and life of host heap objects, from the allocator's own calls.
//
// Each 16 bytes of address space have a 16-bit cell in a sparse shadow. The
// cell at an object's start holds its state and size. Objects never share a
// cell, so allocating threads need neither locks nor atomic instructions, and
// all of this is safe before start-up, in signal handlers and after fork.
#pragma once

#include "support/Address.h"

#include <array>
#include <atomic>
#include <optional>
#include <utility>

namespace ompxray {

struct HeapObject {
  AddressRange Range;
  /// Freeing it needs a look at the mapping tables.
  bool Watched = false;
  /// The object is memory of the CPU device: a mapping, a block, or what a
  /// kernel or libomp has allocated for kernels.
  bool OnDevice = false;
  /// The offload runtime, or ompxray, has allocated it for itself.
  bool OfRuntime = false;
};

class HostHeap {
public:
  /// How far into an object an address is still found.
  static constexpr std::uint64_t SearchLimit = 16ULL << 30;

  void add(Address Begin, std::uint64_t Size) {
    Cell *First = cellAt(Begin);
    if (First && Size < SizeMask && Begin % Granule == 0) [[likely]]
      store(First, Live | NewState | Size);
    else
      addSlowly(Begin, Size);
  }

  /// After add(): Caller is the return address of the allocator's call. Only an
  /// object with cells to spare keeps it.
  void noteAllocator(Address Begin, std::uint64_t Size, Address Caller) {
    if (Cell *First = Size >= SmallestWithAllocator ? cellAt(Begin) : nullptr)
      for (unsigned Part = 0; Part < AllocatorCells; ++Part)
        store(First + FirstAllocatorCell + Part,
              (Caller >> (14 * Part)) & 0x3fff);
  }
  /// 0 if it is not known.
  Address allocatorOf(Address Begin) const;

  /// Ends an object's life. False, with nothing changed, if it is watched.
  bool removeUnlessWatched(Address Begin) {
    Cell *First = cellAt(Begin);
    const unsigned State = First && Begin % Granule == 0 ? load(First) : 0;
    if ((State & Live) == 0)
      return true;
    if ((State & WatchedBit) != 0) [[unlikely]]
      return false;
    store(First, Freed);
    return true;
  }

  /// Leaves no trace of the object unless Remember is set.
  void remove(Address Begin, bool Remember);

  std::optional<HeapObject> startingAt(Address Begin) const;
  std::optional<HeapObject> containing(Address Inside) const;
  /// The first live object that starts on a page boundary in Range.
  std::optional<HeapObject> firstOnPageIn(AddressRange Range) const;
  /// An object started here, and no later one has.
  bool wasFreed(Address Begin) const;

  /// The next two functions do nothing unless a live object starts at Begin.
  void watch(Address Begin) { set(Begin, WatchedBit); }
  void markOnDevice(Address Begin) { set(Begin, OnDeviceBit); }
  /// Returns whether there is an object around Inside.
  bool watchObjectAround(Address Inside) {
    const auto Object = containing(Inside);
    if (Object)
      watch(Object->Range.Begin);
    return Object.has_value();
  }

  /// While one lives, what its thread allocates has that state.
  template <unsigned State> class AllocationScope {
  public:
    AllocationScope() : Outer(std::exchange(NewState, State)) {}
    ~AllocationScope() { NewState = Outer; }
    AllocationScope(const AllocationScope &) = delete;

  private:
    unsigned Outer;
  };
  static constexpr unsigned OnDeviceBit = 0x2000, OfRuntimeBit = 0x1000;
  using RuntimeScope = AllocationScope<OfRuntimeBit>;
  static bool isInRuntimeScope() { return NewState == OfRuntimeBit; }
  using DeviceScope = AllocationScope<OnDeviceBit>;

  /// Code is an image of the CPU device, and what it allocates is OnDevice.
  void addKernelCode(AddressRange Code);
  void forgetKernelCode() { KernelCodeCount = 0; }
  /// Change is 1 when a kernel starts on the CPU device, and -1 when it ends.
  void countRunningKernel(int Change) { RunningKernels += Change; }
  /// False spares an allocation the search for its caller.
  bool isKernelRunning() const {
    return RunningKernels.load(std::memory_order_acquire) != 0;
  }
  bool isKernelCode(Address Instruction) const;
  /// Enters the loader, so call it at start-up, and again after any dlopen that
  /// may have brought libomp.
  void findLibomp();
  bool isLibompCode(Address Instruction) const {
    return AddressRange{LibompBegin, LibompSize}.contains(Instruction);
  }
  /// The function from which libomp calls a parallel region; 0 without libomp.
  Address libompInvoker() const { return LibompInvoker; }

  /// Forgets everything, for good.
  void turnOff();
  bool isOn() const { return !Off.load(std::memory_order_relaxed); }

private:
  using Cell = std::atomic<std::uint16_t>;

  // A size of SizeMask means that the next three cells hold 14 bits of it each.
  static constexpr unsigned Live = 0x8000, WatchedBit = 0x4000,
                            SizeMask = 0xfff, Freed = 0x4000;
  static constexpr unsigned Granule = 16, RegionBits = 28, AddressBits = 48;
  /// The allocator's cells follow those of the size, and hold 14 bits each too.
  static constexpr unsigned FirstAllocatorCell = 4, AllocatorCells = 4,
                            SmallestWithAllocator =
                                (FirstAllocatorCell + AllocatorCells) * Granule;
  static constexpr std::uint64_t RegionSize = 1ULL << RegionBits;
  /// An object of this size or more is also listed in Region::LargeStarts.
  static constexpr std::uint64_t Large = 1 << 16;

  struct Region {
    std::array<Cell, RegionSize / Granule + FirstAllocatorCell + AllocatorCells>
        Cells;
    /// For each 64 KiB, one more than the cell at which a large object last
    /// started in it.
    std::array<Cell, RegionSize / Large> LargeStarts;
  };

  static unsigned load(const Cell *From) {
    return From->load(std::memory_order_relaxed);
  }
  static void store(Cell *Into, std::uint64_t Value) {
    Into->store(static_cast<std::uint16_t>(Value), std::memory_order_relaxed);
  }
  Region *regionOf(Address Inside) const {
    return std::atomic_ref(Regions[(Inside >> RegionBits) % Regions.size()])
        .load(std::memory_order_acquire);
  }
  Cell *cellAt(Address Inside) const {
    Region *Around = regionOf(Inside);
    return Around ? &Around->Cells[Inside % RegionSize / Granule] : nullptr;
  }
  void addSlowly(Address Begin, std::uint64_t Size);
  void set(Address Begin, unsigned Bit);
  std::optional<HeapObject> largeObjectBefore(Address Inside) const;

  /// Used through atomic_ref: compilers give up on constructing so many
  /// atomics.
  mutable std::array<Region *, 1U << (AddressBits - RegionBits)> Regions{};
  std::atomic<bool> Off = false;
  /// Further images count as the host's code.
  std::array<AddressRange, 256> KernelCode{};
  std::atomic<std::size_t> KernelCodeCount = 0;
  std::atomic<int> RunningKernels = 0;
  std::atomic<Address> LibompBegin = 0, LibompSize = 0, LibompInvoker = 0;
  /// The bits that this thread's new objects get besides Live.
  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local unsigned NewState =
      0;
};

/// Outside the library's other state, since malloc is called long before that
/// can be made.
extern HostHeap TheHostHeap;

} // namespace ompxray
