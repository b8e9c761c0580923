#include "compiler/gcc/PrivateResults.h"

#include "compiler/gcc/Emit.h"

namespace ompxray::plugin {
namespace {

bool isComputeConstruct(tree Node) {
  return TREE_CODE(Node) == OACC_PARALLEL || TREE_CODE(Node) == OACC_SERIAL ||
         TREE_CODE(Node) == OACC_KERNELS || TREE_CODE(Node) == OMP_TARGET;
}

/// All of Variable, if Target is a part of it; else null.
tree wholeOf(tree Target, tree Variable) {
  while (handled_component_p(Target))
    Target = TREE_OPERAND(Target, 0);
  return Target == Variable ||
                 (TREE_CODE(Target) == INDIRECT_REF &&
                  TREE_OPERAND(Target, 0) == Variable &&
                  lang_hooks.decls.omp_privatize_by_reference(Variable))
             ? Target
             : nullptr;
}

/// The last assignment to Variable; null if there is none, or any other use.
tree onlyAssignmentIn(tree Directive, tree Variable) {
  tree Found = nullptr;
  bool HasOtherUse = false;
  forEachNode(Directive, [&](tree &Node) {
    if (TREE_CODE(Node) == MODIFY_EXPR &&
        wholeOf(TREE_OPERAND(Node, 0), Variable)) {
      Found = Node;
      return false;
    }
    HasOtherUse |= Node == Variable;
    return TREE_CODE(Node) != OMP_CLAUSE;
  });
  return HasOtherUse ? nullptr : Found;
}

/// Null unless the copy holds a result.
tree announcementOf(tree Clause, tree Directive) {
  tree Variable = OMP_CLAUSE_DECL(Clause);
  tree Write = DECL_P(Variable) && !DECL_ARTIFICIAL(Variable) &&
                       !DECL_HAS_VALUE_EXPR_P(Variable) &&
                       !(VAR_P(Variable) && DECL_REGISTER(Variable))
                   ? onlyAssignmentIn(Directive, Variable)
                   : nullptr;
  tree Whole = Write ? wholeOf(TREE_OPERAND(Write, 0), Variable) : nullptr;
  const bool IsFirst = OMP_CLAUSE_CODE(Clause) == OMP_CLAUSE_FIRSTPRIVATE;
  // Scalars.h has those that are passed by value.
  if (!Whole || !TYPE_SIZE_UNIT(TREE_TYPE(Whole)) ||
      isDescriptor(TREE_TYPE(Whole)) || (IsFirst && isNumber(TREE_TYPE(Whole))))
    return nullptr;
  if (Whole == Variable)
    TREE_ADDRESSABLE(Variable) = 1;
  const expanded_location Where = expand_location(OMP_CLAUSE_LOCATION(Clause));
  return hookExpression(
      "private_result",
      {build_fold_addr_expr(unshare_expr(Whole)), word(0),
       fold_convert(wordType(), unshare_expr(TYPE_SIZE_UNIT(TREE_TYPE(Whole)))),
       text(nameOfDeclaration(Variable)), text(Where.file ? Where.file : ""),
       word(Where.line), word(IsFirst),
       word(LOCATION_LINE(EXPR_LOC_OR_LOC(Write, OMP_CLAUSE_LOCATION(Clause)))),
       word(0)},
      OMP_CLAUSE_LOCATION(Clause));
}

std::vector<tree> announcementsOf(tree Region) {
  std::vector<tree> Calls;
  // A variable of the region has no original on the host.
  std::set<tree> Seen;
  forEachNode(Region, [&](tree &Node) {
    if (TREE_CODE(Node) == BIND_EXPR)
      for (tree Own = BIND_EXPR_VARS(Node); Own; Own = DECL_CHAIN(Own))
        Seen.insert(Own);
    if (TREE_CODE(Node) < OACC_PARALLEL || TREE_CODE(Node) > OMP_SINGLE)
      return true;
    for (tree Clause = OMP_CLAUSES(Node); Clause;
         Clause = OMP_CLAUSE_CHAIN(Clause))
      if ((OMP_CLAUSE_CODE(Clause) == OMP_CLAUSE_PRIVATE ||
           OMP_CLAUSE_CODE(Clause) == OMP_CLAUSE_FIRSTPRIVATE) &&
          Seen.insert(OMP_CLAUSE_DECL(Clause)).second)
        if (tree Call = announcementOf(Clause, Region))
          Calls.push_back(Call);
    return true;
  });
  return Calls;
}

} // namespace

void announcePrivateResults(tree Function) {
  forEachNode(DECL_SAVED_TREE(Function), [](tree &Node) {
    if (!isComputeConstruct(Node))
      return true;
    for (tree Call : announcementsOf(Node))
      Node = build2(COMPOUND_EXPR, void_type_node, Node, Call);
    return false;
  });
}

} // namespace ompxray::plugin
