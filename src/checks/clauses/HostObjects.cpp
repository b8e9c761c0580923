#include "checks/clauses/HostObjects.h"

#include "model/HostHeap.h"
#include "support/Hash.h"
#include "support/LoadedObjects.h"
#include "support/ThreadLocal.h"
#include "symbols/CallStack.h"
#include "symbols/LlvmNames.h"

namespace ompxray {
namespace {

/// Searches cost more than mapping does, and loops repeat them.
struct RecentAnswers {
  struct Answer {
    std::size_t Question = 0;
    std::optional<HostObject> Object;
  };

  Address LastHeapObject = 0;
  std::array<Answer, 64> Others;
};

/// An array that the section names itself: its type has the extent.
std::optional<AddressRange> namedArray(Symbols &Program, const Site &Where,
                                       const MapItem &Item) {
  if (Item.Name->Parts.HasMember)
    return std::nullopt;
  const std::string &Name = Item.Name->Parts.Root;
  std::optional<Declaration> Declared;
  // Guess: a parameter with clang's name for an extent, "vla", precedes a
  // variable-length array, which is declared as one row. If clang names extents
  // otherwise, that row counts as the whole array, and an overrun is reported
  // wrongly.
  bool AfterExtent = false;
  for (const Declaration &Parameter : Program.parametersOf(Where)) {
    if (Parameter.Name == Name && !AfterExtent)
      Declared = Parameter;
    AfterExtent = Parameter.Name == llvm_names::ArrayExtent ||
                  (AfterExtent && Parameter.Name != Name);
  }
  if (!Declared)
    Declared = Program.variableOf(Where, Name, Item.Name->Declared.Line);
  if (!Declared)
    return std::nullopt;
  const Type *Of = Declared->Of;
  if (Of->Kind == TypeKind::Reference)
    Of = &Program.pointeeOf(*Of);
  if (Of->Kind != TypeKind::Array || Of->Size == 0 || Of->HasPointers)
    return std::nullopt;
  return AddressRange{Item.Base, Of->Size};
}

std::optional<HostObject> localObjectOf(Symbols &Program, const Site &Where,
                                        const MapItem &Item) {
  std::optional<AddressRange> Range = namedArray(Program, Where, Item);
  // A single object may be a temporary, which debug information leaves out, in
  // the stack slot of a variable that is not in use yet.
  if (!Range && Item.Name->Parts.Length != "1")
    if (const auto Frame = frameHolding(Item.Section.Begin))
      Range = Program.stackVariableAt(*Frame, Item.Section.Begin);
  return Range ? std::optional(HostObject{HostObjectKind::Local, *Range})
               : std::nullopt;
}

std::optional<HostObject> search(CheckContext &Ctx, const Site &Where,
                                 const MapItem &Item) {
  const Address Begin = Item.Section.Begin;
  // A variable that is mapped whole cannot be overrun.
  const bool IsSection = Item.Name && (Item.Name->Parts.IsSubscripted ||
                                       Item.Name->Name.ends_with(')'));
  if (Ctx.Stacks.contains(Begin))
    return IsSection ? localObjectOf(Ctx.Program, Where, Item) : std::nullopt;
  if (findLoadedSegment(Begin)) {
    const auto Global =
        IsSection || !Item.Name ? Ctx.Program.symbolAt(Begin) : std::nullopt;
    return Global ? std::optional(
                        HostObject{HostObjectKind::Global, Global->Range})
                  : std::nullopt;
  }
  // A section can also begin outside the object that its pointer starts.
  auto Heap = TheHostHeap.containing(Begin);
  if (!Heap)
    Heap = TheHostHeap.startingAt(Item.Base);
  return Heap ? std::optional(HostObject{HostObjectKind::Heap, Heap->Range})
              : std::nullopt;
}

std::optional<HostObject> find(CheckContext &Ctx, const Site &Where,
                               const MapItem &Item) {
  RecentAnswers &Recent = ThreadLocal<RecentAnswers>::get();
  const Address Begin = Item.Section.Begin;
  for (const Address Start : {Begin, Item.Base, Recent.LastHeapObject})
    if (const auto Heap = TheHostHeap.startingAt(Start);
        Heap && Heap->Range.contains(Begin))
      return HostObject{HostObjectKind::Heap, Heap->Range};

  // An old answer can show a section to be fine, but an overrun is looked up
  // again.
  const std::size_t Question =
      hashOf(&Where, Item.Ordinal, Item.Base, Begin >> 12);
  RecentAnswers::Answer &Old = Recent.Others[Question % Recent.Others.size()];
  if (Old.Question == Question &&
      (!Old.Object || Old.Object->Range.contains(Item.Section)))
    return Old.Object;
  const auto Object = search(Ctx, Where, Item);
  if (Object && Object->Kind == HostObjectKind::Heap)
    Recent.LastHeapObject = Object->Range.Begin;
  else
    Old = {Question, Object};
  return Object;
}

} // namespace

std::optional<HostObject> hostObjectOf(CheckContext &Ctx, const Site &Where,
                                       const MapItem &Item) {
  const auto Object = find(Ctx, Where, Item);
  if (Object && Object->Kind == HostObjectKind::Heap)
    TheHostHeap.watch(Object->Range.Begin);
  return Object;
}

} // namespace ompxray
