// What the host knows of each chunk of a section without asking the device.
#pragma once

#include "checks/access/device/DeviceStates.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <span>
#include <vector>

namespace ompxray::access {

class ChunkStates {
public:
  /// Each promises less than the one before.
  enum State : std::uint8_t {
    /// All its bytes are written.
    Written,
    /// None is stale or uninitialized.
    Good,
    /// As Good, although a kernel has written there since the last copy.
    PartlyWritten,
    Bad,
  };

  explicit ChunkStates(AddressRange Whole)
      : Whole(Whole),
        All((Whole.Size + layout::ChunkSize - 1) / layout::ChunkSize, Good) {
    Counts[Good] = All.size();
  }

  bool anyIsBad() const { return Counts[Bad] != 0; }
  bool allAreWritten() const { return Counts[Written] == All.size(); }

  void set(AddressRange Part, State New) {
    for (State &Each : around(Part))
      change(Each, New);
  }
  /// Before add() is called for all of Part.
  void reset(AddressRange Part) {
    for (State &Each : around(Part))
      if (Part.contains(rangeOf(Each)))
        change(Each, Written);
  }
  void add(AddressRange Part, bool HasBadBytes, bool HasUnwrittenBytes) {
    for (State &Each : around(HasUnwrittenBytes ? Part : AddressRange{}))
      change(Each, std::max(Each, HasBadBytes ? Bad : Good));
  }

  /// Whether a kernel's writes to Part may have made the section all good, or
  /// all written. Kernels that have once left a chunk partly written will
  /// hardly finish it.
  bool needLook(AddressRange Part) {
    return !Counts[PartlyWritten] || std::ranges::count(around(Part), Bad);
  }
  /// For whole chunks.
  void update(AddressRange Part, const DeviceStates &Source) {
    const std::vector<std::uint32_t> Groups = Source.read(Part);
    const auto GroupsOf = [&](AddressRange Lines) {
      return std::span(Groups).subspan(
          (Lines.Begin - lineOf(Part.Begin)) / LineSize * Source.GroupsPerLine,
          Lines.Size / LineSize * Source.GroupsPerLine);
    };
    for (State &Each : around(Groups.empty() ? AddressRange{} : Part)) {
      const AddressRange Chunk = rangeOf(Each), Lines = linesOf(Chunk);
      std::uint32_t Inner = 0;
      if (Lines.Size > 2 * LineSize)
        for (const std::uint32_t Group :
             GroupsOf({Lines.Begin + LineSize, Lines.Size - 2 * LineSize}))
          Inner |= Group;
      State New = Inner >> 16 ? Bad : Inner ? PartlyWritten : Written;
      for (const Address Line : {Lines.Begin, Lines.end() - LineSize}) {
        const LineStates States(GroupsOf({Line, LineSize}));
        if (const ByteMask Rest =
                bytesOf(Chunk, Line) & ~States.in(layout::Written))
          New = std::max(New, Rest & States.bad() ? Bad : PartlyWritten);
      }
      change(Each, New);
    }
  }

private:
  AddressRange rangeOf(const State &Own) const {
    return Whole.intersection(
        {Whole.Begin + (&Own - All.data()) * layout::ChunkSize,
         layout::ChunkSize});
  }
  std::span<State> around(AddressRange Part) {
    Part = Part.intersection(Whole);
    if (!Part.Size)
      return {};
    return {All.begin() + (Part.Begin - Whole.Begin) / layout::ChunkSize,
            All.begin() + (Part.end() - 1 - Whole.Begin) / layout::ChunkSize +
                1};
  }
  void change(State &Own, State New) {
    assert(Counts[Own] != 0);
    --Counts[Own];
    ++Counts[Own = New];
  }

  AddressRange Whole;
  std::vector<State> All;
  std::array<std::size_t, Bad + 1> Counts{};
};

} // namespace ompxray::access
