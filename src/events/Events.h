// What front ends tell the model and the checks, and what those conclude. An
// event is published on the thread where it happens, with none of our locks
// held.
#pragma once

#include "findings/Facts.h"
#include "findings/RaceFacts.h"
#include "model/NativeAllocations.h"

namespace ompxray {

struct LaunchCheckData;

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
  /// The construct runs on an offload device, not on the host.
  bool HasDevice = false;
  /// The call will not return before its kernel has finished.
  bool WaitsForKernel = false;
  bool KernelStarted = false;
  /// The construct is a copy of a nowait launch whose call has returned.
  bool IsEarlierLaunch = false;

  /// The construct has made a new mapping.
  bool HasMapped = false;

  // The dispatcher sets these two, at ArgumentsReady and AbortExpected.
  bool HasArguments = false, WillAbort = false;
  /// No other subscriber can see inside. It lies here so that the copy which is
  /// made for a crash report has it too.
  std::shared_ptr<LaunchCheckData> OfLaunchCheck;

  /// An abort that was foretold explains nothing once the kernel has started.
  bool expectsAbort() const { return WillAbort && !KernelStarted; }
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
  /// As DeviceImage has it.
  std::uint32_t LargestFrameOfOpenStack = 0;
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
  /// As for CopyToDevice.
  const void *Task = nullptr;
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
  /// The OpenMP task that copies. It is set only once the program has deferred
  /// a construct.
  const void *Task = nullptr;
};
/// The runtime sets a pointer, or a Fortran descriptor, inside Holder's device
/// copy. Copy.Source has its new value, which starts with a device address.
/// This takes the place of a CopyToDevice.
struct Attach {
  const Allocation &Holder;
  Transfer Copy;
  const Site &At;

  /// The host's own pointer.
  Address slot() const {
    return Holder.Host + (Copy.Target.Begin - Holder.Target);
  }
};
struct CopyFromDevice {
  CopyBack Copy;
  const Site *At;
  /// The copy is a construct's first work that has not been waited for.
  bool StartsQueue = false;
  /// As for CopyToDevice.
  const void *Task = nullptr;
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
  /// As for CopyToDevice.
  const void *Task = nullptr;
};
struct BarrierMiss {
  DivergentBarrier What;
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
/// A mapping or a block ends. Private copies have no event.
struct Release {
  const Allocation &Gone;
  const Site *At;
  /// PointerAttributes::Identity, or 0.
  std::uint64_t Identity = 0;
  /// As for CopyToDevice.
  const void *Task = nullptr;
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
/// TaskData is the runtime's memory for the task, with the map arrays inside.
struct TaskCreate {
  AddressRange TaskData;
  /// As TaskSpawn::Unawaited.
  std::weak_ptr<const void> Unawaited;
};

/// A deferred construct has run at once, and has copied the host's data of
/// these items. It might have done so as late as its wait.
struct TaskRanEarly {
  const Construct &C;
  std::span<const MapItem> Copied;
  /// As TaskSpawn::Unawaited.
  std::weak_ptr<const void> Unawaited;
};
/// The thread is about to wait for such tasks.
struct WaitBegin {};

// What orders the host's tasks. These come only once the program has deferred a
// construct, or detached a task.

struct TaskSpawn {
  enum class Type : std::uint8_t {
    /// Of a nowait construct, or of an asynchronous routine.
    DeferredTarget,
    Deferred,
    Undeferred,
    /// The task does nothing, and its parent waits until its dependences are
    /// met.
    Wait,
  };
  const void *Parent, *Task;
  Type Kind;
  bool IsDetached = false;
  /// For a DeferredTarget. The race check keeps it alive until the parent may
  /// know that the task has ended.
  std::shared_ptr<const void> Unawaited;
};
struct Dependence {
  /// Out stands for all types that exclude any other.
  enum class Type : std::uint8_t { In, InOutSet, Out, AllMemory };
  Address On;
  Type Kind;

  auto operator<=>(const Dependence &) const = default;
};
/// This event follows the task's TaskSpawn, before the task can start.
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
/// The request has completed, or nothing more will be heard of it.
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
/// realloc is about to keep these bytes of a watched object, perhaps elsewhere.
struct HostMoveBegin {
  AddressRange Kept;
};
/// This event follows on the same thread, after any HostFree.
struct HostMoveEnd {
  /// 0 if the bytes have stayed, or are gone.
  Address Into;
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
  /// The library only puts the elements in another order or place.
  bool OnlyRearranges = false;
  /// The library's copy of the elements is followed afterwards.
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
/// flang copies a strided argument to or from a temporary. The loads or stores
/// that follow have the same Code.
struct ArgumentCopy {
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
/// Uninstrumented code gets a pointer to data that a subscriber awaits, and may
/// read from there on.
struct HostPointerShown {
  Address Begin;
};

// What follows from other events in the model. The dispatcher publishes these.

/// The host data of a live mapping is about to be freed.
struct MappedDataFree {
  const Allocation &Mapping;
  const Site &Where;
  const char *Deallocator;
};
/// A live mapping is of a local variable of Frame, whose function has returned.
struct MappedLocalReturn {
  const Allocation &Mapping;
  const StackFrame &Frame;
};
/// The block of a live association is about to be freed.
struct AssociatedBlockFree {
  const Allocation &Association;
  const Site &Where;
};

// What checks conclude. No listener loses a finding of its own if one of these
// fails to come.

/// All that a construct's kernel could not use, before any is reported.
struct PointersFound {
  const Launch &L;
  std::span<const BadPointer> BadPointers;
};
/// A launch's bad pointers have been reported, each with its final severity.
struct PointersReported {
  const Launch &L;
  std::span<const BadPointer> BadPointers;
};
/// A finding has said why the runtime is about to abort.
struct AbortExpected {
  Construct &C;
};
/// Data that a deferred construct maps has been freed, or has gone out of
/// scope, which explains all else about its items. It comes during its
/// DirectiveBegin.
struct TaskDataGone {
  const Construct &C;
};
/// This event follows Crash, with what is known of the construct's pointers.
struct CrashSuspects {
  const Construct &Blamed;
  Fault What;
  std::span<const BadPointer> BadPointers;
  /// A finding has named the cause already.
  bool IsExplained;
};

// Endings.

struct ThreadEnd {
  AddressRange Stack;
};
/// This event comes in a signal handler. Blamed is a copy of the construct that
/// explains the signal best.
struct Crash {
  const Construct &Blamed;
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
