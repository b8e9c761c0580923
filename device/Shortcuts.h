// Remembers which section a base pointer has in a table. Most threads of a GPU
// kernel do so little that a search for each pointer would take longer.
#pragma once

#include "Lookup.h"

namespace ompxray::device {

inline unsigned shortcutSlotOf(uint64_t Base) {
  const uint32_t Hash = static_cast<uint32_t>(Base >> 3) * 0x9e3779b1;
  return Hash / ((uint64_t{1} << 32) / ShortcutSlots);
}

inline Shortcut *shortcutsOf(const Table &Known) {
  return pointerTo<Shortcut>(addressOf(&Known)) - ShortcutSlots;
}

inline constexpr Shortcut NoShortcut{};

/// Null if the slot has none for Base. Any copy of a slot that a cache holds
/// will do.
inline const Section *shortcutIn(const Shortcut *Slot, uint64_t Base) {
  const auto *Entry = inMainMemory(Slot);
  const uint64_t Check = Entry->Check, Found = Entry->Found;
  return pointerTo<Section>((Check ^ Found) == Base ? Found : 0);
}

/// Base gets its own slot or the next. Pointers into a section can be
/// countless, so only the one that it is indexed from displaces another.
inline void addShortcut(const Table &Known, uint64_t Base,
                        const Section &Origin) {
  Shortcut *Entry = shortcutsOf(Known) + shortcutSlotOf(Base);
  if (Entry->Found)
    Entry = shortcutsOf(Known) + (shortcutSlotOf(Base) ^ 1);
  if (!Entry->Found || Base == Origin.Base)
    *Entry = {Base ^ addressOf(&Origin), addressOf(&Origin)};
}

} // namespace ompxray::device
