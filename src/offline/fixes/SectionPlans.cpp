// Plans the edits that give a section its right extent.
#include "offline/analysis/Ranking.h"
#include "offline/fixes/CopyRepair.h"
#include "offline/fixes/Plans.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// Gives Text to the item that made a mapping, and to each directive of its
/// file that repeats that item.
void widen(Plan &Ways, const MappedData &Data, const Spelling &Wider,
           const std::string &Type, const char *LeadIn = "") {
  if (!Data.Maps || !Data.Item)
    return;
  const SourceDirective &Maps = *Data.Maps;
  const WrittenItem &Old = Data.Item->Item;
  const std::string Written = normalized(Old.Text, Maps->IsFortran);
  if (normalized(Wider.Text, Maps->IsFortran) == Written ||
      !isListItem(Wider.Text, Maps->IsFortran))
    return;
  FixBuilder &Way = Ways.way();
  Way.Result.LeadIn = LeadIn;
  Way.noteObstacle(Obstacle::LengthMayDiffer, !Wider.IsSure);
  Way.change(Maps, *Data.Item, Type, Wider.Text);
  CopyRepair Repair(Ways, Data);
  Repair.assume(Maps, Type, Old.Storage);
  for (const SourceDirective &Other : Maps.At.directivesOfFile())
    for (const ClauseItem &Same : Other->itemsOn(Old.parts().Base)) {
      // Outside a region, the same words are another mapping.
      const bool IsRelated =
          Other.Step != Maps.Step &&
          (Maps->has("enter") || Maps.Step->Where.contains(Other.At.At));
      if (!IsRelated || normalized(Same.Item.Text, Maps->IsFortran) != Written)
        continue;
      const auto There =
          carry(Wider.Text, Meaning::Item, Data.Stack, Data.stackAt(Other.At));
      Way.noteObstacle(Obstacle::OtherDirective,
                       There.empty() || !There[0].IsSure);
      if (There.empty())
        continue;
      Way.change(Other, Same, Other->mapTypeOf(Same.In), There[0].Text);
      Repair.assume(Other, Other->mapTypeOf(Same.In), Same.Item.Storage);
    }
  // The longer copies must not replace what the host has in the new part.
  if (!Maps.Step->isKernel())
    Way.noteObstacle(Repair.obstacle());
}

/// A copy back would bring the part that no kernel sets.
std::string typeForWider(const MappedData &Data) {
  const std::string Type = (*Data.Maps)->mapTypeOf(Data.Item->In);
  return Type == "from" ? "tofrom" : Type;
}

void subtractFirstIndex(FixBuilder &Way, const SourceDirective &Maps,
                        ClauseItem Old) {
  const std::string Lower = Old.Item.parts().Lower.value_or("");
  const Tokens First = tokensOf(Lower);
  Way.Result.LeadIn = remedy::ShortenSection::EndIndexCause;
  if (!First.empty())
    Way.change(
        Maps, Old, Maps->mapTypeOf(Old.In),
        fmt::format(fmt::runtime(First.size() == 1 ? "{} - {}]" : "{} - ({})]"),
                    Old.Item.Text.substr(0, Old.Item.Text.size() - 1),
                    textOf(First)));
}

/// Whether the kernel's outermost loop indexes Name up to Count.
bool loopRunsTo(const SourceDirective &Kernel, const std::string &Name,
                const std::string &Count) {
  const ArrayUse *Use = Kernel.arrayUse(Name);
  return Use && Use->LoopsInSubscript &&
         normalized(Count) == normalized(Kernel.Step->Loops[0].Bound);
}

/// The item without the last of those operations in its length, as `a[0:n]` is
/// for `a[0:n - 1]`. Empty if it has none.
std::optional<Spelling> withoutLastOperation(const std::string &Item,
                                             std::string_view Operators) {
  const Tokens All = tokensOf(Item);
  if (All.empty() || depthChangeOf(All.back()) >= 0)
    return std::nullopt;
  // The last colon, the last operator after it, and what ends that operand.
  std::size_t Colon = 0, Operator = 0, End = 0;
  for (std::size_t Next = openingOf(All, All.size() - 1);
       Next + 1 < All.size();) {
    const std::size_t Sign = Next;
    Next = endOfOperand(All, Sign + 1, std::string(Operators) + ":,");
    if (All[Sign] == ":" && !Operator)
      Colon = Sign;
    else if (Colon && (!Operator || Sign == End) && Sign > Colon + 1 &&
             Operators.find(All[Sign]) != std::string_view::npos)
      std::tie(Operator, End) = std::pair(Sign, Next);
  }
  if (!Operator || End == All.size())
    return std::nullopt;
  TokenSpan Kept = TokenSpan(All).subspan(Colon + 1, Operator - Colon - 1);
  if (Kept.size() > 2 && Kept[0] == "(" &&
      endOfOperand(Kept, 1) == Kept.size() - 1)
    Kept = Kept.subspan(1, Kept.size() - 2);
  return Spelling{Item.substr(0, All[Colon + 1].data() - Item.data())
                      .append(textOf(Kept))
                      .append(Item.substr(All[End].data() - Item.data()))};
}

/// The whole array, by each of the likeliest lengths, and a longer section.
void guessWider(Plan &Ways, const MappedData &Data, const char *LeadIn) {
  constexpr std::size_t MaxLengths = 3;
  const ListItem Parts = Data.Item->Item.parts();
  const bool IsFortran = (*Data.Maps)->IsFortran;
  Ways.noteObstacle(Obstacle::LengthMayDiffer);
  if (const auto Longer = withoutLastOperation(Data.Item->Item.Text, "-/"))
    widen(Ways, Data, *Longer, (*Data.Maps)->mapTypeOf(Data.Item->In), LeadIn);
  if (IsFortran)
    return widen(Ways, Data, {Parts.Base}, typeForWider(Data), LeadIn);
  // A first index that varies makes tiles, which are meant to be parts.
  if (!Parts.Lower || !pathsIn(*Parts.Lower).empty())
    return;
  std::vector<Spelling> Lengths = Data.Names.lengthsAt(Data.Stack, Parts.Base);
  Lengths.resize(std::min(Lengths.size(), MaxLengths));
  for (const Spelling &Length : Lengths)
    widen(Ways, Data, {fmt::format("{}[0:{}]", Parts.Base, Length.Text)},
          typeForWider(Data), LeadIn);
  Ways.noteLack(Obstacle::NoLength);
}

/// A directive that lists some members of a struct maps only the part of it
/// that they span. The one that the kernel has used joins them.
void guessMember(Plan &Ways, const MappedData &Data) {
  const SourceDirective &Maps = *Data.Maps;
  const std::string Name = variableNameIn(Ways.Found);
  const std::string Storage = storageAt(Name, Maps.At);
  if (Maps->IsFortran || Storage.find('.') == std::string::npos)
    return;
  const char *Type = Maps->has("enter") ? "to" : "tofrom";
  for (const Spelling &Length : DataNames({}).lengthsAt(Data.Stack, Name))
    Ways.guess().addItem(Maps, Type,
                         fmt::format("{}[0:{}]", Name, Length.Text));
  Ways.guess().addItem(Maps, Type, Name);
}

} // namespace

void plan(Plan &Ways, const remedy::ShortenSection &Facts) {
  const auto Maps = Ways.directiveAt(Facts.At);
  const auto Old =
      Maps ? (*Maps)->itemOn(partsOfItem(Facts.Item).Base) : std::nullopt;
  if (!Maps || !Old || !Old->Item.parts().Length)
    return;
  if (Facts.LooksLikeEndIndex)
    return subtractFirstIndex(Ways.way(), *Maps, *Old);
  const std::string Base = Old->Item.parts().Base,
                    Type = (*Maps)->mapTypeOf(Old->In);
  DataNames Names(Facts.Array);
  if (const auto Allocator = Ways.stackOf({&Facts.Array.Allocator, 1});
      !Allocator.empty())
    Names.addAllocator(Allocator[0]);
  const auto Made = traceAllocation(Maps->At, Base, Facts.Array);
  const bool CountsBytes =
      Made && Facts.SectionSize == Facts.ObjectSize * Made->ElementSize;
  for (const Spelling &Length :
       Facts.StartsAtObject
           ? Names.lengthsAt(withTop(Maps->At, Ways.stack()), Base)
           : std::vector<Spelling>()) {
    FixBuilder &Way = Ways.way();
    Way.noteObstacle(Obstacle::ObjectMayBeTooSmall,
                     !CountsBytes && !loopRunsTo(*Maps, Base, Length.Text));
    Way.noteObstacle(Obstacle::LengthMayDiffer, !Length.IsSure);
    Way.change(*Maps, *Old, Type, fmt::format("{}[0:{}]", Base, Length.Text));
  }
  if (const auto Shorter = withoutLastOperation(Old->Item.Text, "+*"))
    Ways.guess().change(*Maps, *Old, Type, Shorter->Text);
  Ways.noteLack(Obstacle::NoLength);
}

void plan(Plan &Ways, const remedy::WidenToItem &Facts) {
  const MappedData Data(Ways, Facts.Smaller);
  const auto Uses = Ways.directiveAt(Facts.At);
  const auto Larger =
      Uses ? (*Uses)->itemOn(partsOfItem(Facts.Item).Base) : std::nullopt;
  if (!Data.Maps || !Data.Item)
    return;
  std::vector<Spelling> Texts;
  if (Uses && Larger)
    Texts = carry(Larger->Item.Text, Meaning::Item, Data.stackAt(Uses->At),
                  Data.Stack);
  const std::string Base = Data.Item->Item.parts().Base;
  if (const auto Made =
          Facts.ItemIsWholeArray
              ? traceAllocation(Data.Maps->At, Base, Data.Facts.Array)
              : std::nullopt;
      Made && !Made->Counts.empty())
    Texts.push_back({fmt::format("{}[0:{}]", Base, Made->Counts[0].Text),
                     Made->Counts[0].IsSure});
  moveToFront(Texts, &Spelling::IsSure);
  for (const Spelling &Text : Texts)
    widen(Ways, Data, Text, typeForWider(Data));
  guessWider(Ways, Data, "");
}

void plan(Plan &Ways, const remedy::WidenToArray &Facts) {
  const char *LeadIn = "correct the index, or ";
  MappedData Data(Ways, Facts.Section);
  if (Data.Maps && !Data.Item)
    guessMember(Ways, Data);
  if (!Data.Maps || !Data.Item)
    return;
  const SourceDirective &Maps = *Data.Maps;
  const ListItem Parts = Data.Item->Item.parts();
  if (Maps->IsFortran && Facts.IsWithinBounds)
    widen(Ways, Data, {Parts.Base, true}, typeForWider(Data), LeadIn);
  const remedy::HeapArray &Array = Facts.Section.Array;
  const auto Made = traceAllocation(Maps.At, Parts.Base, Array);
  const std::uint64_t Size = Array.Size ? Array.Size - Array.Offset
                             : Made     ? Made->Bytes
                                        : 0;
  // No section can hold an access outside the array.
  if (Size && Facts.AccessEnd > Size)
    return;

  const auto Kernel = Ways.directiveAt(Facts.By.At);
  const auto Names = Kernel ? Data.Names.basesAt(Data.stackAt(Kernel->At))
                            : std::vector<std::string>();
  const ArrayUse *Use =
      Kernel && !Names.empty() ? Kernel->arrayUse(Names[0]) : nullptr;
  std::optional<Spelling> Bound;
  if (Kernel && Use) {
    const std::uint64_t Count = Size / Use->ElementSize;
    for (const std::string &Length :
         likelyLengths(*Kernel, Facts.By, Use->Name, Count))
      Data.Names.addLength(Length, Data.stackAt(Kernel->At));
    if (const auto Loops = loopBoundOf(*Kernel, Facts.By, Use->Name, Count);
        Loops && Loops->IsSure)
      Bound = spellAt(Loops->Text, Kernel->At, Maps.At);
  }
  const auto Length = Made && !Made->Counts.empty() && Made->Counts[0].IsSure
                          ? Made->Counts[0]
                          : Bound;
  Ways.noteObstacle(Obstacle::MappedElsewhere, Facts.NextMapping < Size);
  if (Size && Length && Parts.Lower && pathsIn(*Parts.Lower).empty())
    widen(Ways, Data,
          {fmt::format("{}[0:{}]", Parts.Base, Length->Text), Length->IsSure},
          Bound && Use->IsFilled && Kernel->Step == Maps.Step &&
                  normalized(Bound->Text) == normalized(Length->Text)
              ? Maps->mapTypeOf(Data.Item->In)
              : typeForWider(Data),
          LeadIn);
  guessWider(Ways, Data, LeadIn);
}

} // namespace ompxray
