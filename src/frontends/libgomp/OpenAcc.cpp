// Wrappers for the calls that GCC emits for OpenACC's directives.
#include "frontends/libgomp/Constructs.h"
#include "frontends/libgomp/CpuDevice.h"
#include "runtime/State.h"

#include <cstdarg>

using namespace ompxray;
using namespace ompxray::gomp;

namespace {

using QueuedFunction = void(int, std::size_t, void **, std::size_t *,
                            unsigned short *, int, int, ...);
using RegionFunction = void(int, std::size_t, void **, std::size_t *,
                            unsigned short *);

/// A wait clause with no queues.
constexpr int AllQueues = DefaultQueue;

/// The queues that a construct waits for. All of them have ended already, so
/// libgomp need not hear of them.
struct Waits {
  std::vector<int> Queues;

  void take(int Count, std::va_list &Arguments) {
    while (Count-- > 0)
      Queues.push_back(va_arg(Arguments, int));
  }

  Ordering before(int Queue) const {
    if (std::ranges::count(Queues, AllQueues) && hasDeferredWork())
      runGuarded([Queue] { noteWaitForAll(Queue); });
    return orderingOf(Queue, Queues);
  }
};

/// The flags of an entry point are inverted, and only their lowest is in use.
int deviceIn(int Flags) { return Flags & 1 ? DefaultDevice : KeptOnHost; }

void runQueued(Original<QueuedFunction> &Real, Operation Kind, Address Caller,
               int Flags, MapArrays Arrays, int Queue, const Waits &Awaited) {
  runConstruct({Model::OpenAcc, Kind, Caller, deviceIn(Flags), Arrays,
                Awaited.before(Queue)},
               [&](const MapArrays &Passed) {
                 Real(Flags, Passed.Count, Passed.Begins, Passed.Sizes,
                      Passed.Kinds, Queue, 0);
               });
}

/// For the entry points that serve both.
Operation enterOrExit(const MapArrays &Arrays) {
  for (const unsigned short Kind : std::span(Arrays.Kinds, Arrays.Count))
    switch (Kind & 0xff) {
    case Pointer:
    case PointerSet:
    case Struct:
      continue;
    case gomp::Release:
    case Delete:
    case DetachPointer:
    case FinalDetach:
    case CopiesFrom:
    case Forced | CopiesFrom:
      return Operation::Exit;
    default:
      return Operation::Enter;
    }
  return Operation::Enter;
}

} // namespace

// NOLINTBEGIN(cert-dcl50-cpp): these are libgomp's signatures

OMPXRAY_WRAPPER void GOACC_parallel_keyed(int Flags, void (*Kernel)(void *),
                                          std::size_t Count, void **Begins,
                                          std::size_t *Sizes,
                                          unsigned short *Kinds, ...) {
  static constinit Original<decltype(GOACC_parallel_keyed)> Real{
      "GOACC_parallel_keyed"};
  std::array<unsigned, 3> Dimensions{};
  int Queue = Synchronous;
  Waits Awaited;
  std::va_list Arguments;
  va_start(Arguments, Kinds);
  while (const unsigned Bits = va_arg(Arguments, unsigned)) {
    const LaunchTag Tag{Bits};
    if (Tag.code() == LaunchTag::Wait)
      Awaited.take(static_cast<int>(Tag.operand()), Arguments);
    else if (Tag.code() == LaunchTag::Async)
      Queue = Tag.operand() == LaunchTag::LargeOperand
                  ? va_arg(Arguments, int)
                  : static_cast<int>(Tag.operand());
    else
      for (unsigned Index = 0; Index < Dimensions.size(); ++Index)
        if (Tag.operand() >> Index & 1)
          Dimensions[Index] = va_arg(Arguments, unsigned);
  }
  va_end(Arguments);
  runConstruct({.Of = Model::OpenAcc,
                .Kind = Operation::Launch,
                .Caller = OMPXRAY_CALLER,
                .Device = deviceIn(Flags),
                .Arrays = {Count, Begins, Sizes, Kinds},
                .Order = Awaited.before(Queue),
                .Kernel = Kernel,
                .Shape = {.Teams = static_cast<std::int32_t>(Dimensions[0]),
                          .StackTop = addressOf(__builtin_frame_address(0))}},
               [&](const MapArrays &Passed) {
                 Real(Flags, Kernel, Count, Passed.Begins, Passed.Sizes,
                      Passed.Kinds, LaunchTag::Dimensions << 28U | 7U,
                      Dimensions[0], Dimensions[1], Dimensions[2],
                      LaunchTag::Async << 28U | LaunchTag::LargeOperand, Queue,
                      0U);
               });
}

#define OMPXRAY_QUEUED_DIRECTIVE(Name, Kind)                                   \
  OMPXRAY_WRAPPER void Name(int Flags, std::size_t Count, void **Begins,       \
                            std::size_t *Sizes, unsigned short *Kinds,         \
                            int Queue, int WaitCount, ...) {                   \
    static constinit Original<QueuedFunction> Real{#Name};                     \
    const MapArrays Arrays{Count, Begins, Sizes, Kinds};                       \
    Waits Awaited;                                                             \
    std::va_list Arguments;                                                    \
    va_start(Arguments, WaitCount);                                            \
    Awaited.take(WaitCount, Arguments);                                        \
    va_end(Arguments);                                                         \
    runQueued(Real, Kind, OMPXRAY_CALLER, Flags, Arrays, Queue, Awaited);      \
  }

OMPXRAY_QUEUED_DIRECTIVE(GOACC_enter_data, Operation::Enter)
OMPXRAY_QUEUED_DIRECTIVE(GOACC_exit_data, Operation::Exit)
OMPXRAY_QUEUED_DIRECTIVE(GOACC_enter_exit_data, enterOrExit(Arrays))
OMPXRAY_QUEUED_DIRECTIVE(GOACC_update, Operation::Update)

OMPXRAY_WRAPPER void GOACC_wait(int Queue, int WaitCount, ...) {
  static constinit Original<decltype(GOACC_wait)> Real{"GOACC_wait"};
  Waits Awaited;
  std::va_list Arguments;
  va_start(Arguments, WaitCount);
  Awaited.take(WaitCount, Arguments);
  va_end(Arguments);
  // The program may have put work of its own into a queue's stream.
  for (const int Each : Awaited.Queues)
    Real(Queue, 1, Each);
  if (!WaitCount) {
    Real(Queue, 0);
    Awaited.Queues = {AllQueues};
  }
  if (hasDeferredWork())
    runGuarded(
        [Order = Awaited.before(Queue)] { noteWait(Model::OpenAcc, Order); });
}

// NOLINTEND(cert-dcl50-cpp)

OMPXRAY_WRAPPER void GOACC_data_start(int Flags, std::size_t Count,
                                      void **Begins, std::size_t *Sizes,
                                      unsigned short *Kinds) {
  static constinit Original<RegionFunction> Real{"GOACC_data_start"};
  runConstruct(
      {.Of = Model::OpenAcc,
       .Kind = Operation::Enter,
       .Caller = OMPXRAY_CALLER,
       .Device = deviceIn(Flags),
       .Arrays = {Count, Begins, Sizes, Kinds},
       .IsRegion = true},
      [=](const MapArrays &) { Real(Flags, Count, Begins, Sizes, Kinds); });
}

OMPXRAY_WRAPPER void GOACC_data_end() {
  static constinit Original<void()> Real{"GOACC_data_end"};
  endRegion(Model::OpenAcc, OMPXRAY_CALLER, [] { Real(); });
}

OMPXRAY_WRAPPER void GOACC_declare(int Flags, std::size_t Count, void **Begins,
                                   std::size_t *Sizes, unsigned short *Kinds) {
  static constinit Original<RegionFunction> Real{"GOACC_declare"};
  const MapArrays Arrays{Count, Begins, Sizes, Kinds};
  runConstruct({Model::OpenAcc, enterOrExit(Arrays), OMPXRAY_CALLER,
                deviceIn(Flags), Arrays},
               [=](const MapArrays &Passed) {
                 Real(Flags, Passed.Count, Passed.Begins, Passed.Sizes,
                      Passed.Kinds);
               });
}
