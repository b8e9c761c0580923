#include "checks/PointerAdvice.h"

#include "checks/Narrator.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// The pointer to write in a fix: "s.p" for "s.p[:0]".
std::string pointerName(const Argument &Item) {
  if (!Item.Name)
    return "p";
  const std::string &Name = Item.Name->Name;
  const bool IsSection =
      Item.How == Route::ExplicitSection && Name.ends_with(']');
  return IsSection ? Name.substr(0, Name.rfind('[')) : Name;
}

std::string titleOf(const Launch &Within, const Argument &Item,
                    const Suspect &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  if (Pointer.Because == Excuse::WorksOnLlvm)
    return "device pointer passed as an unmapped section";
  if (Item.How == Route::UseDevicePointer)
    return "use_device_ptr finds no mapping";
  if (!Within.isKernel() && Item.How == Route::ExplicitSection)
    return "zero-length section matches no mapping";
  const char *Subject =
      Within.isKernel() ? "kernel receives" : "kernel would receive";
  if (Item.NullIfUnmapped)
    return fmt::format("{} null for an unmapped section", Subject);
  if (Facts.Kind == PointerKind::Freed)
    return fmt::format("{} freed device memory", Subject);
  if (Facts.Kind == PointerKind::OtherDevice)
    return fmt::format("{} data of another device", Subject);
  return fmt::format("{} {} pointer", Subject,
                     Facts.isHostAddress() ? "a host" : "an invalid");
}

std::string outcomeOf(const Launch &Within, const Argument &Item,
                      const Suspect &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  if (Item.How == Route::UseDevicePointer)
    return Item.NullIfUnmapped
               ? "On this runtime the pointer is null inside the region."
               : "On this runtime it keeps that value inside the region.";
  if (Item.NullIfUnmapped)
    return "This runtime writes null into the device copy of the pointer.";
  if (!Within.isKernel() && Item.How == Route::ExplicitSection)
    return "The clause maps nothing.";
  if (Facts.On.hostAccess() == HostAccess::Missing && Facts.isHostAddress())
    return "The program requires unified shared memory, so nothing is copied, "
           "but this GPU cannot read host memory.";
  if (Pointer.Because == Excuse::WorksOnLlvm)
    return "The kernel receives this address, and it works.";
  const char *Received =
      Facts.isHostAddress() ? "the host address" : "this address";
  const char *Effect =
      Facts.Kind == PointerKind::Freed
          ? "; using it reads or corrupts whatever is there now"
      : Pointer.Because == Excuse::WorksOnThisGpu ? ""
      : Facts.On.IsCpu ? "; on a GPU, using it faults"
                       : ", and faults if it uses it";
  return fmt::format(
      "{} {}{}.",
      Facts.Kind == PointerKind::Mapped
          ? "Such a pointer is not translated, so the kernel receives"
          : "The kernel receives",
      Received, Effect);
}

std::string excuseOf(Evidence &Known, Narrator &Words, const Suspect &Pointer) {
  switch (Pointer.Because) {
  case Excuse::None:
    break;
  case Excuse::WorksOnLlvm:
    return "Runtimes with the rules before OpenMP 5.2, such as IBM XL's, pass "
           "null instead.";
  case Excuse::WorksOnThisGpu:
    return "This GPU can read host memory, but most cannot.";
  case Excuse::NotUsed:
    return "No kernel uses the pointer here.";
  case Excuse::ComputedEmpty:
    return "The length came out as 0, so no element should be used.";
  case Excuse::MappedEmpty: {
    const Site *Where =
        Known.Tables.lock()->findEmptySection(Pointer.Facts.Value);
    return fmt::format("It was mapped with a length of 0 {}, so no element "
                       "should be used.",
                       Words.at("mapped", Where));
  }
  case Excuse::EmptyLoop:
    return "The kernel's loop seems to have no iterations this time.";
  case Excuse::EndPointer:
    return "An end pointer is not translated along with its array.";
  case Excuse::MayBeVendorMemory:
    return "It may be memory from this device's own API, which ompxray cannot "
           "ask.";
  }
  return {};
}

std::string hostPointerFix(const Argument &Item, const PointerFacts &Facts) {
  const std::string Name = pointerName(Item);
  switch (Item.How) {
  case Route::ImplicitSection:
    return fmt::format("add map(tofrom: {}[0:N]) here, or map it earlier with "
                       "target enter data",
                       Name);
  case Route::ExplicitSection:
    return fmt::format("map {}[0:N] before this directive, or give the section "
                       "its length here",
                       Name);
  case Route::ValueCapture:
    return fmt::format("map {}[0:N] around the launch, with target data or "
                       "target enter data",
                       Name);
  case Route::ReferenceCapture:
    return fmt::format("capture {0} by value, or map {0} around the launch",
                       Item.Name ? Name : "it");
  case Route::ThisCapture:
    return "capture *this, or copy the members into locals and capture those";
  case Route::UseDevicePointer:
    return fmt::format("map {}[0:N] before this directive or on it", Name);
  default:
    return fmt::format(
        "{}pass omp_get_mapped_ptr({}, device), or take the "
        "address with use_device_ptr",
        Facts.Kind == PointerKind::Mapped ? "" : "map the data and ", Name);
  }
}

std::string fixOf(const Argument &Item, const Suspect &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  const std::string Name = pointerName(Item);
  if (Pointer.Because == Excuse::WorksOnLlvm)
    return isCapture(Item.How)
               ? "for those runtimes, capture a struct that holds the pointer"
               : fmt::format("add is_device_ptr({})", Name);
  if (Pointer.Because == Excuse::EndPointer)
    return "compute the end inside the kernel, from the start and the length";
  if (Facts.Kind == PointerKind::Freed)
    return "keep the memory until its last kernel has finished, or take the "
           "address again after remapping";
  if (Facts.Kind == PointerKind::OtherDevice)
    return Facts.Record
               ? fmt::format("add device({}) to the directive, or put the data "
                             "on device {} too",
                             Facts.Record->Device, Facts.DeviceNumber)
               : "launch on the device that owns the memory, or copy the data";
  if (Facts.isUsable(false))
    return fmt::format("{} is valid on the device already: drop the clause",
                       Name);
  if (Facts.On.hostAccess() == HostAccess::Missing)
    return "drop `requires unified_shared_memory` and map the data, or use a "
           "system with HMM or ATS";
  return hostPointerFix(Item, Facts);
}

} // namespace

std::string_view phraseOf(const Argument &Item) {
  switch (Item.How) {
  case Route::ImplicitSection:
    return Item.Implicit ? "used with no map clause" : "passed by value";
  case Route::ExplicitSection:
    return "a zero-length section";
  case Route::ValueCapture:
    return "captured by value";
  case Route::ReferenceCapture:
    return "captured by reference";
  case Route::UseDevicePointer:
    return "in use_device_ptr or use_device_addr";
  case Route::ThisCapture:
    return "captured to reach a member";
  case Route::Firstprivate:
    return "firstprivate";
  case Route::Word:
    return "passed as it is (is_device_ptr, or an integer)";
  case Route::Storage:
    return "in a map clause";
  case Route::PrivateCopy:
    return "a private copy";
  case Route::Scalar:
    break;
  }
  return "a scalar";
}

Finding explain(Evidence &Known, const Launch &Within, const Suspect &Pointer) {
  const Argument &Item = Within.Arguments[Pointer.Index];
  const PointerFacts &Facts = Pointer.Facts;
  Narrator Words(Known);
  Finding Found{.Kind = Pointer.Kind,
                .Level = Pointer.level(),
                .Title = titleOf(Within, Item, Pointer),
                .Variable = pathOf(Within, Item),
                .Value = Facts.Value,
                .Fix = fixOf(Item, Pointer)};
  Found.Details.push_back(
      fmt::format("{} {} {:#x}, {}", Found.Variable,
                  Item.How == Route::ReferenceCapture ? "is at" : "=",
                  Facts.Value, phraseOf(Item)));
  Words.locate(Found, *Within.Where, Within.DeviceNumber);
  const bool Unmapped = Facts.isHostAddress() && !Facts.Record;
  Found.Details.push_back(fmt::format("It is {}{}.", Words.address(Facts),
                                      Unmapped ? ", and not mapped" : ""));
  if (Unmapped && Facts.On.hostAccess() != HostAccess::Missing)
    Found.Details.push_back(Words.neighbourhood(Facts));
  Found.Details.push_back(outcomeOf(Within, Item, Pointer));
  if (Pointer.Because != Excuse::None)
    Found.Details.push_back(excuseOf(Known, Words, Pointer));
  return Words.finish(std::move(Found));
}

} // namespace ompxray
