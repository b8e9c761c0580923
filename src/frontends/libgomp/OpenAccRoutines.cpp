// Wrappers for OpenACC's routines. libgomp's Fortran forms, and some of its
// directives, call these through the symbol table.
#include "frontends/libgomp/Constructs.h"
#include "frontends/libgomp/CpuDevice.h"
#include "frontends/libgomp/Plugin.h"
#include "frontends/libomptarget/RoutineScope.h"
#include "support/LoadedObjects.h"
#include "symbols/CallStack.h"

using namespace ompxray;
using namespace ompxray::gomp;

namespace {

constexpr int TheHost = -1;

/// The program's own call, where Caller is in a Fortran form.
Address programsCall(Address Caller) {
  runGuarded([&] {
    if (isInLibgomp(Caller))
      for (const Address Outer : callersOf(Caller))
        if (!isInLibgomp(Outer)) {
          Caller = Outer;
          break;
        }
  });
  return Caller;
}

int currentDevice() {
  return deviceFor(Model::OpenAcc, DefaultDevice).value_or(TheHost);
}

/// For a routine that does what a directive with one item would.
void runAsDirective(Operation Kind, unsigned short MapKind, Address Caller,
                    void *Begin, std::size_t Size, int Queue,
                    FunctionRef<void()> Real) {
  if (OpenConstruct::current())
    return Real();
  runConstruct({Model::OpenAcc,
                Kind,
                programsCall(Caller),
                DefaultDevice,
                {1, &Begin, &Size, &MapKind},
                orderingOf(Queue, {}),
                false,
                true},
               [Real](const MapArrays &) { Real(); });
}

void copyWithDevice(const char *Name, Address Caller, void *Into, void *From,
                    std::size_t Size, bool ToDevice, FunctionRef<void()> Real) {
  const int Number = currentDevice();
  const RoutineScope Scope(programsCall(Caller));
  if (Number != TheHost)
    Scope.announce(Name,
                   {{addressOf(Into), 0, Size, ToDevice ? Number : TheHost,
                     ToDevice ? "data_dev_dest" : "data_host_dest", 0},
                    {addressOf(From), 0, Size, ToDevice ? TheHost : Number,
                     ToDevice ? "data_host_src" : "data_dev_src", 1}});
  Real();
}

void *escaped(void *Target) {
  if (Target && !OpenConstruct::current())
    runGuarded([Target, Number = currentDevice()] {
      publish(DevicePointerEscape{Number, addressOf(Target)});
    });
  return Target;
}

void waitFor(std::optional<int> Awaited, int Queue) {
  if (hasDeferredWork() && !OpenConstruct::current())
    runGuarded([=] {
      if (Awaited)
        noteWait(Model::OpenAcc, orderingOf(Queue, {&*Awaited, 1}));
      else
        noteWaitForAll(Queue);
    });
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): it defines functions
#define OMPXRAY_DATA_ROUTINE(Name, Kind, MapKind)                              \
  OMPXRAY_WRAPPER void *Name(void *Begin, std::size_t Size) {                  \
    static constinit Original<decltype(Name)> Real{#Name};                     \
    void *Target = nullptr;                                                    \
    runAsDirective(Operation::Kind, MapKind, OMPXRAY_CALLER, Begin, Size,      \
                   Synchronous, [&] { Target = Real(Begin, Size); });          \
    return Target;                                                             \
  }
#define OMPXRAY_DATA_ROUTINES(Name, Kind, MapKind)                             \
  OMPXRAY_DATA_ROUTINE(Name, Kind, MapKind)                                    \
  OMPXRAY_WRAPPER void Name##_async(void *Begin, std::size_t Size,             \
                                    int Queue) {                               \
    static constinit Original<decltype(Name##_async)> Real{#Name "_async"};    \
    runAsDirective(Operation::Kind, MapKind, OMPXRAY_CALLER, Begin, Size,      \
                   Queue, [=] { Real(Begin, Size, Queue); });                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Only those that map have a result. The others' is never read.
OMPXRAY_DATA_ROUTINES(acc_copyin, Enter, CopiesTo)
OMPXRAY_DATA_ROUTINE(acc_pcopyin, Enter, CopiesTo)
OMPXRAY_DATA_ROUTINE(acc_present_or_copyin, Enter, CopiesTo)
OMPXRAY_DATA_ROUTINES(acc_create, Enter, Alloc)
OMPXRAY_DATA_ROUTINE(acc_pcreate, Enter, Alloc)
OMPXRAY_DATA_ROUTINE(acc_present_or_create, Enter, Alloc)
OMPXRAY_DATA_ROUTINES(acc_copyout, Exit, CopiesFrom)
OMPXRAY_DATA_ROUTINES(acc_copyout_finalize, Exit, Forced | CopiesFrom)
OMPXRAY_DATA_ROUTINES(acc_delete, Exit, gomp::Release)
OMPXRAY_DATA_ROUTINES(acc_delete_finalize, Exit, Delete)
OMPXRAY_DATA_ROUTINES(acc_update_device, Update, Forced | CopiesTo)
OMPXRAY_DATA_ROUTINES(acc_update_self, Update, Forced | CopiesFrom)

#define OMPXRAY_POINTER_ROUTINES(Name, Kind, MapKind)                          \
  OMPXRAY_WRAPPER void Name(void *Slot) {                                      \
    static constinit Original<decltype(Name)> Real{#Name};                     \
    runAsDirective(Operation::Kind, MapKind, OMPXRAY_CALLER, Slot, 0,          \
                   Synchronous, [=] { Real(Slot); });                          \
  }                                                                            \
  OMPXRAY_WRAPPER void Name##_async(void *Slot, int Queue) {                   \
    static constinit Original<decltype(Name##_async)> Real{#Name "_async"};    \
    runAsDirective(Operation::Kind, MapKind, OMPXRAY_CALLER, Slot, 0, Queue,   \
                   [=] { Real(Slot, Queue); });                                \
  }

OMPXRAY_POINTER_ROUTINES(acc_attach, Enter, AttachPointer)
OMPXRAY_POINTER_ROUTINES(acc_detach, Exit, DetachPointer)
OMPXRAY_POINTER_ROUTINES(acc_detach_finalize, Exit, FinalDetach)

#define OMPXRAY_COPY_ROUTINES(Name, ToDevice)                                  \
  OMPXRAY_WRAPPER void Name(void *Into, void *From, std::size_t Size) {        \
    static constinit Original<decltype(Name)> Real{#Name};                     \
    copyWithDevice(#Name, OMPXRAY_CALLER, Into, From, Size, ToDevice,          \
                   [=] { Real(Into, From, Size); });                           \
  }                                                                            \
  OMPXRAY_WRAPPER void Name##_async(void *Into, void *From, std::size_t Size,  \
                                    int Queue) {                               \
    static constinit Original<decltype(Name##_async)> Real{#Name "_async"};    \
    const UnorderedWork Queued;                                                \
    copyWithDevice(#Name "_async", OMPXRAY_CALLER, Into, From, Size, ToDevice, \
                   [=] { Real(Into, From, Size, Queue); });                    \
  }

OMPXRAY_COPY_ROUTINES(acc_memcpy_to_device, true)
OMPXRAY_COPY_ROUTINES(acc_memcpy_from_device, false)

OMPXRAY_WRAPPER void *acc_malloc(std::size_t Size) {
  static constinit Original<decltype(acc_malloc)> Real{"acc_malloc"};
  currentDevice();
  const RoutineScope Scope(programsCall(OMPXRAY_CALLER));
  return Real(Size);
}

OMPXRAY_WRAPPER void acc_free(void *Target) {
  static constinit Original<decltype(acc_free)> Real{"acc_free"};
  const int Number = Target ? currentDevice() : TheHost;
  const RoutineScope Scope(programsCall(OMPXRAY_CALLER));
  if (Number != TheHost)
    Scope.announce([&](const Site &Where) {
      return TargetFree{Where, addressOf(Target), Number};
    });
  Real(Target);
}

OMPXRAY_WRAPPER void *acc_deviceptr(void *Host) {
  static constinit Original<decltype(acc_deviceptr)> Real{"acc_deviceptr"};
  return escaped(Real(Host));
}

OMPXRAY_WRAPPER void acc_map_data(void *Host, void *Target, std::size_t Size) {
  static constinit Original<decltype(acc_map_data)> Real{"acc_map_data"};
  const int Number = currentDevice();
  if (Number == TheHost)
    return Real(Host, Target, Size);
  const RoutineScope Scope(programsCall(OMPXRAY_CALLER));
  Scope.announce("acc_map_data",
                 {{addressOf(Target), 0, Size, Number, "data_dev", 1},
                  {addressOf(Host), 0, Size, TheHost, "data_arg", 0}});
  Real(Host, Target, Size);
  Scope.associated({addressOf(Host), Size}, addressOf(Target), Number);
}

OMPXRAY_WRAPPER void acc_unmap_data(void *Host) {
  static constinit Original<decltype(acc_unmap_data)> Real{"acc_unmap_data"};
  const int Number = currentDevice();
  const RoutineScope Scope(programsCall(OMPXRAY_CALLER));
  Real(Host);
  Scope.announce([&](const Site &Where) {
    return Disassociate{Number, addressOf(Host), &Where};
  });
}

// A queue that is tested has ended, so the program may take that for a wait.
#define OMPXRAY_WAIT_ROUTINE(Name, Awaited, Queue)                             \
  OMPXRAY_WRAPPER int Name(int First, int Second) {                            \
    static constinit Original<decltype(Name)> Real{#Name};                     \
    waitFor(Awaited, Queue);                                                   \
    return Real(First, Second);                                                \
  }

OMPXRAY_WAIT_ROUTINE(acc_wait, First, Synchronous)
OMPXRAY_WAIT_ROUTINE(acc_async_wait, First, Synchronous)
OMPXRAY_WAIT_ROUTINE(acc_async_test, First, Synchronous)
OMPXRAY_WAIT_ROUTINE(acc_wait_async, First, Second)
OMPXRAY_WAIT_ROUTINE(acc_wait_all, std::nullopt, Synchronous)
OMPXRAY_WAIT_ROUTINE(acc_async_wait_all, std::nullopt, Synchronous)
OMPXRAY_WAIT_ROUTINE(acc_async_test_all, std::nullopt, Synchronous)
OMPXRAY_WAIT_ROUTINE(acc_wait_all_async, std::nullopt, First)
