#include "compiler/pass/races/RaceOrder.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Preparation.h"
#include "compiler/pass/races/RaceLoops.h"
#include "compiler/pass/races/RaceSteps.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

constexpr StringLiteral MarkedAttribute = "ompxray-race-marked";

/// What a function of the runtime means for order.
enum class Order : uint8_t {
  None,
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
      .Case("ompx_thread_id", Order::ThreadQuery)
      .Case("ompx_block_dim", Order::ThreadQuery)
      .Case("ompx_block_id", Order::TeamQuery)
      .Case("ompx_grid_dim", Order::TeamQuery)
      .Case("ompx_ballot_sync", Order::Flush)
      .StartsWith("ompx_shfl_", Order::Flush)
      .Case("__cxa_guard_acquire", Order::Flush)
      .Case("__cxa_guard_release", Order::Flush)
      .StartsWith("__atomic_", Order::Flush)
      .Default(Order::None);
}

Order orderOf(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee ? orderOf(Callee->getName()) : Order::None;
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
  return true;
}

/// False if the call is not in the form that we know.
bool mark(CallBase &Routine, Order Meaning) {
  using enum layout::RaceStep;
  constexpr unsigned Third = 2;
  IRBuilder<> Before(&Routine),
      After(isa<InvokeInst>(Routine) ? &*cast<InvokeInst>(Routine)
                                             .getNormalDest()
                                             ->getFirstInsertionPt()
                                     : Routine.getNextNode());
  switch (Meaning) {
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
    // A number that is only printed chooses no storage.
    if (isUsedByProgram(Routine, "printf"))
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
                  Sources.text(sourceNameOf(*Call->getCalledFunction())));
  }
}

bool isUnmarkedOrder(const CallBase &Call) {
  const Order Meaning = orderOf(Call);
  // The optimizer merges queries, and the access checks add some.
  return Meaning != Order::None && Meaning != Order::ThreadQuery &&
         Meaning != Order::TeamQuery && !Call.hasFnAttr(MarkedAttribute);
}

} // namespace ompxray::pass
