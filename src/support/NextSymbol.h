// Finds the definition that one of our exports hides.
#pragma once

#include <atomic>

namespace ompxray {

/// The first definition of Name outside ompxray, or null. It also searches
/// libraries that came in through dlopen, and keeps the one it finds loaded.
/// Takes the loader's lock, so the caller must hold none of ours.
void *findNextSymbol(const char *Name);

/// A function that is looked up at its first use. Constant-initialized and
/// free of locks, so it works before constructors and inside dlopen.
template <class Function> class NextSymbol {
public:
  constexpr explicit NextSymbol(const char *Name) : Name(Name) {}

  /// Null when no library defines it yet.
  Function *get() {
    Function *Known = Cached.load(std::memory_order_acquire);
    if (!Known) {
      Known = reinterpret_cast<Function *>(findNextSymbol(Name));
      Cached.store(Known, std::memory_order_release);
    }
    return Known;
  }

  const char *name() const { return Name; }

private:
  const char *Name;
  std::atomic<Function *> Cached = nullptr;
};

} // namespace ompxray
