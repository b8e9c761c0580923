// What the waste check finds, over a whole run.
#pragma once

#include "findings/AccessRecord.h"
#include "model/ArrayBounds.h"
#include "model/IgnoredRanges.h"
#include "model/Site.h"

namespace ompxray {

struct Cost {
  std::uint64_t Count = 0, Bytes = 0;
  double Seconds = 0;

  Cost &operator+=(const Cost &More) {
    Count += More.Count;
    Bytes += More.Bytes;
    Seconds += More.Seconds;
    return *this;
  }
};

struct TransferTotals {
  Cost ToDevice, FromDevice;
  /// Of the run so far, without the waste check's own work. 0 if that is off.
  double RunSeconds = 0;
};

/// Why work was for nothing. Those of one finding kind are adjacent.
enum class WasteReason : std::uint8_t {
  DeviceHeldIt,
  HostHeldIt,
  /// The data came back, was unmapped, and was sent again as it was.
  RoundTrip,
  /// The data was unmapped unchanged, and was sent again as it was.
  SentAgain,
  ReplacedBeforeKernel,
  UnreadOnDevice,
  /// Kernels wrote it, and read none of what was sent.
  OnlyWritten,
  UnreadOnHost,
  Reallocated,
  Untouched,
  PartlyTouched,
};

/// Each allocation was sent the same bytes, and kernels then changed them.
enum class Reset : std::uint8_t {
  None,
  /// The data may be scratch space, so the time of the copies counts as waste.
  MayBeNeeded,
  /// Rebuilt kernels have read what was sent.
  IsNeeded,
};

/// A finding's waste on one allocation of the host.
struct WasteShare {
  /// In the record.
  std::size_t Index;
  RecordedAllocation Of;
  Cost Wasted;
};

/// All that one item of one directive has wasted, for one kind of finding.
struct WastedWork {
  /// With its most frequent callers.
  Site Where;
  /// May be null.
  const Variable *Name = nullptr;
  int DeviceNumber = 0;
  /// Of the latest occurrence. For a block, it is on the device.
  AddressRange Data;
  bool IsBlock = false;
  /// The one that has cost most.
  WasteReason Reason{};
  Cost Wasted;
  /// How many copies in that direction the item made in all.
  std::uint64_t Copies = 0;
  /// How many of those were wasted.
  std::uint64_t WastedCopies = 0;
  /// For PartlyTouched: offsets in Data.
  AddressRange Touched;
  /// For PartlyTouched, as in Allocation.
  const ArrayBounds *Bounds = nullptr;
  Address HostBase = 0;
  /// For Reallocated.
  Reset Resets = Reset::None;
  std::vector<WasteShare> Shares;
};

/// One wasted copy, for the timeline.
struct WastedCopy {
  const char *Kind;
  const Variable *Name;
  int DeviceNumber;
  std::uint64_t Bytes;
  /// On the steady clock.
  double Start, Seconds;
};

/// What rebuilt kernels have done with a part of a mapping.
struct DeviceUse {
  /// The kernels read values that no kernel had written since the last copy.
  bool ReadsCopiedValues = false;
  bool Writes = false;
  /// A copy back has taken such values along.
  bool ReturnsCopiedValues = false;
  /// The device addresses around all that they read or wrote.
  AddressRange Touched;
};

} // namespace ompxray
