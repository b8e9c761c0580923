#include "checks/access/device/SectionUses.h"

#include <vector>

namespace ompxray::access {

SectionUses::SectionUses(DeviceBackend &Backend, AddressRange Marks,
                         AddressRange Target, layout::Shadow States)
    : Backend(Backend), Target(Target), States(States) {
  Backend.fillBytes(Marks, 0);
}

void SectionUses::returned(AddressRange Part) {
  Returned = Returned.hull(Part);
}

DeviceUse SectionUses::take(AddressRange Part) {
  const std::uint64_t GroupSize = layout::GroupUnits << States.shift();
  const Address Origin = Target.Begin - States.skew();
  const std::uint64_t First = (Part.Begin - Origin) / GroupSize,
                      Last = (Part.end() - 1 - Origin) / GroupSize;
  // The last group's marks come first.
  std::vector<layout::GroupUse> Marks(Last - First + 1, {1, 1});
  Backend.read(States.useOf(Last), std::as_writable_bytes(std::span(Marks)));

  DeviceUse Use{.ReturnsCopiedValues = Returned.overlaps(Part)};
  if (Part.contains(Returned))
    Returned = {};
  for (std::uint64_t Group = First; Group <= Last; ++Group)
    if (layout::GroupUse &Mark = Marks[Last - Group];
        Mark.Reads || Mark.Writes) {
      const AddressRange Bytes =
          Target.intersection({Origin + Group * GroupSize, GroupSize});
      Use.ReadsCopiedValues |= Mark.Reads != 0;
      Use.Writes |= Mark.Writes != 0;
      Use.Touched = Use.Touched.hull(Bytes);
      if (Part.contains(Bytes))
        Mark = {};
    }
  if (Use.Touched.Size)
    Backend.write(States.useOf(Last), std::as_bytes(std::span(Marks)));
  return Use;
}

} // namespace ompxray::access
