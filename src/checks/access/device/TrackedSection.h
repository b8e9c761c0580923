// The states of a mapping's or block's bytes on the device, and the host traps
// that go with them.
#pragma once

#include "checks/access/device/ChunkStates.h"
#include "checks/access/device/DeviceStates.h"
#include "checks/access/device/Mirror.h"
#include "checks/access/device/SectionTable.h"
#include "checks/access/device/SectionUses.h"
#include "checks/access/device/StoredUnsetValues.h"
#include "checks/access/host/UnsetOnHost.h"
#include "findings/AccessFacts.h"
#include "model/DeviceBackend.h"
#include "model/Lines.h"

#include <set>

namespace ompxray::access {

/// Ranges are in host addresses, except that a block has only device addresses.
/// Not synchronized.
class TrackedSection {
public:
  /// Block is device memory for its states, after UseBytes for its SectionUses.
  /// With none, only its bounds are checked. It keeps its entry in Table up to
  /// date.
  TrackedSection(const Allocation &Alloc, DeviceBackend &Backend,
                 SectionTable &Table, AddressRange Block,
                 std::uint64_t UseBytes, bool HasByteUnits,
                 std::uint32_t FirstSlot);
  static std::uint64_t shadowSizeOf(const Allocation &Alloc, bool HasByteUnits);

  const Allocation &allocation() const { return Alloc; }
  /// Code that we cannot see into has its device address.
  bool hasEscaped() const { return HasEscaped; }
  void noteEscape();
  /// Code that we cannot see may write it.
  bool isExposed() const { return HasEscaped || Alloc.isBlock(); }
  AddressRange shadow() const { return Block; }
  AddressRange range() const { return rangeOf(Alloc); }
  AddressRange fromTarget(AddressRange Target) const;
  /// As kernels see it.
  layout::Section published() const;

  DeviceStates states() const {
    return {&Memory, Shadow.Begin, lineOf(range().Begin), groupsPerLine()};
  }

  /// Marks a new section as uninitialized, unless a copy has filled all of it.
  /// Call it before anything but such a copy can touch its memory.
  void poison();

  /// Kept are the read traps of the host that stay.
  enum class KeptTraps : bool { None, Unchanged };
  void received(AddressRange Part, KeptTraps Kept = KeptTraps::None);
  /// After received(): makes the bytes in Part stale that have read traps.
  /// False if there are none.
  bool inheritStaleness(AddressRange Part);
  /// After received(): the source's bytes were unset.
  void receivedUnset(const UnsetUpload &Unset);
  /// For a copy of Part to Destination, in another section or in this one. The
  /// result has no origin if the bytes are blank.
  UnsetUpload unsetToCopy(AddressRange Part, Address Destination);
  /// The runtime sets the pointer at Slot, whose two copies then rightly
  /// differ.
  void attached(Address Slot) { Attached.insert(Slot); }
  /// The bad values that a copy has brought to the host.
  struct BadArrivals {
    /// Nothing had been stored there, or an unset value had.
    LineMasks Blank, Stored;
    /// Around the host's values that were newer, and did not replace a
    /// kernel's. Their reads are now trapped.
    AddressRange Overwritten;
  };
  /// The copy to Destination is complete. KnowsBadUnits says that no kernel can
  /// have made a unit bad. MayRestore says that the copy may be meant to bring
  /// old values back.
  BadArrivals sent(AddressRange Part, Address Destination, bool KnowsBadUnits,
                   bool MayRestore);
  /// Traps host reads of what a kernel has written in Part, or makes its lines
  /// suspect.
  void kernelWrote(AddressRange Part);
  /// Adds the bytes that kernels have written in these whole lines to their
  /// masks.
  void confirm(AddressRange Lines, std::span<ByteMask> Newer);
  /// Marks the bytes as stale that the host has changed in Part. The caller
  /// traps their writes again. SeesKernels says that every kernel's writes so
  /// far have led to kernelWrote().
  void hostWrote(AddressRange Part, bool SeesKernels);
  /// As hostWrote(), but where no trap has sprung, for bytes that no kernel has
  /// written.
  void hostMayHaveWritten(AddressRange Part);
  /// Has Stored keep its lines in Part.
  void keepStoredUnset(AddressRange Part);
  /// Stops taking the device's values in Part for the newer ones.
  void dismiss(AddressRange Part);
  /// As dismiss(), for the values that the host has as well.
  void dismissEqualUnits(AddressRange Part);
  /// Leaves read traps only on the bytes of Part in which the device copy
  /// differs. False if there are none.
  bool keepTrapsOnLostBytes(AddressRange Part);
  /// For a write on the device that we did not see.
  void forgetStaleness();
  /// What becomes of the bytes that a kernel has written.
  enum class Results : bool { Kept, Included };
  /// Makes the bytes in Part stale that have read traps and a value. False if
  /// there are none. The caller puts the reason into LostEarlier.
  bool markLost(AddressRange Part, Results Written);
  /// Undoes that, unless the stale bytes have another reason.
  void forgetLostResult();
  std::vector<AddressRange> staleRunsIn(AddressRange Part);
  /// A copy of Part has been made in that direction.
  void forgetSkippedUpdates(AddressRange Part, bool ToDevice);
  /// Call it before kernelWrote() for the kernel that has just ended. It looks
  /// at all of the host's traps.
  CopyState state() const;
  /// Whether the host has written to it since hostWrote() was last called.
  bool hasUncomparedWrites() const;
  /// Whether the host's old values have replaced a kernel's in any of Bytes,
  /// which have read traps.
  bool wasOverwritten(Address Line, ByteMask Bytes);
  /// Whether the two copies differ in any of Bytes.
  bool differs(Address Line, ByteMask Bytes);

  /// The last kernel that was seen to write it, and the last host code.
  const Site *KernelWriter = nullptr;
  Address HostWriter = 0;
  /// Host code that was not rebuilt has had this address since a kernel was
  /// last seen to write.
  Address EscapedFrom = NotEscaped;
  static constexpr Address NotEscaped = ~Address{0};
  /// The section is a block, its host data was freed or has gone out of scope,
  /// or there are no host traps.
  bool LacksHost = false;
  /// Set with waste=on.
  std::optional<SectionUses> Uses;
  std::optional<PrivateWrite> LostWrite;
  /// As CopyState::Partial; DeviceChecker keeps it.
  std::optional<PartialUpdate> Partial;
  /// The copy that has replaced KernelWriter's results with the host's old
  /// values.
  const Site *OverwrittenAt = nullptr;
  /// What has become of KernelWriter's results; OverwrittenResults keeps it.
  struct ResultUse {
    /// How many kernels had ended when the section was added.
    std::uint64_t AddedAfter = 0;
    /// The writer reached the section through an argument.
    bool IsArgument = false;
    /// Another kernel may have taken the results elsewhere.
    bool IsConsumed = false;
    /// OverwrittenAt may be a mistake.
    bool MayBeMistake = false;
    /// The copy at OverwrittenAt brought nothing that the host had changed.
    bool MayBeReset = false;
    /// A rerun has followed such a copy, so the program resets this data.
    bool IsReset = false;
  } Result;
  /// As CopyState::Skipped.
  std::vector<SkippedUpdate> Skipped;
  /// What its stale bytes have missed, unless the host has changed them.
  std::shared_ptr<const HostRead> LostEarlier;
  /// Some bytes may have had no value since it was allocated.
  bool HasOwnUnsetBytes = true;

private:
  static AddressRange rangeOf(const Allocation &Alloc) {
    return Alloc.isBlock() ? Alloc.targetRange() : Alloc.hostRange();
  }
  Address targetOf(Address Inside) const {
    return Alloc.Target + (Inside - range().Begin);
  }
  std::size_t groupsPerLine() const { return HasByteUnits ? WordSize : 1; }
  AddressRange blankBits() const;
  bool mirror(AddressRange Part);
  ByteMask attachedIn(Address Line) const;
  void publish();
  void updateChunks(AddressRange Part);
  void setAll(layout::UnitState State);
  void trapWrittenBytes(AddressRange Part);
  AddressRange trapOverwritten(AddressRange Part);
  /// The bytes that Choose(Address Line, const LineStates &) returns become
  /// stale or clean. True if any was not stale before.
  template <class ByteChoice>
  bool compareWithHost(AddressRange Part, ByteChoice Choose);
  struct LineByLine {
    std::optional<layout::UnitState> operator()(AddressRange,
                                                layout::UnitState) const {
      return {};
    }
  };
  /// Calls Change(Address Line, ByteMask Bytes, LineStates &States). A run of
  /// whole lines in one state is first offered to ChangeRun, which may return
  /// their new state.
  template <class Editor, class RunEditor = LineByLine>
  void edit(AddressRange Part, Editor Change, RunEditor ChangeRun = {});

  Allocation Alloc;
  mutable Mirror Memory;
  SectionTable &Table;
  layout::Shadow PublishedStates{};
  AddressRange Block, Shadow;
  bool HasByteUnits;
  std::uint32_t FirstSlot;
  std::set<Address> Attached;
  ChunkStates Chunks;
  bool HasEscaped = false, HasStaleBytes = false, AwaitsPoison = false;
  /// The host has written over bytes that a kernel had written, as it does with
  /// a buffer that it expects a copy back to fill.
  bool HostReplacedResults = false;
  /// Since the last copy of all of it, or the last write of a kernel.
  std::uint64_t BytesThatHostWrote = 0;

public:
  StoredUnsetValues Stored;
};

} // namespace ompxray::access
