#include "RegisterLimits.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr unsigned RegistersOfChecks = 32, RegistersOfSmallKernel = 48,
                   MaxStepsOfSmallKernel = 300;

void limitKernel(Function &Kernel, unsigned Registers) {
#if LLVM_VERSION_MAJOR >= 21
  Kernel.addFnAttr("nvvm.maxnreg", std::to_string(Registers));
#else
  LLVMContext &Context = Kernel.getContext();
  // The back end has cached the annotations of this object, but not a copy's.
  ValueToValueMapTy Ignored;
  Function &Copy = *CloneFunction(&Kernel, Ignored);
  Copy.takeName(&Kernel);
  Kernel.replaceAllUsesWith(&Copy);
  Kernel.deleteBody();
  Kernel.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(
          Context,
          {ValueAsMetadata::get(&Copy), MDString::get(Context, "maxnreg"),
           ValueAsMetadata::get(
               ConstantInt::get(Type::getInt32Ty(Context), Registers))}));
#endif
}

/// A kernel is given as many registers as the greediest function that it can
/// call. PTX has no limit for a function, but ptxas holds an internal one to
/// the limits of its callers: this kernel, which never runs, is such a caller.
void addLimitingCaller(Module &Unit, ArrayRef<Function *> Checks) {
  IRBuilder<> At(Unit.getContext());
  Function *Kernel = Function::Create(
      FunctionType::get(At.getVoidTy(), {At.getPtrTy()}, false),
      GlobalValue::InternalLinkage, "ompxray_register_limit", Unit);
  Kernel->setCallingConv(CallingConv::PTX_Kernel);
  At.SetInsertPoint(BasicBlock::Create(Unit.getContext(), "", Kernel));
  for (Function *Check : Checks) {
    SmallVector<Value *> Arguments;
    for (const Argument &Parameter : Check->args())
      Arguments.push_back(
          At.CreateLoad(Parameter.getType(), Kernel->getArg(0), true));
    At.CreateCall(Check, Arguments)->setCallingConv(Check->getCallingConv());
  }
  At.CreateRetVoid();
  appendToCompilerUsed(Unit, {Kernel});
  limitKernel(*Kernel, RegistersOfChecks);
}

} // namespace

// A function of another file may need more than the limit, which is an error.
std::vector<Function *> smallKernelsOf(Module &Unit) {
  const auto IsCall = [](const Instruction &Step) {
    const auto *Call = dyn_cast<CallBase>(&Step);
    return Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm();
  };
  std::vector<Function *> Kernels;
  for (Function &Code : Unit)
    if (Code.hasFnAttribute("kernel") && !Code.hasOptNone() &&
        Code.getInstructionCount() <= MaxStepsOfSmallKernel &&
        none_of(instructions(Code), IsCall))
      Kernels.push_back(&Code);
  return Kernels;
}

void limitRegisters(Module &Unit, ArrayRef<Function *> Checks,
                    ArrayRef<Function *> SmallKernels) {
  if (Checks.empty() || !Triple(Unit.getTargetTriple()).isNVPTX())
    return;
  addLimitingCaller(Unit, Checks);
  const char *X = getenv("XREG");
  if (!X || atoi(X))
    for (Function *Kernel : SmallKernels)
      limitKernel(*Kernel, X ? atoi(X) : RegistersOfSmallKernel);
}

} // namespace ompxray::pass
