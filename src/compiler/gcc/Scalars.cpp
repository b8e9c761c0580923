#include "compiler/gcc/Scalars.h"

#include "compiler/gcc/Emit.h"
#include "compiler/gcc/Updates.h"
#include "compiler/roles/Roles.h"

namespace ompxray::plugin {
namespace {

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

/// What the front end has assigned to its own temporaries so far.
using Temporaries = std::multimap<tree, tree>;

std::string identifierOf(tree Value, unsigned Index) {
  if (BINARY_CLASS_P(Value))
    return reductionIdentifierOf(TREE_CODE(Value), Index);
  tree Callee =
      TREE_CODE(Value) == CALL_EXPR ? get_callee_fndecl(Value) : nullptr;
  const std::string Name = Callee ? nameOfDeclaration(Callee) : "";
  return roles::matches("(__builtin_)?f?max[fl]?", Name)   ? "max"
         : roles::matches("(__builtin_)?f?min[fl]?", Name) ? "min"
                                                           : "";
}

/// Empty unless Value is computed from Variable; "" if by no reduction.
std::optional<std::string> operatorIn(tree Value, tree Variable,
                                      const Temporaries &Known, int DepthLeft) {
  constexpr const char *Itself = "=";
  STRIP_NOPS(Value);
  if (variableIn(Value) == Variable)
    return Itself;
  std::optional<std::string> Found;
  for (auto [Next, End] = Known.equal_range(Value); DepthLeft && Next != End;
       ++Next)
    if (const auto Inner =
            operatorIn(Next->second, Variable, Known, DepthLeft - 1);
        Inner && (!Found || Found == Itself))
      Found = Inner;
  const bool IsCall =
      TREE_CODE(Value) == CALL_EXPR && call_expr_nargs(Value) == 2;
  for (unsigned Index = 0;
       DepthLeft && (IsCall || BINARY_CLASS_P(Value)) && Index < 2 && !Found;
       ++Index)
    if (const auto Inner = operatorIn(IsCall ? CALL_EXPR_ARG(Value, Index)
                                             : TREE_OPERAND(Value, Index),
                                      Variable, Known, DepthLeft - 1)) {
      const std::string Own = identifierOf(Value, Index);
      Found = Inner == Itself || Inner == Own ? Own : "";
    }
  return Found;
}

std::string operatorIn(tree Value, tree Variable, const Temporaries &Known) {
  constexpr int MaxDepth = 6;
  const std::string Found =
      operatorIn(Value, Variable, Known, MaxDepth).value_or("");
  return Found == "=" ? "" : Found;
}

struct AssignedScalar {
  tree Variable, Object;
  int Line;
  std::string Operator;
};

std::vector<AssignedScalar> scalarsAssignedIn(tree Region) {
  std::vector<AssignedScalar> All;
  std::set<tree> Own, Reduced;
  Temporaries Known;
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
    if (Code == MODIFY_EXPR && VAR_P(TREE_OPERAND(Node, 0)) &&
        DECL_ARTIFICIAL(TREE_OPERAND(Node, 0)))
      Known.emplace(TREE_OPERAND(Node, 0), TREE_OPERAND(Node, 1));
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
           Counts ? "+" : operatorIn(TREE_OPERAND(Node, 1), Variable, Known)});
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
      tree Call = hookExpression("gcc_assigned_scalar",
                                 {build_fold_addr_expr(unshare_expr(Object)),
                                  word(int_size_in_bytes(TREE_TYPE(Object))),
                                  text(nameOfDeclaration(Variable)), word(Line),
                                  text(Operator)},
                                 EXPR_LOCATION(Directive));
      *Region = build2(COMPOUND_EXPR, void_type_node, Call, *Region);
    }
}

} // namespace ompxray::plugin
