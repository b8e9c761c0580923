#include "checks/Descriptors.h"

#include "checks/DeviceCopy.h"
#include "support/SafeRead.h"

namespace ompxray {
namespace {

/// The device addresses of the mapped descriptors whose data is at Data.
std::vector<Address> descriptorsOf(CheckContext &Ctx, int DeviceNumber,
                                   Address Data) {
  constexpr std::uint64_t LargestHolder = 1 << 20;
  std::vector<Allocation> Holders;
  for (const auto Tables = Ctx.Tables.lock();
       const Allocation &Each : Tables->table(DeviceNumber).entries())
    if (Each.Size <= LargestHolder && Each.Host % sizeof(Address) == 0)
      Holders.push_back(Each);
  std::vector<Address> Found, Words;
  for (const Allocation &Holder : Holders) {
    Words.resize(Holder.Size / sizeof(Address));
    if (safeRead(Holder.Host, as_writable_bytes(std::span(Words))))
      for (std::size_t Index = 0; Index < Words.size(); ++Index)
        if (const Address Offset = Index * sizeof(Address);
            Words[Index] == Data && descriptorAt(Holder.Host + Offset))
          Found.push_back(Holder.Target + Offset);
  }
  return Found;
}

} // namespace

std::optional<ArrayBounds> staleBoundsOf(CheckContext &Ctx, const Launch &L,
                                         const Allocation &Array) {
  if (!Array.Bounds)
    return std::nullopt;
  for (const Address Descriptor :
       descriptorsOf(Ctx, Array.Device, Array.HostBase)) {
    Address Data = 0;
    ArrayBounds OnDevice(Array.Bounds->size());
    if (readFromDevice(L.On, Descriptor,
                       as_writable_bytes(std::span(&Data, 1))) &&
        Data == Array.translate(Array.HostBase) &&
        readFromDevice(L.On,
                       Descriptor + offsetof(fortran::Descriptor, Dimensions),
                       as_writable_bytes(std::span(OnDevice))) &&
        !std::ranges::equal(as_bytes(std::span(OnDevice)),
                            as_bytes(std::span(*Array.Bounds))))
      return OnDevice;
  }
  return std::nullopt;
}

std::vector<const Variable *> unmappedGlobalArrays(CheckContext &Ctx,
                                                   int DeviceNumber) {
  std::vector<const Variable *> Found;
  const auto Tables = Ctx.Tables.lock();
  for (const Allocation &Global : Tables->table(DeviceNumber).entries())
    if (const auto Array = Global.From == Origin::DeclareTarget && Global.Name
                               ? descriptorAt(Global.Host)
                               : std::nullopt;
        Array && Array->Data &&
        !Tables->table(DeviceNumber).lookup({Array->Data, 1}).Entry)
      Found.push_back(Global.Name);
  return Found;
}

} // namespace ompxray
