// One construct of libgomp, from our wrapper's entry to its return.
//
// libgomp makes one block for all new data of a construct, and merges small
// copies, so its plugin does not show single mappings. It is asked for them
// instead, once it has mapped and once it has unmapped. Blocks that it frees
// are kept until then.
#pragma once

#include "frontends/libgomp/Items.h"
#include "frontends/libomptarget/RuntimeCall.h"

#include <deque>
#include <mutex>

namespace ompxray::gomp {

class OpenConstruct {
public:
  /// A thread's constructs nest only when a finding callback offloads.
  OpenConstruct(Model Of, int DeviceNumber);
  ~OpenConstruct();
  OpenConstruct(const OpenConstruct &) = delete;

  /// Null outside constructs, and inside a kernel.
  static OpenConstruct *current();

  /// Both run inside runGuarded, on either side of libgomp's call.
  void open(const Site &Where, DecodedItems Given, Address MapArrays,
            LaunchShape Shape = {});
  void close();

  // What the plugin sees.
  void blockAllocated(AddressRange Block, double Seconds);
  void filledNewBlock(double Seconds) { CopySeconds += Seconds; }
  void keepUntilClosed(Address Block) { Freed.push_back(Block); }
  /// False for a copy into a new block, or into libgomp's own pointers.
  bool holdsMappedData(Address Target) const;
  /// A copy of the source, where that is a pointer that libgomp is attaching.
  Address lastingSource(AddressRange Target, Address Source);
  void kernelStarting();
  void kernelEnded();

  /// The items whose host data the construct has copied, in either direction.
  std::vector<MapItem> copiedItems() const;
  const Construct &construct() const { return Scope->construct(); }
  /// libgomp has given up inside the construct, and the process ends.
  void abandon();

private:
  std::optional<Allocation> entryAt(Address Host) const;
  bool isInNewBlock(Address Target) const;
  void findNewMappings();
  void addMapping(const RawMapItem &Item, Address Target);
  void findReleases();

  const Model Of;
  const int DeviceNumber;
  OpenConstruct *const Outer;
  /// No other thread may map or unmap between libgomp's work and our questions.
  /// It is not held while a kernel runs.
  std::unique_lock<std::recursive_mutex> Turn;
  CallScope Scope;
  DecodedItems Items;
  std::vector<AddressRange> NewBlocks, Sent;
  std::vector<Address> Freed;
  std::deque<Address> AttachedValues;
  double AllocationSeconds = 0, CopySeconds = 0;
  bool IsOpen = false, HasMapped = false;
};

} // namespace ompxray::gomp
