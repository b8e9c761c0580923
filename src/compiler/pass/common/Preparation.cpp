#include "compiler/pass/common/Preparation.h"

#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// With the first, the optimizer makes no load that the source would not. With
/// the second, it makes no such branch.
constexpr std::array<std::pair<Attribute::AttrKind, StringLiteral>, 2> Borrowed{
    {{Attribute::SanitizeThread, "ompxray-borrowed-sanitize-thread"},
     {Attribute::SanitizeMemory, "ompxray-borrowed-sanitize-memory"}}};

/// clang gives a launch no place, so the line table would have that of whatever
/// the optimizer has put before it, which may lack the inlined callers.
void placeLaunches(Function &Code) {
  for (Instruction &Step : instructions(Code))
    if (const auto *Call = dyn_cast<CallBase>(&Step);
        Call && !Call->getDebugLoc() &&
        Call->getCalledOperand()->getName() == "__tgt_target_kernel")
      for (const Instruction *Earlier = Step.getPrevNode();
           Earlier && !Step.getDebugLoc(); Earlier = Earlier->getPrevNode())
        Step.setDebugLoc(Earlier->getDebugLoc());
}

constexpr StringLiteral RuntimesVariable = "ompxray-runtime";

bool isInProgramsCode(const Constant &Variable) {
  return any_of(Variable.users(), [](const User *By) {
    const auto *Step = dyn_cast<Instruction>(By);
    return Step
               ? isProgramsOwn(*Step->getFunction())
               : !isa<GlobalValue>(By) && isInProgramsCode(*cast<Constant>(By));
  });
}

/// The optimizer drops an access's exemption where it moves or merges it. A
/// GPU's loops would then take tokens from the runtime's number of threads.
void exemptRuntimesVariables(Function &Code) {
  for (Instruction &Step : instructions(Code))
    if (Value *Pointer = getLoadStorePointerOperand(&Step))
      if (const auto *Variable = dyn_cast<GlobalVariable>(baseOf(Pointer));
          Variable && Variable->hasAttribute(RuntimesVariable))
        Step.setNoSanitizeMetadata();
}

} // namespace

bool isForDevice(const Module &Unit) {
  return Unit.getModuleFlag("openmp-device") != nullptr;
}

bool isReductionHelper(const Function &Code) {
  const StringRef Name = Code.getName();
  return Name.starts_with("_omp_reduction_") ||
         Name.contains("$reduction$reduction_func") ||
         Name.contains(".omp.reduction.");
}

bool isFromFlang(const Module &Unit) {
  const NamedMDNode *Producers = Unit.getNamedMetadata("llvm.ident");
  return Producers && any_of(Producers->operands(), [](const MDNode *Producer) {
           const auto *Text = dyn_cast<MDString>(Producer->getOperand(0));
           return Text && Text->getString().contains("flang");
         });
}

// ompxray-cc asks clang for line tables, which the device runtime and the
// vendors' math libraries lack. flang's code is known by its names.
bool isProgramsOwn(const Function &Code) {
  const StringRef Name = Code.getName();
  return (Code.getSubprogram() || Name.starts_with("_Q") ||
          (Name.ends_with("_") && isFromFlang(*Code.getParent())) ||
          Name.starts_with("__omp_offloading_")) &&
         !Name.starts_with(".omp_mapper.") && !isReductionHelper(Code) &&
         !Code.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) &&
         !Code.hasFnAttribute(Attribute::Naked);
}

void prepare(Module &Unit) {
  MDNode *Empty = MDNode::get(Unit.getContext(), {});
  for (Function &Code : Unit) {
    if (Code.isDeclaration())
      continue;
    placeLaunches(Code);
    // Line tables alone have no namespaces, by which reports tell library code.
    if (DISubprogram *Described = Code.getSubprogram();
        Described && Described->isDistinct() &&
        isInNamespaceStd(Code.getName()))
      Described->replaceLinkageName(
          MDString::get(Unit.getContext(), Code.getName()));
    for (const auto &[Kind, Reminder] : Borrowed)
      if (!Code.hasFnAttribute(Kind)) {
        Code.addFnAttr(Kind);
        Code.addFnAttr(Reminder);
      }
    if (!isProgramsOwn(Code))
      for (Instruction &Step : instructions(Code))
        if (Step.mayReadOrWriteMemory() || Step.isTerminator())
          Step.setMetadata(LLVMContext::MD_nosanitize, Empty);
  }
  constexpr unsigned TeamMemory = 3;
  if (isForGpu(Unit))
    for (GlobalVariable &Variable : Unit.globals())
      if (Variable.getAddressSpace() == TeamMemory &&
          !isInProgramsCode(Variable))
        Variable.addAttribute(RuntimesVariable);
}

void finishPreparation(Module &Unit) {
  for (Function &Code : Unit)
    for (const auto &[Kind, Reminder] : Borrowed)
      if (Code.hasFnAttribute(Reminder)) {
        Code.removeFnAttr(Kind);
        Code.removeFnAttr(Reminder);
      }
  if (isForGpu(Unit))
    for_each(Unit, exemptRuntimesVariables);
  // flang cannot be kept from warning that a checked simd loop is not
  // vectorized.
  if (isFromFlang(Unit))
    for (Function &Code : Unit)
      for (Instruction &Step : instructions(Code))
        Step.setMetadata(LLVMContext::MD_loop, nullptr);
}

void takeVariablesApart(Function &Code, FunctionAnalysisManager &Facts) {
  removeUnreachableBlocks(Code);
  Facts.invalidate(Code, PreservedAnalyses::none());
  SROAPass(SROAOptions::PreserveCFG).run(Code, Facts);
  Facts.invalidate(Code, PreservedAnalyses::none());
}

void stopOptimizing(Function &Code) {
  for (const auto Kind : {Attribute::AlwaysInline, Attribute::OptimizeForSize,
                          Attribute::MinSize, Attribute::OptimizeForDebugging})
    Code.removeFnAttr(Kind);
  Code.addFnAttr(Attribute::NoInline);
  Code.addFnAttr(Attribute::OptimizeNone);
}

GlobalVariable *rebuiltFlagOf(Function &Code) {
  Module &Unit = *Code.getParent();
  const std::string Name = ("__ompxray_rebuilt_" + Code.getName()).str();
  if (GlobalVariable *Known = Unit.getNamedGlobal(Name))
    return Known;
  Type *Byte = Type::getInt8Ty(Unit.getContext());
  auto *Flag =
      new GlobalVariable(Unit, Byte, false,
                         Code.isDeclaration() ? GlobalValue::WeakAnyLinkage
                                              : GlobalValue::ExternalLinkage,
                         ConstantInt::get(Byte, !Code.isDeclaration()), Name);
  Flag->setVisibility(GlobalValue::HiddenVisibility);
  return Flag;
}

void dropUnusableDebugInfo(Module &Unit) {
  if (isFromFlang(Unit) && isForNvidia(Unit) &&
      any_of(Unit.debug_compile_units(),
             [](const DICompileUnit *Source) { return Source->isOptimized(); }))
    StripDebugInfo(Unit);
}

} // namespace ompxray::pass
