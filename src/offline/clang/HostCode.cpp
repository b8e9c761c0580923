#include "HostCode.h"

#include <set>

namespace ompxray::outline {
namespace {

class HostCodeFinder {
public:
  HostCodeFinder(const Spelling &Source, const CallGraph &Calls)
      : Source(Source), Calls(Calls) {}

  void visit(const Stmt &Whole);

  json::Array Found;

private:
  json::Object before(const Stmt &Step) const {
    return json::Object{{"At", Source.beginOf(Step)}};
  }
  /// The last place that control reaches in or after Step.
  json::Object after(const Stmt &Step) const {
    if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(Step))
      return before(Step);
    return json::Object{{"At", Source.endOf(Step)}, {"IsAfter", true}};
  }
  void addStatements(ArrayRef<const Stmt *> Steps, bool CallsUnknownCode);
  void addCondition(const Stmt &Whole);
  void visitBlock(const CompoundStmt &Block);

  const Spelling &Source;
  const CallGraph &Calls;
};

void HostCodeFinder::addStatements(ArrayRef<const Stmt *> Steps,
                                   bool CallsUnknownCode) {
  if (Steps.empty())
    return;
  json::Array Statements;
  std::set<std::string> Names;
  for (const Stmt *Step : Steps) {
    Statements.push_back(Source.spanOf(*Step));
    forEachWithin(*Step, [&Names](const Stmt &Part) {
      if (const auto *Value = dyn_cast<Expr>(&Part); Value && rootOf(Value))
        Names.insert(rootOf(Value)->getNameAsString());
    });
  }
  Found.push_back(
      json::Object{{"Where", json::Array{Source.beginOf(*Steps[0]),
                                         Source.endOf(*Steps.back())}},
                   {"First", before(*Steps[0])},
                   {"Last", after(*Steps.back())},
                   {"Statements", std::move(Statements)},
                   {"Names", json::Array(Names)},
                   {"CallsUnknownCode", CallsUnknownCode}});
  // A copy for a branch that is seldom taken belongs inside it.
  for (const Stmt *Step : Steps)
    if (isa<IfStmt, CompoundStmt>(Step))
      visit(*Step);
}

/// A loop's condition comes after its body, and a branch's before it.
void HostCodeFinder::addCondition(const Stmt &Whole) {
  const Expr *Test = nullptr;
  const Stmt *Body = nullptr;
  if (const auto *Branch = dyn_cast<IfStmt>(&Whole))
    Test = Branch->getCond();
  else if (const auto *Loop = dyn_cast<WhileStmt>(&Whole))
    std::tie(Test, Body) = std::pair(Loop->getCond(), Loop->getBody());
  else if (const auto *Loop = dyn_cast<DoStmt>(&Whole))
    std::tie(Test, Body) = std::pair(Loop->getCond(), Loop->getBody());
  else if (const auto *Loop = dyn_cast<ForStmt>(&Whole))
    std::tie(Test, Body) = std::pair(Loop->getCond(), Loop->getBody());
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Body);
  if (!Test || Calls.offloads(*Test) ||
      (Body && (!Block || Block->body_empty())))
    return;
  const json::Value Place =
      Block ? after(*partsOf(*Block).back()) : before(Whole);
  Found.push_back(json::Object{{"Where", Source.spanOf(*Test)},
                               {"First", Place},
                               {"IsCondition", true}});
}

void HostCodeFinder::visitBlock(const CompoundStmt &Block) {
  const bool TakesDirectives =
      !Block.getLBracLoc().isMacroID() &&
      llvm::none_of(Block.body(), llvm::IsaPred<SwitchCase, LabelStmt>);
  SmallVector<const Stmt *> Row;
  for (const Stmt *Step : partsOf(Block)) {
    const bool Offloads = Calls.offloads(*Step);
    if (TakesDirectives && !Offloads && !Calls.callsUnknownCode(*Step)) {
      Row.push_back(Step);
      continue;
    }
    addStatements(std::exchange(Row, {}), false);
    if (TakesDirectives && !Offloads) {
      addStatements({Step}, true);
    } else {
      if (TakesDirectives && isa<IfStmt>(Step))
        addCondition(*Step);
      visit(*Step);
    }
  }
  addStatements(Row, false);
}

// Inside any other construct, several threads would meet the directive.
void HostCodeFinder::visit(const Stmt &Whole) {
  if (isLoop(Whole) && Calls.offloads(Whole))
    addCondition(Whole);
  if (const auto *Block = dyn_cast<CompoundStmt>(&Whole))
    visitBlock(*Block);
  else if (!isa<Expr, DeclStmt, OMPExecutableDirective>(Whole) ||
           isa<OMPTargetDataDirective>(Whole))
    for (const Stmt *Part : partsOf(Whole))
      visit(*Part);
}

} // namespace

json::Array hostCodeIn(const Spelling &Source, const CallGraph &Calls,
                       const Stmt &Body) {
  HostCodeFinder Finder(Source, Calls);
  Finder.visit(Body);
  return std::move(Finder.Found);
}

} // namespace ompxray::outline
