#include "remedies/RunFacts.h"

#include "model/HostHeap.h"
#include "source/Tokens.h"
#include "support/SafeRead.h"
#include "symbols/LlvmNames.h"

namespace ompxray {
namespace {

/// 0 if it cannot be read.
std::uint64_t integerAt(Address Where, std::uint64_t Size) {
  std::uint64_t Value = 0;
  return Size <= sizeof Value &&
                 safeRead(
                     Where,
                     std::as_writable_bytes(std::span(&Value, 1)).first(Size))
             ? Value
             : 0;
}

bool isInteger(const Type &Of) {
  return Of.Kind == TypeKind::Signed || Of.Kind == TypeKind::Unsigned;
}

} // namespace

remedy::HeapArray heapArrayAt(CheckContext &Ctx, Address Pointer) {
  const auto Object = TheHostHeap.containing(Pointer);
  if (!Object)
    return {};
  remedy::HeapArray Array{Object->Range.Size, Pointer - Object->Range.Begin};
  for (Place &Call :
       Ctx.Program.callsAt(TheHostHeap.allocatorOf(Object->Range.Begin)))
    if (Call.Line && !isInHeader(Call) && !Array.Allocator.Line)
      Array.Allocator = std::move(Call);
  return Array;
}

std::map<std::string, std::uint64_t> integersOf(CheckContext &Ctx,
                                                const Launch &L) {
  std::map<std::string, std::uint64_t> Found;
  for (const Argument &Item : L.Arguments) {
    const std::string Name =
        Item.Name || Item.Declared ? objectNameOf(L, Item) : "";
    if (Name.empty() || llvm_names::isGenerated(Name))
      continue;
    if ((Item.PassedAs == Route::Scalar || Item.PassedAs == Route::Word) &&
        (!Item.Declared || isInteger(*Item.Declared->Of) ||
         Item.Declared->Of->Kind == TypeKind::Reference))
      Found[normalized(Name)] = integerAt(addressOf(&Item.Value), Item.Size);
    if (const Type *Of = Item.PassedAs == Route::Storage
                             ? Ctx.Program.referentOf(Item)
                             : nullptr)
      for (const Field &Part : Of->Fields)
        if (isInteger(*Part.Of) && !Part.Name.empty())
          Found[normalized(
              Name +
              (Item.Declared->Of->Kind == TypeKind::Pointer ? "->" : ".") +
              Part.Name)] = integerAt(Item.Base + Part.Offset, Part.Size);
  }
  std::erase_if(Found, [](const auto &Entry) { return Entry.second == 0; });
  return Found;
}

const Argument *argumentFor(const Launch &L, const Allocation &Mapping) {
  const auto Found =
      std::ranges::find_if(L.Arguments, [&](const Argument &Item) {
        return Item.Name && Mapping.targetRange().contains(Item.Target);
      });
  return Found == L.Arguments.end() ? nullptr : &*Found;
}

ElementType elementTypeOf(CheckContext &Ctx, const Launch &L,
                          const BadPointer &Pointer) {
  const Declaration *Declared = Pointer.argumentIn(L).Declared;
  const Type *Of = Pointer.Inside ? Pointer.Inside->Of
                   : Declared     ? Declared->Of
                                  : nullptr;
  if (Of && Of->Kind == TypeKind::Reference)
    Of = &Ctx.Program.pointeeOf(*Of);
  if (!Of || Of->Kind != TypeKind::Pointer)
    return {};
  return {&Ctx.Program.pointeeOf(*Of),
          (Pointer.Inside ? Pointer.Inside->Spelling : Declared->Spelling)
              .starts_with("const ")};
}

std::string listItemFor(const Launch &L, const BadPointer &Pointer) {
  const Argument &Item = Pointer.argumentIn(L);
  if (L.isNative())
    return {};
  if (const Member *In = Pointer.Inside.get())
    return (In->Shape == SlotShape::Field ||
            (In->Shape == SlotShape::Descriptor && In->Of)) &&
                   !In->Closure && !In->InGlobal && In->Holder &&
                   In->Holder->From == Origin::Clause &&
                   In->Of->Kind == TypeKind::Pointer &&
                   In->Path.Text.find_first_of("[(") == std::string::npos
               ? In->Path.Text
               : "";
  const bool IsWrittenEmpty = Item.PassedAs == Route::ExplicitSection &&
                              Item.Empty == Emptiness::Written;
  return Item.Name && ((L.isKernel() && IsWrittenEmpty) ||
                       Item.PassedAs == Route::ImplicitSection ||
                       Item.PassedAs == Route::UseDevicePointer)
             ? Item.Name->Parts.Base
             : "";
}

} // namespace ompxray
