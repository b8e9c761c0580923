// One thread of a rebuilt kernel that GCC has compiled: its checks of accesses,
// and the loops that it is in.
#pragma once

#include "frontends/gcc/DeviceChecks.h"
#include "frontends/gcc/SharedLoops.h"
#include "frontends/libgomp/CpuDevice.h"

namespace ompxray::gcc {

class Kernel {
public:
  /// Makes it the calling thread's, for its own lifetime.
  explicit Kernel(const gomp::KernelContext &Context);
  ~Kernel();
  Kernel(const Kernel &) = delete;

  /// Null while the thread runs host code.
  static Kernel *current() { return Current; }

  /// What a base pointer leads to.
  struct Target {
    Address Base = 0;
    const layout::Section *Section = nullptr;
    /// From a variable of the host to its copy on the device; else 0.
    Address Distance = 0;
  };
  const Target &resolve(Address Base, std::uint64_t Flags) {
    Target &Known = Targets[(Base >> 3 ^ Base >> 11) % Targets.size()];
    if (Known.Base != Base || !Known.Section) [[unlikely]]
      Known = lookUp(Base, Flags);
    return Known;
  }

  /// A quiet site is one that the race check can wake.
  enum class Races : std::uint8_t { AreNotChecked, AreQuiet };
  /// Lets a site's accesses that begin in Range go by without a call, until
  /// stopPassing() or the kernel's end.
  void pass(AccessSite &Site, AddressRange Range, Races There);
  /// For when a value may have become unset.
  void stopPassing();

  SharedLoops Loops;

private:
  Target lookUp(Address Base, std::uint64_t Flags) const;

  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local Kernel *Current =
      nullptr;
  const int DeviceNumber;
  Kernel *const Outer;
  const layout::Table *const OuterTable;
  const bool IsLauncher;
  std::array<AccessSite *, 1024> Passed;
  std::size_t PassedCount = 0;
  std::array<Target, 256> Targets{};
};

} // namespace ompxray::gcc
