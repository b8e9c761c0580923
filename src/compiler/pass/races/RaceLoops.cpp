#include "compiler/pass/races/RaceLoops.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/races/RaceSteps.h"
#include "compiler/pass/races/RaceTwins.h"

using namespace llvm;

namespace ompxray::pass {
namespace {

using layout::RaceStep;

void markIterations(AllocaInst &Counter) {
  for (StoreInst *Store : storesTo(Counter)) {
    IRBuilder<> At(Store);
    addRaceStep(At, RaceStep::Iteration, Store->getValueOperand());
  }
}

bool markStaticLoop(CallBase &Init) {
  const auto Loop = StaticLoop::at(Init);
  if (!Loop)
    return false;
  const RaceStep Step = Loop->isCombined()    ? RaceStep::CombinedBegin
                        : Loop->distributes() ? RaceStep::DistributeBegin
                        : Loop->isSections()  ? RaceStep::SectionsBegin
                                              : RaceStep::StaticBegin;
  IRBuilder<> At(&Init);
  addRaceStep(
      At, Step, At.CreateLoad(Loop->Counter.getAllocatedType(), Loop->upper()),
      Loop->hasChunk() ? Loop->chunk()
                       : At.getInt64(Loop->hasSchedule() ? layout::NoChunk
                                                         : layout::NoSchedule));
  if (Step != RaceStep::CombinedBegin)
    markIterations(Loop->Counter);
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
  // Each with the parameter that has its chunk, or 0 for no schedule.
  SmallVector<std::pair<RaceStep, unsigned>, 2> Steps{
      {RaceStep::StaticBegin, 5}};
  if (Name.starts_with("distribute_for"))
    Steps = {{RaceStep::CombinedBegin, 5}, {RaceStep::StaticBegin, 6}};
  else if (Name.starts_with("distribute"))
    Steps = {{RaceStep::DistributeBegin, 4}};
  for (const auto &[Step, Chunk] : Steps) {
    At.SetInsertPoint(&Loop);
    addRaceStep(At, Step, Loop.getArgOperand(Trips), Loop.getArgOperand(Chunk));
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
