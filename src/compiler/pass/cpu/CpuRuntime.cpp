#include "compiler/pass/cpu/CpuRuntime.h"

#include "compiler/pass/cpu/Shapes.h"
#include "compiler/pass/cpu/TeamVariables.h"

#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// For a CPU, ompx.h has variants that know one block and no warps.
void replaceKernelLanguage(Module &Unit) {
  static const Regex Variant(
      "(ompx_(thread_id|block_id|block_dim|grid_dim|"
      "ballot_sync|shfl_down_sync_[ilfd]))\\$ompvariant");
  for (Function *Code : to_vector(make_pointer_range(Unit)))
    if (SmallVector<StringRef> Groups;
        Code->getName().contains("$ompvariant") &&
        Variant.match(Code->getName(), &Groups)) {
      Code->replaceAllUsesWith(
          Unit.getOrInsertFunction(Groups[1], Code->getFunctionType())
              .getCallee());
      Code->eraseFromParent();
    }
}

/// libomp has most of the runtime's names too, and may come first in a link.
void requireRuntime(Module &Unit) {
  Type *Word = Type::getInt64Ty(Unit.getContext());
  auto *Entry = cast<Constant>(
      Unit.getOrInsertFunction("__ompxray_poll",
                               Type::getVoidTy(Unit.getContext()), Word, Word)
          .getCallee());
  appendToUsed(Unit, {new GlobalVariable(Unit, Entry->getType(), true,
                                         GlobalValue::InternalLinkage, Entry,
                                         "ompxray_runtime")});
}

} // namespace

void prepareForCpuRuntime(Module &Unit) {
  replaceKernelLanguage(Unit);
  chooseShapes(Unit);
  moveTeamVariables(Unit);
  requireRuntime(Unit);
}

} // namespace ompxray::pass
