#include "checks/NativeAdvice.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

std::string outcomeOf(const Launch &L, const BadPointer &Pointer) {
  const char *Effect =
      Pointer.Facts.Kind == PointerKind::Freed
          ? "Memory is misread or corrupted if the kernel uses it."
          : "The GPU faults if the kernel uses it.";
  if (Pointer.Facts.Kind != PointerKind::Mapped)
    return Effect;
  return fmt::format("{} does not translate OpenMP's mappings. {}",
                     nameOf(L.On.Api), Effect);
}

std::string fixOf(const Launch &L, const BadPointer &Pointer) {
  const PointerFacts &Facts = Pointer.Facts;
  const Member *In = Pointer.Inside.get();
  if (Facts.Kind == PointerKind::Freed)
    return "keep the memory until its last kernel has finished";
  if (Facts.Kind == PointerKind::OtherDevice)
    return "launch on the device that owns the memory, enable peer access, or "
           "copy the data";
  if (Facts.Kind == PointerKind::Mapped) {
    const std::string Section =
        Facts.Record->Name ? Facts.Record->Name->Name : "p";
    return fmt::format(
        "launch inside `#pragma omp target data use_device_ptr({0})`, or pass "
        "omp_get_mapped_ptr({0}, device)",
        Section.substr(0, Section.rfind('[')));
  }
  if (In && In->Shape == SlotShape::Vtable)
    return "construct the object in a kernel, or make no virtual call on it";
  if (Facts.Kind == PointerKind::HostCode)
    return "take the function's address in device code";
  if (In && In->Shape == SlotShape::Capture && In->Path.ends_with("this"))
    return "capture *this, or copy the members into locals and capture those";
  if (In && In->Shape == SlotShape::Capture &&
      In->Of->Kind == TypeKind::Reference)
    return "capture it by value";
  return fmt::format("copy the data to memory from {0}Malloc, or allocate it "
                     "with {0}MallocManaged",
                     L.On.Api == Vendor::Cuda ? "cuda" : "hip");
}

} // namespace

Advice adviseOnNative(Describer &Words, const Launch &L,
                      const BadPointer &Pointer) {
  Advice Told;
  if (Pointer.Inside) {
    Told = adviseOnMember(Words, L, Pointer);
  } else {
    const Argument &Item = L.Arguments[Pointer.Index];
    Told.Title = titleFor(L, Pointer.Facts);
    Told.Variable = pathOf(L, Item);
    Told.Subject =
        fmt::format("{} = {:#x}{}", Told.Variable, Pointer.Facts.Value,
                    Item.Declared ? " (" + Item.Declared->Spelling + ")" : "");
  }
  if (L.isKernel())
    Told.Subject +=
        fmt::format(", passed to the {} kernel {}", nameOf(L.Where->Api),
                    L.Where->Recorded.Function);
  const bool Guessed =
      Pointer.Inside && Pointer.Inside->Shape == SlotShape::Guess;
  if (!Guessed)
    Told.Outcome = outcomeOf(L, Pointer);
  Told.Fix = (Guessed ? "if it is a pointer, " : "") + fixOf(L, Pointer);
  return Told;
}

} // namespace ompxray
