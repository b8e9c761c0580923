#include "offline/flow/AbstractRun.h"

#include "offline/flow/Evaluator.h"
#include "offline/flow/Functions.h"
#include "offline/flow/Widening.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ompxray::flow {
namespace {

using StatementKind = Statement::Kind;

/// Past the first, a call that offloads nothing is no longer followed.
constexpr std::size_t ManyPoints = 600'000, MaxPoints = 3'000'000;

class Walker {
public:
  Walker(Flow &Result, std::span<const UnitOutline *const> Units)
      : Run(Result), Known(Units) {}

  void runProgram(std::span<const UnitOutline *const> Units);

private:
  /// The jumps of one call that wait for their targets.
  struct Jumps {
    std::vector<Point> Returns;
    std::vector<Point> *Breaks = nullptr, *Continues = nullptr;
    std::map<std::string, std::vector<Point>> Gotos;
    /// Of the innermost switch, where it has chosen.
    std::vector<Point> Cases;

    void forgetFrom(Point First);
  };

  void addVariables(std::span<const VariableOutline> All, Frame &Into);
  const Value *call(const Term &Made, const Value *Callee,
                    const Arguments &Given, bool IsCallback);
  const Value *enter(const Term &Made, const Definition &Callee, Frame *Outer,
                     const Arguments &Given);
  const Value *runUnknown(const Term &Made, const Arguments &Given);
  void run(const Statement &Next);
  void perform(const Statement &Next);
  void evaluate(std::span<const Term> All);
  void runParts(std::span<const Statement> Parts);
  void runBranch(const Statement &Branch);
  void runLoop(const Statement &Loop);
  void runSwitch(const Statement &Switch);
  void runTry(const Statement &Try);
  void raise();
  /// For what runs once the program is ending.
  void finalize();
  void runConstruct(const Statement &Construct);
  void noteItem(const Statement &Construct, const Term &Item);
  void jump(std::vector<Point> *Ways);
  /// Runs Round again and again. It leaves the present reachable if another
  /// round follows.
  void repeat(const void *Key, const std::function<void()> &Round);

  Cursor Run;
  Functions Known;
  Evaluator Terms{Run, std::bind_front(&Walker::call, this)};
  Jumps *Pending = nullptr;
  /// For the innermost try block; null outside any.
  std::vector<Point> *Thrown = nullptr;
  std::map<std::pair<const Frame *, const void *>, Widening> Loops;
};

void Walker::Jumps::forgetFrom(Point First) {
  const auto Forget = [First](std::vector<Point> *Ways) {
    if (Ways)
      std::erase_if(*Ways, [First](Point Way) { return Way >= First; });
  };
  for (std::vector<Point> *Ways : {&Returns, Breaks, Continues})
    Forget(Ways);
  for (auto &[Label, Ways] : Gotos)
    Forget(&Ways);
}

void Walker::repeat(const void *Key, const std::function<void()> &Round) {
  Widening &General = Loops[{Run.In, Key}];
  const Point Entry = Run.advance();
  const std::size_t PartsBefore = Run.At->Parts.size();
  const Value *const ResultBefore = Terms.Result;
  if (!std::exchange(Run.At->Repeats, true))
    Run.At->FirstSerial = Run.Pool.nextSerial();
  for (;;) {
    General.apply(Run.Pool, Run.Store);
    const Point Head = Run.advance();
    Round();
    if (!Run.isReachable())
      return;
    if (!General.learn(Run.Pool, Run.Store, Run.Result.Points[Head].When)) {
      const Point Tail = Run.advance();
      Run.Result.Points[Head].Before.push_back(Tail);
      return Run.stop();
    }
    Run.rewind(Entry);
    Run.At->Parts.resize(PartsBefore);
    Pending->forgetFrom(Entry);
    if (Thrown)
      std::erase_if(*Thrown, [Entry](Point Way) { return Way >= Entry; });
    Terms.Result = ResultBefore;
  }
}

void Walker::evaluate(std::span<const Term> All) {
  for (const Term &Next : All)
    Terms.evaluate(Next);
}

void Walker::runLoop(const Statement &Loop) {
  Step &Own = *Run.At;
  const Term &Test = Loop.Terms.at(1);
  const bool Counts = Test.What == Term::Kind::Count;
  Terms.evaluate(Loop.Terms[0]);
  const Value *Counter = Counts ? Terms.evaluate(Test.Operands[0]) : nullptr;
  Own.Lower = Counts ? Run.load(Counter) : nullptr;
  std::vector<Point> Ends, Continues;
  const auto Outer = std::pair(std::exchange(Pending->Breaks, &Ends),
                               std::exchange(Pending->Continues, &Continues));
  const auto Decide = [&] {
    Own.Upper = Terms.evaluate(Counts ? Test.Operands[1] : Test);
    if (Run.isReachable())
      Ends.push_back(Run.advance());
    Run.advance();
  };
  repeat(&Loop, [&] {
    Continues.clear();
    Own.Counter = Counts ? Run.load(Counter) : nullptr;
    if (!Loop.AlwaysEnters)
      Decide();
    runParts(Loop.Parts);
    Run.jump(Continues);
    Run.resume(Continues);
    if (Loop.AlwaysEnters)
      Decide();
    if (Counts && (Run.load(Counter) != Own.Counter || !Own.Upper->isKnown() ||
                   Own.Upper->Newest >= Own.FirstSerial ||
                   Own.Counter->What != Value::Kind::Symbol))
      Own.Counter = nullptr;
    Terms.evaluate(Loop.Terms[2]);
  });
  std::tie(Pending->Breaks, Pending->Continues) = Outer;
  Run.resume(Ends);
}

void Walker::runBranch(const Statement &Branch) {
  evaluate(Branch.Terms);
  std::vector<Point> Fork, Ends;
  Run.jump(Fork);
  for (const Statement &Part : Branch.Parts) {
    Run.resume(Fork);
    run(Part);
    Run.jump(Ends);
  }
  if (!Branch.AlwaysEnters)
    Ends.insert(Ends.end(), Fork.begin(), Fork.end());
  Run.resume(Ends);
}

void Walker::runSwitch(const Statement &Switch) {
  evaluate(Switch.Terms);
  std::vector<Point> Ends{Run.advance()};
  auto *const OuterBreaks = std::exchange(Pending->Breaks, &Ends);
  auto OuterCases = std::exchange(Pending->Cases, Ends);
  Run.advance();
  runParts(Switch.Parts);
  Run.jump(Ends);
  Pending->Breaks = OuterBreaks;
  Pending->Cases = std::move(OuterCases);
  Run.resume(Ends);
}

void Walker::runTry(const Statement &Try) {
  // A library's exception is taken to come before the block has done anything.
  std::vector<Point> Caught{Run.advance()}, Ends;
  Run.advance();
  Run.At->Catches = true;
  auto *const Outer = std::exchange(Thrown, &Caught);
  run(Try.Parts[0]);
  Thrown = Outer;
  Run.jump(Ends);
  for (const Statement &Handler : std::span(Try.Parts).subspan(1)) {
    const std::vector<Statement> &Body = Handler.Parts[0].Parts;
    // Nothing is left to unmap if the handler ends the program.
    const bool IsLast =
        !Body.empty() && (Body.back().What == StatementKind::Stop ||
                          (Body.back().What == StatementKind::Return &&
                           Run.In->Function->IsMain));
    Run.resume(IsLast && Body.size() <= 2 ? std::vector{Caught[0]} : Caught);
    run(Handler.Parts[0]);
    Run.jump(Ends);
  }
  Run.resume(Ends);
}

void Walker::raise() {
  for (Step *Outer = Run.At; Thrown && !Outer->Catches; Outer = Outer->Parent)
    Outer->HasJump = true;
  if (Thrown)
    Run.jump(*Thrown);
  Run.stop();
}

void Walker::finalize() {
  for (const auto &[Key, Static] : Run.Result.Statics)
    if (Run.Result.HasFinalizers && Static.Address && !Run.At->Kernel)
      for (const Value *Pointer : Run.reachOf(Static.Address))
        Run.note(Access::Kind::Read,
                 Run.Pool.shifted(Pointer, Run.Pool.anything()));
}

void Walker::runParts(std::span<const Statement> Parts) {
  for (; !Parts.empty(); Parts = Parts.subspan(1)) {
    const Statement &Next = Parts[0];
    if (Next.What != StatementKind::Label) {
      if (Run.isReachable())
        run(Next);
      continue;
    }
    std::vector<Point> Ways = Next.Label.empty()
                                  ? Pending->Cases
                                  : std::move(Pending->Gotos[Next.Label]);
    Pending->Gotos.erase(Next.Label);
    Run.jump(Ways);
    Run.resume(Ways);
    const auto GoesBack = [&Next](const Statement &Later) {
      return Later.any([&Next](const Statement &Part) {
        return (Part.What == StatementKind::Goto && Part.Label == Next.Label) ||
               std::ranges::count(Part.Jumps, Next.Label);
      });
    };
    if (!Run.isReachable() || std::ranges::none_of(Parts, GoesBack))
      continue;
    std::vector<Point> Ends;
    repeat(&Next, [&] {
      Ends.clear();
      runParts(Parts.subspan(1));
      Run.jump(Ends);
      Run.resume(std::exchange(Pending->Gotos[Next.Label], {}));
    });
    return Run.resume(Ends);
  }
}

void Walker::noteItem(const Statement &Construct, const Term &Item) {
  const Value *Address = Terms.evaluate(Item);
  const auto In =
      std::ranges::find_if(Construct.Omp.Clauses, [&Item](const Clause &Next) {
        return Next.Where.contains(Item.Number);
      });
  const bool IsListed = In != Construct.Omp.Clauses.end(),
             IsPointer = Item.Name == "pointer";
  if (IsListed && In->Name.ends_with("private")) {
    if (IsPointer || (!Run.At->Kernel && !Construct.isKernel()))
      return;
    if (In->Name != "private")
      Run.note(In->Name == "lastprivate" ? Access::Kind::Escape
                                         : Access::Kind::Read,
               Address);
    for (const Cell *Target : Address->Targets)
      Run.Private.push_back(&Target->Of);
  } else if (!Construct.isTarget() || Run.At->Kernel) {
    return;
  } else if (IsListed && In->movesData() && !IsPointer) {
    Run.note(Access::Kind::Map, Address, nullptr, &*In);
  } else if (!IsListed || In->movesData() || In->Name.ends_with("tach") ||
             In->Name.find("_device_") != std::string::npos) {
    Run.note(Access::Kind::Escape, Address);
  }
}

void Walker::runConstruct(const Statement &Construct) {
  const std::size_t PrivateBefore = Run.Private.size();
  for (const Term &Item : Construct.Terms)
    noteItem(Construct, Item);
  const Directive &Omp = Construct.Omp;
  // Any other may have a barrier, or dependences on those kernels.
  if (!Run.At->Kernel && !Omp.has("nowait") && !Omp.has("simd") &&
      !Omp.has("atomic") &&
      (!Construct.isTarget() || Omp.has("depend") || Omp.IsOpenAcc))
    Run.noteWait();
  const bool Launches = Construct.isKernel() && !Run.At->Kernel;
  if (Launches)
    Run.At->Kernel = Run.At;
  const Time Start = Run.Store.now();
  runParts(Construct.Parts);
  Run.Private.resize(PrivateBefore);
  // It has changed only its own copies of pointers.
  for (Cell *Changed :
       Launches ? Run.Store.changedSince(Start) : std::vector<Cell *>())
    if (const Value *Before = Changed->valueAt(Start);
        Before && Before->isPointer() && !Changed->Parent &&
        !Changed->isShared())
      Run.Store.set(*Changed, Before);
}

void Walker::jump(std::vector<Point> *Ways) {
  const Statement &Body = Run.In->Function->Body;
  const bool IsLast = !Body.Parts.empty() && Run.At->Of == &Body.Parts.back();
  for (Step *Outer = Run.At; !IsLast && Outer->In == Run.In;
       Outer = Outer->Parent) {
    Outer->HasJump = true;
    if ((Ways == Pending->Breaks || Ways == Pending->Continues) &&
        Outer->Of->What == StatementKind::Loop)
      break;
  }
  if (Ways)
    Run.jump(*Ways);
  Run.stop();
}

void Walker::perform(const Statement &Next) {
  switch (Next.What) {
  case StatementKind::Block:
    if (!Next.Parts.empty() && Next.Parts.back().Catches)
      return runTry(Next);
    runParts(Next.Parts);
    if (Run.At->isBody()) {
      Run.jump(Pending->Returns);
      Run.resume(Pending->Returns);
    }
    if (Run.isReachable())
      evaluate(Next.Terms);
    if (Run.At->isBody() && Run.In->Function->IsMain)
      finalize();
    return;
  case StatementKind::Branch:
    return runBranch(Next);
  case StatementKind::Loop:
    return runLoop(Next);
  case StatementKind::Switch:
    return runSwitch(Next);
  case StatementKind::Construct:
    return runConstruct(Next);
  case StatementKind::Goto:
    return jump(&Pending->Gotos[Next.Label]);
  case StatementKind::Break:
    return jump(Pending->Breaks);
  case StatementKind::Continue:
    return jump(Pending->Continues);
  case StatementKind::Return:
    evaluate(Next.Terms);
    if (!Next.Terms.empty() && Next.Terms[0].What != Term::Kind::Result)
      return raise();
    return jump(&Pending->Returns);
  case StatementKind::Stop:
    finalize();
    evaluate(Next.Terms);
    return Run.stop();
  case StatementKind::Plain:
  case StatementKind::Label:
    evaluate(Next.Terms);
    for (const std::string &Label : Next.Jumps) {
      std::vector<Point> Stays;
      Run.jump(Stays);
      Run.resume(Stays);
      jump(&Pending->Gotos[Label]);
      Run.resume(Stays);
    }
  }
}

void Walker::run(const Statement &Next) {
  if (Run.Result.Points.size() > MaxPoints)
    throw std::runtime_error(
        "its calls lead to more than a million statements");
  Step *const Outer = Run.At;
  Step &Own = *Outer->Parts.emplace_back(
      std::make_unique<Step>(Step{&Next, Run.In, Outer, Outer->Kernel}));
  Own.IsOptional = std::exchange(Run.IsOptional, false);
  Own.Begin = Run.advance();
  Run.At = &Own;
  Run.advance();
  perform(Next);
  Own.End = Run.advance();
  Run.At = Outer;
  Run.advance();
  Run.IsOptional = Own.IsOptional;
}

void Walker::addVariables(std::span<const VariableOutline> All, Frame &Into) {
  for (const VariableOutline &Next : All) {
    Slot &Own = (Next.IsStatic ? Run.Result.Statics : Into.Variables)[Next.Key];
    if (!Own.Declared || (Next.IsDeclaredTarget && !Own.Address))
      Own.Declared = &Next;
  }
}

const Value *Walker::enter(const Term &Made, const Definition &Callee,
                           Frame *Outer, const Arguments &Given) {
  const FunctionOutline &Function = *Callee.Function;
  auto &Own = Run.In->Callees[{&Made, &Function}];
  if (!Own) {
    Own = std::make_unique<Frame>(Frame{&Function, Callee.Unit, Run.In});
    addVariables(Function.Variables, *Own);
  }
  Own->Outer = Outer;
  Run.In = Own.get();
  for (std::size_t Index = 0; Index != Function.ArgumentCount; ++Index)
    Terms.bind(Function.Variables[Index],
               Index < Given.size() ? Given[Index] : Run.Pool.anything());
  Jumps Inner;
  Jumps *const OuterJumps = std::exchange(Pending, &Inner);
  const Value *const OuterResult = std::exchange(Terms.Result, nullptr);
  run(Function.Body);
  Pending = OuterJumps;
  Run.In = Own->Caller;
  const Value *Result = std::exchange(Terms.Result, OuterResult);
  return Result ? Result : Run.Pool.anything();
}

/// The program's own code, which is not followed.
const Value *Walker::runUnknown(const Term &Made, const Arguments &Given) {
  Arguments All = Given;
  for (const auto &[Key, Static] : Run.Result.Statics)
    if (Static.Address && !Run.At->Kernel)
      for (const Value *Pointer : Run.reachOf(Static.Address))
        if (Pointer->Targets[0]->IsIndexed)
          All.push_back(Pointer);
  return runAnything(Run, Made, All);
}

const Value *Walker::call(const Term &Made, const Value *Callee,
                          const Arguments &Given, bool IsCallback) {
  const std::vector<Definition> Candidates =
      Known.calleesOf(Made, *Callee, Given.size());
  if (Candidates.empty() && IsCallback)
    return Run.Pool.anything();
  if (Candidates.empty())
    return Callee->isPointer()
               ? runRoutine(Run, Made, Callee->Targets[0]->Of.Key, Given)
               : runUnknown(Made, Given);
  std::vector<Point> Fork, Ends;
  Run.jump(Fork);
  const bool WasOptional = std::exchange(
      Run.IsOptional, Run.IsOptional || IsCallback || Candidates.size() > 1);
  const Value *Any = nullptr;
  for (const Definition &Next : Candidates) {
    Run.resume(Fork);
    if (!Run.isReachable())
      break;
    const FunctionOutline &Function = *Next.Function;
    Frame *Outer = nullptr, *Active = Run.In;
    // A closure is called by its address, or by itself.
    const Value *Closure = Function.IsNested && !Next.Outer && !Given.empty()
                               ? Run.load(Given[0])
                               : Run.Pool.anything();
    for (; Active && Active->Function != &Function; Active = Active->Caller)
      if (!Outer && Active->Function && Active->Function->Key == Function.Class)
        Outer = Active;
    if (!Outer && Function.IsNested)
      Outer = Closure->isPointer() ? Closure->Targets[0]->Of.Outer : Next.Outer;
    Arguments Own = Given;
    if (IsCallback) {
      const Value *Element = nullptr;
      for (const Value *Argument : Given)
        if (Argument->isPointer())
          Element = Run.Pool.join(
              Element, Run.Pool.shifted(Argument, Run.Pool.anything()));
      Own.assign(Function.ArgumentCount, Element);
    } else if (Next.Outer && Function.ArgumentCount > Given.size()) {
      Own.insert(Own.begin(), Callee);
    }
    const bool Offloads = Known.offloads(Function);
    const Value *Result = Run.Pool.anything();
    if (Active) {
      // Its kernels would run where no directive expects them.
      Arguments Reached = Own;
      for (const auto &[Key, Static] : Run.Result.Statics)
        if (Static.Address)
          Reached.push_back(Static.Address);
      for (const Value *Argument : Offloads ? Reached : Arguments())
        for (const Value *Pointer : Run.reachOf(Argument))
          Run.note(Access::Kind::Escape, Pointer);
      runAnything(Run, Made, Own);
    } else if (!Offloads && Run.Result.Points.size() > ManyPoints) {
      runUnknown(Made, Own);
    } else if (IsCallback) {
      std::vector<Point> Done;
      repeat(&Made, [&] {
        Done = {Run.advance()};
        enter(Made, Next, Outer, Own);
      });
      Run.resume(Done);
    } else {
      Result = enter(Made, Next, Outer, Own);
    }
    Any = Any ? Run.Pool.join(Any, Result) : Result;
    Run.jump(Ends);
  }
  Run.resume(Ends);
  Run.IsOptional = WasOptional;
  return Any ? Any : Run.Pool.anything();
}

void Walker::runProgram(std::span<const UnitOutline *const> Units) {
  Flow &Result = Run.Result;
  const Definition Main = Known.mainProgram();
  if (!Main.Function)
    throw std::runtime_error("the main program is not among its sources");
  Result.HasFinalizers = Known.HasFinalizers;
  Jumps None;
  Pending = &None;
  for (const UnitOutline *Unit : Units)
    addVariables(Unit->Statics, Result.Start);
  for (const UnitOutline *Unit : Units)
    evaluate(Unit->Start);
  enter({}, Main, nullptr, {});
  Result.Whole.End = Run.advance();
  for (Point Next = 0; Next != Result.Points.size(); ++Next)
    for (const Point Earlier : Result.Points[Next].Before)
      Result.Points[Earlier].After.push_back(Next);
}

} // namespace

std::unique_ptr<Flow> flowOf(std::span<const UnitOutline *const> Units) {
  auto Result = std::make_unique<Flow>();
  Walker(*Result, Units).runProgram(Units);
  return Result;
}

} // namespace ompxray::flow
