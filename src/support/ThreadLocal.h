// One object for each thread that asks for it.
#pragma once

#include <pthread.h>

namespace ompxray {

/// Unlike a thread_local object, it outlives the main thread's thread-local
/// destructors: static destructors run after those, and may launch kernels.
template <class T> class ThreadLocal {
public:
  static T &get() { return Instance ? *Instance : create(); }

  /// Null until this thread has called get(). Safe in a signal handler.
  static T *peek() { return Instance; }

private:
  static T &create() {
    static const pthread_key_t Key = [] {
      pthread_key_t New{};
      pthread_key_create(&New, [](void *Ending) {
        Instance = nullptr;
        delete static_cast<T *>(Ending);
      });
      return New;
    }();
    Instance = new T;
    pthread_setspecific(Key, Instance);
    return *Instance;
  }

  [[gnu::tls_model("initial-exec")]] static inline thread_local T *Instance =
      nullptr;
};

} // namespace ompxray
