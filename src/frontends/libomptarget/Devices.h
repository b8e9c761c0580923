// Announces the runtime's devices and their images, and the globals that an
// image brings, of which OMPT says nothing.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace ompxray {

// The next calls come from OMPT, with the runtime's locks held.
void deviceInitialized(int Number, std::string_view Architecture);
void deviceFinalized(int Number);
void imageLoaded(int Number, std::span<const std::byte> Image);

/// Call it after the runtime has registered a binary.
void binaryRegistered();

/// Call it when a construct has chosen its device, before the first map.
void prepareDevice(int Number);

/// Announces the globals of images that were loaded outside any construct. Call
/// it with no lock held, ours or the runtime's.
void refreshGlobals();

} // namespace ompxray
