#include "checks/access/device/SectionTable.h"

#include <utility>

namespace ompxray::access {

using layout::Section;

Section *SectionTable::findSettled(Address Begin) {
  const auto Found =
      std::ranges::lower_bound(Settled, Begin, {}, &Section::Begin);
  return Found != Settled.end() && Found->Begin == Begin && Found->End != Begin
             ? &*Found
             : nullptr;
}

// A shifted section is in a second list too, which is not patched.
void SectionTable::noteChange(const Section &Changed) {
  MustSettle |= isShifted(Changed);
  Unsent.insert(&Changed - Settled.data());
}

void SectionTable::set(const Section &New) {
  if (Section *Old = findSettled(New.Begin)) {
    noteChange(*Old = New);
    return;
  }
  if (Recent.insert_or_assign(New.Begin, New).second && isShifted(New))
    ShiftedBases.insert(New.Base);
  ++Version;
}

void SectionTable::erase(Address Begin) {
  Section *Old = findSettled(Begin);
  const Section Gone = Old ? *Old : Recent.at(Begin);
  if (isShifted(Gone))
    ShiftedBases.erase(ShiftedBases.find(Gone.Base));
  if (Old) {
    noteChange(*Old);
    Old->End = Begin;
    Old->QuietEnd = 0;
  }
  Version += Recent.erase(Begin);
}

bool SectionTable::settleAll() {
  std::erase_if(Settled,
                [](const Section &Old) { return Old.End == Old.Begin; });
  std::vector<Section> Newer, Lists;
  for (const auto &[Begin, Each] : std::exchange(Recent, {}))
    Newer.push_back(Each);
  std::ranges::merge(Settled, Newer, std::back_inserter(Lists), {},
                     &Section::Begin, &Section::Begin);
  Settled = Lists;
  std::ranges::copy_if(Settled, std::back_inserter(Lists), isShifted);
  std::ranges::sort(std::span(Lists).subspan(Settled.size()), {},
                    &Section::Base);

  Blocks.retire(
      std::exchange(Block, Blocks.take((Lists.size() + 1) * sizeof(Section))));
  if (Block.Begin && !Lists.empty())
    Backend.write(Block.Begin, std::as_bytes(std::span(Lists)));
  OnDevice = {
      {pointerTo<const Section>(Block.Begin), Settled.size()},
      {pointerTo<const Section>(Block.Begin + Settled.size() * sizeof(Section)),
       Lists.size() - Settled.size()}};
  Unsent.clear();
  ++Version;
  ++Generation;
  MustSettle = !Block.Begin;
  return !MustSettle;
}

bool SectionTable::send() {
  // One patch costs a GPU about as much as sending this many sections.
  constexpr std::size_t PatchCost = 256, FewSections = 32;
  // The square root balances what each launch sends against settling.
  if (MustSettle || Unsent.size() > 1 + Settled.size() / PatchCost ||
      (Recent.size() > FewSections &&
       Recent.size() * Recent.size() > Settled.size()))
    return settleAll();
  for (const std::size_t Index : std::exchange(Unsent, {}))
    Backend.write(Block.Begin + Index * sizeof(Section),
                  std::as_bytes(std::span(&Settled[Index], 1)));
  return true;
}

} // namespace ompxray::access
