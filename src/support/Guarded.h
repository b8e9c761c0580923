// A value that can be reached only while its mutex is held.
#pragma once

#include <mutex>

namespace ompxray {

/// A mutex that fork() waits for, so that the child never inherits it locked.
/// Code that holds one takes no other, and calls neither the offload runtime,
/// a vendor library, the loader nor the program.
class ForkSafeMutex : public std::mutex {
public:
  ForkSafeMutex();
  ~ForkSafeMutex();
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
    Access(std::mutex &Mutex, T &Value) : Mutex(Mutex), Value(Value) {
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
    std::mutex &Mutex;
    T &Value;
  };

  Access lock() { return {Mutex, Value}; }

private:
  ForkSafeMutex Mutex;
  T Value;
};

} // namespace ompxray
