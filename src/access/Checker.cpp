#include "access/Checker.h"

#include "access/CpuMemory.h"
#include "checks/Describer.h"
#include "runtime/State.h"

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

std::array<std::atomic<const layout::Log *>, 1024> Logs;

std::unique_ptr<DeviceChecker> open(int Number) {
  State &Run = state();
  const auto Refuse = [&](const char *Reason) {
    Run.Report.noteSkippedCheck(
        "accesses on " + Describer(Run.Ctx).device(Number), Reason);
    return nullptr;
  };
  const Device On = Run.Ctx.Tables.lock()->device(Number);
  if (On.SkipsMaps)
    return Refuse("with unified shared memory, data has only one copy");
  if (!On.IsCpu && !On.OwnMemory)
    return Refuse("only NVIDIA GPUs and the CPU device are supported");
  static auto *const Cpu = new CpuMemory;
  auto New = std::make_unique<DeviceChecker>(On.IsCpu ? *Cpu : *On.OwnMemory,
                                             On.IsCpu);
  if (!New->channel().isOpen())
    return Refuse("the device had no memory left for the checks");
  // What was there before a rebuilt library was loaded has no known state.
  const auto Earlier = Run.Ctx.Tables.lock()->snapshot(Number);
  for (const auto *Records : {&Earlier[0].Mappings, &Earlier[0].Blocks})
    for (const Allocation &Record : *Records)
      if (Record.From != Origin::Association && Record.Size)
        New->add(Record, false);
  Logs[Number] = &New->channel().log();
  return New;
}

} // namespace

DeviceChecker *Checker::device(int Number) {
  if (!Devices.contains(Number) && Number >= 0 &&
      Number < state().Ctx.Tables.lock()->deviceCount())
    Devices[Number] = open(Number);
  return existing(Number);
}

DeviceChecker *Checker::existing(int Number) {
  const auto Found = Devices.find(Number);
  return Found == Devices.end() ? nullptr : Found->second.get();
}

void Checker::noteEscape(Address Begin) {
  constexpr std::size_t MaxEscaped = 16;
  std::erase(Escaped, Begin);
  if (Escaped.size() == MaxEscaped)
    Escaped.erase(Escaped.begin());
  Escaped.push_back(Begin);
}

void Checker::forgetDevice(int Number) {
  if (Devices.erase(Number))
    Logs[Number] = nullptr;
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

Checker *CheckerLock::operator->() const {
  static auto *const Only = new Checker;
  return Only;
}

bool CheckerLock::isAvailable() { return !IsHeld && !HoldsOwnLock; }

const layout::Log *logOf(int DeviceNumber) {
  return static_cast<std::size_t>(DeviceNumber) < Logs.size()
             ? Logs[DeviceNumber].load()
             : nullptr;
}

} // namespace ompxray::access
