#include "compiler/pass/races/RaceTwins.h"

#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Sources.h"
#include "compiler/pass/races/RaceSteps.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral TwinAttribute = "ompxray-race-twin",
                        EntryAttribute = "ompxray-race-entry",
                        TwinSuffix = ".ompxray_races";
/// The value of EntryAttribute for a function that can hand over.
constexpr StringLiteral HasTwin = "twin";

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

/// The assembler refuses a second copy of such a statement.
bool definesSymbol(const Instruction &Step) {
  static const Regex Definition(
      "(^|[[:space:];])([A-Za-z_.][A-Za-z0-9_.]*[[:space:]]*[:=]([^:]|$)|"
      "\\.(macro|equiv|l?comm)[[:space:]])");
  const auto *Call = dyn_cast<CallBase>(&Step);
  const auto *Assembly =
      Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  return Assembly && Definition.match(Assembly->getAsmString());
}

/// Tables of labels would lead from a twin back into the original.
bool canHaveTwin(const Function &Code) {
  return !Code.isDeclaration() && isProgramsOwn(Code) &&
         none_of(
             Code,
             [](const BasicBlock &Block) { return Block.hasAddressTaken(); }) &&
         none_of(instructions(Code), definesSymbol);
}

/// A call of the twin cannot pass variable arguments on, and adds a frame,
/// which these functions would notice.
bool canHandOver(const Function &Code) {
  return !Code.isVarArg() && !Code.hasFnAttribute(Attribute::ReturnsTwice) &&
         none_of(instructions(Code), [](const Instruction &Step) {
           const auto *Call = dyn_cast<CallBase>(&Step);
           return Call && (Call->isMustTailCall() ||
                           is_contained({Intrinsic::returnaddress,
                                         Intrinsic::addressofreturnaddress,
                                         Intrinsic::frameaddress},
                                        Call->getIntrinsicID()));
         });
}

bool isEnteredFromOutside(const Function &Code) {
  return !Code.isDeclarationForLinker() && isProgramsOwn(Code) &&
         (!Code.isDiscardableIfUnused() || Code.isInterposable() ||
          !all_of(Code.uses(), isRunBy));
}

Function *cloneAsTwin(Function &Code) {
  ValueToValueMapTy Copies;
  Function *Twin = CloneFunction(&Code, Copies);
  Twin->setName(Code.getName() + TwinSuffix);
  Twin->setLinkage(GlobalValue::InternalLinkage);
  Twin->setComdat(nullptr);
  Twin->addFnAttr(TwinAttribute);
  Twin->removeFnAttr(EntryAttribute);
  Twin->removeFnAttr("kernel");
  // The optimizer would otherwise move accesses across the steps.
  Twin->removeFnAttr(Attribute::Memory);
  for (Argument &Parameter : Twin->args())
    Parameter.removeAttr(Attribute::NoAlias);
  return Twin;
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

/// Puts At into a block at the start of Code that runs only while races are
/// checked. In a kernel, that block must take the step KernelEnd.
void enterIfChecking(IRBuilder<> &At, Function &Code) {
  Module &Unit = *Code.getParent();
  // Variables that come after the split would no longer be part of the frame.
  for (Instruction &Step : make_early_inc_range(Code.front()))
    if (const auto *Variable = dyn_cast<AllocaInst>(&Step);
        Variable && Variable->isStaticAlloca() &&
        &Step != &Code.front().front())
      Step.moveBefore(Code.front(), Code.front().begin());
  At.SetInsertPoint(&*Code.front().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *Described = Code.getSubprogram())
    At.SetCurrentDebugLocation(
        DILocation::get(Unit.getContext(), Described->getLine(), 0, Described));
  if (isKernelEntry(Code)) {
    narrowTo(At, At.CreateIsNotNull(raceStepHook(Unit)));
    narrowTo(At,
             At.CreateIsNotNull(addRaceStep(At, layout::RaceStep::KernelBegin,
                                            At.getInt64(layout::RaceVersion))));
    At.CreateStore(At.getInt8(1), racesFlagOf(Unit));
  } else {
    narrowTo(At, At.CreateIsNotNull(
                     At.CreateLoad(At.getInt8Ty(), racesFlagOf(Unit))));
  }
}

void announceWithoutTwin(Function &Code, SourceTable &Sources) {
  IRBuilder<> At(Code.getContext());
  enterIfChecking(At, Code);
  addRaceStep(At, layout::RaceStep::Unknown, Sources.text(sourceNameOf(Code)));
  if (isKernelEntry(Code))
    addRaceStep(At, layout::RaceStep::KernelEnd);
}

void handOver(Function &Code, Function &Twin) {
  IRBuilder<> At(Code.getContext());
  enterIfChecking(At, Code);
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
  DenseSet<const Function *> Clonable;
  for (Function &Code : Unit)
    if (canHaveTwin(Code)) {
      Clonable.insert(&Code);
    } else if (any_of(instructions(Code), definesSymbol)) {
      // Both a caller and its twin would get a copy.
      Code.removeFnAttr(Attribute::AlwaysInline);
      Code.addFnAttr(Attribute::NoInline);
    }
  std::vector<GlobalValue *> Kept;
  for (Function *Code : to_vector(
           make_filter_range(make_pointer_range(Unit), [](const Function *Any) {
             return isEnteredFromOutside(*Any);
           }))) {
    const bool HandsOver = Clonable.contains(Code) && canHandOver(*Code);
    if (HandsOver)
      Kept.push_back(TwinOf(*Code));
    Code->addFnAttr(EntryAttribute, HandsOver ? HasTwin : "");
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (size_t Next = 0; Next < All.size(); ++Next)
    for (Instruction &Step : instructions(*All[Next]))
      for (Use &Operand : Step.operands())
        // The linker may replace a weak definition, but not its twin.
        if (auto *Callee = dyn_cast<Function>(Operand);
            Callee && Clonable.contains(Callee) && !Callee->isInterposable() &&
            isRunBy(Operand)) {
          Operand.set(TwinOf(*Callee));
          cast<CallBase>(Step).removeFnAttr(Attribute::Memory);
        }
  appendToCompilerUsed(Unit, Kept);
  return All;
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
  SourceTable Sources(Unit);
  for (Function &Code : Unit) {
    if (!Code.hasFnAttribute(EntryAttribute) || Code.isDeclaration())
      continue;
    Function *Twin = Unit.getFunction((Code.getName() + TwinSuffix).str());
    if (Code.getFnAttribute(EntryAttribute).getValueAsString() == HasTwin &&
        Twin && Twin->getFunctionType() == Code.getFunctionType())
      handOver(Code, *Twin);
    else
      announceWithoutTwin(Code, Sources);
  }
}

} // namespace ompxray::pass
