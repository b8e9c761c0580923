#include "Elements.h"

#include "CallGraph.h"

namespace ompxray::outline {
namespace {

/// The pointer or array that an element such as p[i].x or *p is in, or null.
const Expr *arrayOf(const Expr *Element) {
  for (Element = Element->IgnoreParenImpCasts();;) {
    const Expr *Base = nullptr;
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Element))
      Base = Subscript->getBase();
    else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Element);
             Call && Call->getOperator() == OO_Subscript)
      return Call->getArg(0);
    else if (const auto *Member = dyn_cast<MemberExpr>(Element))
      Base = Member->getBase();
    else if (const auto *Star = dyn_cast<UnaryOperator>(Element);
             Star && Star->getOpcode() == UO_Deref)
      Base = Star->getSubExpr();
    if (!Base)
      return nullptr;
    Element = Base->IgnoreParenImpCasts();
    if (rootOf(Element) && !Element->getType()->isRecordType())
      return Element;
  }
}

} // namespace

const Expr *targetOf(const Stmt &Step) {
  if (const auto *Both = dyn_cast<BinaryOperator>(&Step))
    return Both->isAssignmentOp() ? Both->getLHS() : nullptr;
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Step))
    return Call->isAssignmentOp() ? Call->getArg(0) : nullptr;
  const auto *One = dyn_cast<UnaryOperator>(&Step);
  return One && One->isIncrementDecrementOp() ? One->getSubExpr() : nullptr;
}

std::set<std::string> arraysAssignedBy(const Stmt &Step, int CallsLeft) {
  if (const Expr *Array = targetOf(Step) ? arrayOf(targetOf(Step)) : nullptr)
    return {pathOf(Array)};
  const auto *Call = dyn_cast<CallExpr>(&Step);
  const FunctionDecl *Callee = CallGraph::calleeOf(Step);
  if (!Call || !CallsLeft || isa<CXXOperatorCallExpr>(Step))
    return {};
  std::set<std::string> Inside, Found;
  if (Callee)
    forEachWithin(*Callee->getBody(), [&](const Stmt &Part) {
      Inside.merge(arraysAssignedBy(Part, CallsLeft - 1));
    });
  else
    Callee = Call->getDirectCallee();
  for (unsigned Index = 0;
       Callee && Index < std::min(Call->getNumArgs(), Callee->getNumParams());
       ++Index) {
    const ParmVarDecl &Parameter = *Callee->getParamDecl(Index);
    const QualType Element = Parameter.getType()->getPointeeType();
    // Without a body, the type is all that there is to go by. A stream is no
    // array.
    if (Callee->hasBody() ? Inside.count(Parameter.getNameAsString()) != 0
                          : !Element.isNull() && !Element.isConstQualified() &&
                                !Element->isRecordType())
      Found.insert(pathOf(Call->getArg(Index)));
  }
  return Found;
}

} // namespace ompxray::outline
