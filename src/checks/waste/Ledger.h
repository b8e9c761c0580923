// Judges each copy and allocation, once all that bears on it is known.
#pragma once

#include "checks/waste/KnownContents.h"
#include "checks/waste/Tallies.h"
#include "checks/waste/UnreadFetches.h"
#include "model/Allocation.h"

#include <unordered_set>

namespace ompxray::waste {

/// A copy to the device whose use is still open.
struct Upload {
  Copy Made;
  std::uint64_t Hash = 0, Launches = 0;
  /// An earlier allocation was sent the same bytes.
  bool IsRepeat = false;
  /// Something has, or may have, read it.
  bool IsRead = false;
  bool IsWritten = false;
};

/// A mapping or a block, from its allocation to its release.
struct Lifetime {
  /// Whole.Seconds is the time that allocating took.
  Copy Whole;
  /// As in Allocation.
  const ArrayBounds *Bounds = nullptr;
  Address HostBase = 0;
  /// The same data was allocated before.
  bool IsRepeat = false;
  /// A kernel got a pointer to it.
  bool IsArgument = false;
  /// Kernels can reach it without that, or other code than kernels can.
  bool IsReachable = false, HasEscaped = false;
  /// Rebuilt kernels have shown all that was done with it.
  bool UseIsKnown = true;
  AddressRange Touched;
  /// Of its copies that are not counted as waste.
  Cost Needed;
  std::vector<Upload> Uploads;
};

/// Each copy is counted as waste at most once. Not synchronized, and it reads
/// no memory of the program.
class Ledger {
public:
  void allocated(const Allocation &New, std::size_t Recorded, double Seconds);
  /// The one that holds a device address, or null.
  Lifetime *lifetimeAt(int DeviceNumber, Address Target);
  std::vector<Copy> liveOn(int DeviceNumber);

  /// Use is the answer of AccessCheck::takeDeviceUse() for Part.
  void noteUse(Lifetime &Life, AddressRange Part,
               const std::optional<DeviceUse> &Use);
  void uploaded(const Copy &Made, std::uint64_t Hash);
  /// IsRebuilt says that ompxray-cc compiled the directive.
  void fetched(const Copy &Made, std::uint64_t Hash, bool IsRebuilt);
  /// Takes it out, before its uses are judged.
  std::optional<Lifetime> release(int DeviceNumber, Address Target);
  /// Seconds are those of releasing.
  void judge(Lifetime Ended, double Seconds);
  void hostFreed(AddressRange Host);

  std::uint64_t Launches = 0;
  TransferTotals Totals;
  KnownContents Known;
  UnreadFetches Unread;
  Tallies Sums;

private:
  void count(WasteReason Reason, const Copy &Wasted, Lifetime *Life);
  /// False if it is needed, as far as we know.
  bool judgeUpload(const Upload &Ended, Lifetime &Life, WasteReason IfUnread);
  std::optional<WasteReason> whyRedundant(const Copy &Made,
                                          const Contents &Before,
                                          const Lifetime &Life) const;

  /// By device, and then by device address.
  std::map<int, RangeMap<Lifetime>> Live;
  std::uint64_t LifetimeCount = 0;
  /// Hashes of the data that has been released.
  std::unordered_set<std::size_t> Released;
};

} // namespace ompxray::waste
