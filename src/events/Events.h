// What front ends tell the model and the checks. An event is published on the
// thread where it happens, with none of our locks held.
#pragma once

#include "findings/Facts.h"
#include "model/NativeAllocations.h"

namespace ompxray {

/// One directive, routine or native launch, from the call to its return. The
/// events of the call share it. Front ends reuse these objects.
struct Construct {
  /// L.Where is null for a call that we cannot read, or that only waits.
  Launch L;
  /// The items that the runtime looks up in its table.
  std::vector<MapItem> Items;
  std::vector<CopyBack> CopiesBack;
  /// Where the compiler keeps the items' addresses: inside the task, if the
  /// construct was deferred.
  Address MapArrays = 0;
  /// How many constructs of this thread are open around it. They nest when a
  /// finding callback offloads, or a helper thread switches tasks.
  unsigned Depth = 0;
  /// It runs on an offload device, not on the host.
  bool HasDevice = false;
  /// The call will not return before its kernel has finished.
  bool WaitsForKernel = false;
  bool KernelStarted = false;
  /// It is a copy of a nowait launch whose call has returned.
  bool IsEarlierLaunch = false;

  /// What subscribers have concluded, for later subscribers and later events.
  struct Conclusions {
    std::vector<BadPointer> BadPointers;
    /// Those that are reported after the kernel, since it may set them.
    std::vector<BadPointer> Postponed;
    /// The kernel was rebuilt, so all are reported after it has run.
    bool ChecksAccesses = false;
    /// Its task's storage has died, which explains all else about its items.
    bool MapsDeadStorage = false;
    /// Some item will become a new mapping.
    bool MapsNewData = false;
    /// A finding has said why the runtime aborts, or the kernel faults.
    bool CrashIsExplained = false;
    /// Device memory, in which a rebuilt kernel is to list what it touches.
    Address Trace = 0;
  } Found;
};

// Devices and images.

struct DeviceInit {
  int DeviceNumber;
  const std::string &Name;
  Device Properties;
};
struct DeviceFinalize {
  int DeviceNumber;
  /// As for Exit.
  bool OwnsMappings;
};
/// The flags sum up all binaries so far.
struct BinaryRegister {
  bool RequiresSharedMemory, KernelsAllocate, KernelsAccessBytes;
};
/// The CPU device has loaded an image as the shared library Path.
struct CpuImageLoad {
  int DeviceNumber;
  const std::string &Path;
  AddressRange Code;
};
/// TablePointer is the device address of layout::TableName in the image.
struct RebuiltImageLoad {
  int DeviceNumber;
  Address TablePointer;
};

// The events of a construct, in their order. The runtime holds its table lock
// during allocations and copies, so subscribers never call the runtime.

/// The device is chosen, and nothing has been mapped or released yet.
struct DirectiveBegin {
  Construct &C;
  Presence Mapped = Presence::Mixed;
  /// The thread's stack pointer, if a function with mapped locals has returned;
  /// else 0.
  Address ReturnedTo = 0;
};
/// A user-defined mapper adds an item.
struct MapperItem {
  Construct &C;
  const MapItem &Item;
};
/// A mapping, block, global or association is new. Private copies have no
/// event.
struct Allocate {
  const Allocation &New;
};
/// Copies may only be queued. At is null outside any construct.
struct CopyToDevice {
  int DeviceNumber;
  Transfer Copy;
  const Site *At;
  /// Where a routine takes the bytes from, if that is on a device too. The
  /// runtime may stage them on the host, at Copy.Source.
  std::optional<CopyBack> FromDevice{};
};
struct CopyFromDevice {
  CopyBack Copy;
  const Site *At;
  /// It is a construct's first work that has not been waited for.
  bool StartsQueue = false;
};
/// The runtime's call for either kind of copy has returned.
struct CopyEnd {
  int DeviceNumber;
};
/// How long the runtime took to allocate, copy or release, without our own
/// work. It comes before Allocate, and after the other two, and only with
/// waste=on.
struct DataOperationTime {
  /// On the steady clock.
  double Start, Seconds;
  /// A GPU's kernel was queued in front of it, and has counted too.
  bool IncludesKernel;
};
/// The maps are in place, and C.L has its arguments. A data directive has this
/// event only if it names pointers.
struct ArgumentsReady {
  Construct &C;
};
/// The kernel's frames, on the CPU device, will lie below StackTop.
struct LaunchBegin {
  Construct &C;
  Address StackTop = 0;
};
/// The runtime is done with the kernel. A GPU may only have queued it.
struct LaunchEnd {
  const Launch &L;
};
/// The runtime has waited for these copies, and for the kernel if EndsKernel.
struct Wait {
  Construct &C;
  std::span<const CopyBack> Copies;
  bool EndsKernel;
};
/// Begin is what the runtime allocated, padding included, and may be a private
/// copy.
struct Release {
  int DeviceNumber;
  Address Begin;
  const Site *At;
  /// PointerAttributes::Identity, or 0.
  std::uint64_t Identity = 0;
};
struct DirectiveEnd {
  Construct &C;
};

// Routines.

/// The program is given a device address, which uninstrumented code may then
/// use.
struct DevicePointerEscape {
  int DeviceNumber;
  Address Target;
};
struct Disassociate {
  int DeviceNumber;
  Address Host;
  const Site *At;
};
/// omp_target_free is about to run.
struct TargetFree {
  const Site &Where;
  Address Pointer;
  int DeviceNumber;
};
/// A routine such as omp_target_memcpy is about to use or pair some memory.
struct RoutineCall {
  struct Buffer {
    Address Pointer;
    /// The bytes that it uses lie within these.
    std::uint64_t Offset, Size;
    /// A number that no device has means the host.
    int DeviceNumber;
    /// The parameter, by its name in the OpenMP specification, and from 0.
    const char *Parameter;
    unsigned Position;
  };
  const Site &Where;
  const char *Routine;
  std::span<const Buffer> Buffers;
};

/// In a rebuilt program, a routine is about to start a task that copies to the
/// host.
struct AsyncCopyBack {
  const Site &Where;
  /// Empty if it copies to a device after all.
  AddressRange Host;
  const void *Creator;
};
struct NativeAllocate {
  const NativeAllocation &New;
};
struct NativeFree {
  const NativeAllocation &Block;
  AddressRange Range;
  const Site *At;
};

// Deferred target tasks. An OpenMP task is told by an opaque pointer, or null.

/// Rebuilt code has filled a new task's map arrays. It comes before TaskCreate.
struct TaskMaps {
  Address MapArrays;
  std::span<const AddressRange> CopiesBack;
  const void *Creator;
};
/// Record is the runtime's record of the task, with the map arrays inside.
struct TaskCreate {
  AddressRange Record;
};

// What orders the host's tasks. These come only with races=on.

struct TaskSpawn {
  enum class Type : std::uint8_t {
    /// Of a nowait construct, or of an asynchronous routine.
    DeferredTarget,
    Deferred,
    Undeferred,
    /// It does nothing, and its parent waits until its dependences are met.
    Wait,
  };
  const void *Parent, *Task;
  Type Kind;
};
struct Dependence {
  /// Out stands for all types that exclude any other.
  enum class Type : std::uint8_t { In, InOutSet, Out, AllMemory };
  Address On;
  Type Kind;

  auto operator<=>(const Dependence &) const = default;
};
/// It follows the task's TaskSpawn, before the task can start.
struct TaskDependences {
  const void *Task;
  std::span<const Dependence> All;
};
struct TaskSynchronization {
  enum class Type : std::uint8_t {
    GroupBegin,
    GroupEnd,
    /// A taskwait or a barrier.
    AllChildren,
    End,
  };
  const void *Task;
  Type Kind;
};

// Requests of MPI that use device memory. Only rebuilt code has these events.

/// A routine is about to start, test or wait for a request.
struct RequestUse {
  /// No other request of the process has this number.
  std::uint64_t Request;
  std::string_view Routine;
  /// A return address at the call.
  Address Code;
};
struct RequestCreate {
  RequestUse By;
  /// The device addresses that it holds.
  std::span<const Address> Targets;
  /// Where the program has received its handle; at most eight bytes.
  AddressRange Variable;
  /// A persistent request is not, until it is started.
  bool IsActive;
};
/// It has completed, or nothing more will be heard of it.
struct RequestEnd {
  std::uint64_t Request;
  bool MayRestart;
};

// The host.

/// All or part of a watched heap object is about to be freed.
struct HostFree {
  AddressRange Freed;
  /// Such as "free", and its return address.
  const char *Deallocator;
  Address Caller;
  /// A forked child that has launched nothing only cleans up after its parent.
  bool IsChildsCleanup = false;
};
/// Rebuilt code springs a read trap, with a load, a copy, or all the loads of
/// one instruction in a loop.
struct HostLoad {
  AddressRange Bytes;
  /// Of each load. One that takes in padding is no use of that.
  std::uint64_t ElementSize = 0;
  /// The value may only be copied.
  bool MayOnlyCopy = false;
  /// The return address of its check.
  Address Code = 0;
  /// The program has given a library all these elements, so a copy takes along
  /// no unused part.
  bool TakesEachElement = false;
  /// That library only puts them in another order or place.
  bool OnlyRearranges = false;
  /// Its copy of them is followed afterwards.
  bool IsFollowed = false;
  /// Enough of the bytes may hold a bad value.
  bool IsTrapped = false;
  /// A deferred task may copy back to them. Only then is Task, the reader, set.
  bool IsAwaited = false;
  const void *Task = nullptr;
};
/// Rebuilt code springs a write trap.
struct HostStore {
  AddressRange Bytes;
  Address Code;
};
/// The next launch of this thread passes a scalar by value, and its kernel
/// assigns it.
struct PrivateScalar {
  std::string Kernel, Name;
  AddressRange Host;
};

/// Uninstrumented code gets a pointer, and may write from there on.
struct HostPointerEscape {
  Address Begin;
};
/// It gets a pointer to data that a subscriber awaits, and may read from there
/// on.
struct HostPointerShown {
  Address Begin;
};

// Endings.

struct ThreadEnd {
  AddressRange Stack;
};
/// It comes in a signal handler. Blamed is a copy of the construct that
/// explains the signal best.
struct Crash {
  Construct &Blamed;
  Fault What;
};
/// Host code has faulted outside any construct. It comes in a signal handler.
struct HostFault {
  Fault What;
  bool Writes;
};

/// Only for a process that answers for what is still mapped: not for a forked
/// child, nor once the model has lost track.
struct Exit {};

} // namespace ompxray
