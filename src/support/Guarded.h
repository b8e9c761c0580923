// A value that can be reached only while its mutex is held.
#pragma once

#include <mutex>
#include <sys/single_threaded.h>

namespace ompxray {

/// A mutex that fork() waits for, so that the child never inherits it locked.
/// Code that holds one takes no other, and calls neither the offload runtime,
/// a vendor library, the loader nor the program.
class ForkSafeMutex : public std::mutex {
public:
  ForkSafeMutex();
  ~ForkSafeMutex();

  /// Tries for a moment before it sleeps, since most holders are that brief.
  void lock() {
    for (int Tries = __libc_single_threaded ? 0 : 64; Tries > 0; --Tries) {
      if (try_lock())
        return;
      __builtin_ia32_pause();
    }
    mutex::lock();
  }
};

/// Only means something while all other threads are stopped.
bool isAnyLockHeld();

/// Lets a wrapper that a signal handler calls keep clear of our locks.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local volatile bool HoldsOwnLock =
    false;

template <class T> class Guarded {
public:
  class Access {
  public:
    Access(ForkSafeMutex &Mutex, T &Value) : Mutex(Mutex), Value(Value) {
      HoldsOwnLock = true;
      Mutex.lock();
    }
    ~Access() {
      Mutex.unlock();
      HoldsOwnLock = false;
    }
    Access(const Access &) = delete;
    T *operator->() const { return &Value; }
    T &operator*() const { return Value; }

  private:
    ForkSafeMutex &Mutex;
    T &Value;
  };

  Access lock() { return {Mutex, Value}; }

private:
  ForkSafeMutex Mutex;
  T Value{};
};

} // namespace ompxray
