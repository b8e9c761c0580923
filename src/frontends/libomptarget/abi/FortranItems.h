// Names the map items that flang leaves nameless: all of an implicit map, and
// the data behind a descriptor.
#pragma once

#include "frontends/libomptarget/abi/RawMapItem.h"
#include "model/Type.h"

namespace ompxray {

/// A name for each item, or "" to leave it as it is. Parameters are those that
/// debug information has for the kernel, if the directive launches one.
std::vector<std::string>
nameFortranItems(std::span<const RawMapItem> Items,
                 std::span<const Declaration> Parameters);

/// Whether the item's mapping would hold only the descriptor of an array.
bool isOnlyDescriptor(std::span<const RawMapItem> Items,
                      const RawMapItem &Item);

} // namespace ompxray
