#include "checks/races/TeamMemory.h"

namespace ompxray::races {

void TeamMemory::restart(unsigned Generation) {
  Locals.clear();
  for (; !Blocks.empty(); Blocks.pop_back())
    Spare.push_back(std::move(Blocks.back().State));
  if (std::exchange(KnownGeneration, Generation) != Generation) {
    Spare.clear();
    Stack.State.reset();
  }
}

Window TeamMemory::windowOf(AddressRange Range,
                            std::unique_ptr<Shadow> &State) {
  if (!State || State->Size < Range.Size)
    State = std::make_unique<Shadow>(Range.Size);
  return {Range, State->Cells.get()};
}

const Window &TeamMemory::shareStack(AddressRange Frames) {
  return Stack.Seen = windowOf(Frames, Stack.State);
}

void TeamMemory::setBlock(AddressRange Range) {
  if (const auto Old = std::ranges::find(
          Blocks, Range.Begin,
          [](const Block &Each) { return Each.Seen.Range.Begin; });
      Old != Blocks.end()) {
    Spare.push_back(std::move(Old->State));
    Blocks.erase(Old);
  }
  if (!Range.Size)
    return;
  Block &New = Blocks.emplace_back();
  if (!Spare.empty()) {
    New.State = std::move(Spare.back());
    Spare.pop_back();
  }
  New.Seen = windowOf(Range, New.State);
}

void TeamMemory::name(Address Begin, const layout::RaceLocal &Local) {
  std::erase_if(Locals, [&](const auto &Older) {
    return AddressRange{Older.first, Older.second->Size}.overlaps(
        {Begin, Local.Size});
  });
  Locals.emplace_back(Begin, &Local);
}

std::optional<SharedLocal> TeamMemory::localAt(Address Inside) const {
  for (const auto &[Begin, Local] : Locals)
    if (AddressRange{Begin, Local->Size}.contains(Inside))
      return SharedLocal{Local->Name, Local->ElementSize
                                          ? std::optional((Inside - Begin) /
                                                          Local->ElementSize)
                                          : std::nullopt};
  return std::nullopt;
}

} // namespace ompxray::races
