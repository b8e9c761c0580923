#include "checks/pointers/Signature.h"

#include <algorithm>

namespace ompxray {
namespace {

/// For each parameter, the argument that it declares, or null. flang omits
/// parameters, so there the names decide.
std::vector<const Argument *>
matchParameters(const Launch &Sample,
                const std::vector<Declaration> &Parameters) {
  std::vector<const Argument *> Passed;
  for (const Argument &Item : Sample.Arguments)
    if (Item.Position != Argument::None)
      Passed.push_back(&Item);
  // A compiler's own arguments come last, and may have no declaration.
  while (Passed.size() > Parameters.size() && !Passed.back()->Name &&
         Passed.back()->PassedAs == Route::Scalar)
    Passed.pop_back();
  if (Passed.size() == Parameters.size() && !Sample.Where->IsFortran)
    return Passed;

  std::vector<const Argument *> Matches(Parameters.size());
  for (const Argument *Item : Passed)
    for (std::size_t Index = 0; Index < Parameters.size(); ++Index)
      if (Sample.Where->IsFortran && Item->Name &&
          Item->Name->Parts.Root == Parameters[Index].Name)
        Matches[Index] = Item;
  return Matches;
}

/// For a kernel with no host version, which -fopenmp-offload-mandatory omits
/// and the optimizer can empty: the variable that the item names.
std::optional<Declaration> declarationByName(Symbols &Program,
                                             const Launch &Sample,
                                             const Argument &Item) {
  if (!Item.Name || Item.PassedAs == Route::Scalar)
    return std::nullopt;
  const ListItem &Parts = Item.Name->Parts;
  const std::string &Name = Parts.Root;
  const bool IsWhole = Name == Item.Name->Name &&
                       std::ranges::count(Sample.Arguments, Item.Ordinal,
                                          &Argument::Parent) == 0;
  // A member's item has the member's line, not its object's.
  const bool NamesVariable =
      !Parts.HasMember && Name != "this" && (IsWhole || Parts.IsSubscripted);
  auto Found = Program.variableOf(*Sample.Where, Name,
                                  NamesVariable ? Item.Name->Declared.Line : 0);
  if (!Found)
    Found = Program.globalAt(Item.Base, Sample.Where->ReturnAddress);
  // flang 19 declares every derived type as an integer.
  if (Found && IsWhole && !Found->Of->isPointer() && Found->Of->Size &&
      Found->Of->Size != Item.Size)
    return std::nullopt;
  // map(p) is the pointer itself, which its declaration would not say.
  if (Found && IsWhole && Item.PassedAs == Route::Storage &&
      Found->Of->Kind == TypeKind::Pointer)
    return std::nullopt;
  return Found;
}

const Field *fieldAt(const Type *Closure, std::uint64_t Offset) {
  if (!Closure)
    return nullptr;
  const auto Found = std::ranges::find(Closure->Fields, Offset, &Field::Offset);
  return Found == Closure->Fields.end() ? nullptr : &*Found;
}

std::optional<Route> settledRoute(Symbols &Program, const Argument &Item) {
  const Type &Of = *Item.Declared->Of;
  if (Item.PassedAs == Route::ThisCapture && !Of.isPointer())
    return Route::Scalar; // The capture is *this.
  if (Item.PassedAs != Route::Word || Of.Kind == TypeKind::Opaque ||
      (Of.IsFortran && Of.Kind == TypeKind::Record))
    return std::nullopt;
  // A reference to a word may be firstprivate, or has_device_addr.
  if (Of.Kind == TypeKind::Reference && Program.pointeeOf(Of).Size == 8 &&
      Program.pointeeOf(Of).Kind < TypeKind::Pointer)
    return std::nullopt;
  return Of.isPointer() ? Route::DevicePointer : Route::Scalar;
}

bool mayLeadToPointers(Symbols &Program, const Launch &Sample,
                       const Argument &Item) {
  if (Item.Name && Item.Name->HasOnlyNumbers)
    return false;
  const Type *Of = Program.referentOf(Item);
  if (!Of || !Of->HasPointers || Of->Kind != TypeKind::Closure)
    return Of ? Of->HasPointers
              : Item.Position != Argument::None &&
                    Item.PassedAs != Route::Scalar;
  return std::ranges::any_of(Of->Fields, [&](const Field &Part) {
    const auto IsItsCapture = [&](const Argument &Other) {
      return isCapture(Other.PassedAs) && Other.Base == Item.Base + Part.Offset;
    };
    return Part.Of->HasPointers &&
           (!Part.Of->isPointer() ||
            std::ranges::none_of(Sample.Arguments, IsItsCapture));
  });
}

} // namespace

Signature::Signature(Symbols &Program, const Launch &Sample,
                     std::vector<Declaration> Declared)
    : Parameters(std::move(Declared)),
      HasTripCount(Program.launchesCombinedLoop(*Sample.Where)) {
  std::vector<Argument> Typed = Sample.Arguments;
  const std::vector<const Argument *> Matches =
      matchParameters(Sample, Parameters);
  for (std::size_t Index = 0; Index < Matches.size(); ++Index)
    if (Matches[Index])
      Typed[Matches[Index]->Ordinal].Declared = &Parameters[Index];
  for (Argument &Item : Typed) {
    if (Item.Ordinal < static_cast<int>(ByOrdinal.size()))
      break; // What mappers added differs from launch to launch.
    if ((Parameters.empty() || (Sample.Where->IsFortran && !Item.Declared)) &&
        Item.Position != Argument::None)
      if (auto Found = declarationByName(Program, Sample, Item))
        Item.Declared = &Variables.emplace_back(std::move(*Found));
    if (isCapture(Item.PassedAs) && Item.Parent != Argument::None) {
      const Argument &Closure = Typed[Item.Parent];
      Item.Declared =
          fieldAt(Program.referentOf(Closure), Item.Base - Closure.Base);
    }
    ByOrdinal.push_back({Item.Declared, Item.Declared
                                            ? settledRoute(Program, Item)
                                            : std::nullopt});
    ByOrdinal.back().MayLeadToPointers =
        mayLeadToPointers(Program, Sample, Item);
    Untyped |= Item.Position != Argument::None && !Item.Declared &&
               ByOrdinal.back().MayLeadToPointers &&
               (Item.PassedAs != Route::Storage || !Item.Size ||
                Item.Size >= sizeof(Address));
  }
}

void Signature::applyTo(Launch &L) const {
  L.LoopIsEmpty &= HasTripCount;
  const std::size_t Count = std::min(ByOrdinal.size(), L.Arguments.size());
  for (std::size_t Index = 0; Index < Count; ++Index) {
    Argument &Item = L.Arguments[Index];
    Item.Declared = ByOrdinal[Index].Declared;
    Item.PassedAs = ByOrdinal[Index].PassedAs.value_or(Item.PassedAs);
    Item.MayLeadToPointers = ByOrdinal[Index].MayLeadToPointers;
  }
}

} // namespace ompxray
