// Words the finding for a pointer that a CUDA or HIP kernel gets.
#include "explain/PointerAdvice.h"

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
  if (Facts.IsRegisteredElsewhere)
    return "pass the address that hipHostGetDevicePointer gives for this "
           "registered memory";
  if (Facts.Kind == PointerKind::Mapped)
    return fmt::format(
        "launch inside `#pragma omp target data use_device_ptr({0})`, or pass "
        "omp_get_mapped_ptr({0}, device)",
        Facts.Alloc->Name ? Facts.Alloc->Name->Parts.Base : "p");
  if (In && In->Shape == SlotShape::Vtable)
    return "construct the object in a kernel, or make no virtual call on it";
  if (Facts.Kind == PointerKind::HostCode)
    return "take the function's address in device code";
  if (In && In->Shape == SlotShape::Capture && In->Name == "this")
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
  Advice Parts;
  if (Pointer.Inside) {
    Parts = adviseOnMember(Words, L, Pointer);
  } else {
    const Argument &Item = Pointer.argumentIn(L);
    Parts.Title = titleFor(L, Pointer.Facts);

    Parts.Subject =
        fmt::format("{} = {:#x}{}", pathOf(L, Item), Pointer.Facts.Value,
                    Item.Declared ? " (" + Item.Declared->Spelling + ")" : "");
  }
  if (L.isKernel())
    Parts.Subject +=
        fmt::format(", passed to the {} kernel {}", nameOf(L.Where->Api),
                    L.Where->Recorded.Function);
  const bool Guessed =
      Pointer.Inside && Pointer.Inside->Shape == SlotShape::Guess;
  if (!Guessed)
    Parts.Outcome = outcomeOf(L, Pointer);
  Parts.Fix = (Guessed ? "if it is a pointer, " : "") + fixOf(L, Pointer);
  return Parts;
}

} // namespace ompxray
