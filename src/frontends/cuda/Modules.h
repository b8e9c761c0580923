// The device images that are loaded, and where their code lies.
#pragma once

#include "frontends/cuda/Sanitizer.h"
#include "model/DeviceSymbol.h"

#include <optional>
#include <span>

namespace ompxray::cuda {

// The driver may hold its locks in these, so they do not call it.

void contextEnding(const ContextEvent &Event);
void moduleLoaded(const ModuleEvent &Event);
void moduleUnloading(const ModuleEvent &Event);

/// Empty unless a loaded image that was built with -G has the kernel.
std::span<const std::byte> typedImageOf(std::string_view Kernel);

/// Call it with no lock held.
std::optional<DeviceSymbol> findSymbol(Address Value, int Ordinal,
                                       SymbolSearch Scope);

} // namespace ompxray::cuda
