#include "runtime/Lifetimes.h"

#include "checks/Lifetime.h"
#include "runtime/Activity.h"
#include "runtime/FrontEnds.h"
#include "runtime/PendingLinks.h"
#include "runtime/PendingTasks.h"
#include "runtime/State.h"
#include "support/Hash.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

/// The program's own line that led to a call, past the standard library's.
const Site &siteOf(State &Run, Address Caller) {
  std::vector<Address> Stack = callersOf(Caller);
  Stack.insert(Stack.begin(), Caller);
  const std::size_t Key = hashOfRange(Stack);
  if (const auto Known = Run.FreeSites.lock(); Known->contains(Key))
    return Known->at(Key);
  const Site New = Run.Ctx.Program.firstOwnCall(Stack);
  return Run.FreeSites.lock()->try_emplace(Key, New).first->second;
}

void reportFree(State &Run, AddressRange Freed, const char *Deallocator,
                Address Caller) {
  if (!Run.Ctx.Tables.lock()->mapsLiveData(Freed) && !isAwaitedByTask(Freed))
    return;
  // A child that only cleans up is not to blame for its parent's mappings.
  if (!Run.Report.sawLaunch() && Run.Report.isForkedChild())
    return;
  const Site &Where = siteOf(Run, Caller);
  freedUnderTasks(Freed, Where);
  const std::vector<Allocation> DanglingCount =
      Run.Ctx.Tables.lock()->hostDied(Freed, &Where);
  for (const Allocation &Mapping : DanglingCount)
    if (Mapping.isProgramsOwn())
      Run.Report.report(
          hashOf(&Where, Mapping.CreatedAt, Mapping.Name),
          {Mapping.hostRange()},
          [&] { return explainFree(Run.Ctx, Mapping, Where, Deallocator); });
}

} // namespace

void hostMemoryFreed(AddressRange Freed, const char *Deallocator,
                     Address Caller) noexcept {
  State *Run = stateIfStarted();
  if (!Run || !Run->isTracking() || HoldsOwnLock)
    return;
  runGuarded([&] {
    forgetHostData(Freed);
    reportFree(*Run, Freed, Deallocator, Caller);
    Run->Report.ignoredRanges().forget(Freed);
  });
}

void watchStackMappings(const DirectiveItems &Directive) {
  const AddressRange Stack = registerThisThread();
  std::optional<StackFrame> Frame;
  for (const MapItem &Item : Directive.All) {
    const Address Begin = Item.Section.Begin;
    if (!Item.Section.Size || Item.IsPart || !Stack.contains(Begin))
      continue;
    if (!Frame || !Frame->Range.contains(Begin))
      Frame = frameHolding(Begin);
    if (Frame)
      state().Ctx.Tables.lock()->tieToFrame(Directive.DeviceNumber, Begin,
                                            *Frame);
  }
}

void reportReturnedFrames(Address StackPointer) {
  State &Run = state();
  const AddressRange Stack = registerThisThread();
  const auto Returned =
      Run.Ctx.Tables.lock()->takeReturned(Stack, StackPointer);
  for (const auto &[Mapping, Frame] : Returned)
    if (outlivedItsFunction(Run.Ctx.Program, Mapping, Frame))
      Run.Report.report(hashOf(Mapping.CreatedAt, Mapping.Name, Frame.Code),
                        {Mapping.hostRange()},
                        [&] { return explainReturn(Run.Ctx, Mapping, Frame); });
}

void reportLeaks(int DeviceOrAll) {
  State &Run = state();
  if (!Run.isTracking() || Run.Report.isForkedChild())
    return;
  settleLinksAtExit();
  const AddressRange Stack = registerThisThread();
  auto Snapshots = Run.Ctx.Tables.lock()->snapshot(DeviceOrAll);
  const auto Returned =
      Run.Ctx.Tables.lock()->returned(Stack, addressOf(&Snapshots));
  for (const auto &[Mapping, Frame] : Returned) {
    if (!outlivedItsFunction(Run.Ctx.Program, Mapping, Frame))
      continue;
    for (DeviceSnapshot &Tables : Snapshots)
      if (std::erase_if(Tables.Mappings, [&](const Allocation &Entry) {
            return Entry.Target == Mapping.Target;
          }))
        Run.Report.reportLate(explainReturn(Run.Ctx, Mapping, Frame));
  }
  for (const DeviceSnapshot &Tables : Snapshots)
    for (const Diagnostic &Leak : findLeaks(Run.Ctx, Tables))
      Run.Report.reportLate(Leak);
}

} // namespace ompxray
