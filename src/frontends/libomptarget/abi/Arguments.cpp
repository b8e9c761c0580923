#include "frontends/libomptarget/abi/Arguments.h"

namespace ompxray {
namespace {

Route captureRoute(const RawMapItem &Item) {
  if (Item.Section.Begin == Item.Base)
    return Route::ThisCapture;
  return Item.Section.Size ? Route::ReferenceCapture : Route::ValueCapture;
}

Route literalRoute(const RawMapItem &Item) {
  if (Item.Section.Size == 0)
    return Route::Firstprivate;
  // Implicit literals are scalars, whose upper bytes can be anything.
  return Item.Section.Size == sizeof(void *) && !Item.hasAny(abi::Implicit)
             ? Route::Word
             : Route::Scalar;
}

Route routeOf(const RawMapItem &Item) {
  if (Item.IsCompilersOwn)
    return Route::Scalar;
  if (Item.isCapture())
    return captureRoute(Item);
  if (Item.hasAny(abi::Literal))
    return literalRoute(Item);
  if (Item.hasAny(abi::Attach))
    return Route::Scalar;
  if (Item.hasAny(abi::Private))
    return Route::PrivateCopy;
  if (Item.Section.Size != 0)
    return Route::Storage;
  if (Item.hasAny(abi::ReturnParameter))
    return Route::UseDevicePointer;
  // The data of an array that is empty, absent or not allocated.
  if (Item.IsFortran && !Item.hasAny(abi::Parameter))
    return Route::Scalar;
  // flang splits a descriptor into members, one of them empty.
  if (Item.hasAny(abi::MemberOf) && !Item.hasAny(abi::PointerAndObject))
    return Route::Scalar;
  // clang 19 passes firstprivate(p) as a section that is not implicit.
  const bool BareName = Item.Name && !Item.Name->Parts.IsSubscripted;
  return Item.hasAny(abi::Implicit) || (BareName && Item.Type == abi::Parameter)
             ? Route::ImplicitSection
             : Route::ExplicitSection;
}

Argument decode(const RawMapItem &Item, MappingTable &Table) {
  Argument Result{.PassedAs = routeOf(Item),
                  .Used = Item.hasAny(abi::Parameter),
                  .Implicit = Item.hasAny(abi::Implicit),
                  .CopiesBack = Item.hasAny(abi::From),
                  .Attached =
                      Item.hasAny(abi::PointerAndObject) && !Item.isCapture(),
                  .Ordinal = Item.Ordinal,
                  .Name = Item.Name,
                  .Base = Item.Base,
                  .Value = Item.Section.Begin,
                  .Size = Item.Section.Size};
  if (Result.PassedAs == Route::ThisCapture)
    Result.Value = *pointerTo<Address>(Item.Base);
  if (isTranslated(Result.PassedAs) || Result.PassedAs == Route::Storage)
    if (const Allocation *Entry = Table.lookup(Item.Section).Entry) {
      Result.Target = Entry->translate(Result.Value);
      if (!Item.Name && Item.IsFortran && Entry->hostRange() == Item.Section)
        Result.Name = Entry->Name;
    }
  if (Result.PassedAs == Route::ExplicitSection && !Result.Target)
    Result.Empty = !Item.Name                       ? Emptiness::Unknown
                   : Item.Name->Parts.Length == "0" ? Emptiness::Written
                                                    : Emptiness::Computed;
  Result.NullIfUnmapped =
      Item.hasAny(abi::NullifyIfUnmapped) || Result.Attached;
  return Result;
}

/// The storage argument that holds the pointer at Slot, or Argument::None.
int holderOf(const Launch &L, Address Slot) {
  for (std::size_t Index = 0; Index < L.Arguments.size(); ++Index) {
    const Argument &Other = L.Arguments[Index];
    if (Other.Position != Argument::None &&
        AddressRange{Other.Value, Other.Size}.contains(Slot))
      return static_cast<int>(Index);
  }
  return Argument::None;
}

} // namespace

void decodeArguments(std::span<const RawMapItem> Items, MappingTable &Table,
                     Launch &L) {
  std::vector<Argument> &Arguments = L.Arguments;
  Arguments.clear();
  int Position = 0;
  for (const RawMapItem &Item : Items) {
    Argument Next = decode(Item, Table);
    const int Count = static_cast<int>(Arguments.size());
    if (Next.Used)
      Next.Position = Position++;
    Next.Used |= Next.PassedAs == Route::UseDevicePointer;
    if (Item.parent() != Argument::None && Item.parent() < Count) {
      Next.Parent = Item.parent();
      Next.Used |= Arguments[Next.Parent].Used;
      Arguments[Next.Parent].CopiesBack |= Next.CopiesBack && !Next.Attached;
    }
    // Since LLVM 22, s.p[:0] is a free-standing section and then this item.
    if (Item.hasAny(abi::Attach) && Count > 0 &&
        Arguments.back().PassedAs == Route::ExplicitSection)
      Arguments.back().Used |=
          L.isKernel() && (holderOf(L, Item.Base) != Argument::None);
    Arguments.push_back(Next);
  }
}

} // namespace ompxray
