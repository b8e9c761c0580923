// Plans the clause that gives a kernel a pointer which it can use.
#include "offline/fixes/Homes.h"
#include "offline/fixes/Plans.h"
#include "source/Tokens.h"
#include "support/Demangle.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

class PointerPlan {
public:
  PointerPlan(Plan &Ways, const remedy::MapPointer &Facts,
              const SourceDirective &Kernel);

  void mapData();

private:
  std::string mapTypeOf(const ArrayUse *Array, const Spelling &Length) const;
  bool losesWrites() const;
  bool isNamedElsewhere() const;
  bool isParentMapped() const;
  std::vector<Spelling> lengths() const;
  void mapInnerLevels(FixBuilder &Way) const;
  void mapOnKernel();

  Plan &Ways;
  const remedy::MapPointer &Facts;
  const SourceDirective &Kernel;
  const std::string &Name;
  /// Null if only a callee of the kernel names the pointer.
  const ArrayUse *Use;
  const Effects InKernel;
  MissingArray Missing;
  /// The kernel's loops, if they run over all its elements.
  std::optional<Spelling> Bound;
};

PointerPlan::PointerPlan(Plan &Ways, const remedy::MapPointer &Facts,
                         const SourceDirective &Kernel)
    : Ways(Ways), Facts(Facts), Kernel(Kernel), Name(Facts.Name),
      Use(Kernel.arrayUse(Name)),
      InKernel(Kernel.At.unit().effectsOf(*Kernel.Step)),
      Missing{.Names = DataNames(Facts.Array),
              .Needs = Kernel,
              .Stack = withTop(Kernel.At, Ways.stack()),
              .Bytes = Facts.Bytes,
              .IsConstant = Use ? Use->IsConstant : Facts.IsConstant,
              .IsWhole = Kernel->IsFortran} {
  Missing.Names.addItem(Name, Missing.Stack);
  Missing.IsWritten = Facts.Writes;
  if (const auto Done = InKernel.useOf(elementsAt(Name, Kernel.At))) {
    Missing.Type = Done->Type;
    Missing.IsWritten |= Done->Writes;
  }
  Missing.IsConstant &= !Missing.IsWritten;
  if (const auto Made = traceAllocation(Kernel.At, Name, Facts.Array);
      Made && !Missing.Bytes)
    Missing.Bytes = Made->Bytes;
  const std::uint64_t ElementSize = Use ? Use->ElementSize : Facts.ElementSize;
  const std::uint64_t Count = ElementSize && Missing.Bytes % ElementSize == 0
                                  ? Missing.Bytes / ElementSize
                                  : 0;
  Bound = loopBoundOf(Kernel, Facts.By, Name, Count);
  if (Use && Use->IsOneStruct)
    Bound = {"1", Use->IsSwept};
  if (Bound)
    Missing.Names.addLength(Bound->Text, Missing.Stack);
  if (const auto Allocator = Ways.stackOf({&Facts.Array.Allocator, 1});
      !Allocator.empty() && Facts.Array.startsAtPointer())
    Missing.Names.addAllocator(Allocator[0]);
  for (const std::string &Length : likelyLengths(Kernel, Facts.By, Name, Count))
    Missing.Names.addLength(Length, Missing.Stack);
}

/// `to` and `from` need that nothing else in the kernel can be the same memory.
std::string PointerPlan::mapTypeOf(const ArrayUse *Array,
                                   const Spelling &Length) const {
  // A copy back to read-only memory would fault.
  if (Array == Use ? Missing.IsConstant : Array->IsConstant)
    return "to";
  const auto Own = Array ? InKernel.useOf(Array->Storage) : std::nullopt;
  if (!Own || Own->Escapes || InKernel.RunsUnknownCode ||
      InKernel.IsIncomplete || Kernel.At.Function->HasConditionalCode)
    return "tofrom";
  const auto MayBeDone = [&](bool ompxray::Use::*How) {
    return std::ranges::any_of(InKernel.Uses, [&](const ompxray::Use &Other) {
      return Other.*How && Kernel.At.unit().mayAlias(Other, *Own);
    });
  };
  if (!MayBeDone(&ompxray::Use::Writes))
    return "to";
  return !MayBeDone(&ompxray::Use::Reads) && Array == Use && Array->IsFilled &&
                 Bound && Bound->IsSure &&
                 normalized(Bound->Text) == normalized(Length.Text)
             ? "from"
             : "tofrom";
}

/// Whether `to` on a pointer to const can lose what the kernel writes, through
/// a cast or through another pointer. One with a clause of its own has its own
/// copy back.
bool PointerPlan::losesWrites() const {
  const ompxray::Use Own{elementsAt(Name, Kernel.At), Missing.Type};
  return Missing.IsConstant &&
         std::ranges::any_of(InKernel.Uses, [&](const ompxray::Use &Other) {
           return Other.Writes && Kernel.At.unit().mayAlias(Other, Own) &&
                  std::ranges::none_of(Kernel->itemsAt(Other.Storage),
                                       [](const ClauseItem &Item) {
                                         return Item.In.Name != "shared" &&
                                                Item.In.Name != "firstprivate";
                                       });
         });
}

/// Updates show that the data was meant to stay on the device.
bool PointerPlan::isNamedElsewhere() const {
  return std::ranges::any_of(Kernel.At.directives(), [this](const auto &Other) {
    return !Other.Step->isKernel() && !Other->itemsOn(Name).empty();
  });
}

/// A clause for a member takes the place of its struct's implicit one.
bool PointerPlan::isParentMapped() const {
  const std::string Path = normalized(Name);
  return tokensOf(Path).size() <= 3 &&
         (!Facts.HolderIsMappedHere || rootOf(Path) == Path ||
          !Kernel->itemsOn(rootOf(Path)).empty());
}

/// A name before a number, and what is sure before what is not.
std::vector<Spelling> PointerPlan::lengths() const {
  constexpr std::size_t MaxLengths = 3;
  std::vector<Spelling> All = Missing.Names.lengthsAt(Missing.Stack, Name);
  if (Bound && Bound->IsSure &&
      (All.empty() || !All[0].IsSure || parseInteger(All[0].Text)))
    All.insert(All.begin(), *Bound);
  All.resize(std::min(All.size(), MaxLengths));
  return All;
}

/// The pointers that the kernel reaches through this one.
void PointerPlan::mapInnerLevels(FixBuilder &Way) const {
  const std::string Start = normalized(Name) + "->";
  bool HasAny = false;
  for (const ArrayUse &Inner : Kernel.Step->Arrays) {
    if (!Inner.Name.starts_with(Start) || !Inner.Storage.ends_with('*') ||
        !Kernel->itemsOn(Inner.Name).empty())
      continue;
    DataNames Names({});
    for (const std::string &Length : likelyLengths(Kernel, {}, Inner.Name, 0))
      Names.addLength(Length, Missing.Stack);
    const auto Lengths = Inner.IsOneStruct
                             ? std::vector<Spelling>{{"1", Inner.IsSwept}}
                             : Names.lengthsAt(Missing.Stack, Inner.Name);
    Way.noteObstacle(Obstacle::HasPointers, Lengths.empty());
    if (Lengths.empty())
      continue;
    HasAny = true;
    Way.noteObstacle(Obstacle::LengthMayDiffer,
                     !Lengths[0].IsSure &&
                         !(Inner.IsSwept && Inner.LoopsInSubscript == 1 &&
                           Lengths[0].Text == Kernel.Step->Loops[0].Bound));
    Way.addItem(Kernel, mapTypeOf(&Inner, Lengths[0]),
                fmt::format("{}[0:{}]", Inner.Name, Lengths[0].Text));
  }
  // A callee of the kernel may follow others.
  Way.noteObstacle(Obstacle::HasPointers,
                   (Use ? Use->HasPointers : Facts.HasPointers) &&
                       !(HasAny && Use && Use->IsOneStruct));
}

void PointerPlan::mapOnKernel() {
  const std::vector<Spelling> Lengths =
      Missing.IsWhole ? std::vector<Spelling>{{"", true}} : lengths();
  Ways.noteLack(Obstacle::NoLength, Lengths.empty());
  for (const Spelling &Length : Lengths) {
    FixBuilder &Way = Ways.way();
    Way.Result.IsLocal = true;
    Way.noteObstacle(Obstacle::MappedElsewhere, Facts.IsMappedElsewhere);
    Way.noteObstacle(Obstacle::OtherDirective, isNamedElsewhere());
    Way.noteObstacle(Obstacle::LengthMayDiffer, !Length.IsSure);
    Way.noteObstacle(Obstacle::MayBeWritten, losesWrites());
    Way.noteObstacle(Obstacle::Unproven, Missing.IsWhole);
    for (const Clause &Other : Kernel->Clauses)
      for (const WrittenItem &Item : Other.Items)
        Way.noteObstacle(Obstacle::OtherClause,
                         Item.Text == Name && Other.Name != "use_device_ptr" &&
                             Other.Name != "shared" && Other.Name != "depend");
    const std::string Section =
        Missing.IsWhole ? Name : fmt::format("{}[0:{}]", Name, Length.Text);
    if (const auto Empty = Kernel->itemOn(Name)) {
      Way.change(Kernel, *Empty, mapTypeOf(Use, Length), Section);
    } else {
      Way.noteObstacle(Obstacle::OtherClause,
                       Facts.IsMember && !isParentMapped());
      Way.addItem(Kernel, mapTypeOf(Use, Length), Section);
    }
    mapInnerLevels(Way);
  }
}

void PointerPlan::mapData() {
  // A kernel that maps its other arrays itself has the siblings.
  const bool KernelComesFirst =
      !isNamedElsewhere() &&
      ((Use ? Use->HasPointers : Facts.HasPointers) ||
       Facts.HolderIsMappedHere || !Kernel->itemsOn(Name).empty() ||
       std::ranges::any_of(Kernel->Clauses, [](const Clause &In) {
         return In.Name == "map" &&
                std::ranges::any_of(In.Items, [](const WrittenItem &Item) {
                  return Item.parts().Length.has_value();
                });
       }));
  if (!KernelComesFirst)
    joinSiblings(Ways, Missing, isNamedElsewhere());
  mapOnKernel();
  Ways.noteObstacle(Obstacle::Unproven);
  joinSiblings(Ways, Missing, true);
}

/// The launch takes the pointer for a device address, which it is not.
void guessTranslation(Plan &Ways, const SourceDirective &Kernel,
                      const std::string &Name) {
  for (const Clause &In : Kernel->Clauses)
    for (const WrittenItem &Item : In.Items)
      if (Item.Text == Name && (In.Name == "firstprivate" || In.Name == "map"))
        Ways.guess().removeItem(Kernel, {In, Item});
}

} // namespace

void plan(Plan &Ways, const remedy::MapPointer &Facts) {
  const auto Kernel = normalized(Facts.Name).empty()
                          ? std::nullopt
                          : Ways.directiveAt(Facts.By.At);
  if (!Kernel)
    return;
  if (const auto Release = (*Kernel)->has("nowait")
                               ? Ways.directiveAt(Facts.ReleasedAt)
                               : std::nullopt;
      Release && Release->At.Function == Kernel->At.Function &&
      orderRelease(Ways, *Kernel, *Release))
    return;
  PointerPlan(Ways, Facts, *Kernel).mapData();
  guessTranslation(Ways, *Kernel, Facts.Name);
}

void plan(Plan &Ways, const remedy::MapSection &Facts) {
  const auto Needs = Ways.directiveAt(Facts.At);
  if (!Needs || normalized(Facts.Item).empty())
    return;
  const ListItem Parts = partsOfItem(
      (*Needs)->IsFortran ? withoutModule(partsOfItem(Facts.Item).Base)
                          : Facts.Item);
  const auto Written = (*Needs)->itemOn(Parts.Base);
  MissingArray Missing{.Names = DataNames(Facts.Array),
                       .Needs = *Needs,
                       .Stack = withTop(Needs->At, Ways.stack()),
                       .Bytes = Facts.Array.Size,
                       .IsWhole = !Parts.Length};
  Missing.Names.addItem(Parts.Base, Missing.Stack);
  if (const auto Length = Written ? Written->Item.parts().Length : std::nullopt;
      Length && !normalized(*Length).empty())
    Missing.Names.addLength(onOneLine(tokensOf(*Length)), Missing.Stack);
  Ways.noteObstacle(Obstacle::Unproven);
  joinSiblings(Ways, Missing, true);
}

// The struct is present in this run, so its map type changes nothing else.
void plan(Plan &Ways, const remedy::KeepAttached &Facts) {
  const auto Kernel = Ways.directiveAt(Facts.At);
  if (!Kernel)
    return;
  FixBuilder &Way = Ways.way();
  Way.Result.LeadIn = remedy::KeepAttached::Cause;
  Way.noteObstacle(Obstacle::OneInput);
  if (const auto Item = (*Kernel)->itemOn(partsOfItem(Facts.Item).Base))
    Way.retype(*Kernel, *Item, "alloc");
  else
    Way.addItem(*Kernel, "alloc", Facts.Item);
}

void plan(Plan &Ways, const remedy::DeclareDevicePointer &Facts) {
  const auto Kernel = Ways.directiveAt(Facts.At);
  if (!Kernel || !(*Kernel)->itemsOn(Facts.Item).empty())
    return;
  // Another call may give it a host address, which has to be translated.
  const auto *Own = Kernel->At.local(Facts.Item);
  FixBuilder &Way = Ways.way();
  Way.noteObstacle(
      Obstacle::OtherCallers,
      !Own || (parameterAt(Kernel->At, Facts.Item) &&
               !(Kernel->At.seesAllCalls() && Kernel->At.calls().size() == 1)));
  Way.addClause(*Kernel, fmt::format("is_device_ptr({})", Facts.Item));
}

void plan(Plan &Ways, const remedy::LaunchOnDataDevice &Facts) {
  const auto Kernel = Ways.directiveAt(Facts.At),
             Maps = Ways.directiveAt(Facts.MappedAt);
  const Clause *Device = Maps ? (*Maps)->find("device") : nullptr;
  if (!Kernel || !Device || Device->Items.size() != 1 ||
      (*Kernel)->has("device"))
    return;
  if (const auto Number = spellAt(Device->Items[0].Text, Maps->At, Kernel->At))
    (Number->IsSure ? Ways.way() : Ways.guess())
        .addClause(*Kernel, fmt::format("device({})", Number->Text));
}

} // namespace ompxray
