#include "model/History.h"

namespace ompxray {
namespace {

constexpr unsigned AlignmentBits = 3;
static_assert(alignof(Site) >= 1U << AlignmentBits);

} // namespace

bool History::isLastCopy(unsigned Age) const {
  const auto What = static_cast<MappingEventKind>(Entries[Age].What);
  return (What == MappingEventKind::CopiedIn ||
          What == MappingEventKind::CopiedOut) &&
         std::none_of(Entries.begin(), Entries.begin() + Age, [&](Entry Newer) {
           return Newer.What == Entries[Age].What;
         });
}

void History::add(MappingEventKind What, const Site *Where,
                  std::uint64_t References) {
  Entry New{addressOf(Where) >> AlignmentBits, static_cast<std::uint64_t>(What),
            std::min<std::uint64_t>(References, MaxReferences), 1};
  unsigned Replaced = 0;
  while (Replaced < Length && Entries[Replaced].Times &&
         (Entries[Replaced].Where != New.Where ||
          Entries[Replaced].What != New.What))
    ++Replaced;
  if (Replaced < Length)
    New.Times = std::min<unsigned>(Entries[Replaced].Times + 1, MaxTimes);
  else
    while (isLastCopy(--Replaced)) {
    }
  for (; Replaced > 0; --Replaced)
    Entries[Replaced] = Entries[Replaced - 1];
  Entries[0] = New;
}

std::vector<History::Event> History::events() const {
  std::vector<Event> All;
  for (auto Past = Entries.rbegin(); Past != Entries.rend(); ++Past)
    if (Past->Times)
      All.push_back(
          {static_cast<MappingEventKind>(Past->What),
           pointerTo<const Site>(Address{Past->Where} << AlignmentBits),
           static_cast<unsigned>(Past->References),
           static_cast<unsigned>(Past->Times)});
  return All;
}

const Site *History::last(MappingEventKind What) const {
  for (const Entry Past : Entries)
    if (Past.Times && static_cast<MappingEventKind>(Past.What) == What)
      return pointerTo<const Site>(Address{Past.Where} << AlignmentBits);
  return nullptr;
}

} // namespace ompxray
