// The states of a line's bytes, whichever unit the device keeps them in.
#pragma once

#include "model/Lines.h"

#include <cassert>
#include <span>

namespace ompxray::access {

class LineStates {
public:
  /// Groups are the line's: one of words, or four of bytes.
  explicit LineStates(std::span<const std::uint32_t> Groups) {
    assert(Groups.size() == 1 || Groups.size() == WordSize);
    if (Groups.size() == 1) {
      Low = bytesOfWords(Groups[0]);
      High = bytesOfWords(Groups[0] >> 16);
      return;
    }
    for (std::size_t Index = 0; Index < Groups.size(); ++Index) {
      Low |= ByteMask{Groups[Index] & 0xffff} << 16 * Index;
      High |= ByteMask{Groups[Index] >> 16} << 16 * Index;
    }
  }

  /// Own are the bytes that belong to the section. Where those of a word
  /// differ, it is stale if any is, or else written, or else clean.
  void store(std::span<std::uint32_t> Groups, ByteMask Own) const {
    if (Groups.size() == 1) {
      const std::uint32_t Stale = wordsWith(in(layout::Stale)&Own),
                          Written = wordsWith(in(layout::Written)&Own),
                          Clean = wordsWith(in(layout::Clean)&Own);
      const std::uint32_t LowBits = ~(Stale | Written) & 0xffff,
                          HighBits = Stale | ~(Written | Clean);
      Groups[0] = LowBits | HighBits << 16;
      return;
    }
    for (std::size_t Index = 0; Index < Groups.size(); ++Index)
      Groups[Index] =
          (Low >> 16 * Index & 0xffff) | (High >> 16 * Index & 0xffff) << 16;
  }

  ByteMask in(layout::UnitState State) const {
    return (State & 1 ? Low : ~Low) & (State >> 16 ? High : ~High);
  }
  /// Stale or uninitialized.
  ByteMask bad() const { return High; }

  void set(ByteMask Bytes, layout::UnitState State) {
    Low = State & 1 ? Low | Bytes : Low & ~Bytes;
    High = State >> 16 ? High | Bytes : High & ~Bytes;
  }

  bool operator==(const LineStates &) const = default;

private:
  /// The two bits of each byte's state.
  ByteMask Low = 0, High = 0;
};

} // namespace ompxray::access
