// The entry point of the LLVM plugin: when each step runs, and on what.
#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/cpu/CpuRuntime.h"
#include "compiler/pass/device/DeviceChecks.h"
#include "compiler/pass/device/RegisterLimits.h"
#include "compiler/pass/fortran/CpuKernelEntries.h"
#include "compiler/pass/fortran/FortranVariables.h"
#include "compiler/pass/fortran/ItemNames.h"
#include "compiler/pass/fortran/OutlinedParts.h"
#include "compiler/pass/host/DeferredTasks.h"
#include "compiler/pass/host/FortranCopies.h"
#include "compiler/pass/host/HostAllocators.h"
#include "compiler/pass/host/HostChecks.h"
#include "compiler/pass/host/PrivateScalars.h"
#include "compiler/pass/host/Registration.h"
#include "compiler/pass/host/SkippedUpdates.h"
#include "compiler/pass/races/RaceAccesses.h"
#include "compiler/pass/unset/StandardChoices.h"
#include "compiler/pass/unset/UnsetCalls.h"
#include "compiler/pass/unset/UnsetMarks.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace ompxray::pass {
namespace {

/// A module passes through several pipelines on its way to a binary.
constexpr StringLiteral Prepared = "ompxray.prepared",
                        Instrumented = "ompxray.instrumented";

FunctionAnalysisManager &functionFactsOf(Module &Unit,
                                         ModuleAnalysisManager &Facts) {
  return Facts.getResult<FunctionAnalysisManagerModuleProxy>(Unit).getManager();
}

struct PreparePass : PassInfoMixin<PreparePass> {
  static PreservedAnalyses run(Module &Unit, ModuleAnalysisManager &Facts) {
    if (!isForCpu(Unit) && !isForGpu(Unit)) {
      Unit.getContext().emitError(
          "ompxray-cc has no checks for the target " +
          Triple(Unit.getTargetTriple()).str() +
          ", only for x86_64, aarch64, nvptx64 and amdgcn");
      return PreservedAnalyses::all();
    }
    // What else is for a GPU is CUDA or HIP.
    if (Unit.getNamedMetadata(Prepared) ||
        !(isForDevice(Unit) || isForCpu(Unit)))
      return PreservedAnalyses::all();
    Unit.getOrInsertNamedMetadata(Prepared);
    prepareStandardChoices(Unit);
    prepare(Unit);
    if (isForDevice(Unit)) {
      if (isFromFlang(Unit) && isForCpu(Unit))
        moveTemporariesIntoParts(Unit);
      adaptCpuKernelEntries(Unit);
      addLimitingKernel(Unit);
      if (isForCpu(Unit))
        prepareForCpuRuntime(Unit);
      // Twins keep their variables in registers, so they inherit the marks.
      addMarks(Unit);
      if (isForCpu(Unit)) {
        prepareRaceChecks(Unit, functionFactsOf(Unit, Facts));
        removeDirectiveMarks(Unit);
      }
      keepRegionCalls(Unit);
    } else {
      std::vector<Assignment> Assigned = takeImplicitAssignments(Unit);
      for (const HostRegion &Region : hostRegionsOf(Unit)) {
        nameImplicitItems(Region);
        append_range(Assigned, announceByValueScalars(Region));
        announcePrivateResults(Region);
      }
      addRegistration(Unit, Assigned);
      announcePrivateScalars(Unit);
      announceDeferredTasks(Unit);
      announceSkippedUpdates(Unit);
      announceHostAllocations(Unit);
      if (isFromFlang(Unit)) {
        announceArrayBounds(Unit);
        retainVariables(Unit);
      }
    }
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

/// After inlining, which brings bases and accesses together, and before
/// vectorization.
struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  static PreservedAnalyses run(Module &Unit, ModuleAnalysisManager &Facts) {
    if (!Unit.getNamedMetadata(Prepared) || Unit.getNamedMetadata(Instrumented))
      return PreservedAnalyses::all();
    Unit.getOrInsertNamedMetadata(Instrumented);
    finishPreparation(Unit);
    forgetMemoryEffects(Unit);
    (isForDevice(Unit) ? instrumentDevice
                       : instrumentHost)(Unit, functionFactsOf(Unit, Facts));
    dropUnusableDebugInfo(Unit);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace
} // namespace ompxray::pass

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ompxray", OMPXRAY_VERSION,
          [](PassBuilder &Builder) {
            Builder.registerPipelineStartEPCallback(
                [](ModulePassManager &Passes, auto...) {
                  Passes.addPass(ompxray::pass::PreparePass());
                });
            Builder.registerOptimizerEarlyEPCallback(
                [](ModulePassManager &Passes, auto...) {
                  Passes.addPass(ompxray::pass::InstrumentPass());
                });
          }};
}
