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
  Current.Subject.Where = nullptr;
  Current.Subject.Arguments.clear();
  Current.Subject.Allocated.clear();
  Current.Subject.Transfers.clear();
  Current.Suspects.clear();
  Current.KernelStarted = Current.AwaitsProof = false;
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
  const Directive &Source = *Cached.Found;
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
    state().Report.checkOff(
        "reference counts",
        fmt::format("map type bits {:#x} are newer than this ompxray",
                    AllBits & ~abi::KnownBits),
        Gap::Expected);
  Shape = NewShape;
  Sizes = addressOf(Arrays.Sizes);
  Begins = addressOf(static_cast<const void *>(Arrays.Begins));
  Current.Subject.Where = &Source.Where;
}

void Construct::inspectClauses(std::span<const Clause> Judged, Survey Seen) {
  const Clauses Directive{site(), Current.Subject.DeviceNumber, Judged};
  // A task knows better what became of its storage than the heap does by now.
  if (const auto Dead = taskStarting(Begins, Directive); !Dead.empty())
    return reportAll(*site(), Dead);
  if (Current.Subject.On.SkipsMaps || Seen == Survey::AllPresent)
    return;
  const DirectiveVerdict Verdict = judgeClauses(state().Known, Directive, Seen);
  Current.AbortExplained |= Verdict.Aborts;
  MapsNewData |= Verdict.MapsNewData;
  reportAll(*site(), Verdict.Findings);
}

void Construct::collectClauses(bool WithBarePointers) {
  for (const MapItem &Item : Items)
    if (isClause(Item) &&
        (Item.Section.Size || WithBarePointers || Item.hasAny(abi::Present)))
      OwnClauses.push_back(clauseOf(Item, Items));
}

void Construct::deviceChosen(int DeviceNumber) {
  const AddressRange Stack = registerThisThread();
  const Address StackPointer = addressOf(__builtin_frame_address(0));
  bool Returned = false;
  Survey Seen = Survey::Mixed;
  {
    const auto Tables = state().Known.Tables.lock();
    HasDevice = Tables->hasDevice(DeviceNumber);
    if (!isReplaying())
      return;
    Current.Subject.DeviceNumber = DeviceNumber;
    Current.Subject.On = Tables->device(DeviceNumber);
    Returned = Tables->anyReturned(Stack, StackPointer);
    // A bare pointer maps nothing, but it can inherit an orphan.
    collectClauses(Returned || Tables->hasOrphans());
    if (!Returned)
      Seen = survey(Tables->table(DeviceNumber), OwnClauses);
    if (site()->Does == Operation::Exit && Seen == Survey::AllPresent)
      Replay.startExiting(*Tables, Items, *site(), DeviceNumber);
  }
  if (Returned)
    reportReturnedFrames(StackPointer);
  // From here on, since the runtime may abort before it submits the kernel.
  if (site()->Does == Operation::Launch && !std::exchange(IsCounted, true))
    state().Report.countLaunch();
  inspectClauses(OwnClauses, Seen);
  if (site()->Does == Operation::Exit)
    settleLinks({site(), DeviceNumber, OwnClauses});

  if (site()->Does == Operation::Enter || site()->Does == Operation::Launch)
    Replay.startEntering(Items, *site(), DeviceNumber);
  else if (site()->Does == Operation::Exit && Seen != Survey::AllPresent)
    Replay.startExiting(*state().Known.Tables.lock(), Items, *site(),
                        DeviceNumber);
}

void Construct::componentPushed(MapItem Component, bool IsFirst) {
  if (!isReplaying() || Replay.isFinished())
    return;
  if (IsFirst)
    MapperOwner = Replay.beginMapper(*state().Known.Tables.lock(), Component);
  if (!MapperOwner)
    return;
  // The mapper's own name for the object is that of its parameter.
  if (IsFirst || !Component.Name)
    Component.Name = MapperOwner->Name;
  Component.Ordinal = MapperOwner->Ordinal;
  Replay.addComponent(Component);
  const bool Enters = site()->Does != Operation::Exit && !Current.KernelStarted;
  if (Enters && isClause(Component) &&
      Component.hasAny(abi::PointerAndObject)) {
    const Clause Pointee = clauseOf(Component, {});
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
  Replay.allocated(*state().Known.Tables.lock(), Source, Allocated);
  if (Current.Subject.isKernel())
    Current.Subject.Allocated.push_back(Allocated);
}

void Construct::transferring(const Transfer &Copy) {
  if (isReplaying() && Current.Subject.isKernel())
    Current.Subject.Transfers.push_back(Copy);
}

void Construct::copyingBack(int DeviceNumber, AddressRange Target,
                            Address Destination) {
  Current.CopiesBack.push_back({Target, Destination});
  Accesses.copyingBack(DeviceNumber, Target, Destination);
}

/// Draws what the arguments say about the device and about empty sections.
void Construct::noteOutcomes(Memory &Tables) {
  Launch &Subject = Current.Subject;
  for (const Argument &Item : Subject.Arguments) {
    if (Item.Target && Item.How == Route::UseDevicePointer)
      Tables.expose(Item.Target);
    if (Item.Target || !Item.Value)
      continue;
    if (Item.How == Route::ExplicitSection &&
        Item.Empty != Emptiness::Written && !Subject.isKernel())
      Tables.addEmptySection(Item.Value, *site());
    // Automatic zero-copy shows only in a map that allocates nothing.
    if (Item.How == Route::Storage && Item.Parent == Argument::None &&
        !Items[Item.Ordinal].HasMapper && Subject.On.mayZeroCopy())
      Tables.device(Subject.DeviceNumber).SkipsMaps = true;
  }
  Tables.stamp(Subject);
}

/// False for a data directive that only maps storage.
bool Construct::needsDecoding() const {
  const auto IsPointer = [](const MapItem &Item) {
    return Item.Section.Size == 0 ||
           Item.hasAny(abi::Literal | abi::ReturnParameter);
  };
  return Current.Subject.On.mayZeroCopy() || !EmptyComponents.empty() ||
         std::ranges::any_of(Items, IsPointer);
}

void Construct::decodeAndInspect() {
  Launch &Subject = Current.Subject;
  std::span<const MapItem> All = Items;
  if (!EmptyComponents.empty()) {
    EmptyComponents.insert(EmptyComponents.begin(), Items.begin(), Items.end());
    All = EmptyComponents;
  }
  {
    const auto Tables = state().Known.Tables.lock();
    Replay.finish(*Tables);
    decodeArguments(All, Tables->table(Subject.DeviceNumber), Subject);
    noteOutcomes(*Tables);
  }
  for (Argument &Item : Subject.Arguments) {
    if (Item.Target && Item.How == Route::UseDevicePointer)
      access::exposed(Subject.DeviceNumber, Item.Target);
    if (Item.Target)
      continue;
    // The compiler keeps sizes in static data only if all are constants.
    if (Item.Empty == Emptiness::Unknown && findLoadedSegment(Sizes))
      Item.Empty = Emptiness::Written;
    if (Item.How == Route::UseDevicePointer && runtimeMajorVersion() < 22)
      Item.NullIfUnmapped = true;
  }
  Subject.IsSerial = Shape.Teams < 0;
  Subject.LoopRuns = Shape.TripCount != 0;
  // clang asks for one team where the construct has no teams.
  Subject.LoopIsEmpty = Subject.isKernel() && !Shape.TripCount &&
                        !Subject.IsSerial && Shape.Teams != 1;
  inspect(Current);
}

void Construct::kernelStarting() {
  if (!isReplaying())
    return;

  Current.AwaitsProof = Accesses.prepareKernel(Current.Subject);
  Current.WaitsForKernel = !Shape.NoWait || Current.Subject.On.IsCpu;
  decodeAndInspect();
  Accesses.kernelStarting(Current, Shape.StackTop);
  markKernelStarted(Current);
  if (Shape.NoWait && !Current.Subject.On.IsCpu)
    rememberDeferredKernel(Current);
  trace::kernelStarting(Current.Subject);
  KernelIsOnTimeline = true;
}

void Construct::endKernelOnTimeline() {
  if (std::exchange(KernelIsOnTimeline, false))
    trace::spanEnded(Current.Subject.DeviceNumber);
}

void Construct::kernelSubmitted() {
  // A GPU has only queued it.
  if (Current.Subject.On.IsCpu)
    endKernelOnTimeline();
  if (isReplaying())
    Replay.startExiting(*state().Known.Tables.lock(), Items, *site(),
                        Current.Subject.DeviceNumber);
}

void Construct::settle() {
  endKernelOnTimeline();
  Accesses.settle(Current, Begins);
  if (!Current.Unsettled.empty())
    settleSuspects(Current);
  if (isReplaying() && !Replay.isFinished())
    Replay.finish(*state().Known.Tables.lock());
}

void Construct::close() {
  if (IsCounted && !Current.KernelStarted)
    state().Report.uncountLaunch();
  Accesses.settle(Current, Begins);
  access::stopAwaiting(Begins);
  if (!isReplaying())
    return;
  if (site()->Does == Operation::Enter) {
    if (needsDecoding())
      decodeAndInspect();
    if (MapsNewData && TheHostHeap.isOn())
      watchStackMappings({site(), Current.Subject.DeviceNumber, OwnClauses});
  }
  settle();
  State &Run = state();
  if (Run.wants(InfoFlag::Tables)) {
    const auto Snapshot =
        Run.Known.Tables.lock()->snapshot(Current.Subject.DeviceNumber);
    Run.Report.print(noticeText("after the construct " +
                                phraseOf(Run.Known.Program.locate(*site())) +
                                ":") +
                     dumpTables(Snapshot, Format::Text, Run.Known.Program));
  }
}

} // namespace ompxray
