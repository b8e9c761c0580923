#include "frontends/libgomp/Items.h"

#include "GccHooks.h"
#include "frontends/libgomp/Descriptors.h"
#include "frontends/libomptarget/abi/FortranArrays.h"
#include "support/SafeRead.h"

namespace ompxray::gomp {
namespace {

bool setsPointer(unsigned Kind) {
  return Kind == Pointer || Kind == AlwaysPointer ||
         Kind == PointerToZeroLength || Kind == AttachPointer ||
         Kind == AttachZeroLength;
}

bool isStruct(unsigned Kind) {
  return Kind == Struct || Kind == UnorderedStruct;
}

/// 0 where it cannot be read.
Address wordAt(Address Slot) {
  Address Value = 0;
  return safeRead(Slot, as_writable_bytes(std::span(&Value, 1))) ? Value : 0;
}

/// The map type of an item with data. Empty for any other kind.
std::optional<std::uint64_t> mapTypeOf(unsigned Kind, Operation Of) {
  const std::uint64_t Copies =
      (Kind & CopiesTo ? abi::To : 0UL) | (Kind & CopiesFrom ? abi::From : 0UL);
  switch (Kind) {
  case PresentOnly:
    return abi::Present;
  case Delete:
  case DeleteZeroLength:
    return abi::Delete;
  case Release:
  case ZeroLength:
    return 0;
  case UseDeviceIfPresent:
    return std::nullopt;
  default:
    break;
  }
  switch (Kind & ~(CopiesTo | CopiesFrom)) {
  case Alloc:
    return Copies;
  case AlwaysCopies:
    return Copies | abi::Always;
  case ImplicitMap:
    return Copies | abi::Implicit;
  case AlwaysIfPresent:
    return Copies | abi::Always | abi::Present;
  case Forced:
    return Copies | (Of == Operation::Update ? abi::Present
                     : Of == Operation::Exit ? abi::Delete
                                             : 0UL);
  default:
    return std::nullopt;
  }
}

class Decoder {
public:
  Decoder(const MapArrays &Arrays, const Directive &Source)
      : Arrays(Arrays), Source(Source), Where(Source.Where) {}

  DecodedItems decode(bool IsStructured);

private:
  unsigned kindAt(std::size_t Index) const {
    return Index < Arrays.Count ? Arrays.Kinds[Index] & 0xff
                                : unsigned{FirstprivateWord};
  }
  Address beginAt(std::size_t Index) const {
    return addressOf(Arrays.Begins[Index]);
  }
  const ItemDescription &descriptionAt(std::size_t Index) const {
    static const ItemDescription &None = *new ItemDescription;
    return Source.Items.size() == Arrays.Count ? Source.Items[Index] : None;
  }
  bool isDescriptorOfPrevious(std::size_t Index) const;
  std::uint64_t biasOf(std::size_t Index) const;
  void decodeValue(RawMapItem &Item) const;
  void decodeData(RawMapItem &Item, std::uint64_t Type) const;
  void joinMembers(std::size_t Head);
  void attach(std::size_t Index);

  const MapArrays &Arrays;
  const Directive &Source;
  const Site &Where;
  DecodedItems Out;
};

/// gfortran releases a descriptor as it would any data, right after the array.
bool Decoder::isDescriptorOfPrevious(std::size_t Index) const {
  return Where.IsFortran && Where.Kind == Operation::Exit && Index &&
         !(kindAt(Index) == CopiesFrom ||
           kindAt(Index) == (Forced | CopiesFrom)) &&
         (Arrays.Sizes[Index] == sizeof(Address) ||
          isSizeOfDescriptor(Arrays.Sizes[Index])) &&
         beginAt(Index - 1) - wordAt(beginAt(Index)) < std::uint64_t{1} << 36;
}

std::uint64_t Decoder::biasOf(std::size_t Index) const {
  const std::size_t Next = Index + 1 + (kindAt(Index + 1) == PointerSet);
  if (setsPointer(kindAt(Next)))
    return Arrays.Sizes[Next];
  const ItemDescription &Own = descriptionAt(Index);
  if (Own.BiasItem < 0)
    return Own.Bias;
  const Address Given = beginAt(Own.BiasItem);
  return kindAt(Own.BiasItem) == FirstprivateWord ? Given : wordAt(Given);
}

/// For what the kernel gets a copy of.
void Decoder::decodeValue(RawMapItem &Item) const {
  const ItemDescription &Own = descriptionAt(Item.Ordinal);
  const unsigned Kind = kindAt(Item.Ordinal);
  const bool IsWord = Kind == FirstprivateWord;
  if (Own.has(gcc::IsPointer) || Own.has(gcc::IsDeviceAddress) ||
      (Kind == DevicePointer && Item.Section.Size == sizeof(Address))) {
    Item.Base = IsWord ? Item.Base : wordAt(Item.Base);
    const bool IsDevices =
        Own.has(gcc::IsDeviceAddress) || Kind == DevicePointer;
    Item.Section = {Item.Base, IsDevices ? sizeof(Address) : 0};
    // Only a pointer with no clause is looked up.
    Item.Type |=
        IsWord || IsDevices || !Own.has(gcc::IsImplicit) ? abi::Literal : 0UL;
  } else if (IsWord || Own.has(gcc::IsScalar) || Kind == DevicePointer) {
    Item.Section.Size = 1;
    Item.Type |= abi::Literal;
  } else {
    Item.Type |= abi::Private | abi::To;
  }
}

void Decoder::decodeData(RawMapItem &Item, std::uint64_t Type) const {
  const std::size_t Index = Item.Ordinal;
  Item.Type |= Type;
  Item.Base -= biasOf(Index);
  if (kindAt(Index) == ZeroLength && (!Item.Name || !Source.IsRebuilt))
    Item.Type |= abi::Implicit;
  if (!Item.Section.Size) {
    Item.Type &= ~(abi::Present | abi::To | abi::From);
    Item.Type |= pluginVersion() == 1 ? abi::NullifyIfUnmapped : 0UL;
    // An array of no elements is no pointer that could be used.
    Item.IsCompilersOwn = Where.IsFortran;
  }
  if (Where.IsFortran && kindAt(Index + 1) == PointerSet && beginAt(Index + 1))
    if (const auto Array = descriptorOf(
            *pointerTo<const gcc::ArrayDescriptor>(beginAt(Index + 1)));
        Array.Data == Item.Base)
      announceBounds(Array.Data, {Array.Dimensions, Array.Rank});
}

/// A kernel reaches all members through one pointer, so they are one mapping
/// here, although libgomp lists each.
void Decoder::joinMembers(std::size_t Head) {
  RawMapItem &Parent = Out.All[Head];
  const auto Members = std::span(Out.All).subspan(Head + 1, Arrays.Sizes[Head]);
  Parent.Section = {};
  Parent.From = Origin::AttachedPointer;
  for (RawMapItem &Member : Members) {
    const bool IsDescriptor = kindAt(Member.Ordinal) == PointerSet;
    const AddressRange Bytes{beginAt(Member.Ordinal),
                             Arrays.Sizes[Member.Ordinal]};
    Parent.Section = Parent.Section.hull(Bytes);
    if (IsDescriptor)
      Member = {Bytes.Begin, Bytes, abi::To,
                Member.Name, false, Member.Ordinal};
    else if (std::ranges::find(Out.AttachedSlots, Bytes.Begin) ==
             Out.AttachedSlots.end())
      Parent.From = Origin::Clause;
    Member.Base = Parent.Base;
    Member.Type = (Member.Type & ~abi::Parameter) | std::uint64_t{Head + 1}
                                                        << 48;
  }
}

/// The data that a pointer is set to is no parameter of the kernel, if that
/// pointer lies in an object of the program's.
void Decoder::attach(std::size_t Index) {
  if (kindAt(Index) == Pointer || !Index)
    return;
  RawMapItem &Data =
      Out.All[Index - 1 - (Index > 1 && kindAt(Index - 1) == PointerSet)];
  if (!Data.usesTable() || Data.parent() >= 0 ||
      isStruct(kindAt(Data.Ordinal)) || Data.Section.contains(beginAt(Index)))
    return;
  Data.Type &= ~abi::Parameter;
  if (Data.Ordinal + 1 == static_cast<int>(Index))
    Out.All[Index] = {beginAt(Index), {Data.Section.Begin, sizeof(Address)},
                      abi::Attach,    Data.Name,
                      false,          static_cast<int>(Index)};
}

DecodedItems Decoder::decode(bool IsStructured) {
  for (std::size_t Index = 0; Index < Arrays.Count; ++Index) {
    const ItemDescription &Own = descriptionAt(Index);
    const unsigned Kind = kindAt(Index);
    RawMapItem &Item = Out.All.emplace_back(RawMapItem{
        .Base = beginAt(Index),
        .Section = {beginAt(Index), Arrays.Sizes[Index]},
        .Type = (Where.Kind == Operation::Launch ? abi::Parameter : 0UL) |
                (IsStructured ? abi::Hold : 0UL) |
                (Own.has(gcc::IsImplicit) ? abi::Implicit : 0UL),
        .Name = Own.Name,
        .Ordinal = static_cast<int>(Index)});
    const auto Type = mapTypeOf(Kind, Where.Kind);
    if (Kind == FirstprivateWord ||
        (Item.Base && (Kind == Firstprivate || Kind == DevicePointer ||
                       Own.has(gcc::IsPrivateCopy)))) {
      decodeValue(Item);
    } else if (Item.Base && (Kind == UseDevice || Kind == UseDeviceIfPresent)) {
      Item.Section.Size = 0;
      Item.Type |= abi::ReturnParameter;
      Out.DemandsPresence |= Kind == UseDevice;
    } else if (Item.Base && Type && !Own.has(gcc::IsCompilersOwn) &&
               !isDescriptorOfPrevious(Index)) {
      decodeData(Item, *Type);
    } else if (!isStruct(Kind) || !Item.Base) {
      Item.Type = abi::Literal;
      Item.IsCompilersOwn = true;
      if (setsPointer(Kind) && Item.Base) {
        Out.AttachedSlots.push_back(Item.Base);
        attach(Index);
      }
    }
  }
  for (std::size_t Index = 0; Index < Arrays.Count; ++Index)
    if (isStruct(kindAt(Index)) && beginAt(Index))
      joinMembers(Index);
  return std::move(Out);
}

} // namespace

std::vector<AddressRange> sectionsCopiedBack(const MapArrays &Arrays) {
  std::vector<AddressRange> Sections;
  for (std::size_t Index = 0; Index < Arrays.Count; ++Index)
    if (Arrays.Begins[Index] &&
        (mapTypeOf(Arrays.Kinds[Index] & 0xff, Operation::Exit).value_or(0) &
         abi::From))
      Sections.push_back(
          {addressOf(Arrays.Begins[Index]), Arrays.Sizes[Index]});
  return Sections;
}

DecodedItems decodeItems(const MapArrays &Arrays, const Directive &Source,
                         bool IsStructured) {
  return Decoder(Arrays, Source).decode(IsStructured);
}

} // namespace ompxray::gomp
