// Decodes map items into what the kernel will receive.
#pragma once

#include "frontends/libomptarget/abi/RawMapItem.h"
#include "model/MappingTable.h"

#include <span>

namespace ompxray {

/// Fills in L.Arguments, one for each item and in the same order. Table
/// holds the construct's own maps.
void decodeArguments(std::span<const RawMapItem> Items, MappingTable &Table,
                     Launch &L);

} // namespace ompxray
