#include "checks/access/Checker.h"

#include "checks/access/Contents.h"
#include "checks/access/host/UnsetOnHost.h"
#include "model/HostTraps.h"
#include "model/SuspectLines.h"

#include <pthread.h>

namespace ompxray::access {
namespace {

PatientMutex Mutex;
/// Of the thread that forks.
constinit thread_local bool ForkHasLock = false;

void lockForFork() {
  ForkHasLock = Mutex.tryPatiently(!CheckerLock::isAvailable());
}
void unlockAfterFork() {
  if (ForkHasLock)
    Mutex.unlock();
}

[[gnu::tls_model("initial-exec")]] constinit thread_local volatile bool IsHeld =
    false;

} // namespace

std::unique_ptr<DeviceChecker> Checker::open(int Number) {
  const auto Refuse = [&](SkipReason Reason) {
    Ctx.noteSkippedCheck({.Reason = Reason, .DeviceNumber = Number});
    return nullptr;
  };
  const Device On = Ctx.Tables.lock()->device(Number);
  DeviceBackend *Backend = On.IsCpu ? &Cpu : On.Backend;
  if (!Backend || !Backend->canAllocate())
    return Refuse(SkipReason::UnsupportedDevice);
  auto New = std::make_unique<DeviceChecker>(*Backend, On.IsCpu);
  if (!New->channel().isOpen())
    return Refuse(SkipReason::NoMemoryForDevice);
  New->channel().SharesHostMemory = On.SkipsMaps;
  if (On.SkipsMaps && !On.IsCpu)
    Ctx.noteSkippedCheck(
        {.Reason = SkipReason::HostObjectsOnGpu, .DeviceNumber = Number});

  // What was there before a rebuilt library was loaded has no known state.
  const auto Earlier = Ctx.Tables.lock()->snapshot(Number);
  for (const auto *Records : {&Earlier[0].Mappings, &Earlier[0].Blocks})
    for (const Allocation &Alloc : *Records)
      if (Alloc.holdsData())
        New->add(Alloc, false);
  Logs[Number] = &New->channel().log();
  return New;
}

DeviceChecker *Checker::device(int Number) {
  if (!Devices.contains(Number) && Number >= 0 &&
      Number < Ctx.Tables.lock()->deviceCount())
    Devices[Number] = open(Number);
  return existing(Number);
}

DeviceChecker *Checker::existing(int Number) {
  assert(IsHeld);
  const auto Found = Devices.find(Number);
  return Found == Devices.end() ? nullptr : Found->second.get();
}

void Checker::noteEscape(const TrackedSection &Section, Address Begin) {
  // Guess: a library that writes at all changes the first 4 KiB, since its
  // extent is unknown and an array can be huge. If it writes only further on, a
  // kernel's read of the stale copy is missed.
  constexpr std::uint64_t Compared = 4096;
  const AddressRange New = Section.range().intersection({Begin, Compared});
  AddressRange Joined = New;
  for (const auto &Old : Escaped.overlapping(New))
    Joined = Joined.hull(Old.Range);
  Escaped.assign(Joined, {});
}

void Checker::trapPrivateWrite(const LostPrivateWrite &Lost) {
  PrivateWrites.insert_or_assign(Lost.Bytes.Begin, Lost);
  traps::untrapReads(Lost.Bytes);
  forgetUnset(Lost.Bytes);
  Contents Host(Lost.Bytes);
  forEachLine(Lost.Bytes, [&Host](Address Line, ByteMask Bytes) {
    if (Host.at(Line))
      traps::trapReads(Line, Bytes, Host.at(Line));
  });
}

bool Checker::forgetPrivateWrites(AddressRange Host) {
  const std::size_t Before = PrivateWrites.size();
  PrivateWrites.erase(PrivateWrites.lower_bound(Host.Begin),
                      PrivateWrites.lower_bound(Host.end()));
  return PrivateWrites.size() != Before;
}

std::optional<int> Checker::guardingDeviceOf(Address Inside) {
  for (const auto &[Number, Device] : Devices)
    if (const TrackedSection *Section =
            Device ? Device->atTarget(Inside) : nullptr;
        Section && Device->isGuarded(*Section))
      // From LLVM 23 on, a kernel on the CPU device can call the host's
      // functions.
      if (!Device->isRunningKernel() ||
          !Ctx.Tables.lock()->device(Number).TranslatesIndirectCalls)
        return Number;
  return std::nullopt;
}

void Checker::forgetDevice(int Number) {
  if (DeviceChecker *Device = existing(Number))
    Released.forgetAllIn(Device->pool());
  if (Devices.erase(Number))
    Logs[Number] = nullptr;
}

void Checker::switchKernelsOff() {
  for (const auto &[Number, Device] : Devices)
    if (Device)
      Device->channel().withdraw();
}

void Checker::confirmSuspects(AddressRange Lines) {
  Checker *Checks = Current;
  if (!Checks || HoldsOwnLock)
    return;
  std::optional<CheckerLock> Lock;
  if (!IsHeld)
    Lock.emplace();
  std::vector<ByteMask> Bad;
  for (Address Line = Lines.Begin; Line < Lines.end(); Line += LineSize)
    Bad.push_back(traps::sureReadTrapsOf(Line));
  Checks->Released.confirm(Lines, Bad);
  Checks->atHost(Lines, [&](DeviceChecker &, TrackedSection &Section) {
    if (Section.KernelWriter && traps::suspicionOn(Section.range().intersection(
                                    Lines)) != traps::Suspicion::None)
      Section.confirm(Lines, Bad);
  });
  const auto First = std::ranges::find_if(Bad, std::identity()),
             End =
                 std::find_if(Bad.rbegin(), Bad.rend(), std::identity()).base();
  Contents Host({Lines.Begin + (First - Bad.begin()) * LineSize,
                 std::max<std::ptrdiff_t>(End - First, 0) * LineSize});
  for (Address Line = Lines.Begin; const ByteMask Bytes : Bad) {
    traps::keepOnly(Line, Bytes, Bytes && ~Bytes ? Host.at(Line) : nullptr);
    Line += LineSize;
  }
}

void Checker::applyHostWrites() {
  assert(IsHeld);
  for (const auto &Given : Escaped.all()) {
    atHost(Given.Range, [&](DeviceChecker &Device, TrackedSection &Section) {
      if (Device.RanUncheckedKernel || Section.hasEscaped())
        return;
      inPieces(Section.range().intersection(Given.Range),
               [&](AddressRange Piece) { Section.hostMayHaveWritten(Piece); });
      Device.HasVerdictsToForget = true;
    });
  }
  Escaped.clear();
  const HostWrites::FirstWrites Taken = Writes.take();
  // A section names its last writer, so those whom a copy has followed go
  // first.
  std::vector<std::pair<Address, Address>> Writers;
  for (const bool AreCopied : {true, false})
    for (const auto &[Key, Bytes] : Taken)
      if (traps::trapsAllWrites({Bytes.Begin, 1}) == AreCopied)
        Writers.emplace_back(Bytes.Begin, Key.second);
  for (const AddressRange Run : HostWrites::pagesOf(Taken)) {
    atHost(Run, [Run](DeviceChecker &Device, TrackedSection &Section) {
      Section.hostWrote(Section.range().intersection(Run),
                        !Device.isRunningKernel() &&
                            !Device.RanUncheckedKernel);
      Device.HasVerdictsToForget = true;
    });
    atHost(Run, [Run](DeviceChecker &, TrackedSection &Section) {
      traps::trapWrites(Section.range().intersection(Run));
    });
  }
  for (const auto &[Begin, Writer] : Writers)
    atHost({Begin, 1},
           [Code = Writer](DeviceChecker &, TrackedSection &Section) {
             Section.HostWriter = Code;
           });
}

CheckerLock::CheckerLock() {
  // Registered after our other locks' handler, and so run before it.
  [[maybe_unused]] static const int ForkSafe =
      pthread_atfork(lockForFork, unlockAfterFork, unlockAfterFork);
  const bool IsReentered = !isAvailable();
  IsHeld = true;
  Mutex.lock(IsReentered);
}

CheckerLock::~CheckerLock() {
  Mutex.unlock();
  IsHeld = false;
}

bool CheckerLock::isAvailable() { return !IsHeld && !HoldsOwnLock; }

} // namespace ompxray::access
