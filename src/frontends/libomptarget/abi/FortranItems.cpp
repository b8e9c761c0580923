#include "frontends/libomptarget/abi/FortranItems.h"

#include "frontends/libomptarget/abi/FortranArrays.h"

#include <algorithm>

namespace ompxray {
namespace {

bool couldDeclare(const Declaration &Parameter, const RawMapItem &Item) {
  const Type &Of = *Parameter.Of;
  if (Item.Name)
    return Item.Name->Parts.Root == Parameter.Name;
  if (Of.Kind == TypeKind::Record)
    return AddressRange{Item.Base, Of.Size}.contains(Item.Section);
  if (Of.IsDescriptor || descriptorAt(Item.Base))
    return Of.IsDescriptor && descriptorAt(Item.Base);
  return Of.Size == 0 || Of.Size == Item.Section.Size;
}

/// For each item, the parameter that declares it, or null. Versions differ in
/// which scalars they list, so the rest is matched in order from both ends, and
/// trusted where the two agree.
std::vector<const Declaration *>
matchParameters(std::span<const RawMapItem> Items,
                std::span<const Declaration> All) {
  std::vector<const RawMapItem *> Passed;
  for (const RawMapItem &Item : Items)
    if (Item.hasAny(abi::Parameter) && !Item.hasAny(abi::Literal))
      Passed.push_back(&Item);
  std::vector<const Declaration *> Parameters;
  for (const Declaration &Parameter : All)
    if (Parameter.Of->Kind >= TypeKind::Pointer ||
        std::ranges::equal(All, Passed,
                           [](const Declaration &Next, const RawMapItem *Item) {
                             return couldDeclare(Next, *Item);
                           }))
      Parameters.push_back(&Parameter);

  const auto Advance = [](auto &Next, const auto &End,
                          const Declaration *Wanted) {
    const auto Found =
        std::find_if(Next, End, [Wanted](const RawMapItem *Item) {
          return couldDeclare(*Wanted, *Item);
        });
    if (Found != End)
      Next = Found + 1;
    return Found == End ? nullptr : *Found;
  };
  std::vector<const RawMapItem *> FromFront;
  FromFront.reserve(Parameters.size());
  auto Forward = Passed.begin();
  for (const Declaration *Parameter : Parameters)
    FromFront.push_back(Advance(Forward, Passed.end(), Parameter));
  std::vector<const Declaration *> Matches(Items.size());
  auto Backward = Passed.rbegin();
  for (std::size_t Index = Parameters.size(); Index-- > 0;)
    if (const RawMapItem *Item =
            Advance(Backward, Passed.rend(), Parameters[Index]);
        Item && Item == FromFront[Index])
      Matches[Item->Ordinal] = Parameters[Index];
  return Matches;
}

/// "%inner%v" for the allocatable or pointer component at Offset; else empty.
std::string componentAt(const Type &Of, std::uint64_t Offset) {
  for (const Field &Part : Of.Fields) {
    if (Part.Of->IsDescriptor && Part.Offset == Offset)
      return "%" + Part.Name;
    if (Offset - Part.Offset < Part.Size)
      if (const std::string Inner = componentAt(*Part.Of, Offset - Part.Offset);
          !Inner.empty())
        return "%" + Part.Name + Inner;
  }
  return {};
}

bool attachesThrough(std::span<const RawMapItem> Items, Address Descriptor) {
  return std::ranges::any_of(Items, [Descriptor](const RawMapItem &Item) {
    return Item.hasAny(abi::PointerAndObject | abi::Attach) &&
           Item.Base == Descriptor;
  });
}

} // namespace

std::vector<std::string>
nameFortranItems(std::span<const RawMapItem> Items,
                 std::span<const Declaration> Parameters) {
  const std::vector<const Declaration *> Declared =
      matchParameters(Items, Parameters);
  std::vector<std::string> Names(Items.size());
  const auto NameOf = [&](int Index) {
    return Items[Index].Name ? Items[Index].Name->Name : Names[Index];
  };
  for (const RawMapItem &Item : Items) {
    const int Own = Item.Ordinal,
              Parent = Item.parent() < Own ? Item.parent() : -1;
    if (Item.Name || Item.hasAny(abi::Attach))
      continue;
    if (Declared[Own]) {
      Names[Own] = Declared[Own]->Name;
    } else if (Own && !Item.hasAny(abi::Parameter) &&
               (Parent >= 0 ||
                attachesThrough(Items, Items[Own - 1].Section.Begin))) {
      // An array's data comes right after its descriptor.
      Names[Own] = NameOf(Own - 1);
      if (Parent >= 0 && Declared[Parent] &&
          !Item.hasAny(abi::PointerAndObject))
        Names[Own] = Declared[Parent]->Name +
                     componentAt(*Declared[Parent]->Of,
                                 Item.Section.Begin - Items[Parent].Base);
    }
  }
  return Names;
}

bool isOnlyDescriptor(std::span<const RawMapItem> Items,
                      const RawMapItem &Item) {
  return !Item.hasAny(abi::MemberOf | abi::Attach) && Item.Section.Size &&
         attachesThrough(Items, Item.Section.Begin) &&
         Item.Section.Size <= sizeOfDescriptorAt(Item.Section.Begin);
}

} // namespace ompxray
