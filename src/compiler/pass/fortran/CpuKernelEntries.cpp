#include "compiler/pass/fortran/CpuKernelEntries.h"

#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>

namespace ompxray::pass {
using namespace llvm;

namespace {

/// The optimizer would treat their callers as a GPU's kernels.
void removeKernelBrackets(Module &Unit) {
  for (const StringRef Name : {"__kmpc_target_init", "__kmpc_target_deinit"})
    if (Function *Bracket = Unit.getFunction(Name))
      for (User *By : make_early_inc_range(Bracket->users())) {
        // This says that the calling thread runs the region's code.
        if (!By->use_empty())
          By->replaceAllUsesWith(Constant::getAllOnesValue(By->getType()));
        cast<Instruction>(By)->eraseFromParent();
      }
}

/// Guess: the first block of a teams region has a name that starts with
/// "teams.". With another, the kernel runs as one team.
bool hasTeamsRegion(const Function &Kernel) {
  return any_of(*Kernel.getParent(), [&Kernel](const Function &Part) {
    return kernelNameOf(Part) == Kernel.getName() &&
           any_of(Part, [](const BasicBlock &Block) {
             return Block.getName().starts_with("teams.");
           });
  });
}

Function *addFunction(ArrayRef<Type *> Parameters, Module &Unit) {
  Function *New = Function::Create(
      FunctionType::get(Type::getVoidTy(Unit.getContext()), Parameters, false),
      GlobalValue::InternalLinkage, "", Unit);
  New->setUWTableKind(UWTableKind::Default);
  ReturnInst::Create(Unit.getContext(),
                     BasicBlock::Create(Unit.getContext(), "", New));
  return New;
}

SmallVector<Value *> loadArguments(IRBuilder<> &At, Value &List,
                                   const Function &Body) {
  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : Body.args()) {
    LoadInst *Slot = At.CreateLoad(
        At.getPtrTy(),
        At.CreateConstGEP1_32(At.getPtrTy(), &List, Parameter.getArgNo()));
    LoadInst *Given = At.CreateLoad(Parameter.getType(), Slot);
    Slot->setNoSanitizeMetadata();
    Given->setNoSanitizeMetadata();
    Arguments.push_back(Given);
  }
  return Arguments;
}

void forkTeams(IRBuilder<> &At, Function &Body, ArrayRef<Value *> Arguments) {
  Module &Unit = *Body.getParent();
  SmallVector<Type *> Parameters{At.getPtrTy(), At.getPtrTy()};
  append_range(Parameters, Body.getFunctionType()->params());
  Function *OfTeam = addFunction(Parameters, Unit);
  OfTeam->setName(kernelNameOf(Body) + "..team");
  IRBuilder<>(&OfTeam->front().front())
      .CreateCall(&Body, SmallVector<Value *>(make_pointer_range(
                             drop_begin(OfTeam->args(), 2))));

  SourceTable Sources(Unit);
  Constant *Zero = At.getInt32(0);
  SmallVector<Value *> Given{Sources.pointerTo(ConstantStruct::getAnon(
                                 {Zero, Zero, Zero, Zero, Sources.text("")})),
                             At.getInt32(Arguments.size()), OfTeam};
  append_range(Given, Arguments);
  At.CreateCall(Unit.getOrInsertFunction(
                    "__kmpc_fork_teams",
                    FunctionType::get(
                        At.getVoidTy(),
                        {At.getPtrTy(), At.getInt32Ty(), At.getPtrTy()}, true)),
                Given);
}

Function &addEntry(Function &Body, bool TakesList, bool HasTeams) {
  Type *Pointer = PointerType::get(Body.getContext(), 0);
  Function *Entry = addFunction(TakesList ? ArrayRef(Pointer)
                                          : Body.getFunctionType()->params(),
                                *Body.getParent());
  Entry->setLinkage(Body.getLinkage());
  Entry->setVisibility(Body.getVisibility());
  Body.replaceAllUsesWith(Entry);
  Entry->takeName(&Body);
  Body.setName(Entry->getName() + "..body");
  Body.setLinkage(GlobalValue::InternalLinkage);
  // Inlined into a function with no source, it would lose its lines.
  Body.removeFnAttr(Attribute::AlwaysInline);
  Body.addFnAttr(Attribute::NoInline);

  IRBuilder<> At(&Entry->front().front());
  const SmallVector<Value *> Arguments =
      TakesList ? loadArguments(At, *Entry->getArg(0), Body)
                : SmallVector<Value *>(make_pointer_range(Entry->args()));
  if (HasTeams)
    forkTeams(At, Body, Arguments);
  else
    At.CreateCall(&Body, Arguments);
  return *Entry;
}

/// flang tells a GPU of a constant thread_limit in the kernel, not at the
/// launch.
void limitThreads(Function &Entry, uint32_t Limit) {
  // flang 23 gives a CPU's kernel this limit if it has no clause.
  if (LLVM_VERSION_MAJOR >= 23 && Limit == 1)
    Limit = 0;
  IRBuilder<> At(&*Entry.front().getFirstNonPHIOrDbgOrAlloca());
  At.CreateCall(Entry.getParent()->getOrInsertFunction(
                    "__ompxray_limit_threads", At.getVoidTy(), At.getInt32Ty()),
                At.getInt32(Limit))
      ->setDoesNotThrow();
}

} // namespace

void adaptCpuKernelEntries(Module &Unit) {
  if (!isFromFlang(Unit) || !isForCpu(Unit))
    return;
  removeKernelBrackets(Unit);
  for (Function *Code : to_vector(make_pointer_range(Unit))) {
    if (Code->isDeclaration() || Code->getName() != kernelNameOf(*Code))
      continue;
    // The last argument is the runtime's own, so one alone needs no list.
    const bool TakesList = LLVM_VERSION_MAJOR >= 23 && Code->arg_size() > 1,
               HasTeams = hasTeamsRegion(*Code);
    limitThreads(
        TakesList || HasTeams ? addEntry(*Code, TakesList, HasTeams) : *Code,
        Code->getFnAttributeAsParsedInteger("omp_target_thread_limit"));
  }
}

} // namespace ompxray::pass
