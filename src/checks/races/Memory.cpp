#include "checks/races/Memory.h"

namespace ompxray::races {

void Memory::add(const Allocation &New) {
  remove(New.targetRange());
  All.lock()->ByTarget.emplace(New.targetRange(),
                               std::make_shared<Region>(New));
}

void Memory::addIfFree(const Allocation &New, bool IsWhole) {
  if (const auto Locked = All.lock();
      !Locked->ByTarget.firstIn(New.targetRange()))
    Locked->ByTarget.emplace(New.targetRange(),
                             std::make_shared<Region>(New, IsWhole));
}

void Memory::addOrRename(const Allocation &New) {
  {
    const auto Locked = All.lock();
    const auto *Old = Locked->ByTarget.find(New.Target);
    if (Old && (*Old)->Alloc.targetRange() == New.targetRange() &&
        (Old->use_count() > 1 || (*Old)->Alloc.CreatedAt == New.CreatedAt))
      return;
    // No running kernel has it.
    if (Old && (*Old)->Alloc.targetRange() == New.targetRange()) {
      (*Old)->Alloc = New;
      return;
    }
  }
  add(New);
}

void Memory::remove(AddressRange Target) {
  const auto Locked = All.lock();
  for (const auto &Gone : Locked->ByTarget.overlapping(Target))
    Locked->forget(*Gone.Value);
  Locked->ByTarget.erase(Target);
}

void Memory::removeDevice(int Number) {
  const auto Locked = All.lock();
  Locked->ByTarget.eraseIf([&](const auto &Entry) {
    if (Entry.Value->Alloc.Device != Number)
      return false;
    Locked->forget(*Entry.Value);
    return true;
  });
}

Memory::Found Memory::find(Address Target) {
  const auto Locked = All.lock();
  const auto *Holder = Locked->ByTarget.firstIn({Target, 1});
  if (!Holder)
    return {Locked->ByTarget.gapAround(Target), nullptr};
  const auto &[Range, In] = *Holder;
  if (!In->State && Locked->Shadowed + Range.Size <= Limit)
    if (auto New = std::make_unique<Shadow>(Range.Size); New->Cells) {
      In->State = std::move(New);
      Locked->Shadowed += Range.Size;
    }
  return {Range, In};
}

std::uint32_t Memory::beginKernel() {
  const auto Locked = All.lock();
  if (!Tables)
    Tables = allocateZeros<Fixed>(1);
  if (Locked->RunningKernels++ == 0 && Tables &&
      segments().newest() > Segments::Limit / 2) {
    for (const auto &[Target, Each] : Locked->ByTarget.all())
      Each->State.reset();
    Locked->Shadowed = 0;
    spill().clear();
    segments().restart();
    ++Generation;
  }
  return Tables ? segments().reserve() : 0;
}

void Memory::endKernel() {
  const auto Locked = All.lock();
  assert(Locked->RunningKernels > 0);
  --Locked->RunningKernels;
}

bool Memory::number(layout::RaceSite &Site) {
  const auto Locked = All.lock();
  const std::atomic_ref Number(Site.Number);
  if (Number || Locked->Sites + 1 == Tables->Sites.size())
    return Number;
  Tables->Sites[++Locked->Sites] = &Site;
  Number = Locked->Sites;
  return true;
}

} // namespace ompxray::races
