// Tells the host about a problem, without ever waiting for it.
#pragma once

#include "Lookup.h"

namespace ompxray::device {

struct Access {
  uint64_t Base, At, Size;
  uint32_t Flags;
  const Source *Where;
  /// A library makes the access, whatever we say.
  bool IsUnstoppable = false;
  /// As LogEntry::Use.
  const Source *Use = nullptr;
};

/// Keeps the end of a text that is too long.
template <unsigned Capacity>
void copyText(char (&Into)[Capacity], const char *Text) {
  unsigned Length = 0;
  while (peek(Text[Length]))
    ++Length;
  const unsigned Cut = Length < Capacity ? 0 : Length - Capacity + 1;
#pragma nounroll
  for (unsigned Index = Cut; Index <= Length; ++Index)
    post(Into[Index - Cut], Text[Index]);
}

inline void fill(LogEntry::Frame &Into, const Source &Where) {
  copyText(Into.File, Where.File);
  copyText(Into.Function, Where.Function);
  Into.Line = Where.Line;
}

inline void fill(Log &Out, LogEntry &Entry, Problem What, const Access &Tried,
                 const Section &Origin, bool WasSkipped) {
  Entry.Flags = Tried.Flags;
  Entry.Team = team();
  Entry.Thread = thread();
  Entry.Kernel = Tried.Where->Kernel;
  Entry.WasSkipped = WasSkipped;
  Entry.Base = Tried.Base;
  Entry.At = Tried.At;
  Entry.Size = Tried.Size;
  Entry.Section = Origin.Begin;
  copyText(Entry.Variable, Tried.Where->Variable);
  uint32_t Count = 0;
#pragma nounroll
  for (const Source *Frame = Tried.Where; Frame && Count < LogEntry::MaxFrames;
       Frame = Frame->Caller, ++Count)
    fill(Entry.Frames[Count], *Frame);
  Entry.FrameCount = Count;
  Entry.Use.Line = 0;
  if (Tried.Use)
    fill(Entry.Use, *Tried.Use);
  flushToHost();
  post(Entry.What, What);
  post(Out.HasRecords, 1U);
  flushToHost();
}

/// Gives the thread that is filling a record a moment to finish, since this one
/// may be about to end the kernel.
template <class Condition> void lingerUntil(Condition IsDone) {
  for (unsigned Tries = IsGpu ? 1 << 14 : 1 << 24; Tries && !IsDone(); --Tries)
    ;
}

/// Returns the record for Key if this thread is the first to ask for it.
inline LogEntry *claim(const Table &Known, uint64_t Key) {
  constexpr unsigned MaxProbes = 16;
  const uint64_t First = Key * 0x9e3779b97f4a7c15 >> 40;
#pragma nounroll
  for (unsigned Probe = 0; Probe < MaxProbes; ++Probe) {
    const unsigned Slot = (First + Probe) % LogCapacity;
    uint64_t &Owner = Known.Shared->Taken.Keys[Slot];
    uint64_t Found = peek(Owner);
    if (!Found &&
        __atomic_compare_exchange_n(&Owner, &Found, Key, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return &Known.Out->Records[Slot];
    if (Found == Key)
      return nullptr;
  }
  if (!peek(Known.Shared->Taken.Dropped)) {
    post(Known.Shared->Taken.Dropped, 1U);
    post(Known.Out->HasDropped, 1U);
  }
  return nullptr;
}

/// One record for each place and problem, for each forbidden object, for each
/// section that gets unset values, and for each range that the program wants
/// ignored.
inline uint64_t keyOf(const Table &Known, Problem What, const Access &Tried,
                      const Section &Origin) {
  uint64_t Key = (addressOf(Tried.Where) + static_cast<uint32_t>(What)) ^
                 (Origin.Use == Policy::Allow && What != Problem::PassedOn
                      ? 0
                      : Origin.Begin << 16);
#pragma nounroll
  for (uint64_t Index = 0; Index < Known.Ignored.Count; ++Index)
    if (holds(Known.Ignored.First[Index], Tried.At, 1))
      Key += (Index + 1) * 0x9e3779b97f4a7c15;
  return Key;
}

inline void report(const Table &Known, Problem What, const Access &Tried,
                   const Section &Origin, bool WasSkipped = false) {
  const bool IsSighting = What == Problem::Unfamiliar;
  const uint64_t Region = regionOf(Tried.Base), Slot = Region % FamiliarSlots;
  Board &Shared = *Known.Shared;
  LogEntry *Entry = nullptr;
  if (!IsSighting)
    Entry = claim(Known, keyOf(Known, What, Tried, Origin));
  else if (__atomic_exchange_n(&Shared.Sighted[Slot], Region,
                               __ATOMIC_RELAXED) != Region)
    Entry = &Known.Out->Records[LogCapacity + Region % SightingCount];
  if (Entry) {
    __atomic_fetch_add(&Shared.Taken.Filling, 1, __ATOMIC_RELAXED);
    fill(*Known.Out, *Entry, What, Tried, Origin, WasSkipped);
    __atomic_fetch_sub(&Shared.Taken.Filling, 1, __ATOMIC_RELAXED);
    if (IsSighting)
      post(Shared.Familiar[Slot], Region);
  }
  lingerUntil([&] {
    return IsSighting ? peek(Shared.Familiar[Slot]) == Region
                      : !peek(Shared.Taken.Filling);
  });
}

/// A loop may never end on the zeros that skipped reads give it, so a kernel
/// that keeps skipping is stopped.
inline void countSkip(const Table &Known) {
  constexpr uint64_t MaxSkips = 1 << 24;
  if (__atomic_fetch_add(&Known.Shared->Taken.Skipped, 1, __ATOMIC_RELAXED) >
      MaxSkips) {
    post(Known.Out->HasStoppedKernel, 1U);
    flushToHost();
    __builtin_trap();
  }
}

} // namespace ompxray::device
