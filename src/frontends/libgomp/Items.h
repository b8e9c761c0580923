// Puts libgomp's items into the form in which the other front end has them.
#pragma once

#include "frontends/libgomp/Abi.h"
#include "frontends/libgomp/Directives.h"
#include "frontends/libomptarget/abi/RawMapItem.h"

namespace ompxray::gomp {

struct DecodedItems {
  /// One for each of libgomp's. The pointers and descriptors that libgomp maps
  /// for its own use are literals here, so they are in no table of ours.
  std::vector<RawMapItem> All;
  /// The host's addresses of the pointers that libgomp sets on the device.
  std::vector<Address> AttachedSlots;
  /// libgomp ends the program unless each use_device item is mapped.
  bool DemandsPresence = false;
};

/// What the items may copy to the host.
std::vector<AddressRange> sectionsCopiedBack(const MapArrays &Arrays);

/// IsStructured: OpenACC's structured reference count is meant. It announces
/// the bounds of Fortran's arrays.
DecodedItems decodeItems(const MapArrays &Arrays, const Directive &Source,
                         bool IsStructured);

} // namespace ompxray::gomp
