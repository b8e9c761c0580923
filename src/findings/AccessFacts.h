// What the access checks find in rebuilt code.
#pragma once

#include "findings/BadPointer.h"
#include "model/StackFrame.h"
#include "support/Hash.h"

namespace ompxray {

/// Bytes on the device, and those of the host that they are mapped from.
inline Subjects bothCopiesOf(AddressRange Bytes, const Allocation &Holder) {
  if (Holder.isBlock())
    return {Bytes};
  return {Bytes, {Holder.Host + (Bytes.Begin - Holder.Target), Bytes.Size}};
}

enum class AccessKind : std::uint8_t { Read, Write, Update, Call };

/// A `target update from` that copied only a part of its mapping.
struct PartialUpdate {
  const Site *At = nullptr;
  /// Around all its pieces, if it has a stride or runs in a loop.
  AddressRange Host;
};

/// A `target update` that copied nothing, as when its if clause was false.
struct SkippedUpdate {
  const Site *At = nullptr;
  /// Around all that it would have copied.
  AddressRange Host;
  bool ToDevice = false;
  /// The compiler has dropped its direction, so ToDevice says nothing.
  bool IsDropped = false;
};

/// How a mapping's two copies stood when a finding was made.
struct CopyState {
  /// A return address beside the last host write to it, or 0.
  Address HostWriter = 0;
  /// Each side may have values that the other lacks.
  bool HostIsNewer = false, DeviceIsNewer = false;
  /// The host has written all of it since the last kernel did.
  bool HostRewroteAll = false;
  /// Code that was not rebuilt has had its host address.
  bool HostHasEscaped = false;
  bool KernelsWrite = false;
  /// The device copy may have some.
  bool HasUnsetBytes = false;
  /// Set if the last copy back was one, and no kernel has started since.
  std::optional<PartialUpdate> Partial;
  /// The skipped updates that no later copy has made up for.
  std::vector<SkippedUpdate> Skipped;
};

/// The part of the facts that all of a kernel's bad accesses share.
struct KernelAccess {
  const Launch &L;
  AccessKind Kind = AccessKind::Read;
  AddressRange Bytes;
  /// The pointer that the address was computed from.
  Address Base = 0;
  /// The access's own line, then the inlined calls around it. Never empty.
  std::vector<Place> Where;
  unsigned Team = 0, Thread = 0;
  bool WasSkipped = false;

  std::size_t key() const {
    std::size_t Hash = hashOf(L.Where);
    for (const Place &Frame : Where)
      Hash = hashOf(Hash, Frame.File, Frame.Line);
    return Hash;
  }
  Subjects subjects() const { return {}; }
};

/// To memory of the host or of another device, or to freed memory.
struct ForeignAccess : KernelAccess {
  /// Of the carrier, or without one of the address.
  PointerFacts Facts;
  /// The launch's bad pointer that the address came from.
  std::optional<BadPointer> Carrier;
  /// Set if several pointers lead there, and the source may have chosen
  /// Carrier: the path of the one that is likeliest without it.
  std::string CarrierInBinary;
  /// What all of this launch's accesses through the carrier did.
  bool LaunchReads = false, LaunchWrites = false;

  std::size_t key() const {
    return hashOf(KernelAccess::key(), Facts.Kind,
                  !Carrier          ? 0
                  : Carrier->Inside ? Carrier->Inside->Fingerprint
                                    : Carrier->Index + 1);
  }
  Subjects subjects() const {
    return Carrier ? Carrier->subjects() : Subjects{Bytes};
  }
};

struct NullAccess : KernelAccess {};

/// To a `declare target link` variable that is not mapped.
struct UnlinkedAccess : KernelAccess {
  std::string Name;

  std::size_t key() const { return hashOf(KernelAccess::key(), Name); }
};

struct SectionAccess : KernelAccess {
  /// The mapping or block that Base came from.
  Allocation Section;
  CopyState State;

  std::size_t key() const {
    return hashOf(KernelAccess::key(), Section.Name, Section.CreatedAt);
  }
  Subjects subjects() const { return bothCopiesOf(Bytes, Section); }
};

/// With unified shared memory. Section stands for an object of the host, which
/// the access leaves, or which has been freed.
struct SharedObjectAccess : SectionAccess {
  bool IsFreed = false;
};

struct OutOfSectionAccess : SectionAccess {
  /// The access lands in an allocation whose device address the program has.
  bool LandsInEscaped = false;
};

/// Where an unset value came from, before it was stored elsewhere.
struct UnsetOrigin {
  /// A kernel's own variable, or else empty. Source and Bytes then mean
  /// nothing.
  std::string Variable;
  Allocation Source;
  AddressRange Bytes;
  /// The launch or the copy back that took it from there.
  const Site *By = nullptr;
  /// As KernelAccess::Where; empty for a copy back.
  std::vector<Place> ReadAt;
  /// As By and ReadAt, for the first kernel that did more than copy it, if any.
  const Site *ComputedBy = nullptr;
  std::vector<Place> ComputedAt;
  /// Of Source.
  CopyState State;
  /// The other data whose unset values were stored in the same section, and
  /// which may be the origin instead.
  std::vector<std::string> Others;

  bool isComputed() const { return ComputedBy != nullptr; }
};

struct UninitializedDeviceRead : SectionAccess {
  /// Null if it was never set in Section itself.
  std::shared_ptr<const UnsetOrigin> Origin;
  /// Where the value, or a result of it, decided something.
  Place UsedAt;
};

/// A kernel reads a variable of its own that nothing has set.
struct UnsetVariableRead : KernelAccess {
  std::string Name;
  Place UsedAt;
};

struct HostRead;
struct LostPrivateWrite;

struct StaleDeviceRead : SectionAccess {

  /// Code that was not rebuilt has had the section's device address.
  bool HasEscaped = false;
  /// Set if the old value came from the host, which had missed a kernel's
  /// result. With its OverwrittenAt, the finding is an overwritten result.
  std::shared_ptr<const HostRead> LostEarlier;
};

/// The part of the facts that all bad reads of the host share.
struct HostRead {
  /// Of the host, and inside Mapping unless that is a block.
  AddressRange Bytes;
  /// The return address of the check in front of it.
  Address Code = 0;
  Allocation Mapping;
  /// The kernel that wrote the device copy, or else the copy that did the harm.
  const Site *Cause = nullptr;
  /// Set if the mapping is gone.
  std::optional<const Site *> ReleasedAt;
  /// Code that was not rebuilt has had the host address since.
  bool HasEscaped = false;
  /// Set if a copy has replaced the host's own newer value: as
  /// CopyState::HostWriter.
  std::optional<Address> OverwrittenWriter;
  /// Set if a copy to the device has replaced the kernel's value.
  const Site *OverwrittenAt = nullptr;
  /// For an unset value that had been stored in Mapping.
  std::shared_ptr<const UnsetOrigin> Origin;
  CopyState State;
  /// Set, and nothing else, if the newer value went into a private copy.
  std::shared_ptr<const LostPrivateWrite> Private;

  AddressRange onDevice() const {
    return {Mapping.translate(Bytes.Begin), Bytes.Size};
  }
  /// The update that left Bytes out, or null.
  const PartialUpdate *missedBy() const {
    return State.Partial && !State.Partial->Host.contains(Bytes)
               ? &*State.Partial
               : nullptr;
  }
  std::size_t key() const { return hashOf(Code, Cause, Mapping.Name); }
  Subjects subjects() const { return {Bytes}; }
};

/// Code is 0 if the bytes have only arrived, and no rebuilt code has used them.
struct UninitializedHostRead : HostRead {
  /// As Code, for where the value or a result of it decided something.
  Address UsedAt = 0;
  /// A library was given it there, which may not use it.
  bool IsHandedOn = false;

  std::size_t key() const {
    return hashOf(HostRead::key(), Origin ? Origin->Source.CreatedAt : nullptr,
                  Origin ? Origin->Source.Name : nullptr);
  }
  Subjects subjects() const {
    return {Bytes,
            Origin && Origin->Bytes.Size
                ? bothCopiesOf(Origin->Bytes,
                               Origin->Source)[Origin->Source.isBlock() ? 0 : 1]
                : AddressRange{}};
  }
};
struct StaleHostRead : HostRead {};
/// Cause is the nowait construct that had yet to copy the value back.
struct EarlyHostRead : HostRead {};

struct OverwrittenResult : HostRead {};

/// A clause with which the program asks for a private copy.
struct PrivateClause {
  Place Where;
  bool IsFirstprivate = false;
};

/// A kernel assigned its private copy of a variable.
struct PrivateWrite {
  const Site *Launched = nullptr;
  Place Assigned;
  const Variable *Name = nullptr;
  /// Several threads run the kernel.
  bool IsParallel = false;
  /// Empty for a scalar that is firstprivate by OpenMP's default.
  std::optional<PrivateClause> Clause;
  /// The reduction identifier that covers all its uses, if any does.
  std::string Operator;
};

/// The original has then been read, unchanged.
struct LostPrivateWrite : PrivateWrite {
  AddressRange Bytes;
  int DeviceNumber = 0;
  /// As HostRead::Code.
  Address Code = 0;
  /// Set for a local variable.
  std::optional<StackFrame> Frame;
  /// Set if a kernel, not the host, has read it.
  std::optional<Place> KernelRead;

  std::size_t key() const {
    return Clause ? hashOf(Clause->Where.File, Clause->Where.Line, Name)
                  : hashOf(Launched, Name);
  }
  Subjects subjects() const { return {Bytes}; }
};

/// Host code uses a device address.
struct DeviceMemoryAccess {
  /// The size is 0 if the access faulted.
  AddressRange Bytes;
  bool Writes = false;
  /// As HostRead::Code, or just after the start of the faulting instruction.
  Address Code = 0;
  PointerFacts Memory;

  std::size_t key() const {
    return hashOf(Code, Memory.Alloc ? Memory.Alloc->CreatedAt : nullptr);
  }
  Subjects subjects() const { return {Bytes}; }
};

} // namespace ompxray
