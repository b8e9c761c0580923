// A value that can be reached only while its mutex is held.
#pragma once

#include <mutex>

namespace ompxray {

/// A handler that SignalDelay does not cover, such as one for a crash, can
/// interrupt the holder of a lock and never return to it. Once a thread finds
/// that it is such a holder itself, every wait for any of these has a bound.
class PatientMutex : public std::timed_mutex {
public:
  /// IsReentered says that the thread was interrupted while it held a lock.
  /// Throws if it gives up.
  void lock(bool IsReentered) {
    if (!try_lock() && !tryPatiently(IsReentered))
      giveUp();
  }
  /// Waits as lock() does, but returns false if it gives up.
  bool tryPatiently(bool IsReentered);

private:
  [[noreturn]] static void giveUp();
};

/// A mutex that fork() waits for, so that the child never inherits it locked.
/// Code that holds one takes no other, and calls neither the offload runtime,
/// a vendor library, the loader nor the program.
class ForkSafeMutex : public PatientMutex {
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

/// Set while this thread reports a crash. It then takes a lock that it has
/// waited for in vain, since the holder has crashed or is stuck behind the
/// crash.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local bool BreaksLocks = false;

template <class T> class Guarded {
public:
  class Access {
  public:
    Access(ForkSafeMutex &Mutex, T &Value) : Mutex(Mutex), Value(Value) {
      HoldsOwnLock = true;
      Mutex.lock(WasHolding);
    }
    ~Access() {
      Mutex.unlock();
      HoldsOwnLock = WasHolding;
    }
    Access(const Access &) = delete;
    T *operator->() const { return &Value; }
    T &operator*() const { return Value; }

  private:
    ForkSafeMutex &Mutex;
    T &Value;
    const bool WasHolding = HoldsOwnLock;
  };

  Access lock() { return {Mutex, Value}; }

private:
  ForkSafeMutex Mutex;
  T Value{};
};

/// The process's one T. It is made at its first use and never destroyed, since
/// calls come before our constructors and after our destructors.
template <class T> typename Guarded<T>::Access lockTheOnly() {
  static auto *const Only = new Guarded<T>;
  return Only->lock();
}

} // namespace ompxray
