#include "access/Modules.h"

#include "access/HostTraps.h"
#include "runtime/FrontEnds.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"

#include <set>

namespace ompxray::access {
namespace {

struct Registry {
  std::map<std::string, RebuiltKernel> Kernels;
  std::set<Address> Objects;
  std::set<std::tuple<const char *, const char *, Gap>> Limits;
};

Guarded<Registry> &registry() {
  static auto *const All = new Guarded<Registry>;
  return *All;
}

std::atomic<bool> HasUndeclaredLimits = false, SawModule = false;

void addLimit(const char *Check, const char *Reason, Gap Kind = Gap::Unmet) {
  registry().lock()->Limits.emplace(Check, Reason, Kind);
  HasUndeclaredLimits = true;
}

AccessLevel start() {
  const AccessLevel Level = optionsFromEnvironment().Access;
  if (Level == AccessLevel::Off)
    addLimit("accesses", "the access option is off", Gap::Expected);
  else if (Level == AccessLevel::Bounds)
    addLimit("stale and uninitialized data", "the access option is bounds",
             Gap::Expected);
  else if (!traps::start())
    addLimit("stale data, and the host's reads",
             "48 TiB of address space could not be reserved; see ulimit -v");
  return Level;
}

} // namespace

void addModule(const layout::Module &Loaded) {
  SawModule = true;
  if (Loaded.Version != layout::Version)
    return addLimit("accesses in some files",
                    "another version of ompxray-cc compiled them");
  static const AccessLevel Level = start();
  const auto Segment = findLoadedSegment(addressOf(&Loaded));
  const auto All = registry().lock();
  if (Segment)
    All->Objects.insert(Segment->Bias);
  std::map<std::string, RebuiltKernel> Kernels;
  for (const char *Name : std::span(Loaded.Kernels, Loaded.KernelCount))
    Kernels[Name].HasHostVersion = Loaded.HasHostVersions;
  for (const auto &[Kernel, Variable, Where] :
       std::span(Loaded.Assignments, Loaded.AssignmentCount))
    if (const auto Found = Kernels.find(Kernel); Found != Kernels.end())
      Found->second.Assignments[Variable] = {Where->File, Where->Line, {}};
  All->Kernels.merge(Kernels);
  CurrentLevel = Level;
}

const RebuiltKernel *findRebuiltKernel(const std::string &LinkerName) {
  const auto All = registry().lock();
  const auto Found = All->Kernels.find(LinkerName);
  return Found == All->Kernels.end() ? nullptr : &Found->second;
}

bool isRebuiltObject(Address Bias) {
  return registry().lock()->Objects.contains(Bias);
}

void declareModuleLimits() {
  if (!HasUndeclaredLimits.load(std::memory_order_relaxed) ||
      !HasUndeclaredLimits.exchange(false))
    return;
  const auto Limits = registry().lock()->Limits;
  for (const auto &[Check, Reason, Kind] : Limits)
    state().Report.noteSkippedCheck(Check, Reason, Kind);
}

} // namespace ompxray::access

bool ompxray::hasRebuiltCode() { return access::SawModule; }
