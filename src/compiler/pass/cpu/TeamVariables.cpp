#include "compiler/pass/cpu/TeamVariables.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Key is a layout::RaceLocal, whose address stands for the variable.
Value *findTeamsCopy(IRBuilder<> &At, Constant &Key, uint64_t Alignment) {
  CallInst *Call =
      At.CreateCall(At.GetInsertBlock()->getModule()->getOrInsertFunction(
                        "__ompxray_team_variable", At.getPtrTy(), At.getPtrTy(),
                        At.getInt64Ty()),
                    {&Key, At.getInt64(Alignment)});
  Call->setDoesNotThrow();
  return Call;
}

bool isOfTeam(const GlobalVariable &Global) {
  // A second static variable of one name in a C function gets a number.
  const StringRef Name = Global.getName();
  return hasMark(*Global.getParent(), DirectiveMark::IsOfTeam, Name) ||
         (Global.hasLocalLinkage() && Name.count('.') > 1 &&
          hasMark(*Global.getParent(), DirectiveMark::IsOfTeam,
                  Name.rsplit('.').first));
}

/// The original stays, for the runtime's table of globals.
void moveGlobal(GlobalVariable &Global, SourceTable &Sources) {
  Module &Unit = *Global.getParent();
  const std::string Whole = demangle(Global.getName());
  StringRef Name = StringRef(Whole).substr(Whole.find_last_of(':') + 1);
  if (Name.contains('.'))
    Name = Name.split('.').second.split('.').first;
  Constant *Description = Sources.describeLocal(Name, *Global.getValueType());
  auto *Key =
      new GlobalVariable(Unit, Description->getType(), true,
                         Global.hasLocalLinkage() ? GlobalValue::PrivateLinkage
                                                  : GlobalValue::WeakAnyLinkage,
                         Description, "__ompxray_of_team_" + Global.getName());
  convertUsersOfConstantsToInstructions({&Global}, nullptr);
  DenseMap<Function *, Value *> Copies;
  for (Use &Operand : make_early_inc_range(Global.uses()))
    if (auto *Step = dyn_cast<Instruction>(Operand.getUser())) {
      Value *&Copy = Copies[Step->getFunction()];
      IRBuilder<> At(
          &*Step->getFunction()->front().getFirstNonPHIOrDbgOrAlloca());
      if (!Copy)
        Copy = findTeamsCopy(At, *Key, Global.getAlign().valueOrOne().value());
      Operand.set(Copy);
    }
}

/// clang names the block ".NAME..void.addr", and gives it no type.
void moveLocal(CallBase &Allocation, SourceTable &Sources) {
  using namespace PatternMatch;
  constexpr uint64_t PteamAllocator = 7, UsualAlignment = 64;
  const unsigned Count = Allocation.arg_size();
  const auto *Size = dyn_cast<ConstantInt>(Allocation.getArgOperand(Count - 2));
  if (!Size || !isa<CallInst>(Allocation) ||
      !match(Allocation.getArgOperand(Count - 1),
             m_IntToPtr(m_SpecificInt(PteamAllocator))))
    return;
  IRBuilder<> At(&Allocation);
  Type *Of = ArrayType::get(At.getInt8Ty(), Size->getZExtValue());
  for (User *By : make_early_inc_range(Allocation.users()))
    if (calleeNameOf(*By) == "__kmpc_free")
      cast<Instruction>(By)->eraseFromParent();
    else if (const auto *Part = dyn_cast<GetElementPtrInst>(By);
             Part && Part->getSourceElementType()->isArrayTy())
      Of = Part->getSourceElementType();
  const auto *Alignment = dyn_cast<ConstantInt>(Allocation.getArgOperand(1));
  Allocation.replaceAllUsesWith(findTeamsCopy(
      At,
      *Sources.pointerTo(Sources.describeLocal(
          Allocation.getName().ltrim('.').split('.').first, *Of,
          Size->getZExtValue())),
      Count == 4 && Alignment ? Alignment->getZExtValue() : UsualAlignment));
  Allocation.eraseFromParent();
}

/// libomp lacks the allocators of a contention group, a team and a thread, and
/// would warn of them.
void useDefaultAllocator(CallBase &Routine) {
  constexpr uint64_t Default = 1, OfGroup = 6, OfThread = 8;
  Use &Last = Routine.getArgOperandUse(Routine.arg_size() - 1);
  if (const auto *Handle = dyn_cast<ConstantInt>(Last);
      Handle && Handle->getZExtValue() >= OfGroup &&
      Handle->getZExtValue() <= OfThread)
    Last.set(ConstantInt::get(Handle->getType(), Default));
}

} // namespace

void moveTeamVariables(Module &Unit) {
  SourceTable Sources(Unit);

  for (GlobalVariable *Global : to_vector(make_pointer_range(Unit.globals())))
    if (isOfTeam(*Global))
      moveGlobal(*Global, Sources);
  for (const StringRef Name : {"__kmpc_alloc", "__kmpc_aligned_alloc"})
    if (Function *Allocate = Unit.getFunction(Name))
      for (User *By : make_early_inc_range(Allocate->users()))
        if (calleeNameOf(*By) == Name)
          moveLocal(*cast<CallBase>(By), Sources);
  for (const StringRef Name : {"omp_alloc", "omp_calloc", "omp_aligned_alloc",
                               "omp_aligned_calloc", "omp_free"})
    if (Function *Routine = Unit.getFunction(Name))
      for (User *By : Routine->users())
        if (calleeNameOf(*By) == Name)
          useDefaultAllocator(*cast<CallBase>(By));
}

} // namespace ompxray::pass
