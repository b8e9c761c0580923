#include "checks/pointers/PointerCheck.h"

#include "checks/Classify.h"
#include "checks/DeviceCopy.h"
#include "checks/Downgrades.h"
#include "checks/pointers/Pointers.h"
#include "support/ThreadLocal.h"

#include <unordered_set>

namespace ompxray {
namespace {

struct ThreadCache {
  /// Spares a launch the lock on PointerCheck::Signatures.
  std::unordered_map<const Site *, const Signature *> Signatures;
  /// The keys of members that their kernel was seen to leave as they were.
  std::unordered_set<std::size_t> LeftUnset;
};

/// Whether the kernel could set the pointer before it uses it.
bool mayBeSetByKernel(const Launch &L, const BadPointer &Pointer) {
  const Member *In = Pointer.Inside.get();
  return Pointer.Reason == Downgrade::None && In && In->OnDevice &&
         !In->Closure && !In->InGlobal &&
         !ThreadLocal<ThreadCache>::get().LeftUnset.contains(
             keyOf(findingFor(L, Pointer)));
}

} // namespace

void PointerCheck::find(Launch &L, std::vector<BadPointer> &Found) {
  if (L.isKernel() && !L.isNative())
    signatureOf(L).applyTo(L);
  findBadPointers(Ctx, L, Found);
}

std::vector<BadPointer>
PointerCheck::reportBeforeKernel(const Construct &C,
                                 std::span<const BadPointer> All) {
  const auto Waits = [&C](const BadPointer &Pointer) {
    return mayBeSetByKernel(C.L, Pointer);
  };
  std::vector<BadPointer> Postponed, Now;
  if (C.WaitsForKernel && !Ctx.mayStopKernels() &&
      std::ranges::any_of(All, Waits)) {
    std::ranges::partition_copy(All, std::back_inserter(Postponed),
                                std::back_inserter(Now), Waits);
    All = Now;
  }
  reportBadPointers(Ctx, C.L, All);
  return Postponed;
}

void PointerCheck::reportPostponed(const Launch &L,
                                   std::vector<BadPointer> Postponed) {
  for (BadPointer &Pointer : Postponed)
    if (isValidNow(L, Pointer))
      Pointer.Use = KernelUse::Replaced;
    else
      ThreadLocal<ThreadCache>::get().LeftUnset.insert(
          keyOf(findingFor(L, Pointer)));
  reportAfterKernel(L, Postponed);
}

void PointerCheck::reportAfterKernel(const Launch &L,
                                     std::span<BadPointer> All) {
  for (BadPointer &Pointer : All)
    Pointer.Reason = downgradeAfterKernel(Pointer);
  reportBadPointers(Ctx, L, All);
}

const Signature &PointerCheck::signatureOf(const Launch &L) {
  const Signature *&Known = ThreadLocal<ThreadCache>::get().Signatures[L.Where];
  if (Known)
    return *Known;
  auto Read = std::make_unique<Signature>(Ctx.Program, L,
                                          Ctx.Program.parametersOf(*L.Where));
  if (Read->hasUntypedObjects())
    Ctx.noteSkippedCheck({SkipReason::UntypedObjects});
  Known = Signatures.lock()
              ->try_emplace(L.Where, std::move(Read))
              .first->second.get();
  return *Known;
}

bool PointerCheck::isValidNow(const Launch &L, const BadPointer &Pointer) {
  Address Now = 0;
  return readFromDevice(L.On, Pointer.Inside->OnDevice,
                        as_writable_bytes(std::span(&Now, 1))) &&
         Now != Pointer.Facts.Value &&
         classify(Ctx, Now, L.DeviceNumber, false).isUsable(false);
}

} // namespace ompxray
