// For each row of Downgrades.def, made-up facts to which it applies, and the
// same with one change after which it must not.
#include "checks/Downgrades.h"
#include "Catch.h"
#include "CollectingContext.h"
#include "model/HostHeap.h"

using namespace ompxray;

namespace {

const Type Number{.Kind = TypeKind::Floating, .Size = 8};
const Type Letter{.Kind = TypeKind::Character, .Size = 1};
const Type Node{
    .Kind = TypeKind::Record, .Size = 16, .Fields = {{{"x", &Number}}}};
const Type Bulky{.Kind = TypeKind::Record,
                 .Fields = {{{"x", &Number}, 0, 1024}}};
const Type Slim{.Kind = TypeKind::Record,
                .Fields = {{{"x", &Number}, 0, 1016}}};
const Type ToNumber{.Kind = TypeKind::Pointer, .Pointee = &Number};
const Type ToLetter{.Kind = TypeKind::Pointer, .Pointee = &Letter};
const Type ToNode{.Kind = TypeKind::Pointer, .Pointee = &Node};
const Type NodeReference{.Kind = TypeKind::Reference, .Pointee = &Node};
const Declaration NumberPointer{"p", &ToNumber}, NodePointer{"p", &ToNode};

/// A launch with a stack address in its only argument, to which no rule
/// applies.
struct Situation {
  static constexpr Address Value = 0x5000000000;

  Situation() = default;
  Situation(const Situation &) = delete;
  ~Situation() { TheHostHeap.remove(Value, false); }

  Argument &item() { return L.Arguments[0]; }
  void makeHeapObject(std::uint64_t Size) {
    TheHostHeap.add(Value, Size);
    Facts.Kind = PointerKind::HostHeap;
    Facts.Extent = {Value, Size};
  }
  Downgrade inObject() {
    Pointer.Inside = std::make_shared<Member>(In);
    return downgradeInObject(Ctx.Program, Pointer);
  }
  Downgrade atLaunch() { return downgradeAtLaunch(Ctx, L, Pointer); }
  Downgrade memberAtLaunch() {
    Pointer.Inside = std::make_shared<Member>(In);
    return atLaunch();
  }
  static Downgrade ofAccess(AnyFacts Access) {
    return downgraded({{}, Severity::Error, std::move(Access)}).DowngradedBy;
  }

  CheckContext &Ctx = CollectingContext::make();
  Site Where{.Kind = Operation::Launch};
  Launch L{
      .Where = &Where,
      .Arguments = {
          {.PassedAs = Route::ImplicitSection, .Used = true, .Value = Value}}};
  BadPointer Pointer{.Facts = {.Value = Value,
                               .On = {.IsCpu = true},
                               .Kind = PointerKind::HostStack}};
  PointerFacts &Facts = Pointer.Facts;
  Member In{.Of = &ToNumber};
};

/// The switch has no default, so a new row does not compile without its case.
Downgrade verdictFor(Downgrade Rule, bool Applies) {
  Situation S;
  Surroundings &Around = S.In.Around;
  const auto KindIs = [&](PointerKind Matching,
                          PointerKind Other = PointerKind::HostStack) {
    S.Facts.Kind = Applies ? Matching : Other;
  };
  switch (Rule) {
  case Downgrade::None:
    break;
  case Downgrade::Untyped:
    S.In = {.Shape = SlotShape::Guess, .Around = {.IsInput = !Applies}};
    return S.inObject();
  case Downgrade::ContainerInUnion:
    S.In.Shape = SlotShape::Container;
    [[fallthrough]];
  case Downgrade::InUnion:
    Around.InUnion = Applies;
    return S.inObject();
  case Downgrade::CodeOrString:
    S.Facts.Kind = PointerKind::HostCode;
    Around.Named = !Applies;
    return S.inObject();
  case Downgrade::HostMirror:
    S.Facts.Kind = PointerKind::Mapped;
    Around.BesideTwin = Applies;
    return S.inObject();
  case Downgrade::MayBeUnset:
    KindIs(PointerKind::Unknown);
    return S.inObject();
  case Downgrade::UnnamedReference:
    S.In.Of = &NodeReference;
    Around.IsLongLived = Applies;
    return S.inObject();
  case Downgrade::BesideDevicePointers:
    Around.BesideValid = true;
    KindIs(PointerKind::HostStack, PointerKind::Mapped);
    return S.inObject();
  case Downgrade::BesideInlineData:
    Around.Struct = Applies ? &Bulky : &Slim;
    return S.inObject();
  case Downgrade::Handle:
    S.In.Of = Applies ? &ToLetter : &ToNumber;
    return S.inObject();
  case Downgrade::WorksOnLlvm:
    KindIs(PointerKind::Device, PointerKind::Freed);
    return S.atLaunch();
  case Downgrade::ComputedEmpty:
    S.item().PassedAs = Route::ExplicitSection;
    S.item().Empty = Applies ? Emptiness::Computed : Emptiness::Written;
    return S.atLaunch();
  case Downgrade::NotUsed:
    S.item().Used = !Applies;
    return S.atLaunch();
  case Downgrade::MayBeAssigned:
    S.L.IsSerial = true;
    S.In.Holder.emplace();
    S.L.Arguments.push_back(
        {.PassedAs = Route::DevicePointer,
         .Declared = Applies ? &NumberPointer : &NodePointer});
    return S.memberAtLaunch();
  case Downgrade::MappedEmpty:
    S.Ctx.Tables.lock()->addEmptySection(Situation::Value + (Applies ? 0 : 8),
                                         S.Where);
    return S.atLaunch();
  case Downgrade::EmptyLoop:
    S.L.LoopIsEmpty = Applies;
    return S.atLaunch();
  case Downgrade::EndPointer:
    S.Facts.Kind = PointerKind::OnePastEnd;
    S.item().PassedAs = Applies ? Route::ValueCapture : Route::ReferenceCapture;
    return S.atLaunch();
  case Downgrade::WorksOnThisGpu:
    S.Facts.On = {.ReadsPageableMemory = true};
    S.item().NullIfUnmapped = !Applies;
    return S.atLaunch();
  case Downgrade::KernelsOwn:
    S.makeHeapObject(16);
    if (Applies)
      TheHostHeap.markOnDevice(Situation::Value);
    return S.atLaunch();
  case Downgrade::EmptyObject:
    S.makeHeapObject(Applies ? 0 : 1);
    return S.atLaunch();
  case Downgrade::MayBeKernelsOwn:
    S.Facts.On = {.KernelsAllocate = true};
    KindIs(PointerKind::Unknown);
    return S.atLaunch();
  case Downgrade::MayBeShifted:
    S.Facts.Kind = PointerKind::Unknown;
    S.Ctx.Tables.lock()->add(
        {.Target = Situation::Value + (Applies ? 64 * 8 : 65 * 8),
         .Size = 8,
         .From = Origin::Block});
    return S.atLaunch();
  case Downgrade::MayHavePeerAccess:
    S.Facts.Kind = PointerKind::OtherDevice;
    S.Where.Api = Applies ? Vendor::Cuda : Vendor::None;
    return S.atLaunch();
  case Downgrade::MayBeVendorMemory:
    S.Facts.On = {};
    KindIs(PointerKind::Unknown);
    return S.atLaunch();
  case Downgrade::MayBeLinkedLater:
    S.L.IsSerial = Applies;
    S.item().Declared = &NodePointer;
    S.In = {.Of = &ToNode, .Holder = Allocation{.Size = Node.Size}};
    return S.memberAtLaunch();
  case Downgrade::NotAccessed:
    S.Pointer.Use = Applies ? KernelUse::None : KernelUse::Unknown;
    return downgradeAfterKernel(S.Pointer);
  case Downgrade::DidNotFault:
    S.Pointer.Use = KernelUse::Harmless;
    KindIs(PointerKind::Unknown);
    return downgradeAfterKernel(S.Pointer);
  case Downgrade::SetByKernel:
    S.Pointer.Use = Applies ? KernelUse::Replaced : KernelUse::Harmless;
    return downgradeAfterKernel(S.Pointer);
  case Downgrade::MayBeShiftedAccess:
    // A base that the runtime has translated cannot be another's.
    S.item().Target = Applies ? 0 : 0x9000;
    return Situation::ofAccess(OutOfSectionAccess{
        {{.L = S.L, .Base = 0x9000}, {.From = Origin::Block}}, true});
  case Downgrade::DeviceCopyEscaped:
    return Situation::ofAccess(StaleDeviceRead{{{S.L}}, Applies});
  case Downgrade::HostCopyEscaped:
    return Situation::ofAccess(StaleHostRead{{.HasEscaped = Applies}});
  case Downgrade::WritesSameValue:
    return Situation::ofAccess(ConstructRace{.WritesSameValue = Applies});
  case Downgrade::TestsFlag: {
    KernelRace Race{S.L};
    Race.First.Share = Race.Second.Share = ShareKind::Iteration;
    Race.Second.Writes = Race.Second.StoresConstant = true;
    Race.Second.HasFixedAddress = Applies;
    return Situation::ofAccess(Race);
  }
  case Downgrade::SharedByValue:
    return Situation::ofAccess(
        KernelRace{.L = S.L, .Local = SharedLocal{.IsByValue = Applies}});
  case Downgrade::OwnMapLosesResult:
  case Downgrade::OwnMap:
    return Situation::ofAccess(ConstructRace{
        .MapsItself = Applies, .MayLoseResult = Rule != Downgrade::OwnMap});
  case Downgrade::CopiesPart:
  case Downgrade::CopiesWhole: {
    ConstructRace Race{.Holder = {.Size = 8},
                       .Bytes = {0, Rule == Downgrade::CopiesPart ? 4U : 8U}};
    Race.First.Does = ConstructUse::IsGiven;
    Race.Second.Does = Applies ? ConstructUse::Accesses : ConstructUse::Unmaps;
    return Situation::ofAccess(Race);
  }
  case Downgrade::PointerComponent: {
    Variable Name("q");
    Name.IsPointerComponent = Applies;
    return Situation::ofAccess(
        MappedDataFreed{{.Name = &Name, .DynamicRefs = 1}, *S.L.Where});
  }
  case Downgrade::BarrierLetsGo:
    return Situation::ofAccess(
        DivergentBarrier{.L = S.L, .OthersNeedLock = !Applies});
  }
  return Downgrade::None;
}

void checkRule(Downgrade Rule, const char *Name) {
  INFO(Name);
  CHECK(verdictFor(Rule, true) == Rule);
  CHECK(verdictFor(Rule, false) == Downgrade::None);
}

} // namespace

TEST_CASE("each downgrade rule applies where it should, and only there") {
#define OMPXRAY_DOWNGRADE(Enumerator, Name, ...)                               \
  checkRule(Downgrade::Enumerator, Name);
#include "findings/Downgrades.def"
}
