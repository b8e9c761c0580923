#include "explain/ClauseAdvice.h"

#include "explain/Elements.h"
#include "explain/Vocabulary.h"
#include "remedies/RunFacts.h"
#include "support/Demangle.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// The one integer of the launch that has the value Count, or else the one
/// product of two. Empty if there are none, or several.
/// Guess: the equal values are no accident. Advice says so, and gives the count
/// too.
std::string expressionFor(CheckContext &Ctx, const Launch &L,
                          std::uint64_t Count) {
  // Flags and steps have such values too.
  if (Count <= 2)
    return {};
  const auto Integers = integersOf(Ctx, L);
  std::vector<std::string> Names, Products;
  for (auto First = Integers.begin(); First != Integers.end(); ++First) {
    if (First->second == Count)
      Names.push_back(First->first);
    for (auto Second = First; Second != Integers.end(); ++Second)
      if (Count % First->second == 0 && Count / First->second == Second->second)
        Products.push_back(First->first + " * " + Second->first);
  }
  const auto &Best = Names.empty() ? Products : Names;
  return Best.size() == 1 ? Best[0] : "";
}

/// The object that a bad pointer leads into.
struct Extent {
  /// Without a type, AccessSize stands for the size of an element, but only if
  /// one of the launch's integers then has the length.
  Extent(CheckContext &Ctx, const Launch &L, const BadPointer &Pointer,
         std::uint64_t AccessSize = 0)
      : Element(elementTypeOf(Ctx, L, Pointer)) {
    if (const PointerFacts &Facts = Pointer.Facts;
        Facts.Extent.contains(Facts.Value)) {
      Bytes = Facts.Extent.Size;
      Offset = Facts.Value - Facts.Extent.Begin;
    }
    if (Element.Of && Element.Of->Size && Bytes % Element.Of->Size == 0)
      Count = Bytes / Element.Of->Size;
    if (Count)
      Length = expressionFor(Ctx, L, Count);
    else if (!Element.Of && AccessSize && Bytes % AccessSize == 0)
      Length = expressionFor(Ctx, L, Bytes / AccessSize);
    if (Bytes)
      Allocator = heapArrayAt(Ctx, Pointer.Facts.Value).Allocator;
  }

  /// "512 doubles, allocated at grid.c:12", "8 elements of type Cell" or "4096
  /// bytes".
  std::string phrase(Describer &Words) const {
    const std::string Where =
        Allocator.Line ? ", allocated " + Words.at("allocated", Allocator) : "";
    if (!Count)
      return countOf(Bytes, "byte") + Where;
    const std::string &Name = Element.Of->Name;
    for (const char *Noun : {"char", "short", "int", "long", "float", "double"})
      if (Name == Noun)
        return countOf(Count, Noun) + Where;
    return countOf(Count, "element") +
           (Name.empty() ? "" : " of type " + Name) + Where;
  }

  ElementType Element;
  /// 0 or empty if they are unknown.
  std::uint64_t Bytes = 0, Count = 0;
  /// Of the pointer in its object. A kernel may use what lies before it too.
  std::uint64_t Offset = 0;
  std::string Length;
  Place Allocator;
};

bool hasOwnClause(const Allocation &Mapping) {
  // clang names the mapping that an object's members share after the object.
  return Mapping.From == Origin::Clause && Mapping.Name && Mapping.CreatedAt &&
         Mapping.Name->Name != "this";
}

std::string itemOf(const Allocation &Mapping) {
  return isFortran(Mapping) ? withoutModule(Mapping.Name->Name)
                            : Mapping.Name->Name;
}

} // namespace

std::string dataOfPointer(Describer &Words, const Launch &L,
                          const BadPointer &Pointer, const std::string &Name) {
  if (L.Where->IsFortran && !Name.empty())
    return Name;
  const Extent Whole(Words.Ctx, L, Pointer);
  const std::string Subject = Name.empty() ? "the pointer" : Name;
  if (Whole.Offset)
    return fmt::format("the object that {} points {} into ({})", Subject,
                       countOf(Whole.Offset, "byte"), Whole.phrase(Words));
  return fmt::format("all that {} points to{}", Subject,
                     Whole.Bytes ? " (" + Whole.phrase(Words) + ")" : "");
}

std::string newClauseFor(Describer &Words, const Launch &L,
                         const BadPointer &Pointer,
                         const KernelAccess *Access) {
  const std::string Name = listItemFor(L, Pointer),
                    Where =
                        Access
                            ? "to the directive " +
                                  phraseOf(Words.Ctx.Program.locate(*L.Where))
                            : "here";
  const Extent Whole(Words.Ctx, L, Pointer, Access ? Access->Bytes.Size : 0);
  const PointerFacts &Facts = Pointer.Facts;
  if (Name.empty() || L.Where->IsFortran ||
      (!Whole.Count && Whole.Length.empty()) || Whole.Offset || Facts.Alloc ||
      !Facts.isHostAddress() || Facts.On.hostAccess() == HostAccess::Missing)
    return {};
  const std::string Section = fmt::format(
      "{}[0:{}]", Name,
      Whole.Length.empty() ? std::to_string(Whole.Count) : Whole.Length);
  const Argument &Item = Pointer.argumentIn(L);
  std::string Advice =
      !Pointer.Inside && Item.PassedAs == Route::ExplicitSection
          ? fmt::format("write {} in place of {}", Section, Item.Name->Name)
          : fmt::format("add {} {}",
                        mapClause(true, !Whole.Element.IsConstant, Section),
                        Where);
  Advice += Whole.Length.empty()
                ? fmt::format("; that is its length in this run ({})",
                              Whole.phrase(Words))
                : fmt::format(", if {} is always its length (in this run, {})",
                              Whole.Length, Whole.phrase(Words));
  if (Whole.Element.Of && Whole.Element.Of->HasPointers)
    Advice += "; the pointers in its elements need their own clauses";
  return Advice;
}

std::string wholeArrayFor(Describer &Words, const Launch &L,
                          const Allocation &Mapping) {
  if (!hasOwnClause(Mapping) || !Mapping.Name->Parts.Length)
    return {};
  const remedy::HeapArray Array = heapArrayAt(Words.Ctx, Mapping.HostBase);
  const Type *Element = elementTypeOf(Words.Ctx, Mapping);
  if (!Array.startsAtPointer() || Array.Size <= Mapping.Size || !Element ||
      !Element->Size)
    return {};
  const std::uint64_t Count = Array.Size / Element->Size;
  const Place Mapped = Words.Ctx.Program.locate(*Mapping.CreatedAt);
  const std::string Length =
      Words.sharesFunction(*Mapping.CreatedAt,
                           Words.Ctx.Program.locate(*L.Where))
          ? expressionFor(Words.Ctx, L, Count)
          : "";
  return Length.empty() ? fmt::format("widen {} {} to all {} of the array",
                                      Mapping.Name->Name, phraseOf(Mapped),
                                      countOf(Count, "element"))
                        : fmt::format("write {0}[0:{1}] in place of {2} {3}, "
                                      "if {1} is always the array's length",
                                      Mapping.Name->Parts.Base, Length,
                                      Mapping.Name->Name, phraseOf(Mapped));
}

std::string newMapTypeFor(Describer &Words, const Allocation &Mapping, bool To,
                          bool From) {
  if (!hasOwnClause(Mapping) ||
      (To == Mapping.IsMappedTo && From == Mapping.IsMappedFrom) ||
      Words.isFromAllocator(Mapping))
    return {};
  return fmt::format(
      "write {} in place of {} {}", mapClause(To, From, itemOf(Mapping)),
      mapClause(Mapping.IsMappedTo, Mapping.IsMappedFrom, itemOf(Mapping)),
      phraseOf(Words.Ctx.Program.locate(*Mapping.CreatedAt)));
}

bool endsWithItsRegion(Describer &Words, const Allocation &Mapping,
                       const Site *ReleasedAt) {
  return Mapping.CreatedAt && ReleasedAt &&
         Words.Ctx.Program.locate(*Mapping.CreatedAt) ==
             Words.Ctx.Program.locate(*ReleasedAt);
}

std::string copyBackFor(Describer &Words, const Allocation &Mapping,
                        const CopyState &State, const Site *ReleasedAt) {
  if (endsWithItsRegion(Words, Mapping, ReleasedAt)) {
    // A copy back also brings what no kernel has set.
    if (std::string Advice = newMapTypeFor(
            Words, Mapping, Mapping.IsMappedTo || State.HasUnsetBytes, true);
        !Advice.empty())
      return Advice;
  } else if (hasOwnClause(Mapping) && ReleasedAt &&
             ReleasedAt->Kind == Operation::Exit &&
             !Words.isFromAllocator(Mapping)) {
    return fmt::format("write {} in the {} {}",
                       mapClause(false, true, itemOf(Mapping)),
                       Vocabulary(ReleasedAt).exitData(),
                       phraseOf(Words.Ctx.Program.locate(*ReleasedAt)));
  }
  return fmt::format("copy {} back where it is unmapped",
                     clauseNameOf(Mapping));
}

} // namespace ompxray
