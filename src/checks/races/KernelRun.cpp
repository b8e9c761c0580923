#include "checks/races/KernelRun.h"

#include "model/HostHeap.h"
#include "support/LoadedObjects.h"
#include "support/platform/Linux.h"
#include "symbols/ThreadStacks.h"

namespace ompxray::races {
namespace {

constinit std::atomic<std::uint64_t> RunsSoFar = 0;

/// A clause that names a scalar makes it private.
bool isSharedByDefault(const Launch &L, std::string_view Name) {
  return std::ranges::any_of(L.Arguments, [Name](const Argument &Item) {
    return Item.Implicit && Item.Name && Item.Name->Name == Name;
  });
}

/// The part of Whole around Inside, without Other unless that holds it too.
AddressRange sideOf(AddressRange Whole, AddressRange Other, Address Inside) {
  if (!Whole.overlaps(Other) || Other.contains(Inside))
    return Whole;
  return Inside < Other.Begin
             ? AddressRange{Whole.Begin, Other.Begin - Whole.Begin}
             : AddressRange{Other.end(), Whole.end() - Other.end()};
}

} // namespace

KernelRun::KernelRun(Memory &Shared, const Launch &L, bool WantsFootprint)
    : Shared(Shared), L(L), Number(Shared.beginKernel()), Identity(++RunsSoFar),
      WantsFootprint(WantsFootprint), LaunchersStack(thisThreadsStack()) {}

KernelRun::~KernelRun() {
  const auto Borrowed = std::move(All.lock()->Borrowed);
  for (const AddressRange Variable : Borrowed)
    Shared.remove(Variable);
  Shared.endKernel();
}

void KernelRun::followHostMemory(std::vector<SharedObject> Given,
                                 Address StackTop) {
  if (LaunchersStack.contains(StackTop))
    HostStack = {StackTop, LaunchersStack.end() - StackTop};
  for (auto &[Object, Kind, IsFreed] : Given) {
    if (IsFreed)
      continue;
    Object.Device = static_cast<std::int16_t>(L.DeviceNumber);
    Shared.addOrRename(Object);
    if (Kind == HostObjectKind::Heap)
      TheHostHeap.watch(Object.Host);
    else
      All.lock()->Borrowed.push_back(Object.hostRange());
  }
}

/// Memory outside the heap is taken a page at a time. The result has no region
/// for memory that is not the host's.
Memory::Found KernelRun::addHostObject(Address Inside, AddressRange Gap) {
  AddressRange Range =
      Gap.intersection({Inside - Inside % SmallestPage, SmallestPage});
  bool IsWhole = false;
  if (const auto Heap = sharedHeapObjectAt(Inside); Heap && !Heap->IsFreed) {
    Range = Heap->AsMapping.hostRange();
    IsWhole = true;
    TheHostHeap.watch(Range.Begin);
  } else if (const auto Kernels = TheHostHeap.containing(Inside)) {
    return {Kernels->Range, nullptr};
  } else if (HostStack.contains(Inside) || findLoadedSegment(Inside)) {
    Range = HostStack.contains(Inside) ? Range.intersection(HostStack) : Range;
    All.lock()->Borrowed.push_back(Range);
  } else {
    return {Range.overlaps(HostStack) ? AddressRange{Inside, 1} : Range,
            nullptr};
  }
  Shared.addIfFree({.Host = Range.Begin,
                    .HostBase = Range.Begin,
                    .Target = Range.Begin,
                    .Size = Range.Size,
                    .Device = static_cast<std::int16_t>(L.DeviceNumber)},
                   IsWhole);
  return Shared.find(Inside);
}

/// Site is one of the image's static variables itself.
Window KernelRun::windowOfOwn(const layout::RaceSite &Site, Address Target,
                              AddressRange Gap) {
  if (!All.lock()->Statics.contains(addressOf(&Site)))
    if (const auto Segment = findLoadedSegment(addressOf(&Site)))
      All.lock()->Statics = Segment->Range;
  const auto Locked = All.lock();
  for (const AddressRange Whole : {Locked->Statics, Locked->Frames})
    if (Whole.contains(Target)) {
      const AddressRange Part = Gap.intersection(Whole);
      if (!Locked->Own.firstIn({Target, 1}))
        Locked->Own.assign(Part, std::make_shared<Shadow>(Part.Size));
      const auto &[Known, State] = *Locked->Own.firstIn({Target, 1});
      return {Known, State->Cells.get()};
    }
  for (const AddressRange Other :
       {Locked->Statics, Locked->Frames, LaunchersStack})
    Gap = sideOf(Gap, Other, Target);
  return {Gap};
}

Window KernelRun::windowFor(const layout::RaceSite &Site, Address Target) {
  if (Site.ByValue) {
    const bool IsShared =
        Site.Size <= sizeof(Address) && isSharedByDefault(L, Site.ByValue);
    return {{Target, Site.Size},
            IsShared ? All.lock()->ByValue[Site.ByValue].data() : nullptr};
  }
  Memory::Found Around = Shared.find(Target);
  if (!Around.In && L.On.SkipsMaps)
    Around = addHostObject(Target, Around.Range);
  const auto &[Range, In] = Around;
  if (In && !In->State)
    skip(SkipReason::RaceShadowLimit, std::to_string(Memory::Limit >> 30));
  if (!In)
    return windowOfOwn(Site, Target, Range);
  if (!In->State)
    return {Range};
  All.lock()->Regions.insert(In);
  return {Range, In->State->Cells.get(), In.get()};
}

void KernelRun::add(KernelRace Found) {
  const std::size_t Key =
      hashOf(Found.key(), Found.Holder ? Found.Holder->Target : 0);
  const auto Locked = All.lock();
  if (const auto Known = Locked->Races.find(Key);
      Known != Locked->Races.end() && Known->second.isHarmless() &&
      !Found.isHarmless())
    Locked->Races.erase(Known);
  Locked->Races.try_emplace(Key, std::move(Found));
}

void KernelRun::skip(SkipReason Reason, std::string Name) {
  All.lock()->Skips.insert({Reason, std::move(Name)});
}

void KernelRun::addTouches(const Touches &OfThread) {
  const auto Locked = All.lock();
  const bool Fits = Locked->Runs.size() < MaxRunsOfKernel;
  Locked->IsPartial |= OfThread.IsPartial || !Fits;
  if (Fits)
    Locked->Runs.insert(Locked->Runs.end(), OfThread.Runs.begin(),
                        OfThread.Runs.end());
}

KernelRun::Results KernelRun::finish() {
  if (!HasStarted)
    skip(Number ? SkipReason::RacesNotRebuilt : SkipReason::NoMemoryForRaces);
  if (HasExcused)
    skip(SkipReason::RacesBehindAtomics);
  const auto Locked = All.lock();
  Results Done{.Skips = std::move(Locked->Skips),
               .Touched = {.Releases = Releases || HasGivenUp,
                           .Acquires = Acquires || HasGivenUp,
                           .IsPartial = Locked->IsPartial}};
  for (auto &[Key, Race] : Locked->Races)
    Done.Races.push_back(std::move(Race));
  if (Locked->Runs.empty())
    return Done;

  std::map<const layout::RaceSite *, std::shared_ptr<const RacingAccess>> Sites;
  RangeMap<std::shared_ptr<const Allocation>> Holders;
  for (const auto &Touched : Locked->Regions)
    Holders.assign(Touched->Alloc.targetRange(),
                   std::make_shared<Allocation>(Touched->Alloc));
  for (const auto &[Site, Bytes, Value] : Locked->Runs) {
    auto &How = Sites[Site];
    if (!How)
      How = std::make_shared<RacingAccess>(describeSite(*Site));
    const bool HasValue =
        How->StoresConstant && (Site->Flags & layout::RaceHasValue);
    if (const auto *Holder = Holders.find(Bytes.Begin))
      Done.Touched.add(Bytes, *Holder, How,
                       HasValue ? std::optional(hashOf(Value, Site->Size))
                                : std::nullopt);
  }
  return Done;
}

} // namespace ompxray::races
