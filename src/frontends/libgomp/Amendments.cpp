#include "frontends/libgomp/Amendments.h"

#include "GccHooks.h"
#include "runtime/State.h"
#include "support/SafeRead.h"

#include <cstring>

namespace ompxray::gomp {
namespace {

bool attachesOrDetaches(unsigned Kind) {
  return Kind == AttachPointer || Kind == AttachZeroLength ||
         Kind == DetachPointer || Kind == FinalDetach;
}

} // namespace

std::optional<Allocation> AmendedItems::entryAt(AddressRange Host) const {
  const auto Tables = state().Tables.lock();
  const Allocation *Entry =
      Host.Begin ? Tables->table(DeviceNumber).lookup(Host).Entry : nullptr;
  return Entry ? std::optional(*Entry) : std::nullopt;
}

void AmendedItems::add(void *Begin, std::size_t Size, unsigned short Kind) {
  Begins.push_back(Begin);
  Sizes.push_back(Size);
  Kinds.push_back(Kind);
}

/// libgomp 12 ends the program for that, where it should do nothing.
bool AmendedItems::attachesNull(std::size_t Index) const {
  return attachesOrDetaches(kindAt(Index)) && beginAt(Index) &&
         !*pointerTo<const Address>(beginAt(Index));
}

/// GCC passes OpenACC's firstprivate scalar as a copyin, which would take the
/// device's value if the variable is present. And it does not look up a pointer
/// that has no clause. Null for any other item.
void *AmendedItems::privateCopyOf(std::size_t Index) {
  const ItemDescription *Item =
      Source.Items.size() == Given.Count ? &Source.Items[Index] : nullptr;
  if (!Item || !beginAt(Index) || !Item->has(gcc::IsPrivateCopy) ||
      Given.Sizes[Index] > sizeof Values[0] ||
      !(Item->has(gcc::IsScalar) ||
        (Item->has(gcc::IsPointer) && !entryAt({beginAt(Index), 1}))))
    return nullptr;
  void *Copy = std::memcpy(Values.emplace_back().data(), Given.Begins[Index],
                           Given.Sizes[Index]);
  if (Address &Value = *static_cast<Address *>(Copy);
      Item->has(gcc::IsPointer) && Item->has(gcc::IsImplicit))
    if (const auto Entry = entryAt({Value, 0}))
      Value = Entry->translate(Value);
  return Copy;
}

MapArrays AmendedItems::forLaunch() {
  for (std::size_t Index = 0; Index < Given.Count; ++Index) {
    const Address Begin = beginAt(Index);
    // libgomp finds no mapping for p once p[10:20] is mapped.
    const auto Section =
        kindAt(Index) == ZeroLength ? entryAt({Begin, 0}) : std::nullopt;
    if (attachesNull(Index))
      add(nullptr, 0, Given.Kinds[Index]);
    else if (void *Copy = privateCopyOf(Index))
      add(Copy, Given.Sizes[Index], (Given.Kinds[Index] & 0xff00) | CopiesTo);
    else if (Section && Begin < Section->Host &&
             kindAt(Index + 1) != AlwaysPointer)
      add(pointerTo(Section->translate(Begin)), 0, FirstprivateWord);
    else
      keep(Index);
  }
  return result();
}

// The program's own array is where libgomp answers use_device.
MapArrays AmendedItems::forDataRegion() {
  for (std::size_t Index = 0; Index < Given.Count; ++Index)
    if (attachesNull(Index))
      Given.Begins[Index] = nullptr;
  return Given;
}

bool AmendedItems::isAttached(Address Slot) const {
  const auto Holder = entryAt({Slot, 1});
  const Device On = state().Tables.lock()->device(DeviceNumber);
  Address Value = 0;
  const auto Bytes = as_writable_bytes(std::span(&Value, 1));
  return Holder &&
         (On.IsCpu ? safeRead(Holder->translate(Slot), Bytes)
                   : On.Backend &&
                         On.Backend->read(Holder->translate(Slot), Bytes)) &&
         Value != *pointerTo<const Address>(Slot) &&
         state().copyOf(&DeviceTables::findTarget, Value);
}

/// GCC maps and releases the member that a clause only attaches.
bool AmendedItems::holdsOnlyPointer(std::size_t Index) const {
  for (std::size_t Other = 0; Other < Given.Count; ++Other)
    if (attachesOrDetaches(kindAt(Other)) && beginAt(Other) == beginAt(Index))
      return (kindAt(Index) == PointerSet ||
              Given.Sizes[Index] == (kindAt(Other - 1) == PointerSet
                                         ? Given.Sizes[Other - 1]
                                         : sizeof(Address))) &&
             std::ranges::count(
                 std::array<unsigned, 4>{Alloc, PointerSet, Release, Delete},
                 kindAt(Index));
  return false;
}

/// OpenACC maps no pointer or descriptor for its own sake. It attaches one that
/// is present, and passes over one that is not. GCC maps them, even the local
/// one through which a procedure reaches its dummy argument; that would outlive
/// the procedure, and stand for whatever has its address next.
void AmendedItems::amendForOpenAcc(std::size_t Index) {
  const unsigned Kind = kindAt(Index);
  const Address Begin = beginAt(Index);
  const bool Enters = Source.Where.Kind == Operation::Enter;
  RawMapItem &Own = Decoded.All[Index];
  if (Kind == Pointer || attachesOrDetaches(Kind)) {
    // Later versions of GCC put the descriptor before the data.
    const std::size_t Set = Index > 1 && kindAt(Index - 2) == PointerSet &&
                                    beginAt(Index - 2) == Begin
                                ? Index - 2
                                : Index - 1;
    const bool HasDescriptor = kindAt(Set) == PointerSet,
               IsPresent = entryAt({Begin, 1}).has_value();
    if (!Begin || !*pointerTo<const Address>(Begin) ||
        (Kind == Pointer && !HasDescriptor))
      return;
    if (Enters && IsPresent && HasDescriptor)
      BoundsToSend.push_back(
          {Begin + sizeof(Address), Given.Sizes[Set] - sizeof(Address)});
    const bool IsNew = std::ranges::any_of(
        std::span(Decoded.All).first(Index), [Begin](const RawMapItem &Other) {
          return Other.usesTable() && Other.Section.contains(Begin);
        });
    if (Enters ? IsPresent || IsNew : isAttached(Begin))
      add(Given.Begins[Index], Given.Sizes[Index],
          Kind != Pointer
              ? Given.Kinds[Index]
              : std::uint16_t{Enters ? AttachPointer : DetachPointer});
    return;
  }
  bool IsDropped = Kind == PointerSet;
  if (Kind == Struct || Kind == UnorderedStruct) {
    IsDropped = true;
    for (std::size_t Member = Index + 1; Member <= Index + Given.Sizes[Index];
         ++Member)
      IsDropped &= holdsOnlyPointer(Member);
  } else if (Own.parent() >= 0) {
    IsDropped = !Decoded.All[Own.parent()].usesTable();
  } else if (!Enters) {
    IsDropped |= holdsOnlyPointer(Index);
  }
  if (!IsDropped)
    return keep(Index);
  Own.Type = abi::Literal;
  Own.IsCompilersOwn = true;
}

MapArrays AmendedItems::forDynamicData(Model Of) {
  for (std::size_t Index = 0; Index < Given.Count; ++Index)
    if (Of == Model::OpenAcc)
      amendForOpenAcc(Index);
    else if (!attachesNull(Index))
      keep(Index);
  return result();
}

} // namespace ompxray::gomp
