// What the race check finds.
#pragma once

#include "findings/AccessFacts.h"
#include "support/Hash.h"

namespace ompxray {

/// The part of a construct that OpenMP gives to one team or thread.
enum class ShareKind : std::uint8_t {
  None,
  Iteration,
  Section,
  Single,
  Masked
};

/// One of the two accesses of a race.
struct RacingAccess {
  /// As KernelAccess::Where; empty for a copy.
  std::vector<Place> Where;
  bool Writes = false, IsAtomic = false, StoresConstant = false;
  /// The access is the load or the store of an update such as x += 1.
  bool Updates = false;
  /// The program uses the value before or after it, as in i = n++.
  bool Captures = false;
  /// The reduction identifier that matches the update; it may be empty.
  std::string Operator;
  /// The access's address is the same in each iteration.
  bool HasFixedAddress = false;
  /// Of one access; 0 if that varies or is not known.
  std::uint64_t Size = 0;
};

/// A racing access, with who made it inside a kernel.
struct KernelParty : RacingAccess {
  unsigned Team = 0, Thread = 0;
  /// What it was part of. A distribute loop counts only between teams.
  ShareKind Share = ShareKind::None;
  /// From 0, whatever the loop's bounds.
  std::uint64_t Iteration = 0;
  /// Equal for the parties of one loop or block.
  unsigned Construct = 0;
  bool HoldsLock = false;
  /// The access combines the private copies of a reduction clause.
  bool Combines = false;
};

/// A variable of a kernel that its threads share.
struct SharedLocal {
  /// Empty if it is not known.
  std::string Name;
  /// Set for an array.
  std::optional<std::uint64_t> Element;
  /// clang gives each thread a copy, so the race does no harm with clang.
  bool IsByValue = false;
};

struct KernelRace {
  const Launch &L;
  /// On the device.
  AddressRange Bytes;
  /// Either is set.
  std::optional<Allocation> Holder;
  std::optional<SharedLocal> Local;
  /// In the order in which they were seen.
  KernelParty First, Second;
  /// With neither, it is between the threads of a team.
  bool IsBetweenTeams = false, IsBetweenLanes = false;
  /// Both write, and the second changes nothing.
  bool WritesSameValue = false;

  const KernelParty &writer() const { return First.Writes ? First : Second; }
  /// One tests a scalar, and the other sets it to a constant.
  bool testsFlag() const {
    const KernelParty &Writer = writer();
    return First.Writes != Second.Writes && Writer.StoresConstant &&
           Writer.HasFixedAddress && Writer.Share != ShareKind::None &&
           First.Construct == Second.Construct && First.Share == Second.Share;
  }
  bool isHarmless() const { return WritesSameValue || testsFlag(); }
  std::size_t key() const {
    const std::string Name = Local.value_or(SharedLocal{}).Name;
    return Holder ? hashOf(L.Where, Holder->Name, Holder->CreatedAt)
                  : hashOf(L.Where, Name,
                           Name.empty() ? writer().Where.front().Line : 0);
  }
  Subjects subjects() const {
    return Holder ? bothCopiesOf(Bytes, *Holder) : Subjects{Bytes};
  }
};

enum class ConstructUse : std::uint8_t {
  Accesses,
  /// What it does with the data has not been seen.
  IsGiven,
  Unmaps,
};

/// A kernel's access, a copy, or what a construct does with a whole mapping.
struct ConstructParty : RacingAccess {
  /// Null for the copy of an asynchronous routine.
  const Site *Construct = nullptr;
  ConstructUse Does = ConstructUse::Accesses;
};

/// First is a deferred construct, and Second was encountered after it.
struct ConstructRace {
  Allocation Holder;
  /// The first element that both touch, on the device.
  AddressRange Bytes;
  ConstructParty First, Second;
  bool SecondIsDeferred = false;
  bool WritesSameValue = false;
  /// Of a kernel whose data is unmapped: its own clause copies that data; and
  /// only the exit would copy back what it may write.
  bool MapsItself = false, MayLoseResult = false;

  bool has(ConstructUse Use) const {
    return First.Does == Use || Second.Does == Use;
  }
  std::size_t key() const {
    return hashOf(First.Construct, Second.Construct, Holder.Name);
  }
  Subjects subjects() const { return bothCopiesOf(Bytes, Holder); }
};

/// Only some threads of a team have reached a barrier.
struct DivergentBarrier {
  const Launch &L;
  /// Empty where they are not known.
  Place Where, OthersAt;
  unsigned Team = 0, Arrived = 0, Threads = 0;
  /// With neither, the others have left the region.
  bool OthersAreAtBarrier = false, OthersNeedLock = false;

  std::size_t key() const { return hashOf(L.Where, Where.Line); }
};

} // namespace ompxray
