#include "checks/MemberVerdict.h"

#include "checks/Pointers.h"
#include "checks/Signature.h"
#include "model/HostHeap.h"

#include <algorithm>

namespace ompxray {
namespace {

/// Types that hold no numerical data, and that kernels seldom touch.
bool isBookkeeping(Symbols &Program, const Slot &At) {
  if (!At.Of)
    return At.Shape == SlotShape::Container;
  const Type &Pointee = Program.pointeeOf(*At.Of);
  return Pointee.Kind == TypeKind::Opaque ||
         Pointee.Kind == TypeKind::Character || Pointee.Name == "_IO_FILE" ||
         Pointee.Name.starts_with("basic_");
}

bool hasInlineData(const Type &Record) {
  constexpr std::uint64_t Bulk = 1024;
  return std::ranges::any_of(Record.Fields, [](const Field &Part) {
    return Part.Size >= Bulk && !Part.Of->HasPointers;
  });
}

Downgrade excuseOfGuess(const PointerFacts &Facts, Surroundings Around) {
  // Padding can hold half of an old address, which lands in no heap object.
  const bool IsData = Facts.Kind == PointerKind::HostStack ||
                      (Facts.Kind == PointerKind::HostHeap &&
                       (Facts.Extent.Size || !TheHostHeap.isOn()));
  const bool Likely = Facts.Kind == PointerKind::Mapped
                          ? !Around.BesideTwin
                          : IsData && !Around.BesideValid;
  return Around.IsInput && Likely ? Downgrade::None : Downgrade::Guess;
}

/// The idiom `target is_device_ptr(d) { s.p = d; }` attaches by hand.
bool mayBeAssigned(Symbols &Program, const Launch &L,
                   const BadPointer &Pointer) {
  const Type *Of = Pointer.Inside->Of;
  if (!L.IsSerial || !Of || !Pointer.Inside->Holder)
    return false;
  return std::ranges::any_of(L.Arguments, [&](const Argument &Item) {
    if (Item.PassedAs == Route::DevicePointer)
      return Item.Declared &&
             &Program.pointeeOf(*Item.Declared->Of) == &Program.pointeeOf(*Of);
    return Item.Position != Argument::None && Item.Target &&
           Pointer.Facts.Kind == PointerKind::Mapped &&
           Pointer.Facts.Extent.contains(Item.Value) &&
           &Item != &L.Arguments[Pointer.Index];
  });
}

/// Lists and trees are put on a device a node at a time, by serial kernels.
bool mayBeLinkedLater(Symbols &Program, const Launch &L,
                      const BadPointer &Pointer) {
  const Member &Link = *Pointer.Inside;
  if (!L.IsSerial || !Link.Of || !Link.Holder || Link.InGlobal ||
      Link.Holder->CreatedAt == L.Where || Pointer.Facts.Record ||
      !Pointer.Facts.isHostAddress())
    return false;
  const Type &Node = Program.pointeeOf(*Link.Of);
  return Link.Holder->Size == Node.Size &&
         &Node == referentOf(Program, L.Arguments[Pointer.Index]);
}

} // namespace

Downgrade excuseInObject(Symbols &Program, const Slot &At,
                         const PointerFacts &Facts, Surroundings Around) {
  if (At.Shape == SlotShape::Guess)
    return excuseOfGuess(Facts, Around);
  if (At.InUnion)
    return At.Shape == SlotShape::Container ? Downgrade::Bookkeeping
                                            : Downgrade::InUnion;
  if (Around.Named || At.Shape == SlotShape::Capture)
    return Downgrade::None;
  if (At.Shape == SlotShape::Vtable || At.InString ||
      Facts.Kind == PointerKind::HostCode)
    return Downgrade::Bookkeeping;
  if (Facts.Kind == PointerKind::Mapped)
    return Around.BesideTwin ? Downgrade::HostMirror : Downgrade::None;
  if (Facts.Kind == PointerKind::Unknown)
    return Downgrade::MayBeUnset;
  if (Around.IsLongLived && Facts.isHostAddress() && At.Of &&
      At.Of->Kind == TypeKind::Reference &&
      !Program.pointeeOf(*At.Of).Fields.empty() &&
      Program.pointeeOf(*At.Of).Kind != TypeKind::Container)
    return Downgrade::UnnamedReference;
  if (Around.BesideValid)
    return Downgrade::BesideDevicePointers;
  if (At.Record && hasInlineData(*At.Record))
    return Downgrade::BesideInlineData;
  return !Around.IsRoot && Facts.isHostAddress() && isBookkeeping(Program, At)
             ? Downgrade::Bookkeeping
             : Downgrade::None;
}

Downgrade excuseInLaunch(CheckContext &Ctx, const Launch &L,
                         const BadPointer &Pointer) {
  if (Pointer.Reason != Downgrade::None)
    return Pointer.Reason;
  if (mayBeAssigned(Ctx.Program, L, Pointer))
    return Downgrade::MayBeAssigned;
  const Downgrade General = generalExcuse(Ctx, L, Pointer.Facts);
  return General == Downgrade::None && mayBeLinkedLater(Ctx.Program, L, Pointer)
             ? Downgrade::MayBeLinkedLater
             : General;
}

} // namespace ompxray
