// Checks the pointers of each launch and data directive, and chooses when to
// report them: before the kernel, or once its run has shown more.
#include "checks/Classify.h"
#include "checks/DeviceCopy.h"
#include "checks/Downgrades.h"
#include "checks/pointers/Pointers.h"
#include "checks/pointers/Signature.h"
#include "events/Subscriber.h"
#include "support/ThreadLocal.h"

#include <unordered_set>

namespace ompxray {
namespace {

class PointerCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onArgumentsReady(const ArgumentsReady &Event) override {
    Launch &L = Event.C.L;
    if (L.isKernel() && !L.isNative())
      signatureOf(L).applyTo(L);
    findBadPointers(Ctx, L, Event.C.Found.BadPointers);
  }

  void onLaunchBegin(const LaunchBegin &Event) override {
    const Launch &L = Event.C.L;
    Construct::Conclusions &Found = Event.C.Found;
    if (Found.ChecksAccesses || Found.BadPointers.empty())
      return;
    const auto Waits = [&L](const BadPointer &Pointer) {
      return mayBeSetByKernel(L, Pointer);
    };
    if (!Event.C.WaitsForKernel || Ctx.mayStopKernels() ||
        std::ranges::none_of(Found.BadPointers, Waits))
      return reportBadPointers(Ctx, L, Found.BadPointers);
    std::vector<BadPointer> Now;
    std::ranges::partition_copy(Found.BadPointers,
                                std::back_inserter(Found.Postponed),
                                std::back_inserter(Now), Waits);
    reportBadPointers(Ctx, L, Now);
  }

  void onWait(const Wait &Event) override {
    if (!Event.EndsKernel)
      return;
    const Launch &L = Event.C.L;
    Construct::Conclusions &Found = Event.C.Found;
    std::vector<BadPointer> Postponed = std::exchange(Found.Postponed, {});
    for (BadPointer &Pointer : Postponed)
      if (isValidNow(L, Pointer))
        Pointer.Use = KernelUse::Replaced;
      else
        ThreadLocal<ThreadCache>::get().LeftUnset.insert(
            keyOf(findingFor(L, Pointer)));
    std::vector<BadPointer> &Due =
        Found.ChecksAccesses ? Found.BadPointers : Postponed;
    for (BadPointer &Pointer : Due)
      Pointer.Reason = downgradeAfterKernel(Pointer);
    reportBadPointers(Ctx, L, Due);
  }

  void onDirectiveEnd(const DirectiveEnd &Event) override {
    if (Event.C.HasDevice && !Event.C.L.isKernel())
      reportBadPointers(Ctx, Event.C.L, Event.C.Found.BadPointers);
  }

  void onCrash(const Crash &Event) override {
    for (const BadPointer &Pointer : Event.Blamed.Found.Postponed)
      Ctx.reportLate(findingFor(Event.Blamed.L, Pointer));
  }

private:
  struct ThreadCache {
    /// Spares a launch the lock on PointerCheck::Signatures.
    std::unordered_map<const Site *, const Signature *> Signatures;
    /// The keys of members that their kernel was seen to leave as they were.
    std::unordered_set<std::size_t> LeftUnset;
  };

  const Signature &signatureOf(const Launch &L) {
    const Signature *&Known =
        ThreadLocal<ThreadCache>::get().Signatures[L.Where];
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

  /// Whether the kernel could set the pointer before it uses it.
  static bool mayBeSetByKernel(const Launch &L, const BadPointer &Pointer) {
    const Member *In = Pointer.Inside.get();
    return Pointer.Reason == Downgrade::None && In && In->OnDevice &&
           !In->Closure && !In->InGlobal &&
           !ThreadLocal<ThreadCache>::get().LeftUnset.contains(
               keyOf(findingFor(L, Pointer)));
  }

  bool isValidNow(const Launch &L, const BadPointer &Pointer) {
    Address Now = 0;
    return readFromDevice(L.On, Pointer.Inside->OnDevice,
                          as_writable_bytes(std::span(&Now, 1))) &&
           Now != Pointer.Facts.Value &&
           classify(Ctx, Now, L.DeviceNumber, false).isUsable(false);
  }

  Guarded<std::map<const Site *, std::unique_ptr<Signature>>> Signatures;
};

} // namespace

std::unique_ptr<Subscriber> makePointerCheck(CheckContext &Ctx) {
  return makeSubscriber<PointerCheck>(Ctx);
}

} // namespace ompxray
