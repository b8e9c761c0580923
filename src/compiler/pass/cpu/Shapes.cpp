#include "compiler/pass/cpu/Shapes.h"

#include "CpuDevice.h"
#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Sources.h"
#include "compiler/pass/cpu/Polls.h"
#include "compiler/pass/cpu/Sharing.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

enum Sight : uint8_t { SeesThreads = 1, SeesTeams = 2, SeesWhatCalleesSee = 4 };

/// As opposed to the one that ends a construct.
bool isBarrierDirective(const CallBase &Call) {
  constexpr uint64_t Explicit = 0x20;
  const auto *Ident = dyn_cast<GlobalVariable>(Call.getArgOperand(0));
  return !Ident || !Ident->hasInitializer() ||
         (Ident->getInitializer()
              ->getAggregateElement(1)
              ->getUniqueInteger()
              .getZExtValue() &
          Explicit);
}

unsigned sightOf(const CallBase &Call, const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return Call.isIndirectCall() ? SeesWhatCalleesSee : 0;
  const StringRef Name = Callee->getName().rtrim('_');
  if (Name == "__kmpc_barrier")
    return isBarrierDirective(Call) ? SeesThreads : 0;
  if (!Callee->isDeclaration())
    return Callee->isInterposable() ? SeesWhatCalleesSee : 0;
  if (LibFunc Known{}; isOutsideRuntime(*Callee))
    return Name.starts_with("_Fortran") || Library.getLibFunc(*Callee, Known)
               ? 0
               : SeesWhatCalleesSee;
  if (!isUsedByProgram(Call))
    return 0;
  return StringSwitch<unsigned>(Name)
      .Case("omp_get_thread_num", SeesThreads)
      .Case("omp_get_num_threads", SeesThreads)
      .Case("omp_get_ancestor_thread_num", SeesThreads)
      .Case("omp_get_team_size", SeesThreads)
      .Case("omp_get_active_level", SeesThreads)
      .Case("omp_in_parallel", SeesThreads)
      .Case("omp_get_team_num", SeesTeams)
      .Case("omp_get_num_teams", SeesTeams)
      .StartsWith("ompx_", SeesThreads | SeesTeams)
      .Default(0);
}

/// Root, and the functions of the unit that it may run.
SetVector<Function *> runBy(Function &Root) {
  SetVector<Function *> All;
  All.insert(&Root);
  for (size_t Next = 0; Next < All.size(); ++Next)
    for (Instruction &Step : instructions(*All[Next]))
      if (isa<CallBase>(Step))
        for (Value *Operand : Step.operands())
          if (auto *Callee = dyn_cast<Function>(Operand);
              Callee && !Callee->isDeclaration())
            All.insert(Callee);
  return All;
}

/// The loop goes by the runtime's stride, as with a chunk of 1.
void takeTurnsByIteration(const StaticLoop &Loop) {
  using namespace PatternMatch;
  for (StoreInst *Store : storesTo(Loop.Counter))
    if (match(Store->getValueOperand(), m_Add(m_Value(), m_One()))) {
      auto *Step = cast<Instruction>(Store->getValueOperand());
      Step->setOperand(
          1, IRBuilder<>(Step).CreateLoad(Step->getType(), Loop.stride()));
      addHints(Loop.Init, layout::TakesTurns);
    }
}

/// The loop's bounds move on with its counter, as with a chunk of a team's
/// size.
void takeTurnsByChunk(const StaticLoop &Loop) {
  Type *Counter = Loop.Counter.getAllocatedType();
  IRBuilder<> At(&Loop.Init);
  Value *Last = At.CreateLoad(Counter, Loop.upper());
  for (StoreInst *Store : storesTo(Loop.Counter))
    if (isa<BinaryOperator>(Store->getValueOperand())) {
      At.SetInsertPoint(Store);
      At.CreateStore(Store->getValueOperand(), Loop.lower());
      At.CreateStore(At.CreateBinaryIntrinsic(
                         Intrinsic::umin, Last,
                         At.CreateAdd(At.CreateLoad(Counter, Loop.upper()),
                                      At.CreateLoad(Counter, Loop.stride()))),
                     Loop.upper());
      addHints(Loop.Init, layout::TakesTurns);
    }
}

class ShapeChooser {
public:
  explicit ShapeChooser(Module &Unit) : Unit(Unit) {
    const TargetLibraryInfoImpl Functions{Triple(Unit.getTargetTriple())};
    const TargetLibraryInfo Library(Functions);
    for (Function &Code : Unit)
      if (!Code.isDeclaration()) {
        unsigned &Own = Sights[&Code];
        Own = announcePolls(Code) ? SeesThreads | SeesTeams : 0;
        for (Instruction &Step : instructions(Code))
          if (auto *Call = dyn_cast<CallBase>(&Step)) {
            Own |= sightOf(*Call, Library);
            if (teamsBodyOf(Step) || parallelBodyOf(Step))
              Forks.push_back(Call);
          }
      }
  }

  void run() {
    for (CallBase *Fork : Forks)
      if (Function *Body = parallelBodyOf(*Fork))
        chooseThreads(*Fork, *Body);
    for (CallBase *Fork : Forks)
      if (Function *Body = teamsBodyOf(*Fork))
        chooseTeams(*Fork, *Body);
    for (Function &Code : Unit)
      if (!Code.isDeclaration() && kernelNameOf(Code).empty() &&
          (!Code.isDiscardableIfUnused() || Code.hasAddressTaken()) &&
          !Code.getName().contains("omp_outlined"))
        offerToOtherFiles(Code);
    for (Function &Code : Unit)
      chooseSchedules(Code);
  }

private:
  unsigned sightFrom(Function &Root) {
    unsigned All = 0;
    for (const Function *Code : runBy(Root))
      All |= Sights.lookup(Code);
    return All;
  }

  static void ignoreShape(CallBase &Fork, unsigned Seen) {
    addHints(Fork,
             layout::IgnoresShape |
                 (Seen & SeesWhatCalleesSee ? layout::CallsOtherFiles : 0U));
  }

  void chooseThreads(CallBase &Fork, Function &Body) {
    if (const unsigned Seen = sightFrom(Body);
        !(Seen & SeesThreads) && onlySharesWork(Body, Members::Threads))
      return ignoreShape(Fork, Seen);
    WithAllThreads.set_union(runBy(Body));
  }

  void chooseTeams(CallBase &Fork, Function &Body) {
    const SetVector<Function *> All = runBy(Body);
    const unsigned Seen = sightFrom(Body);
    const bool IsCombined = hasCombinedLoop(Body),
               IsBare = hasMark(Fork, DirectiveMark::IsBare);
    addHints(Fork, (IsCombined ? layout::HasCombinedLoop : 0U) |
                       (IsBare ? layout::IsBare : 0U));
    // Which thread runs an iteration also depends on the number of teams.
    const bool ThreadsTell =
        IsCombined && any_of(All, [this](Function *Code) {
          return WithAllThreads.contains(Code) && !kernelNameOf(*Code).empty();
        });
    if (!IsBare && !ThreadsTell && !(Seen & SeesTeams) &&
        onlySharesWork(Body, Members::Teams))
      return ignoreShape(Fork, Seen);
    WithAllTeams.set_union(All);
  }

  void offerToOtherFiles(Function &Code) {
    const SetVector<Function *> All = runBy(Code);
    // Its own regions have their hints.
    if (none_of(instructions(Code), parallelBodyOf))
      WithAllThreads.set_union(All);
    if (!(sightFrom(Code) & (SeesThreads | SeesTeams)) ||
        Unit.getNamedGlobal(layout::CalleesSeeShapeName))
      return;
    Type *Byte = Type::getInt8Ty(Unit.getContext());
    auto *Flag = new GlobalVariable(
        Unit, Byte, true, GlobalValue::WeakAnyLinkage,
        ConstantInt::get(Byte, 1), layout::CalleesSeeShapeName);
    Flag->setVisibility(GlobalValue::HiddenVisibility);
    appendToUsed(Unit, {Flag});
  }

  void chooseSchedules(Function &Code) {
    for (Instruction *Step :
         to_vector(make_pointer_range(instructions(Code)))) {
      const auto Loop = StaticLoop::at(*Step);
      if (!Loop || Loop->hasSchedule() || Loop->isSections())
        continue;
      if (Loop->isCombined() && WithAllTeams.contains(&Code))
        takeTurnsByChunk(*Loop);
      else if (!Loop->distributes() && WithAllThreads.contains(&Code))
        takeTurnsByIteration(*Loop);
    }
  }

  Module &Unit;
  DenseMap<const Function *, unsigned> Sights;
  SmallVector<CallBase *> Forks;
  /// The functions that may run in a GPU's shape.
  SetVector<Function *> WithAllTeams, WithAllThreads;
};

} // namespace

void chooseShapes(Module &Unit) { ShapeChooser(Unit).run(); }

} // namespace ompxray::pass
