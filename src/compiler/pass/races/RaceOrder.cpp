#include "compiler/pass/races/RaceOrder.h"

#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/races/RaceLoops.h"
#include "compiler/pass/races/RaceSteps.h"
#include "compiler/pass/races/RaceTwins.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral MarkedAttribute = "ompxray-race-marked";

/// What a function of the runtime means for order.
enum class Order : uint8_t {
  None,
  ForkTeams,
  ForkThreads,
  SerialBegin,
  SerialEnd,
  NumThreads,
  NumTeams,
  Barrier,
  Single,
  Masked,
  ShareEnd,
  Critical,
  CriticalEnd,
  Ordered,
  OrderedEnd,
  SetLock,
  TestLock,
  UnsetLock,
  Flush,
  Reduce,
  ThreadQuery,
  TeamQuery,
  Task,
  Loop,
};

Order orderOf(StringRef Name) {
  if (Name.consume_front("__kmpc_"))
    return StringSwitch<Order>(Name)
        .Case("fork_teams", Order::ForkTeams)
        .Case("fork_call", Order::ForkThreads)
        .Case("serialized_parallel", Order::SerialBegin)
        .Case("end_serialized_parallel", Order::SerialEnd)
        .StartsWith("push_num_threads", Order::NumThreads)
        .Case("push_num_teams", Order::NumTeams)
        .Case("barrier", Order::Barrier)
        .Case("cancel_barrier", Order::Barrier)
        .Case("copyprivate", Order::Barrier)
        .Case("single", Order::Single)
        .Case("master", Order::Masked)
        .Case("masked", Order::Masked)
        .Case("end_single", Order::ShareEnd)
        .Case("end_master", Order::ShareEnd)
        .Case("end_masked", Order::ShareEnd)
        .StartsWith("critical", Order::Critical)
        .Case("end_critical", Order::CriticalEnd)
        .Case("ordered", Order::Ordered)
        .Case("end_ordered", Order::OrderedEnd)
        .Case("flush", Order::Flush)
        .Case("doacross_wait", Order::Flush)
        .Case("doacross_post", Order::Flush)
        .StartsWith("reduce", Order::Reduce)
        .EndsWith("task_alloc", Order::Task)
        .StartsWith("for_static_", Order::Loop)
        .StartsWith("dist", Order::Loop)
        .StartsWith("dispatch_", Order::Loop)
        .Default(Order::None);
  // Fortran's names for the routines may end in an underscore.
  return StringSwitch<Order>(Name.rtrim('_'))
      .Case("omp_set_lock", Order::SetLock)
      .Case("omp_set_nest_lock", Order::SetLock)
      .Case("omp_test_lock", Order::TestLock)
      .Case("omp_test_nest_lock", Order::TestLock)
      .Case("omp_unset_lock", Order::UnsetLock)
      .Case("omp_unset_nest_lock", Order::UnsetLock)
      .Case("omp_get_thread_num", Order::ThreadQuery)
      .Case("omp_get_num_threads", Order::ThreadQuery)
      .Case("omp_get_max_threads", Order::ThreadQuery)
      .Case("omp_get_ancestor_thread_num", Order::ThreadQuery)
      .Case("omp_get_team_num", Order::TeamQuery)
      .Case("omp_get_num_teams", Order::TeamQuery)
      .StartsWith("ompx_sync_block", Order::Barrier)
      .StartsWith("__atomic_", Order::Flush)
      .Default(Order::None);
}

Order orderOf(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee ? orderOf(Callee->getName()) : Order::None;
}

/// Has the new teams or threads start in a function that announces them.
void markFork(CallBase &Fork, bool OfTeams) {
  constexpr unsigned CountParameter = 1, BodyParameter = 2, OwnParameters = 2;
  auto *Body = dyn_cast<Function>(Fork.getArgOperand(BodyParameter));
  if (!Body)
    return;
  IRBuilder<> At(&Fork);
  SmallVector<Type *> Parameters(Body->getFunctionType()->params());
  Parameters.insert(Parameters.begin() + OwnParameters, At.getInt64Ty());
  Function *Around = addTwinAround(
      *Body, FunctionType::get(At.getVoidTy(), Parameters, false));

  SmallVector<Value *> Given(Fork.args());
  Given[CountParameter] = At.CreateAdd(Given[CountParameter], At.getInt32(1));
  Given[BodyParameter] = Around;
  Given.insert(Given.begin() + BodyParameter + 1,
               addRaceStep(At, layout::RaceStep::Fork));
  At.CreateCall(Fork.getFunctionType(), Fork.getCalledOperand(), Given)
      ->addFnAttr(Attribute::get(At.getContext(), MarkedAttribute));
  Fork.eraseFromParent();

  IRBuilder<> In(&Around->front());
  const auto Ask = [&In, Around](StringRef Routine) {
    return In.CreateZExt(In.CreateCall(Around->getParent()->getOrInsertFunction(
                             Routine, In.getInt32Ty())),
                         In.getInt64Ty());
  };
  Value *Number = Ask(OfTeams ? "omp_get_team_num" : "omp_get_thread_num"),
        *Count = Ask(OfTeams ? "omp_get_num_teams" : "omp_get_num_threads");
  addRaceStep(
      In, OfTeams ? layout::RaceStep::TeamBegin : layout::RaceStep::ThreadBegin,
      Around->getArg(OwnParameters),
      In.CreateOr(Number, In.CreateShl(Count, 32)));
  SmallVector<Value *> Passed(make_pointer_range(Around->args()));
  Passed.erase(Passed.begin() + OwnParameters);
  In.CreateCall(Body, Passed);
  addRaceStep(In, layout::RaceStep::RegionEnd);
  In.CreateRetVoid();
}

/// The result chooses a way to combine, and all ways meet at the default.
bool markReduction(CallBase &Reduce) {
  auto *Ways =
      Reduce.hasOneUse() ? dyn_cast<SwitchInst>(Reduce.user_back()) : nullptr;
  if (!Ways)
    return false;
  IRBuilder<> At(&Reduce);
  addRaceStep(At, layout::RaceStep::ReduceBegin,
              At.getInt1(isFromFlang(*Reduce.getModule())));
  At.SetInsertPoint(&*Ways->getDefaultDest()->getFirstInsertionPt());
  addRaceStep(At, layout::RaceStep::ReduceEnd);
  if (!Reduce.getCalledFunction()->getName().ends_with("nowait"))
    addRaceStep(At, layout::RaceStep::Barrier);
  return true;
}

/// A number that is only printed, or given to the runtime, chooses no storage.
bool mayChooseStorage(const CallBase &Query) {
  return any_of(Query.users(), [](const User *By) {
    const auto *Call = dyn_cast<CallBase>(By);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return !Callee || !(Callee->getName().starts_with("__kmpc_") ||
                        Callee->getName() == "printf");
  });
}

/// False if the call is not in the form that we know. It may be replaced.
bool mark(CallBase &Routine, Order Meaning) {
  using enum layout::RaceStep;
  constexpr unsigned Third = 2, Fourth = 3;
  IRBuilder<> Before(&Routine),
      After(isa<InvokeInst>(Routine) ? &*cast<InvokeInst>(Routine)
                                             .getNormalDest()
                                             ->getFirstInsertionPt()
                                     : Routine.getNextNode());
  switch (Meaning) {
  case Order::ForkTeams:
  case Order::ForkThreads:
    markFork(Routine, Meaning == Order::ForkTeams);
    break;
  case Order::SerialBegin:
    addRaceStep(After, SerialBegin);
    break;
  case Order::SerialEnd:
    addRaceStep(Before, RegionEnd);
    break;
  case Order::NumThreads:
    addRaceStep(Before, NumThreads, Routine.getArgOperand(Third));
    break;
  case Order::NumTeams:
    addRaceStep(Before, ThreadLimit, Routine.getArgOperand(Fourth));
    break;
  case Order::Barrier:
    addRaceStep(After, Barrier);
    break;
  case Order::Single:
  case Order::Masked:
    addRaceStep(After, Meaning == Order::Single ? SingleBegin : MaskedBegin,
                &Routine);
    break;
  case Order::ShareEnd:
    addRaceStep(Before, ShareEnd, Before.getTrue());
    break;
  case Order::Critical:
    addRaceStep(After, Lock, Routine.getArgOperand(Third), After.getTrue());
    break;
  case Order::CriticalEnd:
    addRaceStep(Before, Unlock, Routine.getArgOperand(Third));
    break;
  // The ordered regions of a loop exclude each other, like a lock at null.
  case Order::Ordered:
    addRaceStep(After, Lock, nullptr, After.getTrue());
    break;
  case Order::OrderedEnd:
    addRaceStep(Before, Unlock);
    break;
  case Order::SetLock:
  case Order::TestLock:
    addRaceStep(After, Lock, Routine.getArgOperand(0),
                Meaning == Order::SetLock ? After.getTrue()
                                          : static_cast<Value *>(&Routine));
    break;
  case Order::UnsetLock:
    addRaceStep(Before, Unlock, Routine.getArgOperand(0));
    break;
  case Order::Flush:
    addRaceStep(Before, Flush);
    break;
  case Order::ThreadQuery:
  case Order::TeamQuery:
    if (mayChooseStorage(Routine))
      addRaceStep(Before,
                  Meaning == Order::TeamQuery ? TeamQuery : ThreadQuery);
    break;
  case Order::Task:
    addRaceStep(Before, Task);
    break;
  case Order::Reduce:
    return markReduction(Routine);
  case Order::Loop:
    return markLoopAt(Routine);
  case Order::None:
    break;
  }
  return true;
}

} // namespace

void markRaceOrder(Function &Twin, SourceTable &Sources) {
  for (Instruction *Step : to_vector(make_pointer_range(instructions(Twin)))) {
    IRBuilder<> At(Step);
    if (isa<FenceInst>(Step))
      addRaceStep(At, layout::RaceStep::Flush);
    auto *Call = dyn_cast<CallBase>(Step);
    const Order Meaning = Call ? orderOf(*Call) : Order::None;
    if (Meaning == Order::None)
      continue;
    Call->addFnAttr(Attribute::get(At.getContext(), MarkedAttribute));
    if (!mark(*Call, Meaning))
      addRaceStep(At, layout::RaceStep::Unknown,
                  Sources.text(Call->getCalledFunction()->getName()));
  }
}

bool isUnmarkedOrder(const CallBase &Call) {
  const Order Meaning = orderOf(Call);
  // The optimizer merges queries, and markFork adds some.
  return Meaning != Order::None && Meaning != Order::ThreadQuery &&
         Meaning != Order::TeamQuery && !Call.hasFnAttr(MarkedAttribute);
}

} // namespace ompxray::pass
