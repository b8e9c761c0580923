#include "compiler/pass/races/RaceLoops.h"

#include "compiler/pass/races/RaceSteps.h"
#include "compiler/pass/races/RaceTwins.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

using layout::RaceStep;

/// clang loads the lower bound that the runtime has set into its counter.
/// Guess: the counter's name contains ".iv". With another name, the loop's
/// iterations are not told apart, and the summary lists a skip.
AllocaInst *counterSetFrom(Value &LowerBound) {
  for (User *Load : LowerBound.users())
    for (User *Next : Load->users())
      if (auto *Store = dyn_cast<StoreInst>(Next); Store && isa<LoadInst>(Load))
        if (auto *Counter = dyn_cast<AllocaInst>(Store->getPointerOperand());
            Counter && Counter->getName().contains(".iv"))
          return Counter;
  return nullptr;
}

SmallVector<StoreInst *> storesTo(AllocaInst &Counter) {
  SmallVector<StoreInst *> Found;
  for (User *By : Counter.users())
    if (auto *Store = dyn_cast<StoreInst>(By))
      Found.push_back(Store);
  return Found;
}

void markIterations(AllocaInst &Counter) {
  for (StoreInst *Store : storesTo(Counter)) {
    IRBuilder<> At(Store);
    addRaceStep(At, RaceStep::Iteration, Store->getValueOperand());
  }
}

/// The distribute half of a combined loop goes from chunk to chunk.
bool stepsByChunks(AllocaInst &Counter) {
  using namespace PatternMatch;
  return none_of(storesTo(Counter), [](StoreInst *Store) {
    return match(Store->getValueOperand(), m_Add(m_Value(), m_One()));
  });
}

bool markStaticLoop(CallBase &Init) {
  constexpr unsigned Schedule = 2, Lower = 4, Upper = 5, Chunk = 8;
  AllocaInst *Counter = counterSetFrom(*Init.getArgOperand(Lower));
  const auto *Kind = dyn_cast<ConstantInt>(Init.getArgOperand(Schedule));
  if (!Counter || !Kind)
    return false;
  // kmp_distribute_static_chunked and kmp_distribute_static
  const bool Distributes = Kind->equalsInt(91) || Kind->equalsInt(92);
  RaceStep Step = RaceStep::StaticBegin;
  if (Distributes)
    Step = stepsByChunks(*Counter) ? RaceStep::CombinedBegin
                                   : RaceStep::DistributeBegin;
  else if (Counter->getName().starts_with(".omp.sections"))
    Step = RaceStep::SectionsBegin;
  IRBuilder<> At(&Init);
  addRaceStep(
      At, Step,
      At.CreateLoad(Counter->getAllocatedType(), Init.getArgOperand(Upper)),
      Init.getArgOperand(Chunk));
  if (Step != RaceStep::CombinedBegin)
    markIterations(*Counter);
  return true;
}

bool markDispatch(CallBase &Next) {
  constexpr unsigned Lower = 3;
  AllocaInst *Counter = counterSetFrom(*Next.getArgOperand(Lower));
  IRBuilder<> At(Next.getNextNode());
  addRaceStep(At, RaceStep::ShareEnd, At.CreateIsNull(&Next));
  if (Counter)
    markIterations(*Counter);
  return Counter != nullptr;
}

/// flang hands the runtime a function that runs one iteration.
bool markLoopOverFunction(CallBase &Loop, StringRef Name) {
  constexpr unsigned BodyParameter = 1, Trips = 3;
  auto *Body = dyn_cast<Function>(Loop.getArgOperand(BodyParameter));
  if (!Body || Body->arg_empty())
    return false;
  Function *Around = addTwinAround(*Body, Body->getFunctionType());
  IRBuilder<> At(&Around->front());
  addRaceStep(At, RaceStep::Iteration, Around->getArg(0));
  At.CreateCall(Body, SmallVector<Value *>(make_pointer_range(Around->args())));
  At.CreateRetVoid();
  Loop.setArgOperand(BodyParameter, Around);

  if (Name.starts_with("for_")) {
    At.SetInsertPoint(Loop.getNextNode());
    addRaceStep(At, RaceStep::PossibleBarrier);
  }
  SmallVector<RaceStep, 2> Steps{RaceStep::StaticBegin};
  if (Name.starts_with("distribute_for"))
    Steps = {RaceStep::CombinedBegin, RaceStep::StaticBegin};
  else if (Name.starts_with("distribute"))
    Steps = {RaceStep::DistributeBegin};
  for (const RaceStep Step : Steps) {
    At.SetInsertPoint(&Loop);
    addRaceStep(At, Step, Loop.getArgOperand(Trips), At.getInt64(1));
    At.SetInsertPoint(Loop.getNextNode());
    addRaceStep(At, RaceStep::ShareEnd, At.getTrue());
  }
  return true;
}

} // namespace

bool markLoopAt(CallBase &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (!Name.consume_front("__kmpc_"))
    return true;
  if (Name.contains("_static_init_"))
    return !Name.starts_with("dist_") && markStaticLoop(Call);
  if (Name.contains("_static_loop_"))
    return markLoopOverFunction(Call, Name);
  if (Name.starts_with("dispatch_next"))
    return markDispatch(Call);
  IRBuilder<> At(&Call);
  if (Name.starts_with("dispatch_init"))
    addRaceStep(At, RaceStep::DynamicBegin, nullptr,
                Call.getArgOperand(Call.arg_size() - 1));
  else if (Name.ends_with("_static_fini"))
    addRaceStep(At, RaceStep::ShareEnd, At.getTrue());
  return true;
}

} // namespace ompxray::pass
