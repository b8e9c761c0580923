// Plans the clause that gives a kernel a pointer which it can use.
#include "fixes/FixBuilder.h"
#include "fixes/Lengths.h"
#include "fixes/Scopes.h"
#include "fixes/Tokens.h"
#include "model/HostHeap.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// What a rebuilt kernel did through the pointer; neither if that is unknown.
struct SeenAccesses {
  bool Reads = false, Writes = false;
};

void addElementType(CheckContext &Ctx, const Launch &L,
                    const BadPointer &Pointer, ArrayExtent &Into) {
  const Declaration *Declared = L.Arguments[Pointer.Index].Declared;
  const Type *Of = Pointer.Inside ? Pointer.Inside->Of
                   : Declared     ? Declared->Of
                                  : nullptr;
  if (Of && Of->Kind == TypeKind::Reference)
    Of = &Ctx.Program.pointeeOf(*Of);
  if (!Of || Of->Kind != TypeKind::Pointer)
    return;
  const Type &Element = Ctx.Program.pointeeOf(*Of);
  Into.Element = Element.Name;
  Into.ElementSize = Element.Size;
  Into.HasPointers = Element.HasPointers;
  Into.IsConstant =
      (Pointer.Inside ? Pointer.Inside->Spelling : Declared->Spelling)
          .starts_with("const ");
}

/// The exit directive or data region has not waited for a nowait kernel.
void orderRelease(FixBuilder &Edits, const SourceDirective &Kernel,
                  const SourceDirective &Release) {
  const auto *Around = Release.At.region();
  if (Release.isDataRegion() && Around &&
      Around->Where.contains(Kernel.At.At)) {
    const SourceFile &File = Release.At.source();
    const unsigned Last = File.lineAt(Around->Where.End - 1);
    const std::size_t End =
        File.line(Last).Begin + File.indentationOf(Last).size();
    if (File.IsFortran || File.textOf({End, Around->Where.End}) == "}")
      Edits.insertDirective(Release.At, {End}, "taskwait");
    return;
  }
  if (!Release.has("exit") || Release.At.At < Kernel.At.At)
    return;
  const Clause *Depend = Kernel.find("depend");
  if (!Depend || Depend->Modifiers.size() != 1 || Depend->Items.empty())
    return Edits.insertDirective(Release.At, {Release.At.At}, "taskwait");
  const auto Item = carry(Depend->Items[0].Text, Kernel.At, Release.At);
  Edits.doubt(Obstacle::NoPlace, !Item);
  Edits.addClause(
      Release,
      fmt::format("depend({}: {})",
                  lowercase(Depend->Modifiers[0].Text) == "in" ? "out" : "in",
                  Item.value_or(Depend->Items[0].Text)));
}

void copyDeviceClause(FixBuilder &Edits, const SourceDirective &Kernel,
                      const Allocation &Mapping) {
  const auto Maps = Edits.directiveAt(Mapping.CreatedAt);
  const Clause *Device = Maps ? Maps->find("device") : nullptr;
  if (!Device || Device->Items.size() != 1 || Kernel.has("device"))
    return;
  if (const auto Number = carry(Device->Items[0].Text, Maps->At, Kernel.At))
    Edits.addClause(Kernel, fmt::format("device({})", *Number));
}

/// The struct is present, so its map type changes nothing else.
void keepAttached(FixBuilder &Edits, const Launch &L, const Argument &Struct) {
  const auto Kernel = Struct.Name ? Edits.directiveAt(L.Where) : std::nullopt;
  if (!Kernel)
    return;
  if (const auto Item = Kernel->itemOn(Struct.Name->Parts.Base)) {
    Edits.doubt(Obstacle::OtherClause, Item->In.Modifiers.size() > 1);
    Edits.retype(*Kernel, *Item, "alloc");
  } else {
    Edits.addClause(*Kernel, fmt::format("map(alloc: {})", Struct.Name->Name));
  }
}

class PointerPlan {
public:
  PointerPlan(FixBuilder &Edits, const Launch &L, const BadPointer &Pointer,
              const SourceDirective &Kernel, std::string Name)
      : Edits(Edits), L(L), Pointer(Pointer), Kernel(Kernel),
        Name(std::move(Name)),
        Extent(extentOf(Edits.Ctx, L, Pointer, this->Name,
                        Edits.Ctx.Program.locate(*L.Where))) {}

  void mapData(SeenAccesses Seen);

private:
  std::string mapTypeFor(SeenAccesses Seen) const;
  bool mapOnRegionThatUpdates();
  bool isParentMapped() const;

  FixBuilder &Edits;
  const Launch &L;
  const BadPointer &Pointer;
  const SourceDirective &Kernel;
  const std::string Name;
  const ArrayExtent Extent;
};

/// An assignment that this run did not reach counts too, and a copy back alone
/// needs all elements to be written.
std::string PointerPlan::mapTypeFor(SeenAccesses Seen) const {
  const auto *Use = Kernel.At.arrayUse(Name);
  if (Extent.IsConstant && !Seen.Writes)
    return "to";
  if (Use && Seen.Reads && !Seen.Writes && !Use->IsAssigned)
    return "to";
  return Use && Seen.Writes && !Seen.Reads && Use->IsFilled &&
                 Extent.IsLoopBound
             ? "from"
             : "tofrom";
}

/// Updates inside a data region show that the data was meant to be mapped
/// there.
bool PointerPlan::mapOnRegionThatUpdates() {
  if (!Kernel.At.Function)
    return false;
  std::string Here = Name;
  Spot Inner = Kernel.At;
  for (const Spot &Frame : Edits.outlinedStack(L.Where->ReturnAddress)) {
    if (Frame.Function != Inner.Function) {
      const auto Position = parameterAt(Inner, Here);
      for (const auto &[Caller, Call] : Inner.calls())
        if (Position && Caller.line() == Frame.line())
          Here = normalized(Call->Arguments[*Position]);
      Inner = Frame;
    }
    const auto All = Inner.directives();
    for (const auto &[At, Region] : All) {
      if (!Region.isDataRegion() || !At.region()->Where.contains(Inner.At))
        continue;
      std::vector<std::string> Updates;
      for (const auto &[UpdateAt, Update] : All)
        if (Update.has("update") && At.region()->Where.contains(UpdateAt.At))
          for (const ClauseItem &Item : Update.itemsOn(Here))
            Updates.push_back(Item.In.Name);
      if (Updates.empty())
        continue;
      const auto Made =
          traceAllocation(Edits.Ctx, At, Here, Pointer.Facts.Value);
      if (!Made || Made->Counts.empty()) {
        Edits.doubt(Obstacle::OtherDirective);
        return false;
      }
      Edits.addClause(
          {Region, At},
          fmt::format("map({}: {}[0:{}])",
                      std::ranges::count(Updates, "from") || Extent.IsConstant
                          ? "to"
                          : "tofrom",
                      Here, Made->Counts[0]));
      return true;
    }
  }
  return false;
}

/// A clause for a member takes the place of its struct's implicit one.
bool PointerPlan::isParentMapped() const {
  const std::string Path = normalized(Name);
  return tokensOf(Path).size() <= 3 &&
         (Pointer.Inside->Holder->CreatedAt != L.Where ||
          rootOf(Path) == Path || !Kernel.itemsOn(rootOf(Path)).empty());
}

void PointerPlan::mapData(SeenAccesses Seen) {
  Edits.doubt(Obstacle::HasPointers, Extent.HasPointers);
  if (!Pointer.Inside && L.isKernel() && mapOnRegionThatUpdates())
    return;
  if (Extent.Length.empty())
    return Edits.doubt(Obstacle::NoLength);
  const std::string Type = mapTypeFor(Seen),
                    Section = fmt::format("{}[0:{}]", Name, Extent.Length);
  for (const Clause &Other : Kernel.Clauses)
    for (const WrittenItem &Item : Other.Items)
      Edits.doubt(Obstacle::OtherClause,
                  Item.Text == Name && Other.Name != "use_device_ptr" &&
                      Other.Name != "shared" && Other.Name != "depend");
  if (const auto Empty = Kernel.itemOn(Name))
    return Edits.change(Kernel, *Empty, Type, Section);
  Edits.doubt(Obstacle::OtherClause, Pointer.Inside && !isParentMapped());
  Edits.addClause(Kernel, fmt::format("map({}: {})", Type, Section));
}

/// The pointer as a clause on the launch would name it; empty if none can.
std::string listItemFor(const Launch &L, const BadPointer &Pointer) {
  const Argument &Item = L.Arguments[Pointer.Index];
  if (const Member *In = Pointer.Inside.get())
    return In->Shape == SlotShape::Field && !In->Closure && !In->InGlobal &&
                   In->Holder && In->Holder->From == Origin::Clause &&
                   In->Of->Kind == TypeKind::Pointer &&
                   In->Path.Text.find('[') == std::string::npos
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

void planForPointer(FixBuilder &Edits, const Launch &L,
                    const BadPointer &Pointer, SeenAccesses Seen) {
  const PointerFacts &Facts = Pointer.Facts;
  if (Pointer.isDetachedBy(L))
    return keepAttached(Edits, L, L.Arguments[Pointer.Index]);
  const std::string Name = L.isNative() ? "" : listItemFor(L, Pointer);
  const auto Kernel = Name.empty() ? std::nullopt : Edits.directiveAt(L.Where);
  if (!Kernel)
    return;
  if (Facts.Kind == PointerKind::OtherDevice && Facts.Record)
    return copyDeviceClause(Edits, *Kernel, *Facts.Record);
  if (Kernel->IsFortran)
    return;
  if (Pointer.Reason == Downgrade::WorksOnLlvm) {
    if (!Pointer.Inside && Kernel->itemsOn(Name).empty())
      Edits.addClause(*Kernel, fmt::format("is_device_ptr({})", Name));
    return;
  }
  if (!Facts.isHostAddress() || Facts.Record ||
      Facts.Kind == PointerKind::HostCode ||
      Facts.On.hostAccess() == HostAccess::Missing)
    return;

  const Site *ReleasedAt = nullptr;
  if (const auto Tables = Edits.Ctx.Tables.lock();
      const auto *Released =
          Tables->findReleasedHost(L.DeviceNumber, Facts.Value))
    ReleasedAt = Released->ReleasedAt;
  if (const auto Release = ReleasedAt && Kernel->has("nowait")
                               ? Edits.directiveAt(ReleasedAt)
                               : std::nullopt;
      Release && Release->At.File == Kernel->At.File &&
      Release->At.Function == Kernel->At.Function)
    orderRelease(Edits, *Kernel, *Release);
  if (!Edits.Result.Steps.empty())
    return;
  // A kernel's own clause leaves the host's data as it should be.
  Edits.doubt(Obstacle::MappedElsewhere,
              (ReleasedAt && ReleasedAt->Kind != Operation::Launch) ||
                  Edits.Ctx.Tables.lock()->mapsLiveData(Facts.Extent));
  PointerPlan(Edits, L, Pointer, *Kernel, Name).mapData(Seen);
}

} // namespace

ArrayExtent extentOf(CheckContext &Ctx, const Launch &L,
                     const BadPointer &Pointer, const std::string &Name,
                     const Place &Where) {
  const PointerFacts &Facts = Pointer.Facts;
  ArrayExtent Found;
  addElementType(Ctx, L, Pointer, Found);
  if (Facts.Extent.contains(Facts.Value)) {
    Found.Bytes = Facts.Extent.end() - Facts.Value;
    Found.Allocator = allocatorOf(Ctx, Facts.Extent.Begin);
  }
  const auto At = spotOf(Ctx.Program, Where, L.Where->ReturnAddress);
  if (!At || At->File->IsNewer)
    return Found;
  if (const auto *Use = At->arrayUse(Name)) {
    Found.Element = Use->Element;
    Found.ElementSize = Use->ElementSize;
    Found.HasPointers = Use->HasPointers;
    Found.IsConstant = Use->IsConstant;
  }
  const auto Made = traceAllocation(Ctx, *At, Name, Facts.Value);
  if (Made && (!Found.ElementSize || Found.ElementSize == Made->ElementSize)) {
    Found.Length = Made->Counts.empty() ? "" : Made->Counts[0];
    Found.Bytes = Found.Bytes ? Found.Bytes : Made->Bytes;
  }
  if (const auto Bound =
          Found.ElementSize && Found.Bytes % Found.ElementSize == 0
              ? loopBoundOf(Ctx, L, *At, Name, Found.Bytes / Found.ElementSize)
              : std::nullopt) {
    if (Found.Length.empty() || parseInteger(Found.Length))
      Found.Length = *Bound;
    Found.IsLoopBound = normalized(Found.Length) == normalized(*Bound);
  }
  return Found;
}

void plan(FixBuilder &Edits, const UnusablePointer &Facts) {
  planForPointer(Edits, Facts.L, Facts.Pointer, {});
}

void plan(FixBuilder &Edits, const ForeignAccess &Facts) {
  if (Facts.Carrier)
    planForPointer(Edits, Facts.L, *Facts.Carrier,
                   {Facts.LaunchReads, Facts.LaunchWrites});
}

} // namespace ompxray
