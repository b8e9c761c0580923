// Decodes map items into what the kernel will receive.
#pragma once

#include "model/MappingTable.h"
#include "omp/MapItem.h"

#include <span>

namespace ompxray {

/// Fills in Subject.Arguments, one for each item and in the same order. Table
/// holds the construct's own maps.
void decodeArguments(std::span<const MapItem> Items, MappingTable &Table,
                     Launch &Subject);

} // namespace ompxray
