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

template <class T> class Guarded {
public:
  class Access {
  public:
    Access(std::mutex &Mutex, T &Value) : Lock(Mutex), Value(Value) {}
    T *operator->() const { return &Value; }
    T &operator*() const { return Value; }

  private:
    std::lock_guard<std::mutex> Lock;
    T &Value;
  };

  Access lock() { return {Mutex, Value}; }

private:
  ForkSafeMutex Mutex;
  T Value;
};

} // namespace ompxray
