#include "compiler/pass/common/Directives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr unsigned Static = 34, DistributeChunked = 91, Distribute = 92;

constexpr StringLiteral Libraries = "llvm.dependent-libraries";

StringRef nameIn(const MDNode &Library) {
  return cast<MDString>(Library.getOperand(0))->getString();
}

ConstantStruct *identOf(const CallBase &Call) {
  auto *Global = dyn_cast<GlobalVariable>(Call.getArgOperand(0));
  return Global && Global->hasInitializer()
             ? dyn_cast<ConstantStruct>(Global->getInitializer())
             : nullptr;
}

Function *functionArgumentOf(const Value &Call, unsigned Index) {
  return dyn_cast<Function>(cast<CallBase>(Call).getArgOperand(Index));
}

} // namespace

StringRef calleeNameOf(const Value &Step) {
  const auto *Call = dyn_cast<CallBase>(&Step);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
}

Function *teamsBodyOf(const Value &Step) {
  return calleeNameOf(Step) == "__kmpc_fork_teams" ? functionArgumentOf(Step, 2)
                                                   : nullptr;
}

Function *parallelBodyOf(const Value &Step) {
  const StringRef Name = calleeNameOf(Step);
  if (Name == "__kmpc_parallel_51" || Name == "__kmpc_parallel_60")
    return functionArgumentOf(Step, 5);
  return Name == "__kmpc_fork_call" ? functionArgumentOf(Step, 2) : nullptr;
}

bool hasMark(const Module &Unit, DirectiveMark Kind, StringRef Subject) {
  const NamedMDNode *All = Unit.getNamedMetadata(Libraries);
  return All && any_of(All->operands(),
                       [Wanted = markFor(Kind, Subject)](const MDNode *Entry) {
                         return nameIn(*Entry) == Wanted;
                       });
}

void removeDirectiveMarks(Module &Unit) {
  NamedMDNode *All = Unit.getNamedMetadata(Libraries);
  if (!All)
    return;
  const SmallVector<MDNode *> Entries(All->operands());
  All->clearOperands();
  for (MDNode *Entry : Entries)
    if (!nameIn(*Entry).starts_with(MarkPrefix))
      All->addOperand(Entry);
}

std::optional<DirectivePlace> placeIn(const CallBase &Call) {
  const ConstantStruct *Ident = identOf(Call);
  StringRef Text;
  if (!Ident || !getConstantStringInfo(Ident->getOperand(4), Text))
    return std::nullopt;
  // ";file;function;line;column;;"
  SmallVector<StringRef> Parts;
  Text.split(Parts, ';');
  DirectivePlace Found;
  if (Parts.size() < 7 || Parts.end()[-4].getAsInteger(10, Found.Line) ||
      Parts.end()[-3].getAsInteger(10, Found.Column))
    return std::nullopt;
  Found.File = Parts[1];
  return Found;
}

bool hasMark(const CallBase &Call, DirectiveMark Kind) {
  const auto At = placeIn(Call);
  return At && hasMark(*Call.getModule(), Kind,
                       directiveAt(At->File, At->Line, At->Column));
}

void addHints(CallBase &Call, uint32_t Hints) {
  const ConstantStruct *Ident = identOf(Call);
  if (!Ident || !Hints)
    return;
  SmallVector<Constant *> Fields;
  for (const Use &Field : Ident->operands())
    Fields.push_back(cast<Constant>(Field));
  Fields[0] =
      ConstantInt::get(Fields[0]->getType(),
                       cast<ConstantInt>(Fields[0])->getZExtValue() | Hints);
  auto *Own = new GlobalVariable(
      *Call.getModule(), Ident->getType(), true, GlobalValue::PrivateLinkage,
      ConstantStruct::get(Ident->getType(), Fields), "ompxray_ident");
  Call.setArgOperand(0, Own);
}

AllocaInst *counterSetFrom(Value &LowerBound) {
  for (User *Load : LowerBound.users())
    for (User *Next : Load->users())
      if (auto *Store = dyn_cast<StoreInst>(Next); Store && isa<LoadInst>(Load))
        if (auto *Counter = dyn_cast<AllocaInst>(Store->getPointerOperand());
            Counter && Counter->getName().contains(".iv"))
          return Counter;
  return nullptr;
}

SmallVector<StoreInst *> storesTo(Value &Variable) {
  SmallVector<StoreInst *> Found;
  for (User *By : Variable.users())
    if (auto *Store = dyn_cast<StoreInst>(By);
        Store && Store->getPointerOperand() == &Variable)
      Found.push_back(Store);
  return Found;
}

std::optional<StaticLoop> StaticLoop::at(Instruction &Step) {
  if (!calleeNameOf(Step).starts_with("__kmpc_for_static_init_"))
    return std::nullopt;
  auto &Init = cast<CallBase>(Step);
  AllocaInst *Counter = counterSetFrom(*Init.getArgOperand(4));
  const auto *Kind = dyn_cast<ConstantInt>(Init.getArgOperand(2));
  if (!Counter || !Kind)
    return std::nullopt;
  return StaticLoop{Init, *Counter, static_cast<uint8_t>(Kind->getZExtValue())};
}

bool StaticLoop::distributes() const {
  return Kind == Distribute || Kind == DistributeChunked;
}

// Such a loop goes from chunk to chunk.
bool StaticLoop::isCombined() const {
  using namespace PatternMatch;
  return distributes() && none_of(storesTo(Counter), [](StoreInst *Store) {
           return match(Store->getValueOperand(), m_Add(m_Value(), m_One()));
         });
}

bool StaticLoop::isSections() const {
  return Counter.getName().starts_with(".omp.sections");
}

bool StaticLoop::hasChunk() const {
  return Kind != Static && Kind != Distribute;
}

bool StaticLoop::hasSchedule() const {
  return hasChunk() ||
         hasMark(Init, distributes() ? DirectiveMark::HasDistSchedule
                                     : DirectiveMark::HasSchedule);
}

AllocaInst *slotOf(Argument &Parameter) {
  auto *Spill = Parameter.hasOneUse()
                    ? dyn_cast<StoreInst>(Parameter.user_back())
                    : nullptr;
  return Spill ? dyn_cast<AllocaInst>(Spill->getPointerOperand()) : nullptr;
}

bool isUsedByProgram(const Value &Result, StringRef Harmless) {
  return any_of(Result.users(), [Harmless](const User *By) {
    if (isa<CastInst>(By))
      return isUsedByProgram(*By, Harmless);
    const StringRef Name = calleeNameOf(*By);
    return Name.empty() || !(Name.starts_with("__kmpc_") || Name == Harmless);
  });
}

} // namespace ompxray::pass
