#include "ControlFlow.h"

#include <clang/Analysis/Analyses/CFGReachabilityAnalysis.h>
#include <clang/Analysis/CFG.h>

namespace ompxray::outline {

ControlFlow::ControlFlow(const Spelling &Source, const FunctionDecl &Function) {
  CFG::BuildOptions Options;
  // A branch that is dead in this configuration may be live in another.
  Options.PruneTriviallyFalseEdges = false;
  const std::unique_ptr<CFG> Graph =
      CFG::buildCFG(&Function, Function.getBody(),
                    &const_cast<ASTContext &>(Source.AST), Options);
  if (!Graph) {
    ReturnsEarly = true;
    return;
  }
  CFGReverseBlockReachabilityAnalysis Paths(*Graph);
  const auto Statements = partsOf(*Function.getBody());
  for (const CFGBlock *Block : *Graph) {
    for (const CFGElement &Element : *Block)
      if (const auto Step = Element.getAs<CFGStmt>())
        ReturnsEarly |= isa<ReturnStmt>(Step->getStmt()) &&
                        Step->getStmt() != Statements.back();
    const auto *Jump = dyn_cast_or_null<GotoStmt>(Block->getTerminatorStmt());
    const CFGBlock *Label = Jump && !Block->succ_empty()
                                ? Block->succ_begin()->getReachableBlock()
                                : nullptr;
    if (!Label || (Label != Block && !Paths.isReachable(Label, Block)))
      continue;
    if (const unsigned Begin = Source.beginOf(*Jump->getLabel()->getStmt());
        Begin < Source.beginOf(*Jump))
      GotoLoops.push_back(json::Array{Begin, Source.endOf(*Jump)});
  }
}

} // namespace ompxray::outline
