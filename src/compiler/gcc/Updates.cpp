#include "compiler/gcc/Updates.h"

namespace ompxray::plugin {
namespace {

gimple *assignmentOf(tree Value) {
  gimple *Definition =
      TREE_CODE(Value) == SSA_NAME ? SSA_NAME_DEF_STMT(Value) : nullptr;
  return Definition && is_gimple_assign(Definition) ? Definition : nullptr;
}

/// Without optimization, each mention of an element computes its address anew.
bool isSameValue(tree Left, tree Right, int Depth) {
  if (!Left || !Right || operand_equal_p(Left, Right, 0))
    return !Left == !Right;
  if (!Depth || TREE_CODE(Left) != TREE_CODE(Right))
    return false;
  const gimple *First = assignmentOf(Left), *Second = assignmentOf(Right);
  if (First && Second) {
    bool IsSame =
        gimple_assign_rhs_code(First) == gimple_assign_rhs_code(Second);
    for (unsigned Index = 1; IsSame && Index < gimple_num_ops(First); ++Index)
      IsSame = isSameValue(gimple_op(First, Index), gimple_op(Second, Index),
                           Depth - 1);
    return IsSame;
  }
  bool IsSame = EXPR_P(Left);
  for (int Index = 0; IsSame && Index < TREE_OPERAND_LENGTH(Left); ++Index)
    IsSame = isSameValue(TREE_OPERAND(Left, Index), TREE_OPERAND(Right, Index),
                         Depth - 1);
  return IsSame;
}

/// The identifier of two operations in a row. A conversion has none of its own.
std::optional<std::string> joined(const std::optional<std::string> &Inner,
                                  const gimple *Step, unsigned Index) {
  const tree_code Code = gimple_assign_rhs_code(Step);
  if (CONVERT_EXPR_CODE_P(Code) || gimple_assign_single_p(Step) ||
      Code == PAREN_EXPR)
    return Inner;
  const std::string Own = reductionIdentifierOf(Code, Index);
  return !Inner || Inner == Own ? Own : "";
}

struct OldValue {
  gimple *Load = nullptr;
  std::optional<std::string> Operator;
};

OldValue oldValueIn(tree Value, tree Object, int Depth) {
  constexpr int AddressDepth = 14;
  gimple *Step = assignmentOf(Value);
  if (Step && gimple_assign_load_p(Step))
    return {isSameValue(gimple_assign_rhs1(Step), Object, AddressDepth)
                ? Step
                : nullptr,
            {}};
  for (unsigned Index = 1; Step && Depth && Index < gimple_num_ops(Step);
       ++Index)
    if (const OldValue Inner =
            oldValueIn(gimple_op(Step, Index), Object, Depth - 1);
        Inner.Load)
      return {Inner.Load, joined(Inner.Operator, Step, Index - 1)};
  return {};
}

} // namespace

std::string reductionIdentifierOf(tree_code Operation, unsigned Index) {
  switch (Operation) {
  case MINUS_EXPR:
    return Index ? "" : "+";
  case PLUS_EXPR:
    return "+";
  case MULT_EXPR:
    return "*";
  case MAX_EXPR:
    return "max";
  case MIN_EXPR:
    return "min";
  case BIT_AND_EXPR:
    return "&";
  case BIT_IOR_EXPR:
    return "|";
  case BIT_XOR_EXPR:
    return "^";
  default:
    return "";
  }
}

std::optional<std::string> ScalarUpdates::take(const gimple *Statement) {
  if (!is_gimple_assign(Statement))
    return std::nullopt;
  std::map<tree, std::optional<std::string>> From;
  for (unsigned Index = 1; Index < gimple_num_ops(Statement); ++Index) {
    tree Operand = gimple_op(Statement, Index);
    if (DECL_P(Operand) && !DECL_ARTIFICIAL(Operand))
      From[Operand] = joined(std::nullopt, Statement, Index - 1);
    else
      for (const auto &[Variable, Inner] : Sources[Operand])
        From[Variable] = joined(Inner, Statement, Index - 1);
  }
  tree Target = gimple_assign_lhs(Statement);
  if (From.contains(Target))
    return From[Target].value_or("");
  Sources[Target] = std::move(From);
  return std::nullopt;
}

std::optional<Update> updateBy(gimple *Store) {
  constexpr int OperationDepth = 3;
  tree Stored = gimple_assign_rhs1(Store);
  const OldValue Old =
      oldValueIn(Stored, gimple_assign_lhs(Store), OperationDepth);
  if (!Old.Load)
    return std::nullopt;
  return Update{Old.Load, Old.Operator.value_or(""),
                !has_single_use(gimple_assign_lhs(Old.Load)) ||
                    !has_single_use(Stored)};
}

} // namespace ompxray::plugin
