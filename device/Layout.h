// The layouts that the pass, the code inside kernels and the library share.
#pragma once

#include <stdint.h> // NOLINT: kernels have no C++ library

namespace ompxray::layout {

/// Raised with every change to this file. Code of another version is run
/// unchecked.
inline constexpr uint32_t Version = 1;

// State is kept for each word of 4 bytes, in groups of 16 words. A line of a
// mapping starts where its host address is a multiple of 64.
inline constexpr uint64_t WordSize = 4, LineSize = 64;

/// A bit for each word that Size bytes touch, from Offset into a line. Bits
/// from 16 on stand for the next line. Size is from 1 to LineSize.
constexpr uint32_t wordsOf(uint64_t Offset, uint64_t Size) {
  const auto First = static_cast<uint32_t>(Offset % LineSize);
  const auto Last = First + static_cast<uint32_t>(Size) - 1;
  return (2U << Last / WordSize) - (1U << First / WordSize);
}
static_assert(wordsOf(0, 64) == 0xffff && wordsOf(71, 2) == 0x6 &&
              wordsOf(63, 64) == 0xffff8000);

/// The state of a line on the device: two bits for each word, 16 places apart.
/// A value is the state of all the words at once.
enum LineState : uint32_t {
  /// By a kernel, since the last copy in either direction.
  Written = 0,
  Clean = 0x0000ffff,
  /// The host has changed it since.
  Stale = 0xffff0000,
  Uninitialized = 0xffffffff,
};

constexpr uint32_t bitsOf(uint32_t Words) { return (Words & 0xffff) * 0x10001; }

constexpr uint32_t wordsIn(uint32_t Line, LineState State) {
  const uint32_t Same = ~(Line ^ State);
  return Same & Same >> 16;
}

constexpr uint32_t withState(uint32_t Line, uint32_t Words, LineState State) {
  return (Line & ~bitsOf(Words)) | (State & bitsOf(Words));
}
static_assert(wordsIn(withState(Clean, 0x6, Stale), Stale) == 0x6 &&
              wordsIn(withState(Clean, 0x6, Stale), Clean) == 0xfff9);

/// Fills new device memory. A word that has lost it was written by someone,
/// if only by code that was not rebuilt.
inline constexpr uint8_t PoisonByte = 0xa7;

/// A section's line states, in one word so that a check reads little.
/// All 0 where only bounds are checked.
struct Shadow {
  uint64_t Bits;

  /// Skew is how far into its first line the section starts.
  static constexpr Shadow of(uint64_t Lines, uint64_t Skew, bool HasBadWords) {
    return {Lines | Skew << 56 | uint64_t{HasBadWords} << 63};
  }
  constexpr uint64_t lines() const { return Bits << 8 >> 8; }
  constexpr uint64_t skew() const { return (Bits >> 56) % LineSize; }
  /// False spares reads a look at the states.
  constexpr bool hasBadWords() const { return Bits >> 63 != 0; }
};

// NOLINTNEXTLINE(performance-enum-size): no padding in Section
enum class Policy : uint32_t { Allow, Report, Skip };

/// A mapping or a block, or memory that one launch must treat specially.
struct alignas(16) Section {
  uint64_t Begin, End;
  Shadow States;
  /// The pointer that it is indexed from, which may lie outside it.
  uint64_t Base;
  /// The entry of Log::Touched for its first chunk.
  uint32_t FirstSlot;
  Policy Use;
};

struct SectionList {
  const Section *First;
  uint64_t Count;
};

/// A line of source. The pass makes one for each access.
struct Source {
  const char *File, *Function;
  /// Where Function was inlined, or null.
  const Source *Caller;
  uint32_t Line;
  /// The line in the name of the kernel that it belongs to; 0 in a function
  /// that any kernel can call.
  uint32_t KernelLine;
};

enum AccessFlag : uint8_t {
  Reads = 1,
  Writes = 2,
  Calls = 4,
  /// Aligned to its size, so that it lies in one line.
  InOneLine = 8,
  /// Its base may have been computed, as an end pointer is.
  BaseIsDerived = 16,
  /// The value may only get copied, so its uses are checked instead.
  DefersUse = 32,
  /// The base is a global of the image, and so never host memory.
  BaseIsGlobal = 64,
};

// NOLINTNEXTLINE(performance-enum-size): GPUs have no atomic bytes
enum class Problem : uint32_t {
  None,
  OutOfSection,
  Null,
  /// In memory whose Policy is not Allow.
  Forbidden,
  /// In memory that the table lacks. It may well be valid.
  Unfamiliar,
  Uninitialized,
  Stale,
  /// The pointer was passed to a function that was not rebuilt.
  Lent,
};

/// It holds copies of its strings, since a kernel's fault makes device memory
/// unreadable.
struct Record {
  struct Frame {
    char File[188], Function[64];
    uint32_t Line;
  };
  static constexpr unsigned MaxFrames = 4;

  /// Set last; None marks a free record.
  Problem What;
  uint32_t Flags, Team, Thread, KernelLine, FrameCount, WasSkipped;
  /// Section is where the one that Base belongs to begins, or 0.
  uint64_t Base, At, Size, Section;
  /// What a stale read of less than a word got.
  uint8_t Value[WordSize];
  Frame Frames[MaxFrames];
};

inline constexpr unsigned RecordCount = 128, SightingCount = 32,
                          TouchedSlots = 1 << 14, FamiliarSlots = 1 << 14;
inline constexpr uint64_t ChunkSize = 1 << 20;

/// What kernels tell the host. It is host memory, so it outlives a fault.
struct Log {
  uint32_t HasRecords, HasTouched, HasDropped;
  /// Sightings, of Unfamiliar memory, come last and overwrite one another.
  Record Records[RecordCount + SightingCount];
  /// Where each chunk begins in which a word has become Written.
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
    uint64_t Keys[RecordCount];
  } Taken;
  uint64_t Touched[TouchedSlots];
  uint64_t Sighted[FamiliarSlots], Familiar[FamiliarSlots];
  /// Where a skipped access goes instead.
  alignas(LineSize) uint8_t Zeros[LineSize], Sink[LineSize];
};

/// It never changes once kernels can see it.
struct alignas(Section) Table {
  /// By Begin.
  SectionList Sections;
  /// By Base: the sections that are indexed from outside themselves.
  SectionList Shifted;
  /// In no order; the first match counts.
  SectionList Special;
  Board *Shared;
  Log *Out;
  /// Only on the CPU device, where host memory does not fault.
  bool (*IsHostMemory)(uint64_t Address);
};

/// A `const Table *` in each rebuilt image, null while the checks are off.
inline constexpr char TableName[] = "__ompxray_table";

/// A kernel assigns a variable that it may have received by value.
struct Assignment {
  const char *Kernel, *Variable;
  const Source *Where;
};

/// What each rebuilt host file registers when it is loaded.
struct Module {
  uint64_t Version, KernelCount, AssignmentCount;
  const char *const *Kernels;
  const Assignment *Assignments;
};

/// The cell of host address A is at Cells + (A / 8 & Mask). Rebuilt code calls
/// the library before a write if its bytes 0 to 3 are not all 0, and before a
/// read if its bytes 2 to 4 are not.
struct HostCells {
  uint64_t Cells, Mask;
};

/// The 8 bytes in front of a rebuilt host function.
inline constexpr uint64_t RebuiltMark = 0x7961'7278'706d'6fcc;

} // namespace ompxray::layout
