#include "RaceTwins.h"

#include "Preparation.h"
#include "RaceSteps.h"
#include "Sources.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral TwinAttribute = "ompxray-race-twin",
                        EntryAttribute = "ompxray-race-entry",
                        TwinSuffix = ".ompxray_races";

/// A call of it, or its address as the body of a region or a loop.
bool isRunBy(const Use &OfFunction) {
  const auto *Call = dyn_cast<CallBase>(OfFunction.getUser());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (Call->isCallee(&OfFunction) ||
                    Callee->getName().starts_with("__kmpc_"));
}

bool isKernelEntry(const Function &Code) {
  return Code.getName() == kernelNameOf(Code);
}

/// A function with variable arguments could not pass them on.
bool canHaveTwin(const Function &Code) {
  return !Code.isDeclaration() && isProgramsOwn(Code) && !Code.isVarArg();
}

bool isEnteredFromOutside(const Function &Code) {
  return canHaveTwin(Code) && !Code.isDeclarationForLinker() &&
         (!Code.isDiscardableIfUnused() || !all_of(Code.uses(), isRunBy));
}

Function *cloneAsTwin(Function &Code) {
  ValueToValueMapTy Copies;
  Function *Twin = CloneFunction(&Code, Copies);
  Twin->setName(Code.getName() + TwinSuffix);
  Twin->setLinkage(GlobalValue::InternalLinkage);
  Twin->setComdat(nullptr);
  Twin->addFnAttr(TwinAttribute);
  Twin->removeFnAttr("kernel");
  // The optimizer would otherwise move accesses across the steps.
  Twin->removeFnAttr(Attribute::Memory);
  for (Argument &Parameter : Twin->args())
    Parameter.removeAttr(Attribute::NoAlias);
  return Twin;
}

/// OpenMPOpt takes any function that calls these for a kernel.
constexpr std::array<StringLiteral, 2> KernelBrackets{"__kmpc_target_init",
                                                      "__kmpc_target_deinit"};

void hideKernelBrackets(Module &Unit) {
  for (const StringRef Name : KernelBrackets)
    if (Function *Bracket = Unit.getFunction(Name))
      Bracket->replaceUsesWithIf(
          Unit.getOrInsertFunction((Name + TwinSuffix).str(),
                                   Bracket->getFunctionType())
              .getCallee(),
          [](const Use &Call) {
            const auto *Step = dyn_cast<Instruction>(Call.getUser());
            return Step && isRaceTwin(*Step->getFunction());
          });
}

/// A byte of the image that its first checked kernel sets.
GlobalVariable *racesFlagOf(Module &Unit) {
  constexpr StringLiteral Name = "__ompxray_races_on";
  if (GlobalVariable *Known = Unit.getNamedGlobal(Name))
    return Known;
  Type *Byte = Type::getInt8Ty(Unit.getContext());
  auto *Flag =
      new GlobalVariable(Unit, Byte, false, GlobalValue::WeakAnyLinkage,
                         ConstantInt::get(Byte, 0), Name);
  Flag->setVisibility(GlobalValue::HiddenVisibility);
  return Flag;
}

void handOver(Function &Code, Function &Twin) {
  Module &Unit = *Code.getParent();
  // Variables that come after the split would no longer be part of the frame.
  for (Instruction &Step : make_early_inc_range(Code.front()))
    if (const auto *Variable = dyn_cast<AllocaInst>(&Step);
        Variable && Variable->isStaticAlloca() &&
        &Step != &Code.front().front())
      Step.moveBefore(Code.front(), Code.front().begin());
  IRBuilder<> At(&*Code.front().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *Described = Code.getSubprogram())
    At.SetCurrentDebugLocation(
        DILocation::get(Unit.getContext(), Described->getLine(), 0, Described));
  if (isKernelEntry(Code)) {
    narrowTo(At, At.CreateIsNotNull(raceStepHook(Unit)));
    narrowTo(At,
             At.CreateIsNotNull(addRaceStep(At, layout::RaceStep::KernelBegin,
                                            At.getInt64(layout::RaceVersion),
                                            At.getInt1(isFromFlang(Unit)))));
    At.CreateStore(At.getInt8(1), racesFlagOf(Unit));
  } else {
    narrowTo(At, At.CreateIsNotNull(
                     At.CreateLoad(At.getInt8Ty(), racesFlagOf(Unit))));
  }
  // The library takes the twin's frame to lie below that of KernelBegin.
  Twin.removeFnAttr(Attribute::AlwaysInline);
  Twin.addFnAttr(Attribute::NoInline);
  CallInst *Call = At.CreateCall(
      &Twin, SmallVector<Value *>(make_pointer_range(Code.args())));
  Call->setAttributes(Twin.getAttributes().removeFnAttributes(At.getContext()));
  Call->setCallingConv(Twin.getCallingConv());
  if (isKernelEntry(Code))
    addRaceStep(At, layout::RaceStep::KernelEnd);
  At.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  At.GetInsertPoint()->eraseFromParent();
}

} // namespace

std::vector<Function *> addRaceTwins(Module &Unit) {
  MapVector<Function *, Function *> Twins;
  std::vector<Function *> All;
  const auto TwinOf = [&](Function &Code) {
    Function *&Twin = Twins[&Code];
    if (!Twin)
      Twin = All.emplace_back(cloneAsTwin(Code));
    return Twin;
  };
  std::vector<GlobalValue *> Kept;
  for (Function *Code : to_vector(
           make_filter_range(make_pointer_range(Unit), [](const Function *Any) {
             return isEnteredFromOutside(*Any);
           }))) {
    Kept.push_back(TwinOf(*Code));
    Code->addFnAttr(EntryAttribute);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (size_t Next = 0; Next < All.size(); ++Next)
    for (Instruction &Step : instructions(*All[Next]))
      for (Use &Operand : Step.operands())
        if (auto *Callee = dyn_cast<Function>(Operand);
            Callee && canHaveTwin(*Callee) && isRunBy(Operand)) {
          Operand.set(TwinOf(*Callee));
          cast<CallBase>(Step).removeFnAttr(Attribute::Memory);
        }
  appendToCompilerUsed(Unit, Kept);
  hideKernelBrackets(Unit);
  return All;
}

void restoreKernelBrackets(Module &Unit) {
  for (const StringRef Name : KernelBrackets)
    if (Function *Hidden = Unit.getFunction((Name + TwinSuffix).str())) {
      Hidden->replaceAllUsesWith(
          Unit.getOrInsertFunction(Name, Hidden->getFunctionType())
              .getCallee());
      Hidden->eraseFromParent();
    }
}

bool isRaceTwin(const Function &Code) {
  return Code.hasFnAttribute(TwinAttribute);
}

Function *addTwinAround(Function &Inner, FunctionType *Signature) {
  Function *Outer =
      Function::Create(Signature, GlobalValue::InternalLinkage,
                       Inner.getName() + ".around", Inner.getParent());
  Outer->addFnAttr(TwinAttribute);
  Outer->setUWTableKind(UWTableKind::Default);
  // Inlined into a function with no source, it would lose its lines.
  Inner.removeFnAttr(Attribute::AlwaysInline);
  Inner.addFnAttr(Attribute::NoInline);
  BasicBlock::Create(Inner.getContext(), "", Outer);
  return Outer;
}

bool leadsToRaceTwin(const Function &Code) {
  return isRaceTwin(Code) || Code.hasFnAttribute(EntryAttribute);
}

void enterRaceTwins(Module &Unit) {
  for (Function &Code : Unit)
    if (Code.hasFnAttribute(EntryAttribute) && !Code.isDeclaration())
      if (Function *Twin =
              Unit.getFunction((Code.getName() + TwinSuffix).str());
          Twin && Twin->getFunctionType() == Code.getFunctionType())
        handOver(Code, *Twin);
}

} // namespace ompxray::pass
