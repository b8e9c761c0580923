#include "explain/PointerAdvice.h"

#include "explain/ClauseAdvice.h"
#include "explain/Wording.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// The pointer to write in a fix: "s.p" for "s.p[:0]". It may be empty.
std::string pointerName(const Argument &Item) {
  if (!Item.Name)
    return Item.Declared ? Item.Declared->Name : "";
  return Item.PassedAs == Route::ExplicitSection ? Item.Name->Parts.Base
                                                 : Item.Name->Name;
}

std::string titleOf(const Launch &L, const Argument &Item,
                    const BadPointer &Pointer) {
  if (Pointer.Reason == Downgrade::WorksOnLlvm)
    return "device pointer passed as an unmapped section";
  if (Item.PassedAs == Route::UseDevicePointer)
    return "use_device_ptr finds no mapping";
  if (!L.isKernel() && Item.PassedAs == Route::ExplicitSection)
    return "zero-length section matches no mapping";
  if (Item.NullIfUnmapped)
    return "kernel receives null for an unmapped section";
  return titleFor(L, Pointer.Facts);
}

std::string outcomeOf(const Launch &L, const Argument &Item,
                      const BadPointer &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  if (Item.PassedAs == Route::UseDevicePointer)
    return Item.NullIfUnmapped
               ? "On this runtime the pointer is null inside the region."
               : "On this runtime it keeps that value inside the region.";
  if (Item.NullIfUnmapped)
    return "This runtime writes null into the device copy of the pointer.";
  if (!L.isKernel() && Item.PassedAs == Route::ExplicitSection)
    return "The clause maps nothing.";
  if (Facts.On.hostAccess() == HostAccess::Missing && Facts.isHostAddress())
    return "The program requires unified shared memory, so nothing is copied, "
           "but this GPU cannot read host memory.";
  if (Pointer.Reason == Downgrade::WorksOnLlvm)
    return "The kernel receives this address, and it works.";
  const char *Received =
      Facts.isHostAddress() ? "the host address" : "this address";
  const char *Effect =
      Facts.Kind == PointerKind::Freed
          ? "; using it reads or corrupts whatever is there now"
      : Pointer.Reason == Downgrade::WorksOnThisGpu ? ""
      : Facts.On.IsCpu ? "; on a GPU, using it faults"
                       : ", and faults if it uses it";
  return fmt::format(
      "{} {}{}.",
      Facts.Kind == PointerKind::Mapped
          ? "Such a pointer is not translated, so the kernel receives"
          : "The kernel receives",
      Received, Effect);
}

std::string hostPointerFix(Describer &Words, const Launch &L,
                           const BadPointer &Pointer) {
  const Vocabulary Language(L.Where);
  const Argument &Item = Pointer.argumentIn(L);
  const std::string Name = pointerName(Item);
  const auto Whole = [&] { return dataOfPointer(Words, L, Pointer, Name); };
  if (std::string Clause = newClauseFor(Words, L, Pointer); !Clause.empty())
    return Clause;
  switch (Item.PassedAs) {
  case Route::ImplicitSection:
    return Language.IsFortran && !Name.empty()
               ? fmt::format("add {} here, or map it earlier with {}",
                             mapClause(true, true, Name), Language.enterData())
               : fmt::format("map {}, here or earlier with {}", Whole(),
                             Language.enterData());
  case Route::ExplicitSection:
    return fmt::format(
        "map {} before this directive, or give the section its length here",
        Whole());
  case Route::ValueCapture:
    return fmt::format("map {} around the launch, with {} or {}", Whole(),
                       Language.dataRegion(), Language.enterData());
  case Route::ReferenceCapture:
    return fmt::format("capture {0} by value, or map {0} around the launch",
                       Item.Name ? Name : "it");
  case Route::ThisCapture:
    return "capture *this, or copy the members into locals and capture those";
  case Route::UseDevicePointer:
    return fmt::format("map {} before this directive or on it", Whole());
  default:
    return fmt::format(
        "{}pass {}, or take the address with {}",
        Pointer.Facts.Kind == PointerKind::Mapped ? "" : "map the data and ",
        Name.empty() ? "what omp_get_mapped_ptr returns"
                     : Language.mappedPointer(Name),
        Language.useDevice());
  }
}

/// The fixes that follow from what the address is, wherever the pointer is.
std::optional<std::string> fixForAddress(const BadPointer &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  if (Pointer.Reason == Downgrade::EndPointer)
    return "compute the end inside the kernel, from the start and the length";
  if (Facts.Kind == PointerKind::Freed)
    return "keep the memory until its last kernel has finished, or take the "
           "address again after remapping";
  if (Facts.Kind == PointerKind::OtherDevice)
    return Facts.Alloc
               ? fmt::format("add device({}) to the directive, or put the data "
                             "on device {} too",
                             Facts.Alloc->Device, Facts.DeviceNumber)
               : "launch on the device that owns the memory, or copy the data";
  if (Facts.On.hostAccess() == HostAccess::Missing)
    return "drop `requires unified_shared_memory` and map the data, or use a "
           "system with HMM or ATS";
  return std::nullopt;
}

std::string fixOf(Describer &Words, const Launch &L, const Argument &Item,
                  const BadPointer &Pointer) {
  const std::string Name = pointerName(Item);
  if (Pointer.Reason == Downgrade::WorksOnLlvm)
    return isCapture(Item.PassedAs)
               ? "for those runtimes, capture a struct that holds the pointer"
           : Name.empty() ? "list the pointer in is_device_ptr"
                          : fmt::format("add is_device_ptr({})", Name);
  if (Pointer.Facts.isUsable(false))
    return fmt::format("{} is valid on the device already: drop the clause",
                       Name.empty() ? "it" : Name);
  return hostPointerFix(Words, L, Pointer);
}

Advice adviseOnArgument(Describer &Words, const Launch &L,
                        const BadPointer &Pointer) {
  const Argument &Item = Pointer.argumentIn(L);
  const std::string Path = pathOf(L, Item);
  std::string Subject =
      fmt::format("{} {} {:#x}{}, {}", Path,
                  Item.PassedAs == Route::ReferenceCapture ? "at" : "=",
                  Pointer.Facts.Value,
                  Item.Declared ? " (" + Item.Declared->Spelling + ")" : "",
                  phraseOf(Item));
  if (isCapture(Item.PassedAs) && Item.Declared)
    Subject +=
        " in the lambda " +
        Words.at(
            "captured",
            Words.Ctx.Program.referentOf(L.Arguments[Item.Parent])->Declared);
  return {titleOf(L, Item, Pointer), Subject, outcomeOf(L, Item, Pointer),
          fixOf(Words, L, Item, Pointer)};
}

} // namespace

std::string_view phraseOf(const Argument &Item) {
  switch (Item.PassedAs) {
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
    return "captured for a member";
  case Route::Firstprivate:
    return "firstprivate";
  case Route::DevicePointer:
    return "declared to be a device address";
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

void describe(DiagnosticBuilder &Out, const UnusablePointer &Facts) {
  const auto &[L, Pointer] = Facts;
  const PointerFacts &Target = Pointer.Facts;
  const bool Native = L.isNative();
  const Advice Parts = Native           ? adviseOnNative(Out, L, Pointer)
                       : Pointer.Inside ? adviseOnMember(Out, L, Pointer)
                                        : adviseOnArgument(Out, L, Pointer);
  Out.headline(Parts.Title, Pointer.path(L), Target.Value);
  Out.detail(Parts.Subject);
  Out.locate(*L.Where, L.DeviceNumber);
  const bool Unmapped = !Native && Target.isHostAddress() && !Target.Alloc;
  Out.detail("It is {}{}.", Out.address(Target),
             Unmapped ? ", and not mapped" : "");
  if (Unmapped && Target.On.hostAccess() != HostAccess::Missing)
    Out.detail(Out.neighbourhood(Target));
  Out.detail(Parts.Outcome);
  Out.Result.Fix =
      Native ? Parts.Fix : fixForAddress(Pointer).value_or(Parts.Fix);

  if (Pointer.Reason == Downgrade::MappedEmpty) {
    const Site *Mapped = Out.Ctx.Tables.lock()->findEmptySection(Target.Value);
    Out.detail(fmt::runtime(Out.downgradeReason()), Out.at("mapped", Mapped));
  } else if (Pointer.Reason != Downgrade::None) {
    Out.detail(Out.downgradeReason());
  } else if (L.isKernel() && !Native) {
    Out.Result.Doubt = "The kernel may never use this pointer. Only a rebuild "
                       "with ompxray-cc can tell.";
  }
}

} // namespace ompxray
