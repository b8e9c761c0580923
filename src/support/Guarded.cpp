#include "support/Guarded.h"

#include <algorithm>
#include <pthread.h>
#include <vector>

namespace ompxray {
namespace {

struct Registry {
  std::mutex Mutex;
  std::vector<std::mutex *> Members;
};

Registry &registry();

void lockAll() {
  HoldsOwnLock = true; // Other fork handlers may free memory.
  registry().Mutex.lock();
  for (std::mutex *Member : registry().Members)
    Member->lock();
}

void unlockAll() {
  for (std::mutex *Member : registry().Members)
    Member->unlock();
  registry().Mutex.unlock();
  HoldsOwnLock = false;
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
  const auto IsHeld = [](std::mutex *Mutex) {
    return !std::unique_lock(*Mutex, std::try_to_lock);
  };
  return IsHeld(&registry().Mutex) ||
         std::ranges::any_of(registry().Members, IsHeld);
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
