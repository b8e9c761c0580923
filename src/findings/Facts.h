// What the checks find at launches, directives, routines, frees and crashes.
#pragma once

#include "findings/BadPointer.h"
#include "model/MapItem.h"
#include "model/StackFrame.h"
#include "support/Hash.h"

#include <span>

namespace ompxray {

struct UnusablePointer {
  const Launch &L;
  const BadPointer &Pointer;

  std::size_t key() const {
    const Member *In = Pointer.Inside.get();
    if (In && In->InGlobal)
      return In->Fingerprint;
    const Argument &Item = Pointer.argumentIn(L);
    return hashOf(L.Where, Item.Ordinal, Item.Name, In ? In->Fingerprint : 0);
  }
  Subjects subjects() const { return Pointer.subjects(); }
};

/// The part of the facts that all findings about one map item share.
struct DirectiveItem {
  const Site &Where;
  int DeviceNumber;
  const MapItem &Item;

  std::size_t key() const { return hashOf(&Where, Item.Ordinal, Item.Name); }
  Subjects subjects() const {
    return {AddressRange{Item.Section.Begin,
                         std::max<std::uint64_t>(Item.Section.Size, 1)}};
  }
};

enum class HostObjectKind : std::uint8_t { Heap, Global, Local };

struct HostObject {
  HostObjectKind Kind = HostObjectKind::Heap;
  AddressRange Range;
};

/// The item does not lie within its object.
struct SectionOverrun : DirectiveItem {
  HostObject Object;
  /// A mapping that it runs into, so that the runtime aborts.
  std::optional<Allocation> Reached;

  /// Had the length been an end index, the section would fit.
  bool looksLikeEndIndex() const {
    const Address Skipped = Item.Section.Begin - Item.Base;
    return Skipped > 0 && Skipped < Item.Section.Size &&
           Object.Range.contains(
               AddressRange{Item.Section.Begin, Item.Section.Size - Skipped});
  }
};

/// The item overlaps Other without lying inside it, so the runtime aborts.
struct MappingExtended : DirectiveItem {
  /// Other has no target if it comes from the same directive.
  Allocation Other;
};

/// The item has to be mapped already, and is not, or only in part.
struct SectionNotMapped : DirectiveItem {
  std::optional<Allocation> Partly;
};

/// The item finds a mapping whose host data was freed or has gone out of scope.
struct DanglingMappingReused : DirectiveItem {
  Allocation Old;

  /// Report once for each variable that reuses the address, not once for each
  /// directive. flang 22 gives implicit maps no name, so fall back on the old
  /// mapping's.
  std::size_t key() const {
    const Variable *Named = Item.Name ? Item.Name : Old.Name;
    return hashOf(Old.CreatedAt, Where.Kind == Operation::Exit,
                  Named ? Named->Declared.Line : 0);
  }
};

/// The item's pointer is the start of a heap object that has been freed.
struct FreedDataMapped : DirectiveItem {};

/// The item's storage was freed or went out of scope while its nowait task was
/// waiting to run.
struct TaskOutlivedStorage : DirectiveItem {
  /// Null for a local variable.
  const Site *FreedAt;

  std::size_t key() const { return hashOf(DirectiveItem::key(), FreedAt); }
};

/// The item finds an association whose block has been freed.
struct FreedBlockUsed : DirectiveItem {
  Allocation Association;
};

struct AssociatedBlockFreed {
  const Allocation &Association;
  const Site &Where;

  std::size_t key() const { return hashOf(&Where, Association.CreatedAt); }
  Subjects subjects() const { return {Association.hostRange()}; }
};

/// After a copy back, the runtime has put back the value that an attached
/// pointer had when it was attached, and the program has freed that since.
struct FreedPointerRestored {
  const Site &Where;
  int DeviceNumber;
  /// Of the data that it was attached to; may be null.
  const Variable *Name;
  const Site *AttachedAt;
  Address Slot, Restored, Replaced;
  /// The runtime has kept the pointer mapped since an earlier directive.
  bool IsKeptByRuntime = false;

  std::size_t key() const { return hashOf(&Where, Name); }
  Subjects subjects() const { return {AddressRange{Slot, sizeof(Address)}}; }
};

struct MpiCallSite {
  /// Such as "MPI_Isend", and a return address at its call.
  std::string Routine;
  Address Code = 0;
};

/// A request of MPI holds an address in device memory that is released.
struct RequestOutlivedMemory {
  const Allocation &Memory;
  /// May be null.
  const Site *ReleasedAt;
  const MpiCallSite &Made;
  /// The call that goes on with the request; null as the memory is released.
  const MpiCallSite *Use;

  std::size_t key() const {
    return hashOf(ReleasedAt, Made.Code, Memory.CreatedAt, Memory.Name);
  }
  Subjects subjects() const {
    return {Memory.isBlock() ? Memory.targetRange() : Memory.hostRange()};
  }
};

enum class RoutineMistake : std::uint8_t {
  CopyOfForeignMemory,
  CopyOfDeviceMemoryAsHosts,
  CopyOverrun,
  DoubleFree,
  FreeOfNoBlock,
  FreeOnOtherDevice,
};

struct BadRoutineArgument {
  const Site &Where;
  /// Routine, Parameter and Position are as in RoutineCall; the names are
  /// string literals.
  const char *Routine, *Parameter;
  unsigned Position;
  RoutineMistake Mistake;
  PointerFacts Pointer;
  int DeviceNumber;
  /// How far a copy runs outside Pointer.Extent.
  std::uint64_t Excess = 0;

  std::size_t key() const { return hashOf(&Where, Parameter, Mistake); }
  Subjects subjects() const { return {AddressRange{Pointer.Value, 1}}; }
};

struct MappedDataFreed {
  const Allocation &Mapping;
  const Site &Where;
  /// Such as "free" or "realloc".
  std::string_view Deallocator;

  std::size_t key() const {
    return hashOf(&Where, Mapping.CreatedAt, Mapping.Name);
  }
  Subjects subjects() const { return {Mapping.hostRange()}; }
};

/// Mapping is of a local variable of Frame, whose function has returned.
struct MappedLocalReturned {
  const Allocation &Mapping;
  const StackFrame &Frame;

  std::size_t key() const {
    return hashOf(Mapping.CreatedAt, Mapping.Name, Frame.Code);
  }
  Subjects subjects() const { return {Mapping.hostRange()}; }
};

// The rest are found as the process or a device ends. They have no key, since
// they do not repeat.

/// All that one item of one directive has left mapped.
struct LeakedMappings {
  const Allocation &First;
  std::uint64_t Count = 0, Bytes = 0;
};

struct Fault {
  int Signal = 0;
  /// The address and the instruction that faulted on the host; 0 if there is
  /// none.
  Address Accessed = 0, Code = 0;
  /// False when the runtime gave up before any kernel was submitted.
  bool KernelStarted = false;
  /// The kernel was launched with nowait, and another construct noticed.
  bool Deferred = false;
};

struct KernelFault : Fault {
  const Launch &L;
  /// The likeliest cause first.
  std::span<const BadPointer> BadPointers;
  /// An unmapped `declare target link` variable that can explain it, if any.
  std::string_view LinkVariable;
};

/// A `declare target link` variable whose null address can explain a fault.
struct UnmappedLinkVariable {
  const Launch &L;
  std::string_view Name;
  Address Host;
};

/// A copy back writes to host memory that is read-only.
struct ReadOnlyCopyBack {
  const Site &Where;
  Allocation Source;
  Address Destination;
  /// No clause names it.
  bool IsImplicit;
};

} // namespace ompxray
