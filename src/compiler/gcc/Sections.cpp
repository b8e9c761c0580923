#include "compiler/gcc/Sections.h"

#include "compiler/gcc/Emit.h"

namespace ompxray::plugin {
namespace {

bool isUpdate(const gomp_target &Directive) {
  return gimple_omp_target_kind(&Directive) == GF_OMP_TARGET_KIND_OACC_UPDATE ||
         gimple_omp_target_kind(&Directive) == GF_OMP_TARGET_KIND_UPDATE;
}

} // namespace

// gfortran describes a section in a temporary, and computes its size from that.
void announceSections(gimple_seq *Body) {
  std::map<tree, tree> DescriptorOf;
  forEachStatement(Body, [&](gimple_stmt_iterator &At) {
    gimple *Statement = gsi_stmt(At);
    for (unsigned Index = 1;
         is_gimple_assign(Statement) && Index < gimple_num_ops(Statement);
         ++Index) {
      tree Base = get_base_address(gimple_op(Statement, Index));
      if (Base && VAR_P(Base) && isDescriptor(TREE_TYPE(Base)) &&
          nameOfDeclaration(Base).starts_with("parm."))
        DescriptorOf[gimple_assign_lhs(Statement)] = Base;
      else if (DescriptorOf.contains(Base))
        DescriptorOf[gimple_assign_lhs(Statement)] = DescriptorOf[Base];
    }
    auto *Directive = dyn_cast<gomp_target *>(Statement);
    for (tree Clause = Directive && isUpdate(*Directive)
                           ? gimple_omp_target_clauses(Directive)
                           : nullptr;
         Clause; Clause = OMP_CLAUSE_CHAIN(Clause)) {
      const omp_clause_code Code = OMP_CLAUSE_CODE(Clause);
      if ((Code != OMP_CLAUSE_MAP && Code != OMP_CLAUSE_TO &&
           Code != OMP_CLAUSE_FROM) ||
          !DescriptorOf.contains(OMP_CLAUSE_SIZE(Clause)))
        continue;
      tree Descriptor = DescriptorOf[OMP_CLAUSE_SIZE(Clause)];
      TREE_ADDRESSABLE(Descriptor) = 1;
      gsi_insert_before(&At,
                        hookCall("gcc_section",
                                 {build_fold_addr_expr(Descriptor)},
                                 gimple_location(Statement)),
                        GSI_SAME_STMT);
    }
    return true;
  });
}

} // namespace ompxray::plugin
