#include "checks/access/Modules.h"

#include "model/HostTraps.h"
#include "support/LoadedObjects.h"

#include <set>

namespace ompxray::access {
namespace {

struct Registry {
  std::map<std::string, RebuiltKernel> Kernels;
  std::set<Address> Objects;
  std::set<SkipReason> Limits;
};

std::atomic<bool> HasUndeclaredLimits = false, SawModule = false;

void addLimit(SkipReason Reason) {
  lockTheOnly<Registry>()->Limits.insert(Reason);
  HasUndeclaredLimits = true;
}

AccessLevel start() {
  const AccessLevel Level = optionsFromEnvironment().Access;
  if (Level == AccessLevel::Off)
    addLimit(SkipReason::AccessOff);
  else if (Level == AccessLevel::Bounds)
    addLimit(SkipReason::BoundsOnly);
  else if (!traps::start())
    addLimit(SkipReason::NoHostTraps);
  return Level;
}

} // namespace

void addModule(const layout::Module &Loaded) {
  SawModule = true;
  if (Loaded.Version != layout::Version)
    return addLimit(SkipReason::OtherPassVersion);
  [[maybe_unused]] static const AccessLevel Level = CurrentLevel = start();
  const auto Segment = findLoadedSegment(addressOf(&Loaded));
  const auto All = lockTheOnly<Registry>();
  if (Segment)
    All->Objects.insert(Segment->Bias);
  std::map<std::string, RebuiltKernel> Kernels;
  for (const char *Name : std::span(Loaded.Kernels, Loaded.KernelCount))
    Kernels[Name].HasHostVersion = Loaded.HasHostVersions;
  for (const auto &[Kernel, Variable, Where, Operator] :
       std::span(Loaded.Assignments, Loaded.AssignmentCount))
    if (const auto Found = Kernels.find(Kernel); Found != Kernels.end())
      Found->second.Assignments[Variable] = {
          {Where->File, layout::lineIn(Where->Line)}, Operator};
  All->Kernels.merge(Kernels);
}

void addRebuiltKernel(const std::string &LinkerName, RebuiltKernel Kernel) {
  lockTheOnly<Registry>()->Kernels.insert({LinkerName, std::move(Kernel)});
}

const RebuiltKernel *findRebuiltKernel(const std::string &LinkerName) {
  const auto All = lockTheOnly<Registry>();
  const auto Found = All->Kernels.find(LinkerName);
  return Found == All->Kernels.end() ? nullptr : &Found->second;
}

bool isRebuiltObject(Address Bias) {
  return lockTheOnly<Registry>()->Objects.contains(Bias);
}

bool hasRebuiltCode() { return SawModule; }

void declareModuleLimits(CheckContext &Ctx) {
  if (!HasUndeclaredLimits.load(std::memory_order_relaxed) ||
      !HasUndeclaredLimits.exchange(false))
    return;
  const auto Limits = lockTheOnly<Registry>()->Limits;
  for (const SkipReason Reason : Limits)
    Ctx.noteSkippedCheck({Reason});
}

} // namespace ompxray::access
