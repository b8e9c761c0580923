// Keeps the program's signal handlers out of our own work and of the allocator.
//
// A handler may call exit(), fork() or siglongjmp(), and the locks of the code
// that it interrupted would then never be released. The libc front end holds
// such a signal back, and it is delivered when the thread's last SignalDelay
// ends.
#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>

namespace ompxray {

class SignalDelay {
public:
  SignalDelay() : Outer(IsActive) { set(true); }
  ~SignalDelay() { set(Outer); }
  SignalDelay(const SignalDelay &) = delete;

  /// For a call of the program from inside a delay, with no lock held.
  template <class Work> static void lifted(Work Run) {
    const SignalDelay Restored;
    set(false);
    Run();
  }

  static bool isActive() { return IsActive; }
  static bool isHoldingSignal() { return Held != 0; }
  /// Signal is pending and blocked in this thread.
  static void hold(int Signal) { Held = Held | 1U << Signal; }

private:
  static void set(bool Active) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    IsActive = Active;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (!Active && Held) [[unlikely]]
      deliver();
  }

  [[gnu::cold]] static void deliver() {
    const std::uint32_t Signals = Held;
    Held = 0;
    sigset_t Unblocked;
    sigemptyset(&Unblocked);
    for (int Signal = 1; Signal < 32; ++Signal)
      if (Signals >> Signal & 1)
        sigaddset(&Unblocked, Signal);
    pthread_sigmask(SIG_UNBLOCK, &Unblocked, nullptr);
  }

  bool Outer;
  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local volatile bool
      IsActive = false;
  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local volatile std::
      uint32_t Held = 0;
};

} // namespace ompxray
