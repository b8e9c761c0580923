// Keeps the model's devices in step with the runtime's, with the globals that
// an image brings to each; no event announces those.
#pragma once

#include <string_view>

namespace ompxray {

// These come from OMPT, with the runtime's locks held.
void deviceInitialized(int Number, std::string_view Architecture);
void deviceFinalized(int Number);
void imageLoaded(int Number);

/// Call it after the runtime has registered a binary.
void binaryRegistered();

/// Call it when a construct has chosen its device, before the first map.
void prepareDevice(int Number);

} // namespace ompxray
