// Finds the function or variable at an address in a device's images.
#pragma once

#include "findings/CheckContext.h"

namespace ompxray {

/// DeviceNumber must exist. Call it with no lock held.
std::optional<DeviceSymbol> findDeviceSymbol(CheckContext &Ctx, Address Value,
                                             int DeviceNumber,
                                             SymbolSearch Scope);

/// As the program's author would call it.
std::string readableNameOf(const DeviceSymbol &Found);

} // namespace ompxray
