// Takes sets of states along all paths through a function: its branches, loops,
// jumps, and the calls that lead to offloading.
#pragma once

#include "offline/analysis/Effects.h"

#include <deque>

namespace ompxray {

/// A subclass says what statements do to a state.
template <class State> class PathWalker {
public:
  using States = std::set<State>;

  explicit PathWalker(const OutlinedUnit &Unit) : Unit(Unit) {}
  virtual ~PathWalker() = default;

  /// Returns the states in which it can return.
  States walkFunction(const FunctionOutline &Function, const Bindings &Names,
                      const States &In) {
    Calls.push_back({&Function, Names});
    Visited.insert(&Function);
    States Out;
    // A goto can lead back to a label that has been passed.
    for (std::map<std::string, States> Known;; Known = Calls.back().Labels) {
      Out = walk(Function.Body, In);
      if (Known == Calls.back().Labels)
        break;
    }
    Out.merge(Calls.back().Returns);
    Calls.pop_back();
    return Out;
  }

  /// The functions that have been walked.
  std::set<const FunctionOutline *> Visited;
  /// It has left paths out, since they are too many or recurse.
  bool GaveUp = false;

protected:
  /// Done is in the root function's names, and offloads nothing.
  virtual States perform(const Statement &Step, const Effects &Done,
                         States In) = 0;
  /// For a statement that offloads itself, and any other construct.
  virtual States enter(const Statement &Construct, States In) = 0;
  /// Called on both sides of each statement.
  virtual States pass(const Statement &Step, bool IsAfter, States In) = 0;

  States walkParts(const Statement &Whole, States Now) {
    for (const Statement &Part : Whole.Parts)
      Now = walk(Part, std::move(Now));
    return Now;
  }
  const FunctionOutline &function() const { return *Calls.back().Function; }
  const Bindings &names() const { return Calls.back().Names; }
  Trail trailTo(const Statement &Step) const {
    Trail All{{&function(), &Step}};
    for (auto Outer = Calls.rbegin() + 1; Outer != Calls.rend(); ++Outer)
      All.push_back({Outer->Function, Outer->Calling});
    return All;
  }

  const OutlinedUnit &Unit;

private:
  /// One call that is being walked, with the states that are on their way to
  /// another statement.
  struct Activation {
    const FunctionOutline *Function;
    Bindings Names;
    const Statement *Calling = nullptr;
    States Breaks, Continues, Returns, Cases;
    std::map<std::string, States> Labels;
  };

  States walk(const Statement &Step, States In) {
    constexpr std::size_t MaxWork = 400'000;
    Work += In.size() + 1;
    GaveUp |= Work > MaxWork;
    if (GaveUp)
      return {};
    return pass(Step, true, run(Step, pass(Step, false, std::move(In))));
  }

  /// Of the statement's own expressions.
  States evaluate(const Statement &Step, States Now) {
    if (Now.empty())
      return Now;
    Effects Own{.Uses = {Step.Uses.begin(), Step.Uses.end()},
                .RunsUnknownCode = Step.RunsUnknownCode};
    bool Offloads = false;
    for (const Call &Made : Step.Calls) {
      const FunctionOutline *Callee = Unit.calleeOf(Made);
      if (!Callee)
        continue;
      if (!Unit.effectsOf(*Callee).Offloads) {
        Own.add(Bindings(Made, *Callee).resolve(Unit.effectsOf(*Callee)));
        continue;
      }
      // The order within an expression is open, so the rest of it counts on
      // both sides of the call.
      Now = perform(Step, names().resolve(Own), std::move(Now));
      Calls.back().Calling = &Step;
      GaveUp |= std::exchange(Offloads, true) ||
                (Callee->IsConditional && !function().IsConditional) ||
                std::ranges::count(Calls, Callee, &Activation::Function);
      if (!GaveUp)
        Now = walkFunction(*Callee, Bindings(Made, *Callee, names()), Now);
    }
    return perform(Step, names().resolve(Own), std::move(Now));
  }

  States runLoop(const Statement &Loop, const States &In) {
    States Breaks = std::exchange(Calls.back().Breaks, {}),
           Continues = std::exchange(Calls.back().Continues, {});
    States Tested = Loop.AlwaysEnters ? States() : evaluate(Loop, In);
    for (std::size_t Known = ~std::size_t{0}; Known != Tested.size();) {
      Known = Tested.size();
      States Entering = Tested;
      if (Loop.AlwaysEnters)
        Entering.insert(In.begin(), In.end());
      States Again = walkParts(Loop, std::move(Entering));
      Again.merge(std::exchange(Calls.back().Continues, {}));
      Tested.merge(evaluate(Loop, std::move(Again)));
    }
    Tested.merge(std::exchange(Calls.back().Breaks, std::move(Breaks)));
    Calls.back().Continues = std::move(Continues);
    return Tested;
  }

  States runSwitch(const Statement &Switch, const States &In) {
    States Out = evaluate(Switch, In);
    States Breaks = std::exchange(Calls.back().Breaks, {}),
           Cases = std::exchange(Calls.back().Cases, Out);
    Out.merge(walkParts(Switch, {}));
    Out.merge(std::exchange(Calls.back().Breaks, std::move(Breaks)));
    Calls.back().Cases = std::move(Cases);
    return Out;
  }

  States runBranch(const Statement &Branch, const States &In) {
    const States Tested = evaluate(Branch, In);
    States Out = Branch.AlwaysEnters ? States() : Tested;
    for (const Statement &Part : Branch.Parts)
      Out.merge(walk(Part, Tested));
    return Out;
  }

  /// Its destructors also run on the jumps that leave it.
  States runBlock(const Statement &Block, States In) {
    States Out = evaluate(Block, walkParts(Block, std::move(In)));
    if (!Block.Calls.empty() || Block.RunsUnknownCode) {
      for (States Activation::*Jump :
           {&Activation::Breaks, &Activation::Continues, &Activation::Returns})
        (Calls.back().*Jump).merge(evaluate(Block, Calls.back().*Jump));
      GaveUp |= !Calls.back().Labels.empty();
    }
    return Out;
  }

  States run(const Statement &Step, States In) {
    using enum Statement::Kind;
    switch (Step.IsConcurrent ? Construct : Step.What) {
    case Plain:
      return evaluate(Step, std::move(In));
    case Block:
      return runBlock(Step, std::move(In));
    case Branch:
      return runBranch(Step, In);
    case Loop:
      return runLoop(Step, In);
    case Switch:
      return runSwitch(Step, In);
    case Construct:
      return enter(Step, std::move(In));
    case Label:
      In.merge(States(Step.Label.empty() ? Calls.back().Cases
                                         : Calls.back().Labels[Step.Label]));
      return In;
    case Goto:
      Calls.back().Labels[Step.Label].merge(In);
      break;
    case Break:
      Calls.back().Breaks.merge(In);
      break;
    case Continue:
      Calls.back().Continues.merge(In);
      break;
    case Return:
      Calls.back().Returns.merge(evaluate(Step, std::move(In)));
      break;
    case Stop:
      evaluate(Step, std::move(In));
      break;
    }
    return {};
  }

  /// References to its elements last while calls come and go.
  std::deque<Activation> Calls;
  std::size_t Work = 0;
};

} // namespace ompxray
