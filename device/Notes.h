// The section of a stray pointer, which it would lose on its way through memory
// or a call, such as into a parallel region. A later note can displace an
// earlier.
#pragma once

#include "Layout.h"
#include "Target.h"

namespace ompxray::device {

inline auto &entryFor(const layout::Table &Known, uint64_t Key) {
  return Known.Shared->Notes
      .Entries[(Key * 0x9e3779b97f4a7c15 >> 40) % layout::NoteSlots];
}

/// 0 if there is none.
inline uint64_t noteOn(const layout::Table &Known, uint64_t Key) {
  if (!peek(Known.Shared->Notes.InUse))
    return 0;
  const auto &Entry = entryFor(Known, Key);
  const uint64_t Value = peek(Entry.Value);
  return (peek(Entry.Check) ^ Value) == Key ? Value : 0;
}

inline void addNote(const layout::Table &Known, uint64_t Key, uint64_t Value) {
  if (noteOn(Known, Key) == Value)
    return;
  auto &Entry = entryFor(Known, Key);
  post(Entry.Value, Value);
  post(Entry.Check, Key ^ Value);
  if (!peek(Known.Shared->Notes.InUse)) {
    post(Known.Shared->Notes.InUse, uint64_t{1});
    post(Known.Out->HasNotes, 1U);
  }
}

/// For a pointer outside the section that it was computed from. The note is
/// where that section begins.
inline uint64_t strayKey(uint64_t Pointer) { return Pointer; }

} // namespace ompxray::device
