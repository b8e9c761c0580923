#include "compiler/pass/device/RegisterLimits.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral LimitingKernel = "ompxray_register_limit";

constexpr unsigned RegistersOfChecks = 32;

bool isBelowIndirectCallee(ArrayRef<Function *> Checks) {
  SetVector<const Function *> Callers(Checks.begin(), Checks.end());
  for (size_t Index = 0; Index < Callers.size(); ++Index) {
    const Function &Code = *Callers[Index];
    if (Code.hasFnAttribute("kernel"))
      continue;
    if (Code.hasAddressTaken())
      return true;
    for (const User *By : Code.users())
      if (const auto *Call = dyn_cast<CallBase>(By))
        Callers.insert(Call->getFunction());
  }
  return false;
}

/// With link-time optimization, another file may yet take an address. Only
/// without it does clang put the device runtime into each file.
bool goesStraightToPtxas(const Module &Unit) {
  return Unit.getNamedGlobal("__omp_rtl_device_environment") != nullptr;
}

} // namespace

void addLimitingKernel(Module &Unit) {
  if (!Triple(Unit.getTargetTriple()).isNVPTX())
    return;
  LLVMContext &Context = Unit.getContext();
  IRBuilder<> At(Context);
  Function *Kernel = Function::Create(
      FunctionType::get(At.getVoidTy(), {At.getInt64Ty()}, false),
      GlobalValue::InternalLinkage, LimitingKernel, Unit);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  Kernel->addFnAttr(Attribute::OptimizeNone);
  Kernel->addFnAttr(Attribute::NoInline);
  At.SetInsertPoint(BasicBlock::Create(Context, "", Kernel));
  At.CreateRetVoid();
  appendToCompilerUsed(Unit, {Kernel});
#if LLVM_VERSION_MAJOR >= 21
  Kernel->addFnAttr("nvvm.maxnreg", std::to_string(RegistersOfChecks));
#else
  Unit.getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(
          Context,
          {ValueAsMetadata::get(Kernel), MDString::get(Context, "maxnreg"),
           ValueAsMetadata::get(At.getInt32(RegistersOfChecks))}));
#endif
}

bool isLimitingKernel(const Function &Code) {
  return Code.getName() == LimitingKernel;
}

void limitRegisters(Module &Unit, ArrayRef<Function *> Checks) {
  Function *Kernel = Unit.getFunction(LimitingKernel);
  if (!Kernel || !goesStraightToPtxas(Unit) || isBelowIndirectCallee(Checks))
    return;
  IRBuilder<> At(Kernel->front().getTerminator());
  for (Function *Check : Checks) {
    SmallVector<Value *> Arguments;
    for (const Argument &Parameter : Check->args())
      Arguments.push_back(
          Parameter.getType()->isPointerTy()
              ? At.CreateIntToPtr(Kernel->getArg(0), Parameter.getType())
              : At.CreateTrunc(Kernel->getArg(0), Parameter.getType()));
    At.CreateCall(Check, Arguments)->setCallingConv(Check->getCallingConv());
  }
}

} // namespace ompxray::pass
