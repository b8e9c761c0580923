#include "checks/Routines.h"

#include "checks/Classify.h"
#include "checks/Describer.h"
#include "checks/Pointers.h"
#include "model/HostHeap.h"
#include "support/Hash.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// What is wrong with one argument. The strings are literals.
struct Complaint {
  FindingKind Kind;
  const char *Argument;
  const char *Title;
  const char *Fix;
  PointerFacts Facts;
  int DeviceNumber;
  /// How far a copy runs outside Facts.Extent.
  std::uint64_t Excess = 0;
};

LazyFinding lazily(CheckContext &Ctx, const Site &Where,
                   const Complaint &Wrong) {
  return {hashOf(&Where, Wrong.Kind, Wrong.Argument, Wrong.Title),
          [=, &Ctx, &Where] {
            Describer Words(Ctx);
            Diagnostic Found{
                .Kind = Wrong.Kind,
                .Level = Severity::Error,
                .Title = Wrong.Title,
                .Variable = Wrong.Argument,
                .Value = Wrong.Facts.Value,
                .Details = {fmt::format("{} = {:#x}", Wrong.Argument,
                                        Wrong.Facts.Value)},
                .Fix = Wrong.Fix};
            Words.locate(Found, Where, Wrong.DeviceNumber);
            Found.Details.push_back(
                fmt::format("It is {}.", Words.address(Wrong.Facts)));
            if (Wrong.Excess)
              Found.Details.push_back(
                  fmt::format("The copy ends {} past the end of that.",
                              countOf(Wrong.Excess, "byte")));
            return Words.finish(std::move(Found));
          },
          {AddressRange{Wrong.Facts.Value, 1}}};
}

bool isDevice(CheckContext &Ctx, int Number) {
  return Ctx.Tables.lock()->hasDevice(Number);
}

/// Memory that certainly is a device's own, seen from the host's side.
std::optional<PointerFacts> asDeviceMemory(CheckContext &Ctx, Address Pointer) {
  int Owner = 0;
  {
    const auto Tables = Ctx.Tables.lock();
    const Allocation *Live = Tables->findHolder(Pointer);
    if (!Live || Live->From == Origin::OtherBlock ||
        Live->Target == Live->Host || !Live->targetRange().contains(Pointer))
      return std::nullopt;
    Owner = Live->Device;
  }
  return classify(Ctx, Pointer, Owner, false);
}

std::optional<Complaint> judgeEnd(CheckContext &Ctx, CopyEnd End,
                                  const char *Argument, std::uint64_t Size) {
  constexpr const char *Direction = "the order is destination, then source, "
                                    "for pointers, offsets and devices alike";
  const AddressRange Copied{End.Pointer + End.Offset, Size};
  PointerFacts Facts{.Value = End.Pointer, .Kind = PointerKind::HostHeap};
  if (isDevice(Ctx, End.DeviceNumber)) {
    Facts = classify(Ctx, End.Pointer, End.DeviceNumber, false);
    if (!Facts.isUsable(false) && End.Offset)
      Facts = classify(Ctx, Copied.Begin, End.DeviceNumber, false);
    const bool Unsure = !Facts.On.IsCpu && !Facts.On.Oracle && !Facts.Record;
    if (!Facts.isUsable(false) && !Unsure)
      return Complaint{kindFor(Facts, FindingKind::NotADevicePointer),
                       Argument,
                       "omp_target_memcpy is given no memory of that device",
                       Facts.Kind == PointerKind::Freed
                           ? "copy before the memory is freed"
                           : Direction,
                       Facts,
                       End.DeviceNumber};
  } else if (const auto OnDevice = asDeviceMemory(Ctx, End.Pointer)) {
    return Complaint{FindingKind::WrongDevice,
                     Argument,
                     "omp_target_memcpy is given device memory as the host's",
                     Direction,
                     *OnDevice,
                     OnDevice->DeviceNumber};
  } else if (const auto Heap = TheHostHeap.startingAt(End.Pointer)) {
    Facts.Extent = Heap->Range;
  }
  if (Facts.Extent.Size == 0 || Copied.end() <= Facts.Extent.end() ||
      (Facts.isHostAddress() && Facts.Record))
    return std::nullopt;
  return Complaint{FindingKind::MapOverrunsObject,
                   Argument,
                   "omp_target_memcpy runs outside its object",
                   "correct the length or the offset; both count bytes",
                   Facts,
                   End.DeviceNumber,
                   Copied.end() - Facts.Extent.end()};
}

} // namespace

std::optional<LazyFinding> judgeFree(CheckContext &Ctx, const Site &Where,
                                     Address Pointer, int DeviceNumber) {
  const auto Facts = isDevice(Ctx, DeviceNumber)
                         ? classify(Ctx, Pointer, DeviceNumber, false)
                         : asDeviceMemory(Ctx, Pointer);
  if (!Facts || !Pointer)
    return std::nullopt;
  const auto Complain = [&](FindingKind Kind, const char *Title,
                            const char *Fix) {
    return lazily(Ctx, Where,
                  {Kind, "device_ptr", Title, Fix, *Facts, DeviceNumber});
  };
  const std::optional<Allocation> &Record = Facts->Record;
  if (Facts->Kind == PointerKind::Freed)
    return Complain(FindingKind::DanglingDevicePointer,
                    "omp_target_free is given freed memory",
                    "free each block once, and set its pointer to null");
  if (!Record || !Record->isBlock() || Record->Target != Pointer)
    return Complain(FindingKind::NotADevicePointer,
                    "omp_target_free is given no block of omp_target_alloc",
                    "pass the very address that omp_target_alloc returned; "
                    "release other memory the way it was obtained");
  if (Record->From == Origin::Block && Record->Device != DeviceNumber)
    return Complain(FindingKind::WrongDevice,
                    "omp_target_free is given a block of another device",
                    "pass the device number that omp_target_alloc was given");
  return std::nullopt;
}

std::optional<LazyFinding> judgeCopy(CheckContext &Ctx, const Site &Where,
                                     CopyEnd Destination, CopyEnd Source,
                                     std::uint64_t Size) {
  if (!Size || !Destination.Pointer || !Source.Pointer)
    return std::nullopt;
  auto Wrong = judgeEnd(Ctx, Destination, "dst", Size);
  if (!Wrong)
    Wrong = judgeEnd(Ctx, Source, "src", Size);
  return Wrong ? std::optional(lazily(Ctx, Where, *Wrong)) : std::nullopt;
}

} // namespace ompxray
