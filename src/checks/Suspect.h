// A pointer that may be wrong for a kernel, before it is put into words.
#pragma once

#include "model/Launch.h"
#include "model/PointerFacts.h"
#include "options/FindingKind.h"

#include <memory>

namespace ompxray {

/// Why a pointer that a kernel cannot use, or not everywhere, is only a note.
enum class Excuse : std::uint8_t {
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
  /// On the CPU device, where a kernel's malloc is the host's.
  MayBeKernelsOwn,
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
};

struct Suspect {
  /// In Launch::Arguments, of the pointer or of the object that leads to it.
  std::size_t Index = 0;
  PointerFacts Facts;
  FindingKind Kind{};
  Excuse Because = Excuse::None;
  /// Null when the argument is itself the pointer.
  std::shared_ptr<const Member> Inside;
  /// How many more elements of an array have the same problem.
  unsigned Others = 0;

  Severity level() const {
    return Because == Excuse::None ? Severity::Warning : Severity::Note;
  }
};

} // namespace ompxray
