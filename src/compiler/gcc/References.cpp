#include "compiler/gcc/References.h"

#include <alias.h>

namespace ompxray::plugin {
namespace {

/// Base is null where the way leads back to one of Seen.
Origin searchOrigin(tree Pointer, std::set<tree> &Seen) {
  if (TREE_CODE(Pointer) == ADDR_EXPR) {
    tree Object = get_base_address(TREE_OPERAND(Pointer, 0));
    if (Object && TREE_CODE(Object) == MEM_REF) {
      Origin Outer = searchOrigin(TREE_OPERAND(Object, 0), Seen);
      Outer.IsFixed = false;
      return Outer;
    }
    return {Object && DECL_P(Object) ? build_fold_addr_expr(Object) : Pointer};
  }
  if (TREE_CODE(Pointer) != SSA_NAME ||
      SSA_NAME_OCCURS_IN_ABNORMAL_PHI(Pointer))
    return {Pointer};
  gimple *Step = SSA_NAME_DEF_STMT(Pointer);
  if (auto *Join = dyn_cast<gphi *>(Step)) {
    if (!Seen.insert(Pointer).second)
      return {nullptr};
    Origin Common{nullptr, false, false};
    for (unsigned Index = 0; Index < gimple_phi_num_args(Join); ++Index) {
      const Origin Each = searchOrigin(gimple_phi_arg_def(Join, Index), Seen);
      if (Each.Base && Common.Base &&
          !operand_equal_p(Each.Base, Common.Base, 0))
        return {Pointer, true, false};
      Common = {Each.Base ? Each.Base : Common.Base,
                Common.IsDerived || Each.IsDerived, false};
    }
    return Common;
  }
  if (!is_gimple_assign(Step) || gimple_assign_load_p(Step))
    return {Pointer, true};
  const tree_code Code = gimple_assign_rhs_code(Step);
  tree First = gimple_assign_rhs1(Step);
  if (!POINTER_TYPE_P(TREE_TYPE(First)) ||
      !(Code == POINTER_PLUS_EXPR || CONVERT_EXPR_CODE_P(Code) ||
        gimple_assign_single_p(Step)))
    return {Pointer, true, false};
  Origin Inner = searchOrigin(First, Seen);
  Inner.IsFixed &= Code != POINTER_PLUS_EXPR ||
                   TREE_CODE(gimple_assign_rhs2(Step)) == INTEGER_CST;
  return Inner;
}

/// What an outlined region is given is the runtime's own memory.
bool isRegionsRecord(tree Pointer) {
  tree Declared =
      TREE_CODE(Pointer) == SSA_NAME ? SSA_NAME_VAR(Pointer) : nullptr;
  return Declared && nameOfDeclaration(Declared) == ".omp_data_i";
}

bool isChecked(tree Variable, bool InKernel) {
  if ((!VAR_P(Variable) && TREE_CODE(Variable) != PARM_DECL) ||
      TREE_READONLY(Variable) ||
      (VAR_P(Variable) && DECL_HARD_REGISTER(Variable)))
    return false;
  if (is_global_var(Variable))
    return !DECL_ARTIFICIAL(Variable);
  // Fortran passes the value of an expression in a temporary.
  return !isDescriptor(TREE_TYPE(Variable)) && !is_gimple_reg(Variable) &&
         (TREE_CODE(TREE_TYPE(Variable)) == ARRAY_TYPE ||
          (isFortran() && isNumber(TREE_TYPE(Variable))) ||
          isHostAssociation(Variable) || !DECL_ARTIFICIAL(Variable)) &&
         (TREE_ADDRESSABLE(Variable) ||
          (InKernel && TREE_CODE(TREE_TYPE(Variable)) == ARRAY_TYPE));
}

} // namespace

std::uint64_t Origin::flags() const {
  tree Variable = variable();
  return Variable && DECL_P(Variable)
             ? is_global_var(Variable) ? std::uint64_t{layout::BaseIsGlobal}
                                       : gcc::IsLocal
         : IsDerived ? layout::BaseIsDerived
                     : 0;
}

Origin originOf(tree Pointer) {
  std::set<tree> Seen;
  const Origin Found = searchOrigin(Pointer, Seen);
  return Found.Base ? Found : Origin{Pointer, true, false};
}

std::optional<Reference> referenceOf(tree Operand, bool InKernel) {
  if (!REFERENCE_CLASS_P(Operand) && !DECL_P(Operand))
    return std::nullopt;
  poly_int64 BitCount, FirstBit;
  tree Offset = nullptr;
  machine_mode Mode{};
  int IsUnsigned = 0, IsReversed = 0, IsVolatile = 0;
  tree Object =
      get_inner_reference(Operand, &BitCount, &FirstBit, &Offset, &Mode,
                          &IsUnsigned, &IsReversed, &IsVolatile);
  HOST_WIDE_INT Bits = 0, First = 0;
  if (!BitCount.is_constant(&Bits) || !FirstBit.is_constant(&First) ||
      Bits <= 0 || (!DECL_P(Object) && TREE_CODE(Object) != MEM_REF) ||
      TYPE_ADDR_SPACE(TREE_TYPE(Object)))
    return std::nullopt;
  if (DECL_P(Object) && !isChecked(Object, InKernel))
    return std::nullopt;
  if (DECL_P(Object))
    TREE_ADDRESSABLE(Object) = 1;
  Origin From = originOf(DECL_P(Object) ? build_fold_addr_expr(Object)
                                        : TREE_OPERAND(Object, 0));
  if (tree Variable = From.variable();
      isRegionsRecord(From.Base) ||
      (Variable && !isChecked(Variable, InKernel)) ||
      (TREE_CODE(From.Base) == SSA_NAME &&
       SSA_NAME_OCCURS_IN_ABNORMAL_PHI(From.Base)))
    return std::nullopt;
  From.IsFixed &= !Offset;
  tree Address = fold_build_pointer_plus_hwi(
      fold_convert(ptr_type_node, build_fold_addr_expr(Object)), First >> 3);
  return Reference{Offset ? fold_build_pointer_plus(Address, Offset) : Address,
                   static_cast<std::uint64_t>((First & 7) + Bits + 7) / 8, From,
                   ((First | Bits) & 7) != 0};
}

tree movedBy(Inserter &At, tree Operand, tree Distance) {
  tree Moved = unshare_expr(Operand), *Object = &Moved;
  while (handled_component_p(*Object))
    Object = &TREE_OPERAND(*Object, 0);
  // Through a number, so that the optimizer takes it for no part of the old
  // object.
  tree Address = At.value(fold_convert(
      ptr_type_node,
      At.value(build2(PLUS_EXPR, wordType(),
                      At.asWord(build_fold_addr_expr(*Object)), Distance))));
  tree New = build2(MEM_REF, TREE_TYPE(*Object), Address,
                    build_int_cst(reference_alias_ptr_type(*Object), 0));
  TREE_THIS_VOLATILE(New) = TREE_THIS_VOLATILE(*Object);
  TREE_SIDE_EFFECTS(New) = TREE_SIDE_EFFECTS(*Object);
  TREE_THIS_NOTRAP(New) = 1;
  *Object = New;
  return Moved;
}

} // namespace ompxray::plugin
