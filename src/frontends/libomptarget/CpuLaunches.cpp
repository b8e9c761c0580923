#include "frontends/libomptarget/CpuLaunches.h"

#include "frontends/libomptarget/RuntimeCall.h"
#include "frontends/libomptarget/abi/SourceStrings.h"
#include "runtime/State.h"

#include <fmt/format.h>

namespace ompxray {

layout::CpuLaunch cpuLaunchFor(std::int32_t Teams, std::int32_t Threads,
                               const abi::KernelArgs &Args) {
  [[gnu::tls_model(
      "initial-exec")]] static constinit thread_local std::uint64_t Launches =
      0;
  // -1 stands for a region with no teams.
  layout::CpuLaunch New{
      .Number = ++Launches,
      .Teams = {static_cast<std::uint32_t>(Teams < 0 ? 1 : Teams)},
      .Threads = {static_cast<std::uint32_t>(std::max(Threads, 0))}};
  if (Args.Version > abi::KernelArgs::NewestVersion)
    return New;
  New.TripCount = Args.TripCount;
  if (Args.Version > 1) {
    std::copy_n(&Args.Teams[1], 2, &New.Teams[1]);
    std::copy_n(&Args.Threads[1], 2, &New.Threads[1]);
    New.DynamicTeamMemory = Args.DynamicTeamMemory;
  }
  return New;
}

void publishOutcomeOf(const Launch &L, const layout::CpuLaunch &Done) {
  using Cause = layout::MissedBarrier::Cause;
  const auto PlaceIn = [](const char *Text) {
    return Text ? parseLocation(Text) : Place{};
  };
  if (const layout::MissedBarrier &Missed = Done.Missed;
      Missed.Why != Cause::None)
    publish(BarrierMiss{{L, PlaceIn(Missed.Where), PlaceIn(Missed.Other),
                         Missed.Team, Missed.Arrived, Missed.Threads,
                         Missed.Why == Cause::OthersElsewhere,
                         Missed.Why == Cause::HoldsLock}});
  static constinit std::atomic<bool> HasSeenShortLaunch = false;
  if (!L.isShort() || HasSeenShortLaunch.exchange(true))
    return;
  const auto Text = [](LeagueSize Size) {
    return fmt::format("{} x {}", Size.Teams, Size.Threads);
  };
  state().noteSkippedCheck({.Reason = SkipReason::FewerThreads,
                            .Name = Text(L.Got),
                            .Detail = Text(L.Asked.orElse(L.Got)),
                            .Where = L.Where});
}

} // namespace ompxray

extern "C" [[gnu::visibility("default")]] ompxray::layout::CpuLaunch *
ompxray_cpu_launch() {
  ompxray::RuntimeCall *Open = ompxray::CallScope::current();
  return Open ? &Open->OnCpu : nullptr;
}
