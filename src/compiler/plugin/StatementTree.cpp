#include "StatementTree.h"

#include <clang/AST/ExprCXX.h>

namespace ompxray::plugin {

using namespace clang;

// Generated code can nest deeper than the stack allows.
void walkStatements(Stmt &Root,
                    llvm::function_ref<void(Stmt &, Stmt *)> Visit) {
  for (SmallVector<std::pair<Stmt *, Stmt *>> Pending{{&Root, nullptr}};
       !Pending.empty();) {
    const auto [Step, Parent] = Pending.pop_back_val();
    Visit(*Step, Parent);
    const std::size_t First = Pending.size();
    const auto *Lambda = dyn_cast<LambdaExpr>(Step);
    if (auto *Directive = dyn_cast<OMPExecutableDirective>(Step)) {
      if (Directive->hasAssociatedStmt() && !Directive->isStandaloneDirective())
        Pending.emplace_back(Directive->getRawStmt(), Step);
    } else if (!isa<UnaryExprOrTypeTraitExpr>(Step)) {
      for (Stmt *Part : Step->children())
        if (Part &&
            !(Lambda && Lambda->isGenericLambda() && Part == Lambda->getBody()))
          Pending.emplace_back(Part, Step);
    }
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

StatementTree::StatementTree(Stmt &Root) {
  walkStatements(Root,
                 [this](Stmt &Step, Stmt *Parent) { Parents[&Step] = Parent; });
}

bool StatementTree::isWithin(const Stmt &Step, const Stmt &Whole) const {
  const Stmt *Around = &Step;
  while (Around && Around != &Whole)
    Around = parentOf(*Around);
  return Around != nullptr;
}

} // namespace ompxray::plugin
