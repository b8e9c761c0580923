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
  return Pointee.Is == Type::Kind::Opaque ||
         Pointee.Is == Type::Kind::Character || Pointee.Name == "_IO_FILE" ||
         Pointee.Name.starts_with("basic_");
}

bool hasInlineData(const Type &Record) {
  constexpr std::uint64_t Bulk = 1024;
  return std::ranges::any_of(Record.Fields, [](const Field &Part) {
    return Part.Size >= Bulk && !Part.Of->HasPointers;
  });
}

Excuse excuseOfGuess(const PointerFacts &Facts, Surroundings Around) {
  // Padding can hold half of an old address, which lands in no heap object.
  const bool IsData = Facts.Kind == PointerKind::HostStack ||
                      (Facts.Kind == PointerKind::HostHeap &&
                       (Facts.Extent.Size || !TheHostHeap.isOn()));
  const bool Likely = Facts.Kind == PointerKind::Mapped
                          ? !Around.BesideTwin
                          : IsData && !Around.BesideValid;
  return Around.IsInput && Likely ? Excuse::None : Excuse::Guess;
}

/// The idiom `target is_device_ptr(d) { s.p = d; }` attaches by hand.
bool mayBeAssigned(Symbols &Program, const Launch &Within,
                   const Suspect &Pointer) {
  const Type *Of = Pointer.Inside->Of;
  if (!Within.IsSerial || !Of || !Pointer.Inside->Holder)
    return false;
  return std::ranges::any_of(Within.Arguments, [&](const Argument &Item) {
    if (Item.How == Route::DevicePointer)
      return Item.Declared &&
             &Program.pointeeOf(*Item.Declared->Of) == &Program.pointeeOf(*Of);
    return Item.Position != Argument::None && Item.Target &&
           Pointer.Facts.Kind == PointerKind::Mapped &&
           Pointer.Facts.Extent.contains(Item.Value) &&
           &Item != &Within.Arguments[Pointer.Index];
  });
}

/// Lists and trees are put on a device a node at a time, by serial kernels.
bool mayBeLinkedLater(Symbols &Program, const Launch &Within,
                      const Suspect &Pointer) {
  const Member &Link = *Pointer.Inside;
  if (!Within.IsSerial || !Link.Of || !Link.Holder || Link.InGlobal ||
      Link.Holder->CreatedAt == Within.Where || Pointer.Facts.Record ||
      !Pointer.Facts.isHostAddress())
    return false;
  const Type &Node = Program.pointeeOf(*Link.Of);
  return Link.Holder->Size == Node.Size &&
         &Node == referentOf(Program, Within.Arguments[Pointer.Index]);
}

} // namespace

Excuse excuseInObject(Symbols &Program, const Slot &At,
                      const PointerFacts &Facts, Surroundings Around) {
  if (At.Shape == SlotShape::Guess)
    return excuseOfGuess(Facts, Around);
  if (At.InUnion)
    return At.Shape == SlotShape::Container ? Excuse::Bookkeeping
                                            : Excuse::InUnion;
  if (Around.Named || At.Shape == SlotShape::Capture)
    return Excuse::None;
  if (At.Shape == SlotShape::Vtable || At.InString ||
      Facts.Kind == PointerKind::HostCode)
    return Excuse::Bookkeeping;
  if (Facts.Kind == PointerKind::Mapped)
    return Around.BesideTwin ? Excuse::HostMirror : Excuse::None;
  if (Facts.Kind == PointerKind::Unknown)
    return Excuse::MayBeUnset;
  if (Around.IsLongLived && Facts.isHostAddress() && At.Of &&
      At.Of->Is == Type::Kind::Reference &&
      !Program.pointeeOf(*At.Of).Fields.empty() &&
      Program.pointeeOf(*At.Of).Is != Type::Kind::Container)
    return Excuse::UnnamedReference;
  if (Around.BesideValid)
    return Excuse::BesideDevicePointers;
  if (At.Record && hasInlineData(*At.Record))
    return Excuse::BesideInlineData;
  return !Around.IsRoot && Facts.isHostAddress() && isBookkeeping(Program, At)
             ? Excuse::Bookkeeping
             : Excuse::None;
}

Excuse excuseInLaunch(Evidence &Known, const Launch &Within,
                      const Suspect &Pointer) {
  if (Pointer.Because != Excuse::None)
    return Pointer.Because;
  if (mayBeAssigned(Known.Program, Within, Pointer))
    return Excuse::MayBeAssigned;
  const Excuse General = generalExcuse(Known, Within, Pointer.Facts);
  return General == Excuse::None &&
                 mayBeLinkedLater(Known.Program, Within, Pointer)
             ? Excuse::MayBeLinkedLater
             : General;
}

} // namespace ompxray
