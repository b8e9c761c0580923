// What the wrappers of HIP's functions share. HIP's types are written out, so
// that one build serves ROCm 5 and later, and needs neither.
#pragma once

#include "frontends/hip/Hip.h"
#include "runtime/State.h"
#include "support/NextSymbol.h"

namespace ompxray::hip {

inline constexpr int Success = 0, NoDevice = 100, InvalidDevice = 101;

/// Set by the program's first allocation or launch. Before that, a question
/// would start the runtime, and there is nothing to ask about.
inline std::atomic<bool> InUse = false;

/// Calls the definition that Wrapper hides.
template <auto &Wrapper, class... Parameters>
auto forward(const char *Name, Parameters... Values) {
  static constinit std::atomic<void *> Cached = nullptr;
  if (!Cached.load(std::memory_order_acquire))
    Cached = findNextSymbol(Name);
  auto *Real = reinterpret_cast<decltype(&Wrapper)>(
      Cached.load(std::memory_order_acquire));
  using Result = decltype(Real(Values...));
  // A program that probes for HIP with dlsym finds our names without it.
  if constexpr (std::is_same_v<Result, int>)
    return Real ? Real(Values...) : NoDevice;
  else
    return Real ? Real(Values...) : Result();
}

/// Runs our part of a call, unless these checks are off.
template <class Work> void observe(Work Run) {
  runGuarded([&] {
    InUse.store(true, std::memory_order_relaxed);
    if (checksNativeCalls())
      Run();
  });
}

} // namespace ompxray::hip

#define OMPXRAY_HIP_WRAPPER extern "C" [[gnu::visibility("default")]]
#define OMPXRAY_HIP_FORWARD(Name, ...)                                         \
  ompxray::hip::forward<Name>(#Name, __VA_ARGS__)

/// Defines a wrapper that runs Statement, and then passes the rest on.
#define OMPXRAY_HIP_BEFORE(Name, Parameters, Statement, ...)                   \
  OMPXRAY_HIP_WRAPPER int Name Parameters {                                    \
    Statement;                                                                 \
    return OMPXRAY_HIP_FORWARD(Name, __VA_ARGS__);                             \
  }
