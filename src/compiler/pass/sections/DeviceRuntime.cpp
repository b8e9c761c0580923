#include "compiler/pass/sections/DeviceRuntime.h"

#include "Layout.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Processors.h"

#include <dlfcn.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral CheckAttribute = "ompxray-check";

/// The bitcode lies beside the plugin.
std::string bitcodePath(const Module &Unit) {
  Dl_info Plugin{};
  dladdr(reinterpret_cast<void *>(&bitcodePath), &Plugin);
  return (sys::path::parent_path(Plugin.dli_fname) + "/checks-" +
          Triple::getArchTypeName(Triple(Unit.getTargetTriple()).getArch()) +
          ".bc")
      .str();
}

/// The library finds it by name, and sets it.
void defineTable(Module &Unit) {
  auto *Pointer = PointerType::get(Unit.getContext(), 0);
  auto *Table =
      new GlobalVariable(Unit, Pointer, false, GlobalValue::WeakAnyLinkage,
                         ConstantPointerNull::get(Pointer), layout::TableName);
  Table->setVisibility(GlobalValue::ProtectedVisibility);
  Table->setExternallyInitialized(true);
  Table->setAlignment(Align(8));
  appendToUsed(Unit, {Table});
}

/// Lets bitcode for any processor of a family take on the module's own.
void generalize(Module &Checks, const Module &Unit) {
  Checks.setTargetTriple(Unit.getTargetTriple());
  Checks.setDataLayout(Unit.getDataLayout());
  while (!Checks.named_metadata_empty())
    Checks.eraseNamedMetadata(&*Checks.named_metadata_begin());
  const auto Model = find_if(Unit, [](const Function &Code) {
    return Code.hasFnAttribute("target-cpu") && isProgramsOwn(Code);
  });
  for (GlobalObject &Object : Checks.global_objects())
    Object.setComdat(nullptr);
  for (Function &Code : Checks)
    for (const StringRef Key : {"target-cpu", "target-features", "tune-cpu"}) {
      Code.removeFnAttr(Key);
      if (Model != Unit.end() && Model->hasFnAttribute(Key) &&
          !Code.isDeclaration() && !isForCpu(Unit))
        Code.addFnAttr(Model->getFnAttribute(Key));
    }
}

void internalize(Module &Unit, const StringSet<> &Names) {
  for (GlobalObject &Object : Unit.global_objects())
    if (!Object.isDeclaration() && Names.contains(Object.getName()))
      Object.setLinkage(GlobalValue::InternalLinkage);
}

/// Many copies of one check would make a function slow to compile.
void inlineCalls(ArrayRef<CallInst *> Calls) {
  constexpr unsigned MostCopies = 48;
  DenseMap<std::pair<const Function *, const Value *>, unsigned> Counts;
  for (const CallInst *Call : Calls)
    ++Counts[{Call->getFunction(), Call->getCalledOperand()}];
  for (CallInst *Call : Calls)
    if (InlineFunctionInfo Ignored;
        Call->getCalledFunction()->size() == 1 ||
        Counts[{Call->getFunction(), Call->getCalledOperand()}] <= MostCopies)
      InlineFunction(*Call, Ignored);
    else
      Call->setIsNoInline();
}

void keepVariablesInRegisters(Function &Code) {
  std::vector<AllocaInst *> Variables;
  for (Instruction &Step : Code.front())
    if (auto *Variable = dyn_cast<AllocaInst>(&Step);
        Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Tree(Code);
  PromoteMemToReg(Variables, Tree);
}

} // namespace

Value *DeviceRuntime::call(IRBuilder<> &At, StringRef Name, Type *Result,
                           ArrayRef<Value *> Arguments, Placement How) {
  const auto Parameters =
      map_to_vector(Arguments, [](Value *Given) { return Given->getType(); });
  CallInst *Call = At.CreateCall(
      Unit.getOrInsertFunction(("__ompxray_" + Name).str(),
                               FunctionType::get(Result, Parameters, false)),
      Arguments);
  Call->setNoSanitizeMetadata();
  if (How == Inlined && !Call->getFunction()->hasOptNone())
    ToInline.push_back(Call);
  Callers.insert(Call->getFunction());
  return Call;
}

std::vector<Function *> DeviceRuntime::link() {
  defineTable(Unit);
  if (Callers.empty())
    return {};
  SMDiagnostic Failure;
  const std::string Path = bitcodePath(Unit);
  std::unique_ptr<Module> Checks =
      parseIRFile(Path, Failure, Unit.getContext());
  if (!Checks) {
    Unit.getContext().emitError(
        "ompxray has no checks for this offload target: " + Path + ": " +
        Failure.getMessage());
    return {};
  }
  generalize(*Checks, Unit);
  for (Function &Code : *Checks)
    if (!Code.isDeclaration())
      Code.addFnAttr(CheckAttribute);
  Linker::linkModules(Unit, std::move(Checks), Linker::LinkOnlyNeeded,
                      internalize);
  inlineCalls(ToInline);
  for (Function *Code : Callers)
    keepVariablesInRegisters(*Code);
  std::vector<Function *> Added;
  for (Function &Code : Unit)
    if (Code.hasFnAttribute(CheckAttribute) && !Code.use_empty())
      Added.push_back(&Code);
  return Added;
}

} // namespace ompxray::pass
