#include "frontends/libgomp/Sections.h"

#include "runtime/State.h"
#include "support/ThreadLocal.h"

namespace ompxray::gomp {
namespace {

using AnnouncedSections = std::vector<fortran::Descriptor>;

struct RunOfItem {
  std::size_t Index;
  AddressRange Bytes;
};

} // namespace

void announceSection(const fortran::Descriptor &Section) {
  unsigned Runs = 0;
  forEachRun(Section, [&Runs](Address, std::uint64_t) { ++Runs; });
  if (Runs > 1)
    ThreadLocal<AnnouncedSections>::get().push_back(Section);
}

void forEachPartOfUpdate(const MapArrays &Given,
                         FunctionRef<void(const MapArrays &)> Update) {
  auto *Announced = ThreadLocal<AnnouncedSections>::peek();
  if (!Announced || Announced->empty())
    return Update(Given);
  std::vector<void *> Begins;
  std::vector<std::size_t> Sizes;
  std::vector<RunOfItem> Runs;
  runGuarded([&] {
    Begins.assign(Given.Begins, Given.Begins + Given.Count);
    Sizes.assign(Given.Sizes, Given.Sizes + Given.Count);
    for (const fortran::Descriptor &Section : std::exchange(*Announced, {}))
      for (std::size_t Index = 0; Index < Given.Count; ++Index)
        if (addressOf(Begins[Index]) == Section.Data &&
            (Given.Kinds[Index] & 0xff) != Pointer) {
          Begins[Index] = nullptr;
          Sizes[Index] = 0;
          forEachRun(Section, [&](Address Begin, std::uint64_t Size) {
            Runs.push_back({Index, {Begin, Size}});
          });
          break;
        }
  });
  if (Runs.empty())
    return Update(Given);
  // The other items go with the first run.
  for (const auto &[Index, Bytes] : Runs) {
    Begins[Index] = pointerTo(Bytes.Begin);
    Sizes[Index] = Bytes.Size;
    Update({Given.Count, Begins.data(), Sizes.data(), Given.Kinds});
    std::ranges::fill(Begins, nullptr);
    std::ranges::fill(Sizes, 0);
  }
}

} // namespace ompxray::gomp
