// The native GPU interfaces, and the numbers of their devices.
#pragma once

#include <cstdint>

namespace ompxray {

enum class Vendor : std::uint8_t { None, Cuda, Hip };

constexpr const char *nameOf(Vendor Api) {
  return Api == Vendor::Cuda ? "CUDA" : "HIP";
}

/// A GPU that OpenMP does not use gets a number far above OpenMP's own.
inline constexpr int DevicesPerVendor = 4096;

constexpr int nativeDeviceNumber(Vendor Api, int Ordinal) {
  return static_cast<int>(Api) * DevicesPerVendor + Ordinal;
}
constexpr bool isNativeDevice(int Number) { return Number >= DevicesPerVendor; }

/// The number by which the program knows a device.
constexpr int publicNumberOf(int Number) {
  return isNativeDevice(Number) ? Number % DevicesPerVendor : Number;
}

} // namespace ompxray
