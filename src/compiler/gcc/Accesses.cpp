#include "compiler/gcc/Accesses.h"

#include "compiler/gcc/Bypasses.h"
#include "compiler/gcc/Calls.h"
#include "compiler/gcc/References.h"
#include "compiler/gcc/Tokens.h"
#include "compiler/gcc/Unit.h"
#include "compiler/gcc/Updates.h"

namespace ompxray::plugin {
namespace {

struct Access {
  gimple *Statement;
  /// Its number among the statement's operands. 0 is written.
  unsigned Operand;
  Reference Memory;
  SiteFacts Facts;
  /// The name that the check of a load gives its token; may be null.
  tree Token = nullptr;
};

bool isOnlyStored(tree Value) {
  imm_use_iterator Uses;
  use_operand_p Use = nullptr;
  FOR_EACH_IMM_USE_FAST(Use, Uses, Value)
  if (gimple *By = USE_STMT(Use);
      !is_gimple_debug(By) &&
      !(gimple_assign_single_p(By) && gimple_store_p(By) &&
        gimple_assign_rhs1(By) == Value))
    return false;
  return true;
}

bool isPartOfDescriptor(tree Operand) {
  for (; handled_component_p(Operand); Operand = TREE_OPERAND(Operand, 0))
    if (isDescriptor(TREE_TYPE(TREE_OPERAND(Operand, 0))))
      return true;
  return false;
}

/// Null unless the statement stores a register that fits into a word.
tree storedValueOf(const Access &Store) {
  tree Value = gimple_assign_single_p(Store.Statement)
                   ? gimple_assign_rhs1(Store.Statement)
                   : nullptr;
  const bool Fits =
      Value && is_gimple_val(Value) && !Store.Memory.IsBitField &&
      Store.Memory.Size <= sizeof(void *) &&
      (INTEGRAL_TYPE_P(TREE_TYPE(Value)) || POINTER_TYPE_P(TREE_TYPE(Value)) ||
       SCALAR_FLOAT_TYPE_P(TREE_TYPE(Value)));
  return Fits ? Value : nullptr;
}

tree bitsOf(tree Value) {
  tree Bits = build_nonstandard_integer_type(
      int_size_in_bytes(TREE_TYPE(Value)) * 8, 1);
  return SCALAR_FLOAT_TYPE_P(TREE_TYPE(Value))
             ? fold_build1(VIEW_CONVERT_EXPR, Bits, Value)
             : fold_convert(Bits, Value);
}

/// See AccessSite::PassedBegin.
tree isPassed(Inserter &At, tree Site, tree Address, tree Token) {
  const auto Member = [&](std::size_t Offset) {
    return At.value(
        build2(MEM_REF, wordType(), Site,
               build_int_cst(build_pointer_type(char_type_node), Offset)));
  };
  tree Distance = build2(MINUS_EXPR, wordType(), Address,
                         Member(offsetof(gcc::AccessSite, PassedBegin)));
  tree Size = build2(MIN_EXPR, wordType(),
                     Member(offsetof(gcc::AccessSite, PassedSize)),
                     Member(offsetof(gcc::AccessSite, Race.QuietSize)));
  return At.value(
      fold_build2(BIT_AND_EXPR, boolean_type_node,
                  build2(LT_EXPR, boolean_type_node, Distance, Size),
                  fold_build2(EQ_EXPR, boolean_type_node, Token, word(0))));
}

class AccessChecker {
public:
  explicit AccessChecker(function &Code)
      : Code(Code), InKernel(mayRunInKernel(Code.decl)) {}
  void run();

private:
  void collect(gimple *Statement, unsigned Operand);
  void describeLoad(Access &Load);
  void describeStore(Access &Store);
  void check(const Access &Next);
  void followCopy(gimple *Statement);

  function &Code;
  const bool InKernel;
  std::vector<Access> All;
  std::map<gimple *, std::size_t> LoadOf;
  Tokens Unset;
};

void AccessChecker::describeLoad(Access &Load) {
  tree Result = is_gimple_assign(Load.Statement)
                    ? gimple_assign_lhs(Load.Statement)
                    : nullptr;
  const bool IsRegister = Result && TREE_CODE(Result) == SSA_NAME;
  const bool OnlyCopies = !IsRegister || isOnlyStored(Result);
  tree Operand = gimple_op(Load.Statement, Load.Operand);
  // What says where data lies is used at once, which spares each address a
  // token.
  const bool Locates =
      POINTER_TYPE_P(TREE_TYPE(Operand)) || isPartOfDescriptor(Operand);
  Load.Facts.Flags |= layout::Reads | (OnlyCopies ? gcc::OnlyCopies : 0UL) |
                      (Locates ? layout::LoadsPointer : 0U) |
                      (OnlyCopies || !Locates ? layout::DefersUse : 0U);
  if (IsRegister && !Locates && !Load.Memory.IsBitField &&
      Load.Memory.Size <= layout::BytesInToken)
    Load.Token = Unset.addLoad(Result);
  LoadOf[Load.Statement] = All.size();
}

void AccessChecker::describeStore(Access &Store) {
  SiteFacts &Facts = Store.Facts;
  Facts.Flags |= layout::Writes;
  Facts.RaceFlags |= layout::RaceWrites;
  tree Value = storedValueOf(Store);
  if (!Value)
    return;
  Facts.RaceFlags |=
      layout::RaceHasValue |
      (CONSTANT_CLASS_P(Value) ? layout::RaceStoresConstant : 0U);
  if (TREE_CODE(Value) == SSA_NAME &&
      !gimple_assign_load_p(SSA_NAME_DEF_STMT(Value)))
    Facts.Flags |= gcc::StoresResult;
  const auto Found = InKernel ? updateBy(Store.Statement) : std::nullopt;
  if (Found && LoadOf.contains(Found->Load))
    for (SiteFacts *Each : {&Facts, &All[LoadOf[Found->Load]].Facts}) {
      Each->RaceFlags |=
          layout::RaceUpdates | (Found->Captures ? layout::RaceCaptures : 0U);
      Each->Operator = Found->Operator;
    }
}

void AccessChecker::collect(gimple *Statement, unsigned Operand) {
  const auto Memory = gimple_op(Statement, Operand)
                          ? referenceOf(gimple_op(Statement, Operand), InKernel)
                          : std::nullopt;
  if (!Memory || Memory->Size > UINT32_MAX)
    return;
  Access New{
      Statement,
      Operand,
      *Memory,
      {.Size = Memory->Size,
       .Flags = Memory->From.flags(),
       .RaceFlags = Memory->From.IsFixed ? layout::RaceFixedAddress : 0U}};
  if (Operand)
    describeLoad(New);
  else
    describeStore(New);
  All.push_back(std::move(New));
}

void AccessChecker::check(const Access &Next) {
  const auto &[Statement, Operand, Memory, Facts, Token] = Next;
  tree Object = gimple_op(Statement, Operand);
  tree OfAddress = nullptr;
  {
    Inserter At(Statement);
    OfAddress = Unset.within(At, Object);
  }
  checkUse(Statement, OfAddress, InKernel);

  Inserter At(Statement);
  tree Address = At.asWord(Memory.Address),
       Value = Operand ? nullptr : storedValueOf(Next);
  tree Bits = Value ? At.asWord(At.value(bitsOf(Value))) : word(0);
  tree OfValue = Value ? Unset.of(Value) : word(0), Loaded = nullptr,
       Allowed = nullptr;
  if (!InKernel && Operand) {
    Loaded = At.call(Facts.Flags & gcc::OnlyCopies ? "gcc_host_copy"
                                                   : "gcc_host_load",
                     {Address, word(Memory.Size)}, wordType());
  } else if (!InKernel) {
    At.call("gcc_host_store", {Address, word(Memory.Size), Bits, OfValue});
  } else if (Operand) {
    tree Site = accessSite(Statement, Facts),
         IsPassed = isPassed(At, Site, Address, word(0));
    tree Both =
        At.call("gcc_load", {Site, Memory.From.Base, Address}, pairType());
    Allowed = At.part(Both, REALPART_EXPR);
    Loaded = At.part(Both, IMAGPART_EXPR);
    planBypass({IsPassed,
                SSA_NAME_DEF_STMT(Both),
                At.last(),
                {{Allowed, Address}, {Loaded, word(0)}}});
  } else {
    tree Site = accessSite(Statement, Facts),
         IsPassed = Facts.Flags & gcc::IsLocal
                        ? isPassed(At, Site, Address, OfValue)
                        : nullptr;
    Allowed =
        At.call("gcc_store", {Site, Memory.From.Base, Address, Bits, OfValue},
                wordType());
    if (IsPassed)
      planBypass({IsPassed, At.last(), At.last()});
  }
  if (Token)
    At.add(gimple_build_assign(Token, Loaded));
  if (Allowed && !(Facts.Flags & gcc::IsLocal)) {
    gimple_set_op(
        Statement, Operand,
        movedBy(At, Object,
                At.value(build2(MINUS_EXPR, wordType(), Allowed, Address))));
    update_stmt(Statement);
  }
}

/// A copy from memory to memory takes its unset bytes along.
void AccessChecker::followCopy(gimple *Statement) {
  const auto Into = referenceOf(gimple_assign_lhs(Statement), InKernel),
             From = referenceOf(gimple_assign_rhs1(Statement), InKernel);
  if (Into && From)
    noteCopy(Statement, Into->Address, From->Address, word(From->Size),
             InKernel);
}

void AccessChecker::run() {
  std::vector<gcall *> Calls;
  std::vector<gimple *> Copies;
  std::vector<int> Order(n_basic_blocks_for_fn(&Code));
  Order.resize(pre_and_rev_post_order_compute(nullptr, Order.data(), false));
  for (const int Index : Order)
    for (gimple_stmt_iterator At =
             gsi_start_bb(BASIC_BLOCK_FOR_FN(&Code, Index));
         !gsi_end_p(At); gsi_next(&At)) {
      gimple *Statement = gsi_stmt(At);
      if (gimple_assign_single_p(Statement) && !gimple_clobber_p(Statement)) {
        collect(Statement, 1);
        collect(Statement, 0);
        if (gimple_assign_load_p(Statement) && gimple_store_p(Statement))
          Copies.push_back(Statement);
      } else if (auto *Call = dyn_cast<gcall *>(Statement);
                 Call && !(gimple_call_flags(Call) & ECF_RETURNS_TWICE)) {
        Calls.push_back(Call);
        if (gimple_call_internal_p(Call))
          continue;
        constexpr unsigned FirstArgument = 3;
        for (unsigned Operand = FirstArgument; Operand < gimple_num_ops(Call);
             ++Operand)
          collect(Call, Operand);
        collect(Call, 0);
      }
    }
  Unset.follow(Code, InKernel);
  for (const Access &Next : All)
    check(Next);
  for (gimple *Copy : Copies)
    followCopy(Copy);
  for (gcall *Call : Calls)
    checkCall(Call, InKernel, Unset);
}

} // namespace

void checkAccesses(function &Code) {
  AccessChecker(Code).run();
  makeBypasses();
  mark_virtual_operands_for_renaming(&Code);
  cgraph_edge::rebuild_edges();
}

} // namespace ompxray::plugin
