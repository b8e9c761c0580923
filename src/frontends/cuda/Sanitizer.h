// NVIDIA's Compute Sanitizer API, which tells of launches, allocations and
// modules even in a program with the static runtime.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ompxray::cuda {

inline constexpr int DriverCallDomain = 1, ResourceDomain = 3;

enum Resource : std::uint8_t {
  ContextEnding = 4,
  ModuleLoaded = 9,
  ModuleUnloading,
  DeviceAllocated,
  DeviceFreed,
  HostAllocated,
  HostFreed,
  PoolAllocated,
  PoolFreed,
};

struct DriverCall {
  int IsExit;
  const char *Name;
  /// The call's arguments, as the members of a struct.
  const void *Arguments;
};

/// What follows has moved between versions.
struct ContextEvent {
  void *Context;
};

struct ModuleEvent {
  void *Context;
  void *Module;
  std::size_t Size;
  const std::byte *Image;
};

struct MemoryEvent {
  static constexpr std::uint32_t OfModule = 0x1, Managed = 0x2, OfPeer = 0x10,
                                 Internal = 0x40;

  std::uint64_t Begin, Size;
  void *Context;
  int Device;
  void *Stream, *StreamHandle, *Pool;
  std::uint32_t Flags;
};

struct Sanitizer {
  using Callback = void(void *, int Domain, std::uint32_t Id, const void *Data);

  int (*Subscribe)(void **Subscriber, Callback *Handler, void *UserData);
  int (*EnableCallback)(std::uint32_t Enable, void *Subscriber, int Domain,
                        std::uint32_t Id);
  int (*GetFunctionPcAndSize)(void *Module, const char *Name, std::uint64_t *Pc,
                              std::uint64_t *Size);
};

/// Loads the library at the first call. Null if it is nowhere to be found.
const Sanitizer *sanitizer();

} // namespace ompxray::cuda
