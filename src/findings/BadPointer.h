// A pointer that a kernel cannot use, and the rules that make that only a note.
#pragma once

#include "model/IgnoredRanges.h"
#include "model/Launch.h"
#include "model/PointerFacts.h"
#include "model/Type.h"
#include "options/FindingKind.h"

#include <memory>

namespace ompxray {

enum class Downgrade : std::uint8_t {
  None,
#define OMPXRAY_DOWNGRADE(Enumerator, ...) Enumerator,
#include "findings/Downgrades.def"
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

/// What lies around a pointer inside an object. Only these signs say whether
/// the kernel uses it.
struct Surroundings {
  /// The kernel's map items name this very member.
  bool Named = false;
  /// The pointer's struct or table also holds a valid device pointer.
  bool BesideValid = false;
  /// One such pointer is the device address of the data that this one points
  /// to.
  bool BesideTwin = false;
  /// The object is only input, so its bytes are not leftovers.
  bool IsInput = false;
  /// The pointer is the whole argument.
  bool IsRoot = false;
  /// The object is *this, or stays on the device. Unlike a functor, it was not
  /// made for this kernel.
  bool IsLongLived = false;
  bool InUnion = false, InString = false;
  /// The innermost struct around it; null if there is none.
  const Type *Struct = nullptr;
};

struct MemberPath {
  /// "grid.rows[3]"
  std::string Text;
  /// The path before its last index, "grid.rows"; empty if it has none.
  std::string Array;
};

/// Where a pointer is that no map item describes.
struct Member {
  MemberPath Path;
  /// Of the innermost member that has a name, or else the whole path.
  std::string Name;
  /// Of its type.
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
  /// The pointer is a member of *this, and the kernel does not name it.
  bool IsUnnamedInThis = false;
  /// Of the pointer itself; 0 where there is no such copy of it.
  Address OnHost = 0, OnDevice = 0;
  Surroundings Around;
};

/// What a kernel was seen to do with a bad pointer.
enum class KernelUse : std::uint8_t {
  Unknown,
  /// Every access was checked, and none went through it.
  None,
  /// The pointer could not be watched, but the kernel made no bad access.
  Harmless,
  /// The kernel has stored a valid pointer in its place.
  Replaced,
};

struct BadPointer {
  /// For argumentIn().
  std::size_t Index = 0;
  PointerFacts Facts;
  FindingKind Kind{};
  Downgrade Reason = Downgrade::None;
  /// Null when the argument is itself the pointer.
  std::shared_ptr<const Member> Inside;
  /// How many more elements of an array have the same problem.
  unsigned Others = 0;
  KernelUse Use = KernelUse::Unknown;

  Severity level() const {
    return Reason == Downgrade::None ? Severity::Warning : Severity::Note;
  }
  /// The pointer itself, or the object that leads to it. A pointer in a global
  /// has an empty one, since the kernel may have no arguments at all.
  const Argument &argumentIn(const Launch &L) const {
    static const Argument &None = *new Argument{};
    return Inside && Inside->InGlobal ? None : L.Arguments[Index];
  }
  std::string path(const Launch &L) const {
    return Inside ? Inside->Path.Text : pathOf(L, L.Arguments[Index]);
  }
  /// Whether the pointer's mapper had attached it, and the launch has copied
  /// its struct again, as LLVM 19 does with one that is present.
  bool isDetachedBy(const Launch &L) const {
    return Inside && Inside->Holder && Inside->Holder->From == Origin::Mapper &&
           Facts.Kind == PointerKind::Mapped &&
           Inside->Holder->CreatedAt != L.Where &&
           Inside->Holder->Past.last(MappingEventKind::CopiedIn) == L.Where;
  }
  /// What it points to, and where it is kept.
  Subjects subjects() const {
    return {{{Facts.Value, 1},
             {Inside ? (Inside->OnHost ? Inside->OnHost : Inside->OnDevice) : 0,
              Inside ? sizeof(Address) : 0}}};
  }
};

/// The kind of finding for a pointer that a kernel cannot use.
inline FindingKind kindFor(const PointerFacts &Facts,
                           FindingKind IfHostPointer) {
  if (Facts.Kind == PointerKind::Freed)
    return FindingKind::DanglingDevicePointer;
  return Facts.Kind == PointerKind::OtherDevice ? FindingKind::WrongDevice
                                                : IfHostPointer;
}

} // namespace ompxray
