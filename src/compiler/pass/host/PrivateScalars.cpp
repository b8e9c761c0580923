#include "compiler/pass/host/PrivateScalars.h"

#include "PrivateCopyHooks.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <set>

namespace ompxray::pass {
using namespace llvm;

namespace {

/// A bool is narrowed and widened again on its way.
template <class Operand> Operand *withoutCasts(Operand *Scalar) {
  while (isa<CastInst>(Scalar) ||
         (isa<ICmpInst>(Scalar) &&
          isa<Constant>(cast<User>(Scalar)->getOperand(1))))
    Scalar = cast<User>(Scalar)->getOperand(0);
  return Scalar;
}

/// The captured variable that a step of a region assigns, or empty.
/// Guess: clang keeps each one's value, or else its address, in "name.addr".
/// With another name, a lost assignment is missed.
StringRef assignedBy(const Instruction &Step) {
  const Value *Target = nullptr;
  if (const auto *Store = dyn_cast<StoreInst>(&Step);
      Store && !isa<Argument>(withoutCasts(Store->getValueOperand())))
    Target = Store->getPointerOperand();
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Step))
    Target = Step.getOperand(0);
  if (const auto *Reference = dyn_cast_or_null<LoadInst>(Target))
    Target = Reference->getPointerOperand();
  StringRef Name = isa_and_nonnull<AllocaInst>(Target) ? Target->getName() : "";
  return Name.consume_back(".addr") ? Name : "";
}

/// The load of the scalar that clang widens into an argument.
/// Guess: it goes through "name.casted". With another name, a lost assignment
/// is missed.
LoadInst *scalarBehind(Value *Argument) {
  auto *Widened = dyn_cast<LoadInst>(Argument);
  if (!Widened || !Widened->getPointerOperand()->getName().contains(".casted"))
    return nullptr;
  for (User *By : Widened->getPointerOperand()->users())
    if (auto *Store = dyn_cast<StoreInst>(By))
      return dyn_cast<LoadInst>(withoutCasts(Store->getValueOperand()));
  return nullptr;
}

std::vector<Assignment> assignmentsIn(Module &Unit) {
  std::vector<Assignment> Assignments;
  std::set<std::pair<StringRef, StringRef>> Seen;
  for (const Function &Code : Unit)
    if (const StringRef Kernel = kernelNameOf(Code); !Kernel.empty())
      for (const Instruction &Step : instructions(Code))
        if (const StringRef Name = assignedBy(Step);
            !Name.empty() && Seen.emplace(Kernel, Name).second)
          Assignments.push_back({Kernel, Name, &Step});
  return Assignments;
}

/// Whether a region's code computes with the scalar that it has by value in
/// Spill. Empty if it may also change it.
std::optional<bool> readsValueIn(const AllocaInst &Spill) {
  bool Reads = false;
  for (const User *By : Spill.users()) {
    const auto *Store = dyn_cast<StoreInst>(By);
    if (Store ? !isa<Argument>(withoutCasts(Store->getValueOperand()))
              : !isa<LoadInst>(By))
      return std::nullopt;
    Reads |= !Store && any_of(By->users(), [](const User *OfValue) {
      const auto *Call = dyn_cast<CallBase>(OfValue);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      const Value *Into = getLoadStorePointerOperand(OfValue);
      return !(Callee && !kernelNameOf(*Callee).empty()) &&
             !(Into && Into->getName().contains(".casted"));
    });
  }
  return Reads;
}

/// The kernels that use a scalar's value and leave it as it is, each with that
/// scalar's name.
std::set<std::pair<StringRef, StringRef>> scalarInputsIn(const Module &Unit) {
  std::set<std::pair<StringRef, StringRef>> Read, Changed;
  for (const Function &Code : Unit)
    if (const StringRef Kernel = kernelNameOf(Code); !Kernel.empty())
      for (const Instruction &Step : instructions(Code))
        if (StringRef Name = Step.getName();
            isa<AllocaInst>(Step) && Name.consume_back(".addr")) {
          const std::optional<bool> Reads =
              readsValueIn(cast<AllocaInst>(Step));
          if (Reads != false)
            (Reads ? Read : Changed).emplace(Kernel, Name);
        }
  std::erase_if(Read, [&](const auto &Key) { return Changed.contains(Key); });
  return Read;
}

/// The kernel whose host version is called with Argument, or empty.
StringRef kernelGiven(const Instruction &Argument) {
  for (const User *By : Argument.users())
    if (const auto *Call = dyn_cast<CallBase>(By);
        Call && Call->getCalledFunction())
      return kernelNameOf(*Call->getCalledFunction());
  return {};
}

} // namespace

void announcePrivateScalar(LoadInst &Passing, const Assignment &Assigned,
                           SourceTable &Sources) {
  IRBuilder<> At(&Passing);
  At.CreateCall(Passing.getModule()->getOrInsertFunction(
                    "ompxray_private_write", At.getVoidTy(), At.getPtrTy(),
                    At.getPtrTy(), At.getPtrTy(), At.getInt64Ty()),
                {Sources.text(Assigned.Kernel), Sources.text(Assigned.Variable),
                 Passing.getPointerOperand(),
                 At.getInt64(Passing.getDataLayout().getTypeStoreSize(
                     Passing.getType()))})
      ->setDoesNotThrow();
}

std::vector<Assignment> takeImplicitAssignments(Module &Unit) {
  std::set<std::pair<StringRef, uint64_t>> Requested;
  if (Function *Marker = Unit.getFunction(RequestedCopyMarker)) {
    for (User *By : make_early_inc_range(Marker->users())) {
      auto *Call = cast<CallBase>(By);
      if (StringRef Name; getConstantStringInfo(Call->getArgOperand(0), Name))
        Requested.emplace(
            Name, cast<ConstantInt>(Call->getArgOperand(1))->getZExtValue());
      Call->eraseFromParent();
    }
    Marker->eraseFromParent();
  }
  std::vector<Assignment> Assignments = assignmentsIn(Unit);
  // A kernel's name ends in the line of its directive.
  std::erase_if(Assignments, [&Requested](const Assignment &Next) {
    StringRef Digits = Next.Kernel.rsplit("_l").second;
    uint64_t Line = 0;
    return !Digits.consumeInteger(10, Line) &&
           Requested.contains({Next.Variable, Line});
  });
  return Assignments;
}

void announcePrivateScalars(Module &Unit) {
  SourceTable Sources(Unit);
  StringSet<> Assigned;
  for (const Assignment &Next : assignmentsIn(Unit)) {
    Function *Fallback = Unit.getFunction(Next.Kernel);
    if (!Fallback)
      continue;
    for (const Argument &Parameter : Fallback->args())
      for (User *Caller : Fallback->users()) {
        auto *Call = dyn_cast<CallBase>(Caller);
        LoadInst *Scalar =
            Call && Call->getCalledFunction() == Fallback &&
                    Parameter.getName() == Next.Variable
                ? scalarBehind(Call->getArgOperand(Parameter.getArgNo()))
                : nullptr;
        if (!Scalar)
          continue;
        Assigned.insert(Next.Variable);
        announcePrivateScalar(*Scalar, Next, Sources);
      }
  }

  // Handing such a scalar to a region that assigns it, or that it is scratch
  // space for, is no use of its value.
  const auto Inputs = scalarInputsIn(Unit);
  for (Function &Code : Unit)
    for (Instruction &Step : instructions(Code)) {
      LoadInst *Scalar = Assigned.empty() ? nullptr : scalarBehind(&Step);
      if (!Scalar)
        continue;
      const StringRef Name =
          getLoadStorePointerOperand(&Step)->getName().split(".casted").first;
      if (Assigned.contains(Name) &&
          !Inputs.contains({kernelGiven(Step), Name})) {
        // The optimizer would drop the mark from any other load.
        Scalar->setVolatile(true);
        Scalar->setNoSanitizeMetadata();
      }
    }
}

} // namespace ompxray::pass
