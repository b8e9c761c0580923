#include "compiler/pass/unset/UnsetCalls.h"

#include "Layout.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/MD5.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

StringRef nameOfCallee(const User &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
}

bool startsTeams(StringRef Name) { return Name == "__kmpc_fork_teams"; }
bool startsThreads(StringRef Name) { return Name == "__kmpc_fork_call"; }
bool startsGpuThreads(StringRef Name) {
  return Name == "__kmpc_parallel_51" || Name == "__kmpc_parallel_60";
}

/// A GPU's runtime takes the arguments in an array, filled just before.
void addListedArguments(CallBase &Call, Value *List, Handover &Into) {
  const DataLayout &Layout = Call.getDataLayout();
  for (Instruction *Step = Call.getPrevNode(); Step; Step = Step->getPrevNode())
    if (auto *Store = dyn_cast<StoreInst>(Step)) {
      APInt Offset(
          Layout.getIndexTypeSizeInBits(Store->getPointerOperandType()), 0);
      if (Store->getPointerOperand()->stripAndAccumulateConstantOffsets(
              Layout, Offset, true) == List->stripPointerCasts())
        Into.Arguments.emplace_back(FirstCapture + Offset.getZExtValue() /
                                                       Layout.getPointerSize(),
                                    Store->getValueOperand());
    }
}

} // namespace

Handover handoverOf(CallBase &Call) {
  const StringRef Name = nameOfCallee(Call);
  // A GPU's runtime is part of the module, where the optimizer may have dropped
  // some of its parameters. So a body has no fixed place among them.
  Use *Given = find_if(Call.args(), [](const Value *Argument) {
    return isa<Function>(Argument->stripPointerCasts());
  });
  if (startsGpuThreads(Name) && Given != Call.arg_end()) {
    Handover Region{cast<Function>((*Given)->stripPointerCasts()), true, {}};
    addListedArguments(Call,
                       *find_if(reverse(Call.args()),
                                [](const Value *Argument) {
                                  return Argument->getType()->isPointerTy();
                                }),
                       Region);
    return Region;
  }
  // flang's loops hand their body an iteration and one pointer.
  if (Name.starts_with("__kmpc_") && Name.contains("_static_loop_") &&
      Call.arg_end() - Given > 1) {
    Handover Loop{cast<Function>((*Given)->stripPointerCasts()), true, {}};
    Loop.Arguments.emplace_back(1, Given[1]);
    return Loop;
  }
  constexpr unsigned Body = 2;
  const bool IsRegion = startsTeams(Name) || startsThreads(Name);
  Handover Found{dyn_cast<Function>(
                     IsRegion ? Call.getArgOperand(Body)->stripPointerCasts()
                              : Call.getCalledOperand()),
                 IsRegion,
                 {}};
  for (unsigned Index = IsRegion ? Body + 1 : 0; Index < Call.arg_size();
       ++Index)
    Found.Arguments.emplace_back(IsRegion ? FirstCapture + Index - Body - 1
                                          : Index,
                                 Call.getArgOperand(Index));
  return Found;
}

void keepRegionCalls(Module &Unit) {
  for (Function &Callee : Unit)
    if (startsGpuThreads(Callee.getName()))
      for (User *By : Callee.users())
        if (auto *Call = dyn_cast<CallBase>(By);
            Call && Call->getFunction()->hasOptNone())
          Call->setIsNoInline();
}

uint64_t keyOf(const Function *Callee, std::optional<unsigned> Parameter,
               uint64_t Offset) {
  const uint64_t Slot =
      (Parameter ? *Parameter + 1 : 0) * layout::LineSize + Offset;
  if (!Callee)
    return Slot & layout::SlotMask;
  layout::Receiver Taker = layout::SameThread;
  if (Callee->hasLocalLinkage() && Callee->getReturnType()->isVoidTy())
    for (const User *By : Callee->users()) {
      if (const StringRef Name = nameOfCallee(*By); startsTeams(Name))
        Taker = layout::AnyThread;
      else if (startsThreads(Name) || startsGpuThreads(Name))
        Taker = layout::SameTeam;
    }
  const uint64_t Hash = MD5Hash(
      (Callee->getName() + " " +
       (Callee->hasLocalLinkage() ? Callee->getParent()->getSourceFileName()
                                  : ""))
          .str());
  return (Hash & ~layout::SlotMask) | (Slot & layout::SlotMask) | Taker;
}

} // namespace ompxray::pass
