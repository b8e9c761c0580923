// A pointer that may be wrong for a kernel, before it is put into words.
#pragma once

#include "model/Diagnostic.h"
#include "model/Launch.h"
#include "model/PointerFacts.h"
#include "options/FindingKind.h"

#include <memory>

namespace ompxray {

/// Why a pointer that a kernel cannot use, or not everywhere, is only a note.
enum class Downgrade : std::uint8_t {
  None,
  /// A device pointer that LLVM passes on, and older OpenMP rules do not.
  WorksOnLlvm,
  /// This GPU reads host memory.
  WorksOnThisGpu,
  NotUsed,
  /// The kernel was rebuilt, has run, and made no access through it.
  NotAccessed,
  /// It is no memory that we know, and a rebuilt kernel has survived it.
  DidNotFault,
  ComputedEmpty,
  MappedEmpty,
  EmptyLoop,
  EndPointer,
  /// The vendor cannot be asked, or has kinds of memory that it does not tell
  /// of.
  MayBeVendorMemory,
  /// A kernel on the CPU device has allocated it.
  KernelsOwn,
  /// It is no memory that we know, on a GPU whose kernels call malloc.
  MayBeKernelsOwn,
  /// It is in none of the program's objects, and a little below device memory.
  MayBeShifted,
  /// It points to an object of no bytes.
  EmptyObject,
  MayHavePeerAccess,
  // For pointers inside objects, which the kernel may never read.
  BesideDevicePointers,
  /// The struct carries its bulk data inside itself.
  BesideInlineData,
  /// The object also holds the device address of the same data.
  HostMirror,
  /// A label, a handle, a callback or a vtable.
  Bookkeeping,
  InUnion,
  /// It is a reference to an object, in a resident object or in *this, and the
  /// kernel does not name it.
  UnnamedReference,
  /// The kernel has replaced it with a valid pointer.
  SetByKernel,
  /// A serial kernel also gets a device pointer that would fit here.
  MayBeAssigned,
  /// A serial kernel gets a resident node, whose link is not mapped so far.
  MayBeLinkedLater,
  /// It points nowhere, and may never have been set.
  MayBeUnset,
  /// There is no type, and nothing else speaks for a mistake.
  Guess,
};

enum class SlotShape : std::uint8_t {
  Field,
  /// Of a closure.
  Capture,
  /// Of a table of pointers.
  Element,
  /// The first pointer of a standard container, which stands for them all.
  Container,
  Vtable,
  /// Recognized by its bytes, without a type.
  Descriptor,
  /// A word that looks like an address, without a type.
  Guess,
};

/// Where a pointer is that no map item describes.
struct Member {
  std::string Path;
  std::string Spelling;
  SlotShape Shape = SlotShape::Field;
  /// Null for a guess.
  const Type *Of = nullptr;
  /// The innermost closure around it, if any.
  const Type *Closure = nullptr;
  /// The memory that holds it; empty for a private copy.
  std::optional<Allocation> Holder;
  /// Equal for the same member of all elements of an array.
  std::size_t Fingerprint = 0;
  /// Reached through a declare target global, not an argument.
  bool InGlobal = false;
  /// It is a member of *this, and the kernel does not name it.
  bool IsUnnamedInThis = false;
  /// Of the pointer itself; 0 where there is no such copy of it.
  Address OnHost = 0, OnDevice = 0;
};

struct BadPointer {
  /// In Launch::Arguments, of the pointer or of the object that leads to it.
  std::size_t Index = 0;
  PointerFacts Facts;
  FindingKind Kind{};
  Downgrade Reason = Downgrade::None;
  /// Null when the argument is itself the pointer.
  std::shared_ptr<const Member> Inside;
  /// How many more elements of an array have the same problem.
  unsigned Others = 0;

  /// What it points to, and where it is kept.
  Subjects subjects() const {
    return {{{Facts.Value, 1},
             {Inside ? (Inside->OnHost ? Inside->OnHost : Inside->OnDevice) : 0,
              Inside ? sizeof(Address) : 0}}};
  }
  Severity level() const {
    return Reason == Downgrade::None ? Severity::Warning : Severity::Note;
  }
};

} // namespace ompxray
