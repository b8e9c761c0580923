// What each of the system's threads keeps from one team to the next.
#pragma once

#include "Abi.h"

#include <new>
#include <pthread.h>

namespace ompxray::cpu {

/// A thread_local object with a destructor would need the C++ library, and
/// would keep the image from being unloaded.
template <class T> class PerCore {
public:
  static T &get() {
    if (!Instance) {
      Instance = new (allocateOrGiveUp(sizeof(T))) T;
      pthread_once(&Once, [] { HasKey = !pthread_key_create(&Key, destroy); });
      if (HasKey)
        pthread_setspecific(Key, Instance);
    }
    return *Instance;
  }

  /// Before the image is unloaded, since threads can outlive it.
  static void withdraw() {
    if (HasKey)
      pthread_key_delete(Key);
  }

private:
  static void destroy(void *Ending) {
    Instance = nullptr;
    static_cast<T *>(Ending)->~T();
    std::free(Ending);
  }

  static inline thread_local T *Instance = nullptr;
  static inline pthread_once_t Once = PTHREAD_ONCE_INIT;
  static inline pthread_key_t Key;
  static inline bool HasKey = false;
};

} // namespace ompxray::cpu
