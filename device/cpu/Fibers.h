// Runs the threads of one team on one core, each until it ends or has to wait.
#pragma once

#include <cstdint>

namespace ompxray::cpu {

/// A thread that is suspended. It lies on that thread's stack.
struct Waiter {
  void *Context = nullptr;
  Waiter *Next = nullptr;
};

class WaitQueue {
public:
  bool isEmpty() const { return !First; }
  void push(Waiter &New) {
    New.Next = nullptr;
    (First ? Last->Next : First) = &New;
    Last = &New;
  }
  Waiter &pop() {
    Waiter &Oldest = *First;
    First = Oldest.Next;
    return Oldest;
  }
  void takeAllOf(WaitQueue &Other) {
    if (Other.isEmpty())
      return;
    (First ? Last->Next : First) = Other.First;
    Last = Other.Last;
    Other = {};
  }
  Waiter *front() const { return First; }

private:
  Waiter *First = nullptr, *Last = nullptr;
};

/// Threads start in the order of their numbers, on the caller's stack. Only
/// when one is suspended does the next need a stack of its own.
class Fibers {
public:
  using Body = void(void *Data, std::uint32_t Number);

  Fibers(std::uint32_t Count, Body *Run, void *Data)
      : Count(Count), Run(Run), Data(Data) {}
  Fibers(const Fibers &) = delete;

  /// Returns when all have ended.
  void runAll();

  /// Returns once Self has come to the front of Ready. Some other thread must
  /// be able to run, unless Self is there already.
  void suspend(Waiter &Self);
  bool canRunAnother() const { return Started < Count || !Ready.isEmpty(); }

  WaitQueue Ready;

private:
  void runUnstarted() {
    while (Started < Count)
      Run(Data, Started++);
  }
  /// Self is null for a fiber that has nothing more to do.
  void switchAway(Waiter *Self);

  const std::uint32_t Count;
  Body *const Run;
  void *const Data;
  std::uint32_t Started = 0, StacksInUse = 0;
  /// The caller of runAll, once no thread is left for its own stack.
  Waiter Joining;
};

} // namespace ompxray::cpu
