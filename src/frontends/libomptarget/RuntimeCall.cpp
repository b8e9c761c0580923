#include "frontends/libomptarget/RuntimeCall.h"

#include "checks/access/Modules.h"
#include "frontends/Quirks.h"
#include "frontends/libomptarget/CpuLaunches.h"
#include "frontends/libomptarget/Fortran.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/Regions.h"
#include "frontends/libomptarget/abi/Arguments.h"
#include "frontends/libomptarget/abi/FortranArrays.h"
#include "frontends/libomptarget/abi/MapItems.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"
#include "support/OwnStack.h"
#include "support/ThreadLocal.h"
#include "symbols/CallStack.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray {
namespace {

struct CallStack {
  std::vector<std::unique_ptr<RuntimeCall>> Pool;
  std::size_t Depth = 0;
};

void label(std::span<RawMapItem> Items, const DirectiveInfo &Directive) {
  for (RawMapItem &Item : Items) {
    const ItemLabel &Label = Directive.Items[Item.Ordinal];
    Item.Name = Label.Name;
    Item.From = Label.From;
    Item.IsCompilersOwn = Label.IsCompilersOwn;
    Item.IsFortran = Label.IsFortran;
  }
}

/// For map(p[0][0:n]), clang 19 adds an item for the pointer p[0], in front of
/// the one that attaches it.
void labelAttachedPointers(std::span<RawMapItem> Items) {
  for (std::size_t Index = 1; Index < Items.size(); ++Index)
    if (RawMapItem &Pointer = Items[Index - 1], &Pointee = Items[Index];
        Pointee.hasAny(abi::PointerAndObject) && !Pointee.isCapture() &&
        Pointer.From == Origin::Clause &&
        Pointer.Section == AddressRange{Pointee.Base, sizeof(Address)})
      Pointer.From = Origin::AttachedPointer;
}

const DirectiveInfo &directiveAt(const CallSite &Call,
                                 const abi::MapArrays &Arrays,
                                 std::span<RawMapItem> Items) {
  if (const DirectiveInfo *Known = lockTheOnly<Catalog>()->find(Call))
    return *Known;
  DirectiveInfo New = lockTheOnly<Catalog>()->read(Call, Arrays);
  label(Items, New);
  completeFortranDirective(New, Items, Arrays.Names);
  return lockTheOnly<Catalog>()->add(Call, std::move(New));
}

RuntimeCall &pushCall() {
  CallStack &Stack = ThreadLocal<CallStack>::get();
  if (Stack.Depth == Stack.Pool.size())
    Stack.Pool.push_back(std::make_unique<RuntimeCall>(Stack.Depth));
  RuntimeCall &Top = *Stack.Pool[Stack.Depth++];
  Top.openOpaque();
  return Top;
}

} // namespace

CallScope::CallScope() : Open(pushCall()), Visible(Open.construct()) {}

CallScope::~CallScope() { --ThreadLocal<CallStack>::get().Depth; }

RuntimeCall *CallScope::current() {
  const CallStack *Stack = ThreadLocal<CallStack>::peek();
  return Stack && Stack->Depth ? Stack->Pool[Stack->Depth - 1].get() : nullptr;
}

void RuntimeCall::openOpaque() {
  Current.L.Where = nullptr;
  Current.L.Arguments.clear();
  Current.L.Allocated.clear();
  Current.L.Transfers.clear();
  Current.Items.clear();
  Current.CopiesBack.clear();
  Current.MapArrays = CopiesWaitedFor = 0;
  Current.HasDevice = Current.KernelStarted = IsCounted = false;
  Current.HasMapped = Current.HasArguments = Current.WillAbort = false;
  Items.clear();
  EmptyComponents.clear();
}

void RuntimeCall::open(const CallSite &Call, const abi::MapArrays &Arrays,
                       LaunchShape NewShape) {
  const std::uint64_t Ignored =
      has(Quirk::AttachBitIsHigher) ? std::uint64_t{abi::Attach} : 0;
  std::uint64_t AllBits = 0;
  for (std::uint32_t Index = 0; Index < Call.ItemCount; ++Index) {
    Items.push_back(
        {.Base = addressOf(Arrays.Bases[Index]),
         .Section = {addressOf(Arrays.Begins[Index]),
                     static_cast<std::uint64_t>(Arrays.Sizes[Index])},
         .Type = abi::fromAmdBits(Arrays.Types[Index] & ~Ignored),
         .HasMapper = Arrays.Mappers && Arrays.Mappers[Index],
         .Ordinal = static_cast<int>(Index)});
    AllBits |= Items.back().Type;
  }
  Recent &Cached = RecentDirectives[Call.hash() % RecentDirectives.size()];
  if (const unsigned Now = Catalog::Generation;
      Cached.Generation != Now || Cached.Call != Call)
    Cached = {Call, &directiveAt(Call, Arrays, Items), Now};
  Directive = &Cached;
  const DirectiveInfo &Source = *Cached.Found;
  label(Items, Source);
  if (AllBits & abi::PointerAndObject)
    labelAttachedPointers(Items);
  if (AllBits & ~abi::KnownBits)
    state().noteSkippedCheck(
        {.Reason = SkipReason::NewerMapBits,
         .Detail = fmt::format("{:#x}", AllBits & ~abi::KnownBits)});
  Shape = NewShape;
  Sizes = addressOf(Arrays.Sizes);
  Current.MapArrays = addressOf(static_cast<const void *>(Arrays.Begins));
  Current.L.Where = &Source.Where;
}

void RuntimeCall::open(const Site &Where, std::span<const RawMapItem> Given,
                       Address MapArrays, LaunchShape NewShape) {
  Items.assign(Given.begin(), Given.end());
  Directive = nullptr;
  Shape = NewShape;
  Sizes = 0;
  OnCpu = {};
  Current.MapArrays = MapArrays;
  Current.L.Where = &Where;
}

void RuntimeCall::collectItems(bool WithBarePointers) {
  for (const RawMapItem &Item : Items)
    if (isCheckable(Item) &&
        (Item.Section.Size || WithBarePointers || Item.hasAny(abi::Present)))
      Current.Items.push_back(mapItemOf(Item, Items));
}

void RuntimeCall::deviceChosen(int DeviceNumber) {
  const AddressRange Stack = registerThisThread();
  const Address StackPointer = programStackPointer();
  bool Returned = false;
  Presence Seen = Presence::Mixed;
  {
    const auto Tables = state().Tables.lock();
    Current.HasDevice = site() && Tables->hasDevice(DeviceNumber);
    if (!isReplaying())
      return;
    Current.L.DeviceNumber = DeviceNumber;
    Current.L.On = Tables->device(DeviceNumber);
    Returned = Tables->anyReturned(Stack, StackPointer);
    // A bare pointer maps nothing, but it can find a dangling mapping.
    collectItems(Returned || Tables->hasDanglingMappings());
    if (!Returned)
      Seen = Tables->table(DeviceNumber).presenceOf(Current.Items);
    if (site()->Kind == Operation::Exit && Seen == Presence::All)
      Replay.startExiting(*Tables, Items, *site(), DeviceNumber);
  }

  // From here on, since the runtime may abort before it submits the kernel.
  if (site()->Kind == Operation::Launch && !std::exchange(IsCounted, true))
    state().Report.countLaunch();
  if (site()->Kind == Operation::Launch && Directive &&
      !std::exchange(Directive->HasLaunched, true))
    countRegionAsRun(site()->Kernel);
  publish(DirectiveBegin{Current, Seen, Returned ? StackPointer : 0,
                         comparedTask()});

  if (site()->Kind == Operation::Enter || site()->Kind == Operation::Launch)
    Replay.startEntering(Items, *site(), DeviceNumber);
  else if (site()->Kind == Operation::Exit && Seen != Presence::All)
    Replay.startExiting(*state().Tables.lock(), Items, *site(), DeviceNumber);
}

void RuntimeCall::componentPushed(RawMapItem Component, bool IsFirst) {
  if (!isReplaying() || Replay.isFinished())
    return;
  if (IsFirst)
    MapperOwner = Replay.beginMapper(*state().Tables.lock(), Component);
  if (!MapperOwner)
    return;
  // The mapper's own name for the object is that of its parameter.
  if (IsFirst || !Component.Name)
    Component.Name = MapperOwner->Name;
  if (site()->IsFortran && !IsFirst)
    markComponent(Component, *MapperOwner);
  Component.Ordinal = MapperOwner->Ordinal;
  Component.Type = abi::fromAmdBits(Component.Type);
  Replay.addComponent(Component);
  const bool Enters = site()->Kind != Operation::Exit && !Current.KernelStarted;
  // The first component is the object itself. What a member points to comes
  // with PTR_AND_OBJ or, from LLVM 24 on, as a section and an attach item.
  const bool IsPointee = Component.hasAny(abi::PointerAndObject) ||
                         (!IsFirst && !Component.hasAny(abi::MemberOf));
  if (Enters && isCheckable(Component) && IsPointee)
    publish(MapperItem{Current, mapItemOf(Component, {})});
  const RawMapItem Previous = std::exchange(LatestComponent, Component);
  if (Component.hasAny(abi::Attach) && !IsFirst &&
      Previous.Section == AddressRange{Component.Section.Begin, 0}) {
    Component.Section = Previous.Section;
    Component.Name = Previous.Name;
    Component.Type = Previous.Type | abi::PointerAndObject;
  }
  if (Component.Section.Size == 0 && Component.Section.Begin &&
      Component.hasAny(abi::PointerAndObject) && !Current.KernelStarted) {
    Component.Type &= ~(abi::MemberOf | abi::Parameter);
    Component.Type |= std::uint64_t(Component.Ordinal + 1) << 48;
    EmptyComponents.push_back(Component);
  }
}

void RuntimeCall::allocated(Address Source, AddressRange Allocated) {
  if (!isReplaying())
    return;
  auto Mapping = Replay.allocated(*state().Tables.lock(), Source, Allocated);
  if (Mapping && site()->IsFortran)
    completeFortranMapping(*Mapping, Items);
  if (Mapping && site()->Kind == Operation::Enter)
    Mapping->CreatedThrough = siteWithCallers();
  Current.HasMapped |= Mapping.has_value();
  if (Mapping)
    publish(Allocate{*Mapping});
  if (Current.L.isKernel())
    Current.L.Allocated.push_back(Allocated);
}

const Site *RuntimeCall::siteWithCallers() const {
  if (!access::isOn())
    return nullptr;
  Site Here = *site();
  Here.Stack = callersOf(Here.ReturnAddress);
  return &*lockTheOnly<std::set<Site>>()->insert(std::move(Here)).first;
}

void RuntimeCall::transferring(const Transfer &Copy) {
  if (isReplaying() && Current.L.isKernel())
    Current.L.Transfers.push_back(Copy);
}

bool RuntimeCall::queueCopyBack(const CopyBack &Copy) {
  Current.CopiesBack.push_back(Copy);
  return !KernelIsQueued && Current.CopiesBack.size() == CopiesWaitedFor + 1;
}

/// Draws what the arguments say about the device and about empty sections.
void RuntimeCall::noteOutcomes(DeviceTables &Tables) {
  Launch &L = Current.L;
  for (const Argument &Item : L.Arguments) {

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
bool RuntimeCall::needsDecoding() const {
  const auto IsPointer = [](const RawMapItem &Item) {
    return Item.Section.Size == 0 ||
           Item.hasAny(abi::Literal | abi::ReturnParameter);
  };
  return Current.L.On.mayZeroCopy() || !EmptyComponents.empty() ||
         std::ranges::any_of(Items, IsPointer);
}

void RuntimeCall::publishArguments() {
  Launch &L = Current.L;
  std::span<const RawMapItem> All = Items;
  if (!EmptyComponents.empty()) {
    EmptyComponents.insert(EmptyComponents.begin(), Items.begin(), Items.end());
    All = EmptyComponents;
  }
  bool HasChosenZeroCopy = false;
  {
    const auto Tables = state().Tables.lock();
    Replay.finish(*Tables);
    decodeArguments(All, Tables->table(L.DeviceNumber), L);
    const bool SkippedMaps = Tables->device(L.DeviceNumber).SkipsMaps;
    noteOutcomes(*Tables);
    HasChosenZeroCopy = !SkippedMaps && L.On.SkipsMaps;
  }
  if (HasChosenZeroCopy)
    state().noteSkippedCheck(
        {.Reason = SkipReason::ZeroCopy, .DeviceNumber = L.DeviceNumber});
  for (Argument &Item : L.Arguments) {
    if (Item.Target && Items[Item.Ordinal].hasAny(abi::ReturnParameter))
      publish(DevicePointerEscape{L.DeviceNumber, Item.Target});
    if (Item.Target)
      continue;
    // The compiler keeps sizes in static data only if all are constants.
    if (Item.Empty == Emptiness::Unknown && findLoadedSegment(Sizes))
      Item.Empty = Emptiness::Written;
    if (Item.PassedAs == Route::UseDevicePointer &&
        has(Quirk::UseDevicePtrGivesNull))
      Item.NullIfUnmapped = true;
  }
  L.IsSerial = Shape.Teams < 0;
  L.HasOneTeam = L.IsSerial || Shape.Teams == 1;
  L.TripCount = Shape.TripCount;
  L.Asked = {OnCpu.Teams[0], OnCpu.Threads[0]};
  L.Got = {};
  // clang asks for one team where the construct has no teams.
  L.LoopIsEmpty =
      L.isKernel() && !Shape.TripCount && !L.IsSerial && Shape.Teams != 1;
  publish(ArgumentsReady{Current});
}

void RuntimeCall::kernelStarting() {
  if (!isReplaying())
    return;
  Current.WaitsForKernel = !Shape.NoWait || Current.L.On.IsCpu;
  publishArguments();
  publish(LaunchBegin{Current, Shape.StackTop, comparedTask()});
  markKernelStarted(Current);
  LaunchIsOpen = KernelIsQueued = true;
}

void RuntimeCall::membersStarted(bool AreTeams, unsigned Count) {
  if (!Current.L.On.IsCpu)
    return;
  LeagueSize &Got = Current.L.Got;
  Got = {std::max(Got.Teams, AreTeams ? Count : 1),
         std::max(Got.Threads, AreTeams ? 0 : Count)};
}

void RuntimeCall::endLaunch() {
  if (std::exchange(LaunchIsOpen, false))
    publish(LaunchEnd{Current.L});
}

void RuntimeCall::kernelSubmitted() {
  if (Current.L.On.IsCpu && LaunchIsOpen)
    publishOutcomeOf(Current.L, OnCpu);
  // A GPU has only queued it.
  if (Current.L.On.IsCpu)
    endLaunch();
  if (isReplaying())
    Replay.startExiting(*state().Tables.lock(), Items, *site(),
                        Current.L.DeviceNumber);
}

void RuntimeCall::waited() {
  endLaunch();
  const auto Copies =
      std::span(Current.CopiesBack)
          .subspan(std::exchange(CopiesWaitedFor, Current.CopiesBack.size()));
  if (KernelIsQueued || !Copies.empty())
    publish(Wait{Current, Copies, std::exchange(KernelIsQueued, false)});
  if (isReplaying() && !Replay.isFinished())
    Replay.finish(*state().Tables.lock());
}

void RuntimeCall::close() {
  if (IsCounted && !Current.KernelStarted)
    state().Report.uncountLaunch();
  if (isReplaying() && site()->Kind == Operation::Enter && needsDecoding())
    publishArguments();
  waited();
  if (site() && site()->IsFortran)
    forgetAnnouncedBounds();
  if (site())
    publish(DirectiveEnd{Current});
}

} // namespace ompxray
