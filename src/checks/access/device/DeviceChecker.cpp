#include "checks/access/device/DeviceChecker.h"

#include "checks/access/Modules.h"
#include "model/HostTraps.h"

namespace ompxray::access {

// The driver cannot size the stack of a kernel that makes indirect calls, as
// all of flang's loops do, or recurses, as nested parallel regions do.
// Guess: what checks have added to the frames on one stack is at most three
// times the largest frame. A deep recursion can need more, and then faults.
void DeviceChecker::growStacks(std::uint64_t LargestFrame) {
  constexpr std::uint64_t StackOfChecks = 1024;
  if (const std::uint64_t Wanted = StackOfChecks + 3 * LargestFrame;
      Wanted > AddedStack)
    Backend.growStacks(Wanted - std::exchange(AddedStack, Wanted));
}

TrackedSection &DeviceChecker::add(const Allocation &Alloc, bool WithShadow,
                                   bool WithUses) {
  while (const auto *Old = ByTarget.firstIn(Alloc.targetRange()))
    remove(*atTarget(Old->Range.Begin));
  const bool HasByteUnits = KernelsAccessBytes;
  const std::uint64_t Size = TrackedSection::shadowSizeOf(Alloc, HasByteUnits),
                      UseBytes = WithUses ? SectionUses::sizeFor(Size) : 0;
  const AddressRange Shadow =
      WithShadow ? Blocks.take(UseBytes + Size +
                               layout::blankBitsSizeOf(
                                   Size / sizeof(layout::UnitState)))
                 : AddressRange{};
  std::uint32_t Slot = NextSlot;
  if (Alloc.Size < layout::ChunkSize && !FreeSlots.empty()) {
    Slot = FreeSlots.back();
    FreeSlots.pop_back();
  } else {
    NextSlot += Alloc.Size / layout::ChunkSize + 1;
  }
  TrackedSection &New =
      ByTarget.emplace(Alloc.targetRange(), Alloc, Backend, Channel.Sections,
                       Shadow, UseBytes, HasByteUnits, Slot);
  New.LacksHost = Alloc.isBlock() || !Shadow.Begin;
  New.Result.AddedAfter = Overwrites.launches();
  if (!New.LacksHost)
    ByHost.emplace(Alloc.hostRange(), &New);
  if (!New.LacksHost && Alloc.Size <= sizeof(Address))
    Scalars.emplace(Alloc.Name, &New);
  if (Alloc.isBlock())
    New.poison();
  else
    Fresh.push_back(Alloc.Target);
  return New;
}

void DeviceChecker::poisonNewSections() {
  for (const Address Target : Fresh)
    if (TrackedSection *Section = atTarget(Target))
      Section->poison();
  Fresh.clear();
}

DeviceChecker::~DeviceChecker() {
  while (!GuardedSections.empty())
    unguard(**GuardedSections.begin());
}

// The section's lines count as awaited, which traps reads without a look at
// their contents.
void DeviceChecker::guardFromHost(TrackedSection &Section) {
  const Allocation &Alloc = Section.allocation();
  if (!IsCpu || Channel.SharesHostMemory || Alloc.From == Origin::OtherBlock ||
      !GuardedSections.insert(&Section).second)
    return;
  traps::await(Alloc.targetRange(), 1);
  traps::trapWrites(Alloc.targetRange());
}

void DeviceChecker::unguard(const TrackedSection &Section) {
  if (!GuardedSections.erase(&Section))
    return;
  traps::await(Section.allocation().targetRange(), -1);
  traps::untrapWrites(Section.allocation().targetRange());
}

void DeviceChecker::noteCopyBack(TrackedSection &Section, AddressRange Part,
                                 const Site *At) {
  const auto Earlier = std::exchange(Section.Partial, std::nullopt);
  if (!At || At->Kind != Operation::Update)
    return;
  Overwrites.updated(Section);
  if (Part == Section.range())
    return;
  if (Earlier && Earlier->At == At)
    Part = Earlier->Host.hull(Part);
  Section.Partial = {At, Part};
  PartlyUpdated.insert(&Section);
}

void DeviceChecker::watchStoredUnset(TrackedSection &Section,
                                     AddressRange Part) {
  if (!Section.Stored.mayExist() || !Section.isExposed())
    return;
  Section.keepStoredUnset(Part);
  watchKeptLines(Section);
}

void DeviceChecker::watchKeptLines(TrackedSection &Section) {
  if (Section.Stored.keepsLines())
    WithKeptLines.insert(&Section);
}

void DeviceChecker::confirmStoredUnset() {
  std::erase_if(WithKeptLines, [](TrackedSection *Section) {
    Section->Stored.confirm();
    return !Section->Stored.keepsLines();
  });
}

void DeviceChecker::remove(TrackedSection &Gone) {
  unguard(Gone);
  PartlyUpdated.erase(&Gone);
  WithKeptLines.erase(&Gone);
  if (TrackedSection *const *Found = ByHost.find(Gone.allocation().Host);
      Found && *Found == &Gone)
    ByHost.erase(Gone.allocation().hostRange());
  Scalars.erase({Gone.allocation().Name, &Gone});
  Blocks.retire(Gone.shadow());
  if (Gone.allocation().Size < layout::ChunkSize)
    FreeSlots.push_back(Gone.published().FirstSlot);
  Channel.Sections.erase(Gone.allocation().Target);
  ByTarget.erase(Gone.allocation().targetRange());
}

TrackedSection *DeviceChecker::atTarget(Address Inside) {
  return ByTarget.find(Inside);
}

std::vector<TrackedSection *> DeviceChecker::atHost(AddressRange Host) {
  std::vector<TrackedSection *> Found;
  for (const auto &[Range, Section] : ByHost.overlapping(Host))
    if (!Section->LacksHost)
      Found.push_back(Section);
  return Found;
}

std::vector<TrackedSection *> DeviceChecker::named(const Variable *Name) {
  std::vector<TrackedSection *> Found;
  for (auto Next = Scalars.lower_bound({Name, nullptr});
       Next != Scalars.end() && Next->first == Name; ++Next)
    Found.push_back(Next->second);
  return Found;
}

bool DeviceChecker::kernelStarting(Running &Kernel) {
  poisonNewSections();
  confirmStoredUnset();
  for (TrackedSection *Section : std::exchange(PartlyUpdated, {}))
    Section->Partial.reset();
  Kernels.push_back(&Kernel);
  LaunchSections All;
  for (const Running *Each : Kernels) {
    // With the states as they are now.
    for (const layout::Section &Alias : Each->Extra.Shifted)
      if (const TrackedSection *Section = atTarget(Alias.Begin))
        All.Shifted.emplace_back(Section->published()).Base = Alias.Base;
    for (const Address Pointer : Each->Extra.Pointers)
      if (const TrackedSection *Section =
              Channel.Sections.isShiftedBase(Pointer) ? atTarget(Pointer)
                                                      : nullptr)
        All.Shifted.emplace_back(Section->published()).Base = Pointer;
    All.Ignored = Each->Extra.Ignored;
    All.Trace = std::max(All.Trace, Each->Extra.Trace);
    for (const layout::Section &Special : Each->Extra.Special)
      All.Special.insert(Special.Use == layout::Policy::Allow
                             ? All.Special.begin()
                             : All.Special.end(),
                         Special);
  }
  const bool IsChecked = Channel.publish(std::move(All));
  Backend.finishWrites();
  Kernel.Ticket = Blocks.kernelStarting();
  return IsChecked;
}

/// How well a record fits a launch: first by its kernel, then by whether the
/// launch was given the memory.
int DeviceChecker::claimOn(const layout::LogEntry &Entry,
                           const Running &Kernel) {
  if (Entry.Kernel && Entry.Kernel != Kernel.Id)
    return 0;
  const TrackedSection *Section = atTarget(Entry.Section);
  const auto LeadsThere = [&](Address Pointer) {
    return Pointer == Entry.Base ||
           (Section && Section->allocation().targetRange().contains(Pointer));
  };
  return 1 + (std::ranges::any_of(Kernel.Extra.Pointers, LeadsThere) ||
              std::ranges::any_of(Kernel.Extra.Special, LeadsThere,
                                  &layout::Section::Begin));
}

KernelChannel::Messages DeviceChecker::kernelEnded(const Running &Kernel) {
  assert(std::ranges::count(Kernels, &Kernel) == 1);
  std::erase(Kernels, &Kernel);
  Blocks.kernelEnded(Kernel.Ticket);
  if (Kernels.empty())
    Channel.forgetUnsetNotes();
  // A record of a kernel that is still running is left for it.
  return Channel.takeRecords([&](const layout::LogEntry &Entry) {
    const int Own = claimOn(Entry, Kernel);
    return std::ranges::none_of(Kernels, [&](const Running *Other) {
      return claimOn(Entry, *Other) > Own;
    });
  });
}

} // namespace ompxray::access
