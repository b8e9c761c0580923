// Follows pointers from object to object in device memory, and collects those
// that a kernel could not use.
#pragma once

#include "checks/pointers/ArgumentParts.h"
#include "checks/pointers/PointerScan.h"
#include "findings/CheckContext.h"

#include <set>
#include <unordered_map>

namespace ompxray {

/// How many pointers are followed from an argument, one after another.
inline constexpr int MaxDepth = 8;
/// How many objects that hold pointers are read for one launch.
inline constexpr std::size_t MaxObjects = 128;
/// How much of one object or array is read.
inline constexpr std::uint64_t MaxObjectBytes = 256 << 10;

/// What one thread has found in objects before. Reading one from the device
/// costs as much as a launch, so it is judged again only after a change.
struct WalkCache {
  struct Verdict {
    std::uint64_t Epoch = 0;
    std::uint64_t Additions = 0;
    std::vector<BadPointer> BadPointers;
  };

  std::unordered_map<std::size_t, Verdict> Verdicts;
  /// For each site, how many objects with no type it has read.
  std::unordered_map<const Site *, unsigned> Guesses;
  /// The updated globals that hold pointers, as of one epoch and device.
  std::vector<std::pair<Allocation, const Type *>> Globals;
  std::uint64_t GlobalsEpoch = 0;
  int GlobalsDevice = 0;
  std::vector<Slot> Scratch;
};

/// An object, and the way that the walk came to it.
struct Trail {
  /// Null for an argument or a global.
  const Trail *Previous = nullptr;
  /// The pointer in Previous that leads here.
  std::int64_t SlotOffset = 0;
  /// Of the argument or global; empty means the argument's own.
  std::string_view RootName;
  bool ThroughPointer = false;
  Window Object;
  /// Of element 0 on the host; 0 if it has no host copy.
  Address Host = 0;
  /// Element 0's address on the device, once its bytes have been read from
  /// there.
  Address Target = 0;
  /// Only for an argument.
  const ArgumentParts *Parts = nullptr;
  std::size_t Fingerprint = 0;
  int Depth = 0;
};

class ObjectWalk {
public:
  ObjectWalk(CheckContext &Ctx, const Launch &L, WalkCache &Cache,
             std::vector<BadPointer> &Found)
      : Ctx(Ctx), L(L), Cache(Cache), Found(Found) {}

  /// The argument that the next objects are reached from; null for globals.
  void setRoot(const Argument *Item) { Root = Item; }

  /// An object that is passed by value, and whose bytes are at hand.
  void inspectPrivateCopy(const Trail &Here);

  /// The part Range of an object in device memory.
  void inspectOnDevice(const Trail &Here, AddressRange Range);

  /// Whatever a device pointer points to, if OpenMP allocated it.
  void follow(Trail Here, Address Pointer);

  /// Says, for each place where the walk had to stop, why.
  const std::set<Skip> &omissions() const { return Omissions; }

private:
  struct Classified {
    Slot At;
    PointerFacts Facts;
  };

  struct Sorted {
    std::vector<Slot> Valid;
    std::vector<Classified> Invalid;
    /// Each valid pointer's group, and the allocation that it points into.
    std::set<std::pair<int, Address>> ValidGroups;
  };

  void read(Trail Here, AddressRange Range);
  /// Holder is null for a private copy.
  void inspect(const Trail &Here, const Allocation *Holder);
  bool recall(std::size_t Key);
  template <class Work> void remember(std::size_t Key, Work Inspect);
  Sorted sortPointers(const Trail &Here, const Allocation *Holder);
  void addBadPointer(const Trail &Here, const Allocation *Holder,
                     const Classified &Bad, Surroundings Around);
  /// Adds New to Found, or counts it with the same member of another element.
  void keep(const BadPointer &New);
  void watch(Address Target, Watch What);
  void omit(const Trail &Here, SkipReason Reason, std::uint64_t Limit = 0);
  std::string nameOf(const Trail &Here) const;
  bool isThis(const Trail &Here) const;

  CheckContext &Ctx;
  const Launch &L;
  WalkCache &Cache;
  std::vector<BadPointer> &Found;
  const Argument *Root = nullptr;
  std::set<std::pair<Address, const Type *>> Visited;
  std::set<Skip> Omissions;
  /// Inside an object whose verdict will be remembered.
  bool Remembering = false;
  std::size_t FirstMergeable = 0;
};

} // namespace ompxray
