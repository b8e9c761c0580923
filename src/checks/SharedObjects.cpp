#include "checks/SharedObjects.h"

#include "model/HostHeap.h"
#include "support/LoadedObjects.h"

namespace ompxray {
namespace {

SharedObject sharedAt(AddressRange Range, HostObjectKind Kind, bool IsFreed) {
  return {{.Host = Range.Begin,
           .HostBase = Range.Begin,
           .Target = Range.Begin,
           .Size = Range.Size},
          Kind,
          IsFreed};
}

std::optional<SharedObject> sharedObjectFor(CheckContext &Ctx,
                                            const Argument &Item) {
  // The runtime, or we, may have got the program's old block since.
  if (const auto Heap = TheHostHeap.startingAt(Item.Value);
      Heap && Heap->OfRuntime && !Heap->OnDevice)
    return sharedAt({Item.Value, 1}, HostObjectKind::Heap, true);
  if (const auto Heap = sharedHeapObjectAt(Item.Value))
    return Heap->AsMapping.Host == Item.Value ? Heap : std::nullopt;
  if (findLoadedSegment(Item.Value)) {
    const auto Global = Ctx.Program.symbolAt(Item.Value);
    return Global && Global->Range.Begin == Item.Value && Global->Range.Size
               ? std::optional(
                     sharedAt(Global->Range, HostObjectKind::Global, false))
               : std::nullopt;
  }
  // A variable that is mapped whole has the size of its item.
  if (Item.PassedAs == Route::Storage && Item.Parent == Argument::None &&
      Item.Declared && Item.Name && !Item.Name->Parts.IsSubscripted &&
      !Item.Name->Parts.HasMember && Ctx.Stacks.contains(Item.Value))
    if (const Type *Of = Ctx.Program.referentOf(Item);
        Of && Of->Kind == TypeKind::Array && Of->Size == Item.Size)
      return sharedAt({Item.Value, Item.Size}, HostObjectKind::Local, false);
  return std::nullopt;
}

} // namespace

std::optional<SharedObject> sharedHeapObjectAt(Address Inside) {
  if (const auto Live = TheHostHeap.containing(Inside))
    return Live->OnDevice || Live->OfRuntime ||
                   TheHostHeap.isLibompCode(
                       TheHostHeap.allocatorOf(Live->Range.Begin))
               ? std::nullopt
               : std::optional(
                     sharedAt(Live->Range, HostObjectKind::Heap, false));
  return TheHostHeap.wasFreed(Inside)
             ? std::optional(sharedAt({Inside, 1}, HostObjectKind::Heap, true))
             : std::nullopt;
}

std::vector<SharedObject> sharedObjectsOf(CheckContext &Ctx, const Launch &L) {
  std::vector<SharedObject> Found;
  for (const Argument &Item : L.Arguments) {
    if (!Item.Value || (Item.Target && Item.Target != Item.Value) ||
        Item.PassedAs == Route::Word ||
        !(isPointer(Item.PassedAs) || Item.PassedAs == Route::Storage) ||
        std::ranges::any_of(Found, [&Item](const SharedObject &Known) {
          return Known.AsMapping.Host == Item.Value;
        }))
      continue;
    if (auto Object = sharedObjectFor(Ctx, Item)) {
      Object->AsMapping.Name = Item.Name;
      Object->AsMapping.CreatedAt = L.Where;
      Found.push_back(*Object);
    }
  }
  return Found;
}

} // namespace ompxray
