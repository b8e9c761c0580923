// Mapping tables and unmapped sections, as text or JSON Lines.
#pragma once

#include "model/DeviceTables.h"
#include "model/UnmappedSections.h"
#include "symbols/Symbols.h"

#include <span>

namespace ompxray {

enum class Format : std::uint8_t { Text, Json };

std::string dumpTables(std::span<const DeviceSnapshot> Devices, Format As,
                       Symbols &Program);

std::string dumpSections(std::span<const UnmappedSection> Sections, Format As,
                         Symbols &Program);

} // namespace ompxray
