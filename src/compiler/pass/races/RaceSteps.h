// Calls the library from a function's twin.
#pragma once

#include "RaceLayout.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ompxray::pass {

/// Goes on in a block that is entered only if Condition holds, which is rare.
inline void narrowTo(llvm::IRBuilder<> &At, llvm::Value *Condition) {
  const llvm::DebugLoc Where = At.getCurrentDebugLocation();
  At.SetInsertPoint(SplitBlockAndInsertIfThen(
      Condition, &*At.GetInsertPoint(), false,
      llvm::MDBuilder(At.getContext()).createUnlikelyBranchWeights()));
  At.SetCurrentDebugLocation(Where);
}

/// Weak, since an image may be loaded without the library.
inline llvm::Function *declareRaceHook(llvm::Module &Unit, llvm::StringRef Name,
                                       llvm::FunctionType *Signature) {
  auto *Hook = llvm::cast<llvm::Function>(
      Unit.getOrInsertFunction(Name, Signature).getCallee());
  Hook->setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
  Hook->setDoesNotThrow();
  return Hook;
}

inline llvm::Function *raceStepHook(llvm::Module &Unit) {
  llvm::Type *Word = llvm::Type::getInt64Ty(Unit.getContext());
  return declareRaceHook(
      Unit, "ompxray_race_step",
      llvm::FunctionType::get(
          Word, {llvm::Type::getInt32Ty(Unit.getContext()), Word, Word},
          false));
}

/// The step's arguments are pointers or integers, and 0 if they are left out.
inline llvm::CallInst *addRaceStep(llvm::IRBuilder<> &At, layout::RaceStep Step,
                                   llvm::Value *First = nullptr,
                                   llvm::Value *Second = nullptr) {
  const auto AsWord = [&At](llvm::Value *Given) -> llvm::Value * {
    if (!Given)
      return At.getInt64(0);
    return Given->getType()->isPointerTy()
               ? At.CreatePtrToInt(Given, At.getInt64Ty())
               : At.CreateZExt(Given, At.getInt64Ty());
  };
  return At.CreateCall(raceStepHook(*At.GetInsertBlock()->getModule()),
                       {At.getInt32(static_cast<uint32_t>(Step)), AsWord(First),
                        AsWord(Second)});
}

} // namespace ompxray::pass
