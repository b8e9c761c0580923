#include "checks/Downgrades.h"

#include "model/HostHeap.h"

namespace ompxray {
namespace {

struct InObject {
  /// Only signs say whether the kernel uses it: no map item or capture names
  /// it.
  bool isUnnamed() const {
    return In.Shape != SlotShape::Guess && In.Shape != SlotShape::Capture &&
           !In.Around.Named;
  }
  /// If its data is mapped, the kernel probably wants it, and only the
  /// attachment is missing.
  bool isUnnamedAndUnmapped() const {
    return isUnnamed() && Facts.Kind != PointerKind::Mapped;
  }

  Symbols &Program;
  const Member &In;
  const PointerFacts &Facts;
};

bool isUnconvincingGuess(const InObject &P) {
  // Padding can hold half of an old address, which lands in no heap object.
  const bool IsData = P.Facts.Kind == PointerKind::HostStack ||
                      (P.Facts.Kind == PointerKind::HostHeap &&
                       (P.Facts.Extent.Size || !TheHostHeap.isOn()));
  const bool IsLikely = P.Facts.Kind == PointerKind::Mapped
                            ? !P.In.Around.BesideTwin
                            : IsData && !P.In.Around.BesideValid;
  return P.In.Shape == SlotShape::Guess && !(P.In.Around.IsInput && IsLikely);
}

bool isInUnion(const InObject &P) {
  return P.In.Around.InUnion && P.In.Shape != SlotShape::Guess;
}

bool isContainerInUnion(const InObject &P) {
  return isInUnion(P) && P.In.Shape == SlotShape::Container;
}

bool isCodeOrString(const InObject &P) {
  return P.isUnnamed() &&
         (P.In.Shape == SlotShape::Vtable || P.In.Around.InString ||
          P.Facts.Kind == PointerKind::HostCode);
}

bool isHostMirror(const InObject &P) {
  return P.isUnnamed() && P.Facts.Kind == PointerKind::Mapped &&
         P.In.Around.BesideTwin;
}

bool pointsNowhere(const InObject &P) {
  return P.isUnnamed() && P.Facts.Kind == PointerKind::Unknown;
}

bool isUnnamedReference(const InObject &P) {
  if (!P.isUnnamedAndUnmapped() || !P.In.Around.IsLongLived ||
      !P.Facts.isHostAddress() || !P.In.Of ||
      P.In.Of->Kind != TypeKind::Reference)
    return false;
  const Type &Referent = P.Program.pointeeOf(*P.In.Of);
  return !Referent.Fields.empty() && Referent.Kind != TypeKind::Container;
}

bool isBesideDevicePointers(const InObject &P) {
  return P.isUnnamedAndUnmapped() && P.In.Around.BesideValid;
}

bool isBesideInlineData(const InObject &P) {
  const auto IsBulk = [](const Field &Part) {
    return Part.Size >= 1024 && !Part.Of->HasPointers;
  };
  return P.isUnnamedAndUnmapped() && P.In.Around.Struct &&
         std::ranges::any_of(P.In.Around.Struct->Fields, IsBulk);
}

/// Handle types hold no numerical data, and kernels seldom touch them.
bool isHandle(const InObject &P) {
  if (!P.isUnnamedAndUnmapped() || P.In.Around.IsRoot ||
      !P.Facts.isHostAddress())
    return false;
  if (!P.In.Of)
    return P.In.Shape == SlotShape::Container;
  const Type &Pointee = P.Program.pointeeOf(*P.In.Of);
  return Pointee.Kind == TypeKind::Opaque ||
         Pointee.Kind == TypeKind::Character || Pointee.Name == "_IO_FILE" ||
         Pointee.Name.starts_with("basic_");
}

struct AtLaunch {
  /// The heap object that it points into.
  std::optional<HeapObject> object() const {
    return Facts.Kind == PointerKind::HostHeap
               ? TheHostHeap.startingAt(Facts.Extent.Begin)
               : std::nullopt;
  }
  /// The runtime passes null instead, so it does not matter what the address
  /// is.
  bool becomesNull() const { return Item && Item->NullIfUnmapped; }

  CheckContext &Ctx;
  const Launch &L;
  const BadPointer &Pointer;
  const PointerFacts &Facts = Pointer.Facts;
  /// One of these two is null.
  const Member *In = Pointer.Inside.get();
  const Argument *Item = In ? nullptr : &Pointer.argumentIn(L);
};

bool isBlockPassedAsSection(const AtLaunch &P) {
  return P.Item && P.Facts.isUsable(isTranslated(P.Item->PassedAs));
}

bool hasComputedEmptyLength(const AtLaunch &P) {
  return P.Item && P.Item->PassedAs == Route::ExplicitSection &&
         (P.Item->Empty == Emptiness::Computed ||
          (P.Item->Empty == Emptiness::Unknown && !P.L.TripCount));
}

bool isNotPassedToKernel(const AtLaunch &P) { return P.Item && !P.Item->Used; }

/// The idiom `target is_device_ptr(d) { s.p = d; }` attaches by hand.
bool mayBeAssigned(const AtLaunch &P) {
  if (!P.L.IsSerial || !P.In || !P.In->Of || !P.In->Holder)
    return false;
  Symbols &Program = P.Ctx.Program;
  return std::ranges::any_of(P.L.Arguments, [&](const Argument &Other) {
    if (Other.PassedAs == Route::DevicePointer)
      return Other.Declared && &Program.pointeeOf(*Other.Declared->Of) ==
                                   &Program.pointeeOf(*P.In->Of);
    return Other.Position != Argument::None && Other.Target &&
           P.Facts.Kind == PointerKind::Mapped &&
           P.Facts.Extent.contains(Other.Value) &&
           &Other != &P.Pointer.argumentIn(P.L);
  });
}

bool wasMappedEmpty(const AtLaunch &P) {
  return P.Facts.Kind != PointerKind::Mapped &&
         P.Ctx.Tables.lock()->findEmptySection(P.Facts.Value);
}

bool hasEmptyLoop(const AtLaunch &P) { return P.L.LoopIsEmpty; }

/// A reference, or `this`, names the object that comes after the mapping.
bool isEndPointer(const AtLaunch &P) {
  return P.Facts.Kind == PointerKind::OnePastEnd &&
         !(P.Item && (P.Item->PassedAs == Route::ReferenceCapture ||
                      P.Item->PassedAs == Route::ThisCapture));
}

bool worksOnThisGpu(const AtLaunch &P) {
  return P.Facts.isHostAddress() &&
         P.Facts.On.hostAccess() == HostAccess::Incidental && !P.becomesNull();
}

bool isKernelsOwn(const AtLaunch &P) {
  const auto Object = P.object();
  return Object && Object->OnDevice && P.Facts.On.IsCpu;
}

bool isEmptyObject(const AtLaunch &P) {
  const auto Object = P.object();
  return Object && !Object->Range.Size;
}

bool mayBeKernelsOwn(const AtLaunch &P) {
  return P.Facts.Kind == PointerKind::Unknown && P.Facts.On.KernelsAllocate &&
         !P.Facts.On.IsCpu;
}

bool mayBeShifted(const AtLaunch &P) {
  const Address Value = P.Facts.Value;
  bool IsInNoObject = P.Facts.Kind == PointerKind::Unknown;
  // The start of an object may be one that the program freed, and that the
  // runtime has now.
  if (const auto Around = P.object(); P.Facts.Kind == PointerKind::HostHeap)
    IsInNoObject = Around ? Around->OfRuntime && Around->Range.Begin != Value
                          : TheHostHeap.isOn() && !TheHostHeap.wasFreed(Value);
  return IsInNoObject &&
         P.Ctx.Tables.lock()->findShiftedFrom(P.Facts.DeviceNumber, Value);
}

bool mayHavePeerAccess(const AtLaunch &P) {
  return P.L.isNative() && P.Facts.Kind == PointerKind::OtherDevice &&
         !P.Facts.isHostAddress();
}

/// A graph's allocations do not exist until it runs, and HSA's are readable on
/// the host without HIP knowing them.
bool mayBeVendorMemory(const AtLaunch &P) {
  const PointerFacts &Facts = P.Facts;
  const bool IsUnknown = Facts.Kind == PointerKind::Unknown;
  return (IsUnknown || Facts.Kind == PointerKind::HostHeap) &&
         !P.becomesNull() &&
         ((!Facts.On.IsCpu && !Facts.On.Backend) ||
          (P.L.isNative() && IsUnknown) ||
          (Facts.On.Backend && !Facts.On.Backend->knowsAllMemory() &&
           !Facts.Extent.Size && TheHostHeap.isOn()));
}

/// Lists and trees are put on a device a node at a time, by serial kernels.
bool mayBeLinkedLater(const AtLaunch &P) {
  if (!P.L.IsSerial || !P.In || !P.In->Of || !P.In->Holder || P.In->InGlobal ||
      P.In->Holder->CreatedAt == P.L.Where || P.Facts.Alloc ||
      !P.Facts.isHostAddress())
    return false;
  const Type &Node = P.Ctx.Program.pointeeOf(*P.In->Of);
  return P.In->Holder->Size == Node.Size &&
         &Node == P.Ctx.Program.referentOf(P.Pointer.argumentIn(P.L));
}

bool wasNotAccessed(const BadPointer &P) { return P.Use == KernelUse::None; }

bool didNotFault(const BadPointer &P) {
  return P.Use == KernelUse::Harmless && P.Facts.Kind == PointerKind::Unknown &&
         P.Reason == Downgrade::None;
}

bool wasSetByKernel(const BadPointer &P) {
  return P.Use == KernelUse::Replaced;
}

bool worksOnThisGpu(const ForeignAccess &Access) {
  return Access.Facts.isHostAddress() && !Access.L.On.IsCpu &&
         Access.L.On.ReadsPageableMemory;
}

/// A base that the runtime has translated certainly stems from its section.
bool mayBeShiftedAccess(const OutOfSectionAccess &Access) {
  const auto IsRaw = [&Access](const Argument &Item) {
    return !Item.Target && Item.Value == Access.Base;
  };
  const std::vector<Argument> &Arguments = Access.L.Arguments;
  return Access.LandsInEscaped &&
         !std::ranges::count(Arguments, Access.Base, &Argument::Target) &&
         (Access.Section.isBlock() || Access.Section.HasEscaped ||
          std::ranges::any_of(Arguments, IsRaw));
}

bool hasDeviceAddressEscaped(const StaleDeviceRead &Read) {
  return Read.HasEscaped;
}

bool hasHostAddressEscaped(const StaleHostRead &Read) {
  return Read.HasEscaped && !Read.OverwrittenWriter;
}

bool writesSameValue(const KernelRace &Race) { return Race.WritesSameValue; }
bool writesSameValue(const ConstructRace &Race) { return Race.WritesSameValue; }

bool testsFlag(const KernelRace &Race) { return Race.testsFlag(); }

bool isOnScalarByValue(const KernelRace &Race) {
  return Race.Local && Race.Local->IsByValue;
}

bool mapsItself(const ConstructRace &Race) { return Race.MapsItself; }

bool mayLoseOwnResult(const ConstructRace &Race) {
  return Race.MapsItself && Race.MayLoseResult;
}

bool copiesUnderKernel(const ConstructRace &Race) {
  return Race.has(ConstructUse::IsGiven) && !Race.has(ConstructUse::Unmaps);
}

bool copiesPartUnderKernel(const ConstructRace &Race) {
  return copiesUnderKernel(Race) && Race.Bytes.Size < Race.Holder.Size;
}

bool isMappedOnlyByFlang(const MappedDataFreed &Freed) {
  return Freed.Mapping.Name && Freed.Mapping.Name->IsPointerComponent &&
         Freed.Mapping.references() == 1;
}

bool mayLetThreadsGo(const DivergentBarrier &Barrier) {
  return !Barrier.OthersNeedLock;
}

/// The first row whose predicate takes this stage, and holds; or else
/// Otherwise.
Downgrade firstRuleFor(const auto &Stage,
                       Downgrade Otherwise = Downgrade::None) {
#define OMPXRAY_DOWNGRADE(Enumerator, Name, Predicate, ...)                    \
  if constexpr (requires { Predicate(Stage); })                                \
    if (Predicate(Stage))                                                      \
      return Downgrade::Enumerator;
#include "findings/Downgrades.def"
  return Otherwise;
}

} // namespace

Downgrade downgradeInObject(Symbols &Program, const BadPointer &Pointer) {
  return firstRuleFor(InObject{Program, *Pointer.Inside, Pointer.Facts});
}

Downgrade downgradeAtLaunch(CheckContext &Ctx, const Launch &L,
                            const BadPointer &Pointer) {
  return Pointer.Reason != Downgrade::None
             ? Pointer.Reason
             : firstRuleFor(AtLaunch{Ctx, L, Pointer});
}

Downgrade downgradeAfterKernel(const BadPointer &Pointer) {
  return firstRuleFor(Pointer, Pointer.Reason);
}

Finding downgraded(Finding Found) {
  Found.DowngradedBy = std::visit(
      [](const auto &Facts) { return firstRuleFor(Facts); }, Found.Facts);
  const std::array Levels{
      Found.Level,
#define OMPXRAY_DOWNGRADE(Enumerator, Name, Predicate, Level, ...)             \
  Severity::Level,
#include "findings/Downgrades.def"
  };
  Found.Level = Levels[static_cast<std::size_t>(Found.DowngradedBy)];
  return Found;
}

} // namespace ompxray
