// Chooses the name for the element that an access touches.
#pragma once

#include "explain/Elements.h"
#include "explain/Wording.h"

namespace ompxray {

/// The frames of an access, with the gaps filled from the place of the launch.
std::vector<Place> framesOf(CheckContext &Ctx, std::vector<Place> Frames,
                            const Site &Launch);

struct AccessedElement {
  const Allocation &Holder;
  /// On the device.
  AddressRange Target;
  /// The access's own place, then its callers'.
  std::span<const Place> Where;
  /// The device address that its index counts from; 0 for the holder's base.
  Address Base = 0;
};

/// A name that the program gave comes first. Then comes the clause's, unless it
/// is an allocator's own, and then the one in the source of the access. For a
/// name that is not the clause's, it sets Out.AccessedAs.
ElementName nameAccess(DiagnosticBuilder &Out, const AccessedElement &Access);

/// For memory of which the binary knows neither a name nor a start.
ElementName nameBySource(std::span<const Place> Where);

} // namespace ompxray
