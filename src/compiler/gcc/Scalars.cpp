#include "compiler/gcc/Scalars.h"

#include "compiler/gcc/Emit.h"
#include "compiler/gcc/Updates.h"

namespace ompxray::plugin {
namespace {

/// Calls Visit(tree &) for each node, which returns whether to enter it.
void forEachNode(tree &Root, std::function<bool(tree &)> Visit) {
  walk_tree_without_duplicates(
      &Root,
      [](tree *Node, int *Enters, void *Own) -> tree {
        *Enters = (*static_cast<decltype(Visit) *>(Own))(*Node);
        return nullptr;
      },
      &Visit);
}

/// A kernels construct copies its scalars back.
bool passesByValue(tree Node) {
  return TREE_CODE(Node) == OACC_PARALLEL || TREE_CODE(Node) == OACC_SERIAL ||
         TREE_CODE(Node) == OMP_TARGET;
}

/// The program's variable, if Object is all of one; a Fortran dummy and a C++
/// reference are reached through their addresses.
tree variableIn(tree Object) {
  STRIP_NOPS(Object);
  if (!isNumber(TREE_TYPE(Object)))
    return nullptr;
  if (TREE_CODE(Object) == INDIRECT_REF &&
      TREE_CODE(TREE_TYPE(TREE_OPERAND(Object, 0))) == REFERENCE_TYPE)
    Object = TREE_OPERAND(Object, 0);
  return (VAR_P(Object) || TREE_CODE(Object) == PARM_DECL) &&
                 !DECL_ARTIFICIAL(Object) && !DECL_HAS_VALUE_EXPR_P(Object) &&
                 !DECL_REGISTER(Object)
             ? Object
             : nullptr;
}

std::string operatorIn(tree Value, tree Variable) {
  STRIP_NOPS(Value);
  for (unsigned Index = 0; BINARY_CLASS_P(Value) && Index < 2; ++Index) {
    const std::string Own = reductionIdentifierOf(TREE_CODE(Value), Index);
    tree Operand = TREE_OPERAND(Value, Index);
    if (variableIn(Operand) == Variable || operatorIn(Operand, Variable) == Own)
      return Own;
  }
  return "";
}

struct AssignedScalar {
  tree Variable, Object;
  int Line;
  std::string Operator;
};

std::vector<AssignedScalar> scalarsAssignedIn(tree Region) {
  std::vector<AssignedScalar> All;
  std::set<tree> Own, Reduced;
  forEachNode(Region, [&](tree &Node) {
    const tree_code Code = TREE_CODE(Node);
    if (Code == BIND_EXPR)
      for (tree Declared = BIND_EXPR_VARS(Node); Declared;
           Declared = DECL_CHAIN(Declared))
        Own.insert(Declared);
    if (Code == OMP_CLAUSE && OMP_CLAUSE_CODE(Node) == OMP_CLAUSE_REDUCTION)
      Reduced.insert(OMP_CLAUSE_DECL(Node));
    else if (Code == OMP_CLAUSE && OMP_CLAUSE_CODE(Node) == OMP_CLAUSE_PRIVATE)
      Own.insert(OMP_CLAUSE_DECL(Node));
    if (Code >= OMP_FOR && Code <= OACC_LOOP && OMP_FOR_INIT(Node))
      for (int Index = 0; Index < TREE_VEC_LENGTH(OMP_FOR_INIT(Node)); ++Index)
        Own.insert(TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(Node), Index), 0));
    const bool Counts = Code == PREINCREMENT_EXPR ||
                        Code == POSTINCREMENT_EXPR ||
                        Code == PREDECREMENT_EXPR || Code == POSTDECREMENT_EXPR;
    if (tree Variable = Counts || Code == MODIFY_EXPR
                            ? variableIn(TREE_OPERAND(Node, 0))
                            : nullptr) {
      std::erase_if(All, [Variable](const AssignedScalar &Old) {
        return Old.Variable == Variable;
      });
      All.push_back(
          {Variable, tree_strip_nop_conversions(TREE_OPERAND(Node, 0)),
           LOCATION_LINE(EXPR_LOC_OR_LOC(Node, EXPR_LOCATION(Region))),
           Counts ? "+" : operatorIn(TREE_OPERAND(Node, 1), Variable)});
    }
    return true;
  });
  std::erase_if(All, [&Own](const AssignedScalar &Each) {
    return Own.contains(Each.Variable);
  });
  for (AssignedScalar &Each : All)
    if (Reduced.contains(Each.Variable))
      Each.Operator = layout::AlreadyReduced;
  return All;
}

} // namespace

void announceAssignedScalars(tree Function) {
  std::vector<tree *> Regions;
  std::set<tree> OfHost;
  forEachNode(DECL_SAVED_TREE(Function), [&](tree &Node) {
    if (passesByValue(Node))
      Regions.push_back(&Node);
    else if (EXPR_P(Node) && TREE_CODE(Node) != BIND_EXPR &&
             TREE_CODE(Node) != DECL_EXPR)
      for (int Index = 0; Index < TREE_OPERAND_LENGTH(Node); ++Index)
        OfHost.insert(TREE_OPERAND(Node, Index));
    return !passesByValue(Node);
  });
  for (tree *Region : Regions)
    for (tree Directive = *Region;
         const auto &[Variable, Object, Line, Operator] :
         scalarsAssignedIn(Directive)) {
      if (Object == Variable && DECL_CONTEXT(Variable) == Function &&
          !OfHost.contains(Variable))
        continue;
      if (Object == Variable)
        TREE_ADDRESSABLE(Variable) = 1;
      std::vector<tree> Arguments{build_fold_addr_expr(unshare_expr(Object)),
                                  word(int_size_in_bytes(TREE_TYPE(Object))),
                                  text(nameOfDeclaration(Variable)), word(Line),
                                  text(Operator)};
      tree Call = build_call_expr_loc_array(
          EXPR_LOCATION(Directive),
          hook("gcc_assigned_scalar", void_type_node, Arguments),
          static_cast<int>(Arguments.size()), Arguments.data());
      *Region = build2(COMPOUND_EXPR, void_type_node, Call, *Region);
    }
}

} // namespace ompxray::plugin
