#include "compiler/pass/device/RegisterLimits.h"

#include "UsersLimit.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/device/RegisterNeeds.h"
#include "compiler/pass/unset/UnsetMarks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral LimitingKernel = "ompxray_register_limit";

constexpr unsigned RegistersOfChecks = 32;

bool hasIndirectCall(const Module &Unit) {
  return any_of(Unit, [](const Function &Code) {
    return any_of(instructions(Code), [](const Instruction &Step) {
      return isa<CallBase>(Step) && cast<CallBase>(Step).isIndirectCall();
    });
  });
}

/// With CallsIndirectly, another file may give this one the address of any
/// function that it can see.
bool isBelowIndirectCallee(ArrayRef<Function *> Checks, bool CallsIndirectly) {
  SetVector<const Function *> Callers(Checks.begin(), Checks.end());
  for (size_t Index = 0; Index < Callers.size(); ++Index) {
    const Function &Code = *Callers[Index];
    if (Code.hasFnAttribute("kernel"))
      continue;
    if (Code.hasAddressTaken() || (CallsIndirectly && !Code.hasLocalLinkage()))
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

void setLimit(Function &Kernel, unsigned Registers) {
#if LLVM_VERSION_MAJOR >= 21
  Kernel.addFnAttr("nvvm.maxnreg", std::to_string(Registers));
#else
  IRBuilder<> Make(Kernel.getContext());
  Kernel.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(
          Make.getContext(), {ValueAsMetadata::get(&Kernel),
                              MDString::get(Make.getContext(), "maxnreg"),
                              ValueAsMetadata::get(Make.getInt32(Registers))}));
#endif
}

// Before version 21, LLVM caches a function's limits by its address, even if it
// has none, and keeps them after it is deleted. So a kernel that gets a new one
// must move to an address that has never been asked about: that of a spare
// declaration, which was made before any function was deleted.
constexpr bool CachesLimits = LLVM_VERSION_MAJOR < 21;
constexpr StringLiteral SparePrefix = "ompxray_spare_";

void addSpares(Module &Unit) {
  SmallVector<GlobalValue *> Spares;
  for (Function *Kernel : to_vector(make_pointer_range(Unit)))
    if (Kernel->hasFnAttribute("kernel"))
      Spares.push_back(Function::Create(Kernel->getFunctionType(),
                                        GlobalValue::ExternalLinkage,
                                        SparePrefix + Kernel->getName(), Unit));
  appendToCompilerUsed(Unit, Spares);
}

/// An empty function stays behind, so that no other takes its place in the
/// cache. Null if the kernel has no spare.
Function *moveToSpare(Function &Old) {
  Function *New =
      Old.getParent()->getFunction((SparePrefix + Old.getName()).str());
  if (!New)
    return nullptr;
  New->setLinkage(Old.getLinkage());
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->stealArgumentListFrom(Old);
  New->splice(New->end(), &Old);
  Old.replaceAllUsesWith(New);
  Old.clearMetadata();
  Old.removeFnAttr("kernel");
  Old.setName("ompxray_moved_kernel");
  Old.setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<>(BasicBlock::Create(Old.getContext(), "", &Old)).CreateRetVoid();
  appendToCompilerUsed(*Old.getParent(), {&Old});
  return New;
}

/// These are linked in later: the math library, and what OpenMPOpt calls in a
/// kernel that it has turned to SPMD mode.
bool isSmallRoutine(const Function &Callee) {
  const StringRef Name = Callee.getName();
  return Name.starts_with("__nv_") ||
         Name.starts_with("__kmpc_get_hardware_") ||
         Name == "__kmpc_barrier_simple_spmd";
}

/// The kernel and all that it can call; or none, if ptxas might not hold one of
/// them to the kernel's limit.
SmallVector<Function *> functionsBelow(Function &Kernel, bool CallsIndirectly) {
  SmallSetVector<Function *, 8> Found;
  Found.insert(&Kernel);
  for (size_t Index = 0; Index < Found.size(); ++Index)
    for (Instruction &Step : instructions(*Found[Index])) {
      auto *Call = dyn_cast<CallBase>(&Step);
      if (!Call || Call->isInlineAsm())
        continue;
      Function *Callee = Call->getCalledFunction();
      if (Callee &&
          (Callee->isIntrinsic() || markOf(*Call) || isSmallRoutine(*Callee)))
        continue;
      if (!Callee || !Callee->hasLocalLinkage())
        return {};
      Found.insert(Callee);
    }
  return isBelowIndirectCallee(Found.getArrayRef(), CallsIndirectly)
             ? SmallVector<Function *>()
             : SmallVector<Function *>(Found.getArrayRef());
}

/// Each of the limits lets a multiprocessor run fewer threads than the one
/// before. 0 if none is enough.
unsigned limitFor(const Function &Kernel, unsigned Needed) {
  constexpr unsigned ForChecks = 16, RegistersOfTeam = 1 << 16;
  const uint64_t Threads =
      Kernel.getFnAttributeAsParsedInteger("omp_target_thread_limit");
  for (const unsigned Limit : {64, 80, 96, 128, 168})
    if (Needed + ForChecks <= Limit)
      return Limit * Threads <= RegistersOfTeam ? Limit : 0;
  return 0;
}

} // namespace

void addLimitingKernel(Module &Unit) {
  if (!isForNvidia(Unit) || std::getenv(layout::UsersRegisterLimit))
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
  setLimit(*Kernel, RegistersOfChecks);
  if (CachesLimits)
    addSpares(Unit);
}

bool isLimitingKernel(const Function &Code) {
  return Code.getName() == LimitingKernel;
}

RegisterLimits::RegisterLimits(Module &Unit)
    : Unit(Unit),
      Limiting(goesStraightToPtxas(Unit) ? Unit.getFunction(LimitingKernel)
                                         : nullptr),
      CallsIndirectly(Limiting && hasIndirectCall(Unit)) {
  for (Function &Kernel : Unit) {
    if (!Limiting || !Kernel.hasFnAttribute("kernel") || Kernel.hasOptNone())
      continue;
    unsigned Needed = 0;
    for (const Function *Code : functionsBelow(Kernel, CallsIndirectly))
      Needed = std::max(Needed, registersNeededBy(*Code));
    if (const unsigned Limit = Needed ? limitFor(Kernel, Needed) : 0)
      OfKernels[&Kernel] = Limit;
  }
}

void RegisterLimits::apply(ArrayRef<Function *> Checks) {
  // An unused declaration leaves no trace.
  removeFromUsedLists(Unit, [](const Constant *Used) {
    return Used->getName().starts_with(SparePrefix);
  });
  if (!Limiting || isBelowIndirectCallee(Checks, CallsIndirectly))
    return;
  for (const auto &[Kernel, Limit] : OfKernels)
    if (Function *Limited = CachesLimits ? moveToSpare(*Kernel) : Kernel)
      setLimit(*Limited, Limit);
  IRBuilder<> At(Limiting->front().getTerminator());
  for (Function *Check : Checks) {
    SmallVector<Value *> Arguments;
    for (const Argument &Parameter : Check->args())
      Arguments.push_back(
          Parameter.getType()->isPointerTy()
              ? At.CreateIntToPtr(Limiting->getArg(0), Parameter.getType())
              : At.CreateTrunc(Limiting->getArg(0), Parameter.getType()));
    At.CreateCall(Check, Arguments)->setCallingConv(Check->getCallingConv());
  }
}

} // namespace ompxray::pass
