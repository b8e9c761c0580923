// The layouts that the pass, the code inside kernels and the library share.
#pragma once

#include <stdint.h> // NOLINT: kernels have no C++ library

namespace ompxray::layout {

/// Raised with every change to this file or to HostCells.h. Code of another
/// version is run unchecked.
inline constexpr uint32_t Version = 10;

// State is kept for each unit, in groups of 16. A unit is a word, or a byte if
// some kernel of the program can access less than a word. Units and groups are
// aligned by their host addresses. The host works in lines.
inline constexpr uint64_t WordSize = 4, GroupUnits = 16, LineSize = 64;

/// A symbol of each image whose kernels can access less than a word.
inline constexpr char ByteAccessMark[] = "__ompxray_accesses_bytes";

/// A bit for each of Count units, from unit First on. Bits from 16 on stand for
/// the next group. Count is from 1 to 16.
constexpr uint32_t unitsOf(uint64_t First, uint64_t Count) {
  return ((1U << Count) - 1) << First % GroupUnits;
}
static_assert(unitsOf(0, 16) == 0xffff && unitsOf(17, 2) == 0x6 &&
              unitsOf(15, 2) == 0x18000);

/// The state of a group on the device: two bits for each unit, 16 places apart.
/// A value is the state of all the units at once.
///
///    31                 16 15                  0
///   | high bit of 15 ... 0 | low bit of 15 ... 0 |
enum UnitState : uint32_t {
  /// By a kernel, since the last copy in either direction.
  Written = 0,
  Clean = 0x0000ffff,
  /// The host has changed it since.
  Stale = 0xffff0000,
  Uninitialized = 0xffffffff,
};

/// A line and a column in one word. A number that does not fit becomes 0.
///
///    31     22 21            0
///   | column  |     line      |
constexpr uint32_t packedLine(uint32_t Line, uint32_t Column) {
  return (Line >> 22 ? 0 : Line) | (Column >> 10 ? 0 : Column << 22);
}
constexpr uint32_t lineIn(uint32_t Packed) { return Packed << 10 >> 10; }
constexpr uint32_t columnIn(uint32_t Packed) { return Packed >> 22; }
static_assert(lineIn(packedLine(70000, 9)) == 70000 &&
              columnIn(packedLine(70000, 9)) == 9 && packedLine(1, 1024) == 1);

constexpr uint32_t bitsOf(uint32_t Units) { return (Units & 0xffff) * 0x10001; }

constexpr uint32_t unitsIn(uint32_t Group, UnitState State) {
  const uint32_t Same = ~(Group ^ State);
  return Same & Same >> 16;
}
static_assert(unitsIn(0x0006fff9, Stale) == 0x6 &&
              unitsIn(0x0006fff9, Clean) == 0xfff9);

/// Fills new device memory. A byte that has lost it was written by someone,
/// if only by code that was not rebuilt.
inline constexpr uint8_t PoisonByte = 0xa7;

/// After a section's groups come 16 bits for each of them, which count only for
/// Uninitialized units. A unit's bit is 1 if nothing has been stored there, so
/// that it must hold the poison, and 0 if an unset value has been.
constexpr uint64_t blankBitsSizeOf(uint64_t Groups) {
  return (Groups + 1) / 2 * sizeof(uint32_t);
}

/// Whether kernels have read a unit that was not Written, and whether they have
/// made one so. Each has a byte, so that threads need no atomics.
struct GroupUse {
  uint8_t Reads, Writes;
};

/// A section's states, in one word so that a check reads little.
/// All 0 where only bounds are checked.
///
///    63  62  61    56 55  54  53                          0
///   | B | W |  skew  | U | A |  device address of groups   |
///
/// B: reads must look at the states. W: a unit is a word. U: it has uses.
/// A: all units are Written, so that writes need not look either.
struct Shadow {
  uint64_t Bits;

  /// Skew is how far into its first line the section starts.
  static constexpr Shadow of(uint64_t Groups, uint64_t Skew, bool HasByteUnits,
                             bool HasBadUnits, bool HasUses) {
    return {Groups | uint64_t{HasUses} << 55 | Skew << 56 |
            uint64_t{!HasByteUnits} << 62 |
            uint64_t{HasBadUnits || HasUses} << 63};
  }
  constexpr uint64_t groups() const { return Bits << 10 >> 10; }
  static constexpr uint64_t AllWritten = uint64_t{1} << 54;
  /// Whether a write may have to change a state.
  constexpr bool marksWrites() const { return Bits && !(Bits & AllWritten); }
  /// With waste=on, a GroupUse for each group lies below the groups, downwards.
  constexpr bool hasUses() const { return (Bits >> 55 & 1) != 0; }
  constexpr uint64_t useOf(uint64_t Group) const {
    return groups() - (Group + 1) * sizeof(GroupUse);
  }
  constexpr uint64_t skew() const { return (Bits >> 56) % LineSize; }
  /// The logarithm of a unit's size.
  constexpr unsigned shift() const { return (Bits >> 61) & 2; }
  /// False spares reads a look at the states.
  constexpr bool hasBadUnits() const { return Bits >> 63 != 0; }
};

static_assert(Shadow::of(0x7f00, 63, false, true, false).groups() == 0x7f00 &&
              Shadow::of(0x7f00, 63, false, true, false).skew() == 63 &&
              Shadow::of(0, 63, false, false, false).shift() == 2 &&
              Shadow::of(0, 63, true, true, true).shift() == 0 &&
              Shadow::of(0, 0, true, false, true).hasUses() &&
              !Shadow::of(0, 63, false, false, false).hasBadUnits());

// NOLINTNEXTLINE(performance-enum-size): no padding in Section
enum class Policy : uint16_t { Allow, Report, Skip };

/// A mapping or a block, or memory that one launch must treat specially.
struct alignas(16) Section {
  uint64_t Begin, End;
  Shadow States;
  /// The pointer that it is indexed from, which may lie outside it.
  uint64_t Base;
  /// The entry of Log::Touched for its first chunk.
  uint32_t FirstSlot;
  Policy Use;
  /// The program has its device address, and may have shifted that anywhere.
  uint16_t HasEscaped;
  /// End, if a read needs no look at the states; or else 0.
  uint64_t QuietEnd = 0;
};

/// No access leaves it.
inline constexpr Section Everything{0, ~uint64_t{0},  {}, 0,
                                    0, Policy::Allow, 0,  ~uint64_t{0}};

struct SectionList {
  const Section *First;
  uint64_t Count;
};

struct Sections {
  SectionList ByBegin;
  /// By Base: those that are indexed from outside themselves.
  SectionList Shifted;
};

/// A line of source. The pass makes one for each access.
struct Source {
  const char *File, *Function;
  /// The variable of an access that has BaseIsLink, or the kernel's own
  /// variable that is read before it is set; else empty.
  const char *Variable;
  /// Where Function was inlined, or null.
  const Source *Caller;
  /// From packedLine.
  uint32_t Line;
  /// The kernelIdOf the kernel that it belongs to; 0 in a function that any
  /// kernel can call.
  uint32_t Kernel;
};

/// In the last field of a map item's name: the kernel uses only private copies
/// of the variable.
inline constexpr char PrivateItemMark[] = "private";

/// Stands in for the reduction identifier of a scalar that a reduction clause
/// inside the region assigns.
inline constexpr char AlreadyReduced[] = "reduced";

/// A hash of a kernel's linker name, which is never 0.
constexpr uint32_t kernelIdOf(const char *Name, uint64_t Length) {
  uint32_t Hash = 0x811c9dc5;
  for (uint64_t Index = 0; Index < Length; ++Index)
    Hash = (Hash ^ static_cast<uint8_t>(Name[Index])) * 0x01000193;
  return Hash | 1;
}

// The flags of an access.
inline constexpr uint16_t Reads = 1;
inline constexpr uint16_t Writes = 2;
inline constexpr uint16_t Calls = 4;
/// Aligned to its size, so that it lies in one group.
inline constexpr uint16_t InOneGroup = 8;
/// The access's base may have been computed, as an end pointer is.
inline constexpr uint16_t BaseIsDerived = 16;
/// An unset value is no mistake here, since its uses are checked instead.
/// With Writes, the access is an atomic update whose old value goes unused.
inline constexpr uint16_t DefersUse = 32;
/// The base is a global of the image, and so never host memory.
inline constexpr uint16_t BaseIsGlobal = 64;
/// The base is the image's reference to a `declare target link` variable.
inline constexpr uint16_t BaseIsLink = 128;
/// The access loads a pointer, in which the two sides of a mapping may
/// rightly differ.
inline constexpr uint16_t LoadsPointer = 256;
/// Only in records: a kernel had moved the base out of its section.
inline constexpr uint16_t BaseIsStray = 512;
inline constexpr uint16_t IsAtomic = 1024;
/// For the range of a loop: it touches each byte.
inline constexpr uint16_t IsDense = 2048;
/// Only in records: an unset value had been stored in the bytes that were
/// read.
inline constexpr uint16_t ReadsStoredUnset = 4096;
/// Only in records: what was passed on is more than a copy.
inline constexpr uint16_t IsComputed = 8192;

/// From this bit on, the flags of a store of a constant hold a hash of that,
/// which is never 0.
inline constexpr unsigned ConstantShift = 16;

/// A token goes with a value from its load to its uses, and is 0 if the value
/// is set. Otherwise it says which of 8 bytes are unset, and where they came
/// from. Kernels and the host each have their own form of origin.
///
///    63     56 55     48 47                           0
///   |  bytes  |                 origin                 |
///   |  bytes  |  load   | address that the load read   |  in a kernel
///   |  bytes  |   255   | the Source of a variable     |  in a kernel
inline constexpr unsigned TokenBytesShift = 56, TokenLoadShift = 48,
                          BytesInToken = 8, VariableAsLoad = 255;
constexpr uint64_t originIn(uint64_t Token) { return Token << 8 >> 8; }
constexpr uint32_t bytesIn(uint64_t Token) { return Token >> TokenBytesShift; }
constexpr uint64_t unsetToken(uint32_t Bytes, uint64_t Origin) {
  return Bytes ? uint64_t{Bytes} << TokenBytesShift | originIn(Origin) : 0;
}
constexpr uint64_t originOfLoad(uint32_t Load, uint64_t Address) {
  return uint64_t{Load} << TokenLoadShift | Address;
}
constexpr uint32_t loadIn(uint64_t Token) {
  return Token >> TokenLoadShift & 0xff;
}
constexpr uint64_t addressIn(uint64_t Token) { return Token << 16 >> 16; }
static_assert(bytesIn(unsetToken(0xf0, originOfLoad(7, 64))) == 0xf0 &&
              loadIn(unsetToken(0xf0, originOfLoad(7, 64))) == 7 &&
              addressIn(unsetToken(0xf0, originOfLoad(7, 64))) == 64);

/// A token crosses a call under a key. A call through a pointer leaves the hash
/// of the callee 0. The receiver is who may take it: the same thread, once; the
/// threads of the same team; or any thread.
///
///    63        16 15                        3 1        0
///   |   callee   | parameter, and its piece  | receiver |
enum Receiver : uint8_t { SameThread, SameTeam, AnyThread };
inline constexpr uint64_t ReceiverMask = 3, SlotMask = 0xffff;
/// A result that is taken directly must not be one that was left for a pointer.
constexpr bool isKeyOfResult(uint64_t Key) {
  return (Key & SlotMask) < LineSize;
}

// NOLINTNEXTLINE(performance-enum-size): GPUs have no atomic bytes
enum class Problem : uint32_t {
  None,
  OutOfSection,
  /// Outside its base's section, and wholly inside an exposed one.
  InEscapedSection,
  Null,
  /// Through the reference to a link variable that is not mapped.
  Unlinked,
  /// In memory whose Policy is not Allow.
  Forbidden,
  /// In memory that the table lacks. It may well be valid.
  Unfamiliar,
  Uninitialized,
  Stale,
  /// The pointer was passed to a function that was not rebuilt.
  Escaped,
  /// An unset value from At, or from Variable, was stored at Base, which lies
  /// in Section.
  PassedOn,
};

/// An entry holds copies of its strings, since a kernel's fault makes device
/// memory unreadable.
struct LogEntry {
  struct Frame {
    char File[188], Function[64];
    uint32_t Line;
  };
  static constexpr unsigned MaxFrames = 4;

  /// Set last; None marks a free record.
  Problem What;
  uint32_t Flags, Team, Thread, Kernel, FrameCount, WasSkipped;
  /// Section is where the one that Base belongs to begins, or 0.
  uint64_t Base, At, Size, Section;
  char Variable[128];
  Frame Frames[MaxFrames];
  /// Where an unset value was used, if not by the access itself; else its line
  /// is 0.
  Frame Use;
};

inline constexpr unsigned LogCapacity = 128, SightingCount = 32,
                          TouchedSlots = 1 << 16, FamiliarSlots = 1 << 14,
                          NoteSlots = 1 << 10, UnsetNoteSlots = 1 << 15,
                          SlotsInGroup = 256;
inline constexpr uint64_t ChunkSize = 1 << 17;

/// What kernels tell the host. It is host memory, so it outlives a fault.
struct Log {
  uint32_t HasRecords, HasTouched, HasDropped, HasNotes;
  /// Board::Unset has entries, or had no room for one.
  uint32_t HasUnset, HasLostUnset;
  /// A kernel has skipped too many accesses, and was made to fault.
  uint32_t HasStoppedKernel;
  /// Sightings, of Unfamiliar memory, come last and overwrite one another.
  LogEntry Records[LogCapacity + SightingCount];
  /// Whether Touched has any entry in each group of slots.
  uint32_t TouchedGroups[TouchedSlots / SlotsInGroup];
  /// Where each chunk begins in which a unit has become Written.
  uint64_t Touched[TouchedSlots];
};

/// What the threads of kernels tell one another, in device memory. It keeps all
/// but the first of them away from the log.
struct Board {
  struct Claims {
    uint64_t Skipped;
    /// How many threads are writing a record.
    uint32_t Filling;
    uint32_t Dropped;
    uint64_t Keys[LogCapacity];
  } Taken;
  uint64_t Touched[TouchedSlots];
  uint64_t Sighted[FamiliarSlots], Familiar[FamiliarSlots];
  /// See Notes.h. The host clears them after each kernel that has made any.
  struct NoteTable {
    uint64_t InUse;
    /// Check is the key xor Value, so that a torn entry matches no key.
    struct {
      uint64_t Check, Value;
    } Entries[NoteSlots];
  } Notes;
  /// What kernels know of unset values. The host clears it while none runs.
  struct UnsetTable {
    /// The loads that tokens name; see UnsetTokens.h.
    uint64_t Loads[VariableAsLoad];
    /// See UnsetNotes.h.
    struct Note {
      uint64_t Key, Token, Contents;
    } Notes[UnsetNoteSlots];
  } Unset;
  /// Stands for all valid memory that has no section. It is Everything until
  /// Unset has a note, and then empty, so that accesses take the slow path.
  Section Unmapped;
  /// Where a skipped access goes instead.
  alignas(LineSize) uint8_t Zeros[LineSize], Sink[LineSize];
};

/// The bytes that one kernel has touched, in a hash table.
struct Trace {
  static constexpr uint64_t Capacity = 1 << 17, Span = 4 * LineSize;

  /// Accesses of one kind to one aligned Span share a key.
  static constexpr uint64_t keyOf(uint64_t At, uint32_t Flags) {
    return At / Span << 19 | Flags >> ConstantShift << 3 |
           (Flags & IsAtomic ? 4 : 0) | (Flags & (Reads | Writes));
  }
  static constexpr uint64_t addressIn(uint64_t Key) {
    return (Key >> 19) * Span;
  }
  static constexpr uint32_t flagsIn(uint64_t Key) {
    return static_cast<uint32_t>(Key >> 3) << ConstantShift |
           (Key & 4 ? IsAtomic : 0) | (Key & (Reads | Writes));
  }

  uint64_t IsPartial;
  struct Entry {
    /// 0 marks a free entry.
    uint64_t Key;
    /// A bit for each byte.
    uint64_t Bytes[Span / LineSize];
  } Entries[Capacity];
};

/// A base pointer's section, which a kernel has looked up. Check is the pointer
/// xor Found, so that a torn entry matches no pointer.
struct alignas(16) Shortcut {
  uint64_t Check, Found;
};
/// So many lie in front of each table, and start as zeros.
inline constexpr unsigned ShortcutSlots = 512;

/// The host never changes it once kernels can see it.
struct alignas(Section) Table {
  /// The recent ones, then the rest. In the latter, the host changes states in
  /// place, and empties a section that has gone.
  Sections Levels[2];
  /// In no order; the first match counts.
  SectionList Special;
  /// What the program has given to ompx_ignore_range. Mistakes there get
  /// records of their own, so that they hide no others.
  SectionList Ignored;
  Board *Shared;
  Log *Out;
  /// Only on the CPU device, where host memory does not fault.
  bool (*IsHostMemory)(uint64_t Address);
  /// While it is set, each access to a section takes the slow path, and is
  /// listed there.
  Trace *Traced;
  /// Only on the CPU device: whether memory outside the sections can be a
  /// kernel's to use.
  bool (*MayBeKernelMemory)(uint64_t Address);
  /// Counts the times that Levels[1] was made anew, which ends all shortcuts.
  uint64_t Generation;
  /// 0 with access=bounds.
  uint64_t FollowsUnsetValues;
  /// With unified shared memory, any address may be valid.
  uint64_t SharesHostMemory;
  /// Then, on the CPU device: the host's heap object around an address, or
  /// null. It lasts as long as the kernel.
  const Section *(*HostObjectAt)(uint64_t Address);
};

/// A `const Table *` in each rebuilt image, null while the checks are off.
inline constexpr char TableName[] = "__ompxray_table";

/// A kernel assigns a variable that it may have received by value.
struct Assignment {
  const char *Kernel, *Variable;
  const Source *Where;
  /// The reduction identifier that covers all uses of the variable, or empty.
  const char *Operator;
};

/// What each rebuilt host file registers when it is loaded.
struct Module {
  uint64_t Version, KernelCount, AssignmentCount;
  const char *const *Kernels;
  const Assignment *Assignments;
  /// False with -fopenmp-offload-mandatory; Assignments come from those.
  uint64_t HasHostVersions;
};

/// The 8 bytes in front of a rebuilt host function.
inline constexpr uint64_t RebuiltMark = 0x7961'7278'706d'6fcc;

} // namespace ompxray::layout
