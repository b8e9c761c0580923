#include "Statements.h"

#include "Directives.h"
#include "KernelUses.h"
#include "Updates.h"

#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

namespace ompxray::outline {
namespace {

class StatementOutliner {
public:
  StatementOutliner(const Spelling &Source, const CallGraph &Calls,
                    StorageNames &Names, TermWriter *Terms,
                    const FunctionDecl &Function)
      : Source(Source), Calls(Calls), Names(Names), Terms(Terms),
        Function(Function), Files(Source.AST.getSourceManager()) {}

  json::Object body();

  bool IsIrregular = false;

private:
  UseFinder finder() const { return {Source, Calls, Names}; }
  json::Object make(StringRef Kind, const Stmt &Step) const {
    return json::Object{{"What", Kind}, {"Where", Source.spanOf(Step)}};
  }
  bool isIncluded(const Stmt &Step) const {
    return !Files.isWrittenInSameFile(Files.getExpansionLoc(Step.getBeginLoc()),
                                      Function.getBody()->getBeginLoc());
  }

  void addTerms(json::Object &Into, const Stmt &Step) const {
    if (Terms)
      Into["Terms"] = Terms->ofStatement(Step);
  }
  json::Object outline(const Stmt &Step);
  /// A label and the statement after it become two parts.
  void append(const Stmt &Step, json::Array &Into);
  json::Object block(const Stmt &Whole, ArrayRef<const Stmt *> Steps,
                     json::Array Parts = {});
  json::Object plain(StringRef Kind, const Stmt &Step);
  json::Object branch(const IfStmt &First);
  json::Object controlled(StringRef Kind, const Stmt &Whole,
                          ArrayRef<const Stmt *> Tests, const Stmt &Body);
  json::Object loop(const Stmt &Step);
  json::Object construct(const OMPExecutableDirective &Directive);

  const Spelling &Source;
  const CallGraph &Calls;
  StorageNames &Names;
  TermWriter *Terms;
  const FunctionDecl &Function;
  const SourceManager &Files;
};

void addStep(UseFinder &Uses, const Stmt *Step) {
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Step)) {
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Local = dyn_cast<VarDecl>(Declared))
        Uses.declare(*Local);
  } else {
    Uses.evaluate(Step);
  }
}

bool isDeallocation(const Stmt &Step) {
  const auto *Call = dyn_cast<CallExpr>(&Step);
  return isa<CXXDeleteExpr>(Step) ||
         (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->getMemoryFunctionKind() == Builtin::BIfree);
}

/// Whether control can leave or enter from inside an expression.
bool hidesJump(const Stmt &Step) {
  const auto *Inner = dyn_cast<StmtExpr>(&Step);
  const auto *Call = dyn_cast<CallExpr>(&Step);
  return (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->hasAttr<ReturnsTwiceAttr>()) ||
         (Inner && anyWithin(*Inner->getSubStmt(), [](const Stmt &Part) {
            return isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt,
                       OMPExecutableDirective>(Part);
          }));
}

json::Object StatementOutliner::plain(StringRef Kind, const Stmt &Step) {
  json::Object Own = make(Kind, Step);
  UseFinder Uses = finder();
  addStep(Uses, &Step);
  if (const Update Form = updateIn(Source, Step); Form.Target) {
    const std::string Target = finder().place(*Form.Target);
    Own["Updated"] = Target;
    Own["Operator"] =
        Uses.countOf(Target) == Form.Mentions ? Form.Operator : "";
    Own["Atomic"] = Form.Atomic;
  }
  if (isDeallocation(Step))
    Own["Deallocates"] = true;
  Uses.addTo(Own);
  if (Terms)
    Own["Terms"] = json::Array{Terms->perform(&Step)};
  IsIrregular |= anyWithin(Step, hidesJump);
  return Own;
}

void StatementOutliner::append(const Stmt &Given, json::Array &Into) {
  const Stmt *Step = &Given;
  for (; isa<LabelStmt, SwitchCase>(Step); Step = partsOf(*Step).back()) {
    const auto *Named = dyn_cast<LabelStmt>(Step);
    const unsigned At = Source.beginOf(*Step);
    Into.push_back(json::Object{{"What", "Label"},
                                {"Where", json::Array{At, At}},
                                {"Label", Named ? Named->getName() : ""}});
  }
  Into.push_back(outline(*Step));
}

json::Object StatementOutliner::block(const Stmt &Whole,
                                      ArrayRef<const Stmt *> Steps,
                                      json::Array Parts) {
  json::Object Own = make("Block", Whole);
  UseFinder AtEnd = finder();
  bool TakesDirectives =
      isa<CompoundStmt>(Whole) && Whole.getBeginLoc().isFileID();
  for (const Stmt *Step : Steps) {
    if (!Step)
      continue;
    // Its offsets are those of another file.
    if (isIncluded(*Step)) {
      IsIrregular = true;
      continue;
    }
    append(*Step, Parts);
    if (const auto *Declarations = dyn_cast<DeclStmt>(Step))
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared))
          AtEnd.destroy(Local->getType(), StorageNames::of(*Local));
  }
  AtEnd.addTo(Own);
  if (isa<CompoundStmt>(Whole))
    addTerms(Own, Whole);
  Own["Parts"] = std::move(Parts);
  Own["TakesDirectives"] = TakesDirectives;
  return Own;
}

// All tests of a chain of else-ifs count as made before any of its parts.
json::Object StatementOutliner::branch(const IfStmt &First) {
  json::Object Own = make("Branch", First);
  UseFinder Uses = finder();
  json::Array Parts;
  const Stmt *Next = &First;
  while (const auto *Test = dyn_cast_or_null<IfStmt>(Next)) {
    addStep(Uses, Test->getInit());
    addStep(Uses, Test->getConditionVariableDeclStmt());
    addStep(Uses, Test->getCond());
    Parts.push_back(outline(*Test->getThen()));
    Next = Test->getElse();
  }
  if (Next)
    Parts.push_back(outline(*Next));
  Uses.addTo(Own);
  Own["Parts"] = std::move(Parts);
  addTerms(Own, First);
  Own["AlwaysEnters"] = Next != nullptr;
  return Own;
}

json::Object StatementOutliner::controlled(StringRef Kind, const Stmt &Whole,
                                           ArrayRef<const Stmt *> Tests,
                                           const Stmt &Body) {
  json::Object Own = make(Kind, Whole);
  UseFinder Uses = finder();
  for (const Stmt *Test : Tests)
    addStep(Uses, Test);
  if (const auto *Each = dyn_cast<CXXForRangeStmt>(&Whole))
    Uses.iterate(*Each->getRangeInit(), Each->getLoopVariable()->getType());
  Uses.addTo(Own);
  addTerms(Own, Whole);
  Own["Parts"] = json::Array{outline(Body)};
  return Own;
}

json::Object StatementOutliner::loop(const Stmt &Step) {
  if (const auto *While = dyn_cast<WhileStmt>(&Step))
    return controlled("Loop", Step,
                      {While->getConditionVariableDeclStmt(), While->getCond()},
                      *While->getBody());
  if (const auto *Each = dyn_cast<CXXForRangeStmt>(&Step))
    return controlled("Loop", Step, {Each->getInit()}, *Each->getBody());
  if (const auto *Do = dyn_cast<DoStmt>(&Step)) {
    json::Object Own =
        controlled("Loop", Step, {Do->getCond()}, *Do->getBody());
    Own["AlwaysEnters"] = true;
    return Own;
  }
  const auto &For = cast<ForStmt>(Step);
  json::Object Own = block(Step, {For.getInit()});
  Own["Parts"].getAsArray()->push_back(controlled(
      "Loop", Step,
      {For.getConditionVariableDeclStmt(), For.getCond(), For.getInc()},
      *For.getBody()));
  return Own;
}

json::Object
StatementOutliner::construct(const OMPExecutableDirective &Directive) {
  json::Object Own = make("Construct", Directive);
  UseFinder Items = finder();
  Own["Omp"] = directiveOf(Source, Items, Directive);
  addTerms(Own, Directive);
  if (const auto Parts = partsOf(Directive); !Parts.empty())
    Own["Parts"] = json::Array{outline(*Parts[0])};
  if (isKernel(Directive)) {
    KernelLoops Nest(Source, Directive);
    Own["Arrays"] = arraysOf(Source, Items, Directive, Nest);
    Own["Loops"] = std::move(Nest.Loops);
    Own["LoopsInTripCount"] = Nest.InTripCount;
  }
  return Own;
}

json::Object StatementOutliner::outline(const Stmt &Step) {
  if (isa<CompoundStmt>(Step))
    return block(Step, partsOf(Step));
  if (isa<LabelStmt, SwitchCase>(Step) || isIncluded(Step))
    return block(Step, {&Step});
  if (const auto *Hinted = dyn_cast<AttributedStmt>(&Step))
    return block(Step, {Hinted->getSubStmt()});
  if (const auto *Canonical = dyn_cast<OMPCanonicalLoop>(&Step))
    return outline(*Canonical->getLoopStmt());
  if (const auto *Branch = dyn_cast<IfStmt>(&Step))
    return updateIn(Source, Step).Target ? plain("Plain", Step)
                                         : branch(*Branch);
  if (isLoop(Step))
    return loop(Step);
  if (const auto *Switch = dyn_cast<SwitchStmt>(&Step))
    return controlled("Switch", Step,
                      {Switch->getInit(),
                       Switch->getConditionVariableDeclStmt(),
                       Switch->getCond()},
                      *Switch->getBody());
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Step))
    return construct(*Directive);
  if (const auto *Jump = dyn_cast<GotoStmt>(&Step)) {
    json::Object Own = make("Goto", Step);
    Own["Label"] = Jump->getLabel()->getName();
    return Own;
  }
  if (isa<BreakStmt, ContinueStmt>(Step))
    return make(isa<BreakStmt>(Step) ? "Break" : "Continue", Step);
  IsIrregular |= isa<CXXTryStmt, IndirectGotoStmt, AsmStmt>(Step);
  if (isa<CXXTryStmt>(Step))
    return block(Step, partsOf(Step));
  if (const auto *Handler = dyn_cast<CXXCatchStmt>(&Step)) {
    json::Object Own =
        controlled("Branch", Step, {}, *Handler->getHandlerBlock());
    Own["Catches"] = true;
    return Own;
  }
  const auto *Value = dyn_cast<Expr>(&Step);
  const Stmt *Bare = Value ? Value->IgnoreImplicit() : &Step;
  const auto *Call = dyn_cast<CallExpr>(Bare);
  if (Call && Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn())
    return plain("Stop", Step);
  return plain(isa<ReturnStmt, CXXThrowExpr>(Bare) ? "Return" : "Plain", Step);
}

json::Object StatementOutliner::body() {
  const Stmt &Body = *Function.getBody();
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
  if (!Constructor)
    return outline(Body);
  UseFinder Uses = finder();
  for (const CXXCtorInitializer *Given : Constructor->inits())
    Uses.initialize(*Given);
  const unsigned At = Source.beginOf(Body);
  json::Object Members{{"Where", json::Array{At, At}}};
  Uses.addTo(Members);
  if (Terms)
    Members["Terms"] = Terms->ofInitializers(*Constructor);
  return block(Body, partsOf(Body), json::Array{std::move(Members)});
}

} // namespace

void addBody(const Spelling &Source, const CallGraph &Calls,
             StorageNames &Names, TermWriter *Terms,
             const FunctionDecl &Function, json::Object &Into) {
  StatementOutliner Outliner(Source, Calls, Names, Terms, Function);
  Into["Body"] = Outliner.body();
  Into["IsIrregular"] = Outliner.IsIrregular;
}

} // namespace ompxray::outline
