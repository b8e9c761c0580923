#include "compiler/pass/fortran/CpuKernelEntries.h"

#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>

namespace ompxray::pass {
using namespace llvm;

namespace {

void addEntry(Function &Body) {
  IRBuilder<> At(Body.getContext());
  Function *Entry =
      Function::Create(FunctionType::get(At.getVoidTy(), At.getPtrTy(), false),
                       Body.getLinkage(), "", Body.getParent());
  Entry->setVisibility(Body.getVisibility());
  Entry->setUWTableKind(UWTableKind::Default);
  Body.replaceAllUsesWith(Entry);
  Entry->takeName(&Body);
  Body.setName(Entry->getName() + "..body");
  Body.setLinkage(GlobalValue::InternalLinkage);
  // Inlined into a function with no source, it would lose its lines.
  Body.removeFnAttr(Attribute::AlwaysInline);
  Body.addFnAttr(Attribute::NoInline);

  At.SetInsertPoint(BasicBlock::Create(Body.getContext(), "", Entry));
  SmallVector<Value *> Arguments;
  for (const Argument &Parameter : Body.args()) {
    LoadInst *Slot = At.CreateLoad(
        At.getPtrTy(), At.CreateConstGEP1_32(At.getPtrTy(), Entry->getArg(0),
                                             Parameter.getArgNo()));
    LoadInst *Given = At.CreateLoad(Parameter.getType(), Slot);
    Slot->setNoSanitizeMetadata();
    Given->setNoSanitizeMetadata();
    Arguments.push_back(Given);
  }
  At.CreateCall(&Body, Arguments);
  At.CreateRetVoid();
}

} // namespace

void adaptCpuKernelEntries(Module &Unit) {
  if (LLVM_VERSION_MAJOR < 23 || !isFromFlang(Unit) || !isForCpu(Unit))
    return;
  // The last argument is the runtime's own, so with just one there is nothing
  // to do.
  for (Function *Code : to_vector(make_pointer_range(Unit)))
    if (!Code->isDeclaration() && Code->getName() == kernelNameOf(*Code) &&
        Code->arg_size() > 1)
      addEntry(*Code);
}

} // namespace ompxray::pass
