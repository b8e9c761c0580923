#include "omp/Construct.h"

#include "access/AwaitedResults.h"
#include "access/Events.h"
#include "checks/Directives.h"
#include "model/HostHeap.h"
#include "omp/Arguments.h"
#include "omp/Clauses.h"
#include "omp/Libomptarget.h"
#include "report/Dumps.h"
#include "report/TextFormat.h"
#include "runtime/Inspection.h"
#include "runtime/Lifetimes.h"
#include "runtime/PendingLinks.h"
#include "runtime/PendingTasks.h"
#include "runtime/Tracing.h"
#include "support/LoadedObjects.h"
#include "support/ThreadLocal.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray {
namespace {

struct ConstructStack {
  std::vector<std::unique_ptr<Construct>> Pool;
  std::size_t Depth = 0;
};

Construct &pushConstruct() {
  ConstructStack &Stack = ThreadLocal<ConstructStack>::get();
  if (Stack.Depth == Stack.Pool.size())
    Stack.Pool.push_back(std::make_unique<Construct>());
  Construct &Top = *Stack.Pool[Stack.Depth++];
  Top.openOpaque();
  return Top;
}

} // namespace

ConstructScope::ConstructScope()
    : Open(pushConstruct()), Visible(Open.activity()) {}

ConstructScope::~ConstructScope() {
  --ThreadLocal<ConstructStack>::get().Depth;
}

Construct *ConstructScope::current() {
  const ConstructStack *Stack = ThreadLocal<ConstructStack>::peek();
  return Stack && Stack->Depth ? Stack->Pool[Stack->Depth - 1].get() : nullptr;
}

void Construct::openOpaque() {
  Current.L.Where = nullptr;
  Current.L.Arguments.clear();
  Current.L.Allocated.clear();
  Current.L.Transfers.clear();
  Current.BadPointers.clear();
  Current.KernelStarted = Current.ChecksAccesses = false;
  Items.clear();
  EmptyComponents.clear();
  OwnClauses.clear();
  Current.CopiesBack.clear();
  Current.Unsettled.clear();
  HasDevice = IsCounted = MapsNewData = Current.AbortExplained = false;
}

void Construct::open(const CallSite &Call, const abi::MapArrays &Arrays,
                     LaunchShape NewShape) {
  Recent &Cached = RecentDirectives[Call.hash() % RecentDirectives.size()];
  if (const unsigned Now = Catalog::Generation;
      Cached.Generation != Now || Cached.Call != Call)
    Cached = {Call, &catalog().lock()->directive(Call, Arrays), Now};
  const DirectiveInfo &Source = *Cached.Found;
  std::uint64_t AllBits = 0;
  for (std::uint32_t Index = 0; Index < Call.ItemCount; ++Index) {
    Items.push_back({addressOf(Arrays.Bases[Index]),
                     {addressOf(Arrays.Begins[Index]),
                      static_cast<std::uint64_t>(Arrays.Sizes[Index])},
                     static_cast<std::uint64_t>(Arrays.Types[Index]),
                     Source.Items[Index].Name,
                     Arrays.Mappers && Arrays.Mappers[Index],
                     static_cast<int>(Index),
                     Source.Items[Index].From});
    AllBits |= Items.back().Type;
  }
  if (AllBits & ~abi::KnownBits)
    state().Report.noteSkippedCheck(
        "reference counts",
        fmt::format("map type bits {:#x} are newer than this ompxray",
                    AllBits & ~abi::KnownBits),
        Gap::Expected);
  Shape = NewShape;
  Sizes = addressOf(Arrays.Sizes);
  Begins = addressOf(static_cast<const void *>(Arrays.Begins));
  Current.L.Where = &Source.Where;
}

void Construct::inspectClauses(std::span<const MapItem> Judged, Survey Seen) {
  const DirectiveItems Directive{site(), Current.L.DeviceNumber, Judged};
  // A task knows better what became of its storage than the heap does by now.
  if (const auto Dead = taskStarting(Begins, Directive); !Dead.empty())
    return reportAll(*site(), Dead);
  if (Current.L.On.SkipsMaps || Seen == Survey::AllPresent)
    return;
  const DirectiveVerdict Verdict = judgeClauses(state().Ctx, Directive, Seen);
  Current.AbortExplained |= Verdict.Aborts;
  MapsNewData |= Verdict.MapsNewData;
  reportAll(*site(), Verdict.Findings);
}

void Construct::collectClauses(bool WithBarePointers) {
  for (const RawMapItem &Item : Items)
    if (isCheckable(Item) &&
        (Item.Section.Size || WithBarePointers || Item.hasAny(abi::Present)))
      OwnClauses.push_back(mapItemOf(Item, Items));
}

void Construct::deviceChosen(int DeviceNumber) {
  const AddressRange Stack = registerThisThread();
  const Address StackPointer = addressOf(__builtin_frame_address(0));
  bool Returned = false;
  Survey Seen = Survey::Mixed;
  {
    const auto Tables = state().Ctx.Tables.lock();
    HasDevice = Tables->hasDevice(DeviceNumber);
    if (!isReplaying())
      return;
    Current.L.DeviceNumber = DeviceNumber;
    Current.L.On = Tables->device(DeviceNumber);
    Returned = Tables->anyReturned(Stack, StackPointer);
    // A bare pointer maps nothing, but it can inherit an orphan.
    collectClauses(Returned || Tables->hasDanglingMappings());
    if (!Returned)
      Seen = survey(Tables->table(DeviceNumber), OwnClauses);
    if (site()->Kind == Operation::Exit && Seen == Survey::AllPresent)
      Replay.startExiting(*Tables, Items, *site(), DeviceNumber);
  }
  if (Returned)
    reportReturnedFrames(StackPointer);
  // From here on, since the runtime may abort before it submits the kernel.
  if (site()->Kind == Operation::Launch && !std::exchange(IsCounted, true))
    state().Report.countLaunch();
  inspectClauses(OwnClauses, Seen);
  if (site()->Kind == Operation::Exit)
    settleLinks({site(), DeviceNumber, OwnClauses});

  if (site()->Kind == Operation::Enter || site()->Kind == Operation::Launch)
    Replay.startEntering(Items, *site(), DeviceNumber);
  else if (site()->Kind == Operation::Exit && Seen != Survey::AllPresent)
    Replay.startExiting(*state().Ctx.Tables.lock(), Items, *site(),
                        DeviceNumber);
}

void Construct::componentPushed(RawMapItem Component, bool IsFirst) {
  if (!isReplaying() || Replay.isFinished())
    return;
  if (IsFirst)
    MapperOwner = Replay.beginMapper(*state().Ctx.Tables.lock(), Component);
  if (!MapperOwner)
    return;
  // The mapper's own name for the object is that of its parameter.
  if (IsFirst || !Component.Name)
    Component.Name = MapperOwner->Name;
  Component.Ordinal = MapperOwner->Ordinal;
  Replay.addComponent(Component);
  const bool Enters = site()->Kind != Operation::Exit && !Current.KernelStarted;
  if (Enters && isCheckable(Component) &&
      Component.hasAny(abi::PointerAndObject)) {
    const MapItem Pointee = mapItemOf(Component, {});
    inspectClauses({&Pointee, 1}, Survey::Mixed);
  }
  if (Component.Section.Size == 0 && Component.Section.Begin &&
      Component.hasAny(abi::PointerAndObject) && !Current.KernelStarted) {
    Component.Type &= ~(abi::MemberOf | abi::Parameter);
    Component.Type |= std::uint64_t(Component.Ordinal + 1) << 48;
    EmptyComponents.push_back(Component);
  }
}

void Construct::allocated(Address Source, AddressRange Allocated) {
  if (!isReplaying())
    return;
  Replay.allocated(*state().Ctx.Tables.lock(), Source, Allocated);
  if (Current.L.isKernel())
    Current.L.Allocated.push_back(Allocated);
}

void Construct::transferring(const Transfer &Copy) {
  if (isReplaying() && Current.L.isKernel())
    Current.L.Transfers.push_back(Copy);
}

void Construct::copyingBack(int DeviceNumber, AddressRange Target,
                            Address Destination) {
  Current.CopiesBack.push_back({Target, Destination});
  Accesses.copyingBack(DeviceNumber, Target, Destination);
}

/// Draws what the arguments say about the device and about empty sections.
void Construct::noteOutcomes(DeviceTables &Tables) {
  Launch &L = Current.L;
  for (const Argument &Item : L.Arguments) {
    if (Item.Target && Item.PassedAs == Route::UseDevicePointer)
      Tables.markEscaped(Item.Target);
    if (Item.Target || !Item.Value)
      continue;
    if (Item.PassedAs == Route::ExplicitSection &&
        Item.Empty != Emptiness::Written && !L.isKernel())
      Tables.addEmptySection(Item.Value, *site());
    // Automatic zero-copy shows only in a map that allocates nothing.
    if (Item.PassedAs == Route::Storage && Item.Parent == Argument::None &&
        !Items[Item.Ordinal].HasMapper && L.On.mayZeroCopy())
      Tables.device(L.DeviceNumber).SkipsMaps = true;
  }
  Tables.stamp(L);
}

/// False for a data directive that only maps storage.
bool Construct::needsDecoding() const {
  const auto IsPointer = [](const RawMapItem &Item) {
    return Item.Section.Size == 0 ||
           Item.hasAny(abi::Literal | abi::ReturnParameter);
  };
  return Current.L.On.mayZeroCopy() || !EmptyComponents.empty() ||
         std::ranges::any_of(Items, IsPointer);
}

void Construct::decodeAndInspect() {
  Launch &L = Current.L;
  std::span<const RawMapItem> All = Items;
  if (!EmptyComponents.empty()) {
    EmptyComponents.insert(EmptyComponents.begin(), Items.begin(), Items.end());
    All = EmptyComponents;
  }
  {
    const auto Tables = state().Ctx.Tables.lock();
    Replay.finish(*Tables);
    decodeArguments(All, Tables->table(L.DeviceNumber), L);
    noteOutcomes(*Tables);
  }
  for (Argument &Item : L.Arguments) {
    if (Item.Target && Item.PassedAs == Route::UseDevicePointer)
      access::devicePointerEscaped(L.DeviceNumber, Item.Target);
    if (Item.Target)
      continue;
    // The compiler keeps sizes in static data only if all are constants.
    if (Item.Empty == Emptiness::Unknown && findLoadedSegment(Sizes))
      Item.Empty = Emptiness::Written;
    if (Item.PassedAs == Route::UseDevicePointer && runtimeMajorVersion() < 22)
      Item.NullIfUnmapped = true;
  }
  L.IsSerial = Shape.Teams < 0;
  L.LoopRuns = Shape.TripCount != 0;
  // clang asks for one team where the construct has no teams.
  L.LoopIsEmpty =
      L.isKernel() && !Shape.TripCount && !L.IsSerial && Shape.Teams != 1;
  inspect(Current);
}

void Construct::kernelStarting() {
  if (!isReplaying())
    return;

  Current.ChecksAccesses = Accesses.prepareKernel(Current.L);
  Current.WaitsForKernel = !Shape.NoWait || Current.L.On.IsCpu;
  decodeAndInspect();
  Accesses.kernelStarting(Current, Shape.StackTop);
  markKernelStarted(Current);
  if (Shape.NoWait && !Current.L.On.IsCpu)
    rememberDeferredKernel(Current);
  trace::kernelStarting(Current.L);
  KernelIsOnTimeline = true;
}

void Construct::endKernelOnTimeline() {
  if (std::exchange(KernelIsOnTimeline, false))
    trace::spanEnded(Current.L.DeviceNumber);
}

void Construct::kernelSubmitted() {
  // A GPU has only queued it.
  if (Current.L.On.IsCpu)
    endKernelOnTimeline();
  if (isReplaying())
    Replay.startExiting(*state().Ctx.Tables.lock(), Items, *site(),
                        Current.L.DeviceNumber);
}

void Construct::settle() {
  endKernelOnTimeline();
  Accesses.settle(Current, Begins);
  if (!Current.Unsettled.empty())
    settleSuspects(Current);
  if (isReplaying() && !Replay.isFinished())
    Replay.finish(*state().Ctx.Tables.lock());
}

void Construct::close() {
  if (IsCounted && !Current.KernelStarted)
    state().Report.uncountLaunch();
  Accesses.settle(Current, Begins);
  access::stopAwaiting(Begins);
  if (!isReplaying())
    return;
  if (site()->Kind == Operation::Enter) {
    if (needsDecoding())
      decodeAndInspect();
    if (MapsNewData && TheHostHeap.isOn())
      watchStackMappings({site(), Current.L.DeviceNumber, OwnClauses});
  }
  settle();
  State &Run = state();
  if (Run.wants(InfoFlag::Tables)) {
    const auto Snapshot =
        Run.Ctx.Tables.lock()->snapshot(Current.L.DeviceNumber);
    Run.Report.print(noticeText("after the construct " +
                                phraseOf(Run.Ctx.Program.locate(*site())) +
                                ":") +
                     dumpTables(Snapshot, Format::Text, Run.Ctx.Program));
  }
}

} // namespace ompxray
