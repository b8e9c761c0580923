#include "support/Guarded.h"

#include "support/platform/Processor.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <pthread.h>
#include <stdexcept>
#include <vector>

namespace ompxray {
namespace {

struct Registry {
  std::mutex Mutex;
  std::vector<PatientMutex *> Members;
  /// How many of them the forking thread has got.
  std::size_t Locked = 0;
  bool WasHolding = false;
};

Registry &registry();

std::atomic<bool> SomeHolderIsLost = false;

void lockAll() {
  const bool WasHolding = HoldsOwnLock;
  HoldsOwnLock = true; // Other fork handlers may free memory.
  Registry &All = registry();
  All.Mutex.lock();
  All.WasHolding = WasHolding;
  // A handler that forks gets no lock which the interrupted code has.
  for (All.Locked = 0; All.Locked < All.Members.size() &&
                       All.Members[All.Locked]->tryPatiently(WasHolding);)
    ++All.Locked;
}

void unlockAll() {
  Registry &All = registry();
  for (std::size_t Index = 0; Index < All.Locked; ++Index)
    All.Members[Index]->unlock();
  HoldsOwnLock = All.WasHolding;
  All.Mutex.unlock();
}

Registry &registry() {
  static Registry *const All = [] {
    pthread_atfork(lockAll, unlockAll, unlockAll);
    return new Registry;
  }();
  return *All;
}

} // namespace

bool isAnyLockHeld() {
  const auto IsHeld = [](auto *Mutex) {
    return !std::unique_lock(*Mutex, std::try_to_lock);
  };
  return IsHeld(&registry().Mutex) ||
         std::ranges::any_of(registry().Members, IsHeld);
}

bool PatientMutex::tryPatiently(bool IsReentered) {
  using namespace std::chrono_literals;
  // Most holders are brief, so it tries for a moment before it sleeps.
  for (int Tries = 64; Tries > 0; --Tries) {
    if (try_lock())
      return true;
    pauseBriefly();
  }
  for (int Slices = 0;
       !try_lock_until(std::chrono::system_clock::now() + 100ms); ++Slices) {
    if (BreaksLocks && (IsReentered || Slices >= 10)) {
      unlock();
    } else if (!BreaksLocks &&
               (SomeHolderIsLost || (IsReentered && Slices == 20))) {
      SomeHolderIsLost = true;
      return false;
    }
  }
  return true;
}

void PatientMutex::giveUp() {
  throw std::runtime_error(
      "a signal handler interrupted it while it held a lock");
}

ForkSafeMutex::ForkSafeMutex() {
  const std::lock_guard Lock(registry().Mutex);
  registry().Members.push_back(this);
}

ForkSafeMutex::~ForkSafeMutex() {
  const std::lock_guard Lock(registry().Mutex);
  std::erase(registry().Members, this);
}

} // namespace ompxray
