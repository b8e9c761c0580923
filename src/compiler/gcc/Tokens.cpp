#include "compiler/gcc/Tokens.h"

#include "compiler/gcc/Bypasses.h"

namespace ompxray::plugin {
namespace {

/// A call whose result stems from its arguments, and that does nothing else
/// with them that we could see.
bool onlyComputes(const gimple *Call) {
  if (!gimple_call_lhs(Call) || stmt_ends_bb_p(const_cast<gimple *>(Call)))
    return false;
  tree Callee = gimple_call_fndecl(Call);
  if (gimple_call_internal_p(Call, IFN_ATOMIC_COMPARE_EXCHANGE))
    return false;
  return gimple_call_internal_p(Call) ||
         (gimple_call_flags(Call) & (ECF_CONST | ECF_PURE)) ||
         (Callee && (!DECL_EXTERNAL(Callee) ||
                     (fndecl_built_in_p(Callee) &&
                      FLOAT_TYPE_P(TREE_TYPE(gimple_call_lhs(Call))))));
}

/// Guess: a function with a variable number of arguments prints them, and one
/// that does not return makes them the exit status. Any other may be rebuilt,
/// and only store them.
bool usesArguments(const gimple *Call) {
  return !gimple_call_internal_p(Call) &&
         ((stdarg_p(gimple_call_fntype(Call)) && !isFortran()) ||
          (gimple_call_flags(Call) & ECF_NORETURN));
}

/// The function of this unit whose result, a number, is that of Call; or null.
tree calleeWithResult(gimple *Call) {
  tree Callee = is_gimple_call(Call) ? gimple_call_fndecl(Call) : nullptr,
       Result = Callee ? gimple_call_lhs(Call) : nullptr;
  return Result && TREE_CODE(Result) == SSA_NAME &&
                 isNumber(TREE_TYPE(Result)) && !DECL_EXTERNAL(Callee) &&
                 !stmt_ends_bb_p(Call)
             ? Callee
             : nullptr;
}

tree either(Inserter &At, tree Left, tree Right) {
  return integer_zerop(Left) || Left == Right ? Right
         : integer_zerop(Right)
             ? Left
             : At.value(build2(MAX_EXPR, wordType(), Left, Right));
}

} // namespace

tree Tokens::addLoad(tree Loaded) {
  Values.push_back(Loaded);
  return ByValue[Loaded] = make_ssa_name(wordType());
}

tree Tokens::of(tree Value) const {
  const auto Found = ByValue.find(Value);
  return Found == ByValue.end() ? word(0) : Found->second;
}

tree Tokens::within(Inserter &At, tree Expression) const {
  tree Token = of(Expression);
  for (int Index = 0;
       EXPR_P(Expression) && Index < TREE_OPERAND_LENGTH(Expression); ++Index)
    if (tree Operand = TREE_OPERAND(Expression, Index))
      Token = either(At, Token, within(At, Operand));
  return Token;
}

void Tokens::spread() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t Next = 0; Next < Values.size(); ++Next) {
    imm_use_iterator Uses;
    use_operand_p Use = nullptr;
    FOR_EACH_IMM_USE_FAST(Use, Uses, Values[Next]) {
      gimple *By = USE_STMT(Use);
      tree Result = is_a<gphi *>(By) ? gimple_phi_result(By)
                    : (is_gimple_assign(By) && !gimple_assign_load_p(By)) ||
                            (is_gimple_call(By) && onlyComputes(By))
                        ? gimple_get_lhs(By)
                        : nullptr;
      if (Result && TREE_CODE(Result) == SSA_NAME &&
          !ByValue.contains(Result) &&
          !(is_a<gphi *>(By) ? bb_has_abnormal_pred(gimple_bb(By))
                             : stmt_ends_bb_p(By)))
        addLoad(Result);
    }
  }
}

/// The optimizer joins two tests into one, and then the second does not count
/// where the first has decided.
tree Tokens::ofLogic(Inserter &At, gimple *Step) const {
  const bool IsAnd = gimple_assign_rhs_code(Step) == BIT_AND_EXPR;
  tree Token = word(0);
  for (const unsigned Index : {1U, 2U})
    if (tree Own = of(gimple_op(Step, Index)); !integer_zerop(Own)) {
      tree Other = gimple_op(Step, 3 - Index);
      tree IsOpen = build2(IsAnd ? NE_EXPR : EQ_EXPR, boolean_type_node, Other,
                           build_zero_cst(TREE_TYPE(Other)));
      Token = either(At, Token,
                     At.value(build2(MULT_EXPR, wordType(), Own,
                                     At.asWord(At.value(IsOpen)))));
    }
  return Token;
}

void Tokens::define(gimple *Step) {
  tree Callee = calleeWithResult(Step);
  Inserter At(Step, Callee ? Inserter::After : Inserter::Before);
  tree Result = gimple_get_lhs(Step),
       Token = Callee
                   ? At.call("gcc_result", {word(DECL_UID(Callee))}, wordType())
                   : word(0);
  const tree_code Code =
      is_gimple_assign(Step) ? gimple_assign_rhs_code(Step) : CALL_EXPR;
  if ((Code == BIT_AND_EXPR || Code == BIT_IOR_EXPR) &&
      TREE_CODE(TREE_TYPE(Result)) == BOOLEAN_TYPE)
    Token = ofLogic(At, Step);
  else if (Code == COND_EXPR)
    Token = within(At, gimple_assign_rhs1(Step));
  else
    for (unsigned Index = 1; Index < gimple_num_ops(Step); ++Index)
      if (tree Operand = gimple_op(Step, Index))
        Token = either(At, Token, within(At, Operand));
  At.add(gimple_build_assign(ByValue[Result], Token));
}

void Tokens::follow(function &Code, bool InKernel) {
  const std::size_t Loads = Values.size();
  basic_block Block = nullptr;
  FOR_EACH_BB_FN(Block, &Code)
  for (gimple_stmt_iterator Next = gsi_start_bb(Block); !gsi_end_p(Next);
       gsi_next(&Next))
    if (calleeWithResult(gsi_stmt(Next)))
      addLoad(gimple_call_lhs(gsi_stmt(Next)));
  spread();
  for (tree Value : std::span(Values).subspan(Loads)) {
    auto *Join = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(Value));
    if (!Join) {
      define(SSA_NAME_DEF_STMT(Value));
      continue;
    }
    gphi *Own = create_phi_node(ByValue[Value], gimple_bb(Join));
    for (unsigned Index = 0; Index < gimple_phi_num_args(Join); ++Index)
      add_phi_arg(Own, of(gimple_phi_arg_def(Join, Index)),
                  gimple_phi_arg_edge(Join, Index), UNKNOWN_LOCATION);
  }
  FOR_EACH_BB_FN(Block, &Code)
  for (gimple_stmt_iterator Next = gsi_start_bb(Block); !gsi_end_p(Next);
       gsi_next(&Next))
    checkUses(gsi_stmt(Next), InKernel);
}

void Tokens::checkUses(gimple *Step, bool InKernel) const {
  auto *Return = dyn_cast<greturn *>(Step);
  if (Return && !MAIN_NAME_P(DECL_NAME(current_function_decl))) {
    if (tree Token = of(gimple_return_retval(Return)); !integer_zerop(Token))
      Inserter(Step).call("gcc_return",
                          {word(DECL_UID(current_function_decl)), Token});
  } else if (Return || is_a<gcond *>(Step) || is_a<gswitch *>(Step) ||
             (is_gimple_call(Step) && usesArguments(Step))) {
    for (unsigned Index = is_gimple_call(Step); Index < gimple_num_ops(Step);
         ++Index)
      checkUse(Step, of(gimple_op(Step, Index)), InKernel);
  }
}

void checkUse(gimple *Statement, tree Token, bool InKernel) {
  if (integer_zerop(Token))
    return;
  Inserter At(Statement);
  tree IsSet = At.value(build2(EQ_EXPR, boolean_type_node, Token, word(0)));
  if (InKernel)
    At.call("gcc_use", {accessSite(Statement, {}), Token});
  else
    At.call("unset_use", {Token});
  planBypass({IsSet, At.last(), At.last()});
}

} // namespace ompxray::plugin
