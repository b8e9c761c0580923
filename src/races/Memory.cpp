#include "races/Memory.h"

namespace ompxray::races {

void Memory::add(const Allocation &New) {
  remove(New.Target);
  All.lock()->ByTarget.emplace(New.Target, std::make_shared<Region>(New));
}

void Memory::remove(Address Target) {
  const auto Locked = All.lock();
  if (const auto Gone = Locked->ByTarget.extract(Target))
    Locked->forget(*Gone.mapped());
}

void Memory::removeDevice(int Number) {
  const auto Locked = All.lock();
  std::erase_if(Locked->ByTarget, [&](const auto &Entry) {
    if (Entry.second->Record.Device != Number)
      return false;
    Locked->forget(*Entry.second);
    return true;
  });
}

Memory::Found Memory::find(Address Target) {
  const auto Locked = All.lock();
  const auto Above = Locked->ByTarget.upper_bound(Target);
  const Address End =
      Above == Locked->ByTarget.end() ? ~Address{0} : Above->first;
  if (Above == Locked->ByTarget.begin())
    return {{0, End}, nullptr};
  const std::shared_ptr<Region> &Below = std::prev(Above)->second;
  const AddressRange Range = Below->Record.targetRange();
  if (!Range.contains(Target))
    return {{Range.end(), End - Range.end()}, nullptr};
  if (!Below->State && Locked->Shadowed + Range.Size <= Limit)
    if (auto New = std::make_unique<Shadow>(Range.Size); New->Cells) {
      Below->State = std::move(New);
      Locked->Shadowed += Range.Size;
    }
  return {Range, Below};
}

std::uint32_t Memory::beginKernel() {
  const auto Locked = All.lock();
  if (!Tables)
    Tables = allocateZeros<Fixed>(1);
  if (Locked->RunningKernels++ == 0 && Tables &&
      segments().newest() > Segments::Limit / 2) {
    for (const auto &[Target, Each] : Locked->ByTarget)
      Each->State.reset();
    Locked->Shadowed = 0;
    spill().clear();
    segments().restart();
    ++Generation;
  }
  return Tables ? segments().reserve() : 0;
}

void Memory::endKernel() { --All.lock()->RunningKernels; }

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
