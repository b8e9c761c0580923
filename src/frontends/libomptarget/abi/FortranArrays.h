// Finds the bounds of the array that a Fortran map item is a part of.
#pragma once

#include "frontends/libomptarget/abi/RawMapItem.h"

namespace ompxray {

/// At most; 0 if there is none.
std::uint64_t sizeOfDescriptorAt(Address Begin);

/// The address of the descriptor through which Items map the data at Begin, or
/// 0.
Address findDescriptor(std::span<const RawMapItem> Items, Address Begin);

/// Rebuilt code gives those of explicit-shape arrays, for this thread's next
/// directive.
void announceBounds(Address Data, std::span<const fortran::Dimension> Bounds);
void forgetAnnouncedBounds();

/// Sets Bounds and HostBase, if they can be known. Descriptor may be 0.
void addBounds(Allocation &Mapping, Address Descriptor);

} // namespace ompxray
