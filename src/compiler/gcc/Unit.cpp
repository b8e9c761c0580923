#include "compiler/gcc/Unit.h"

#include "compiler/gcc/Emit.h"

#include <target.h>

namespace ompxray::plugin {
namespace {

/// By their UIDs.
std::set<unsigned> KernelFunctions;

std::set<cgraph_node *> reachedFromKernels() {
  std::set<cgraph_node *> Reached;
  std::vector<cgraph_node *> Pending;
  const auto Reach = [&](cgraph_node *Function) {
    if (Function && Reached.insert(Function->ultimate_alias_target()).second)
      Pending.push_back(Function->ultimate_alias_target());
  };
  cgraph_node *Node = nullptr;
  FOR_EACH_DEFINED_FUNCTION(Node)
  if (!Node->inlined_to && (hasAttribute(Node->decl, "omp target entrypoint") ||
                            hasAttribute(Node->decl, "omp declare target")))
    Reach(Node);
  while (!Pending.empty()) {
    Node = Pending.back();
    Pending.pop_back();
    for (const cgraph_edge *Call = Node->callees; Call;
         Call = Call->next_callee)
      Reach(Call->callee);
    ipa_ref *Mention = nullptr;
    for (unsigned Index = 0; Node->iterate_reference(Index, Mention); ++Index)
      Reach(dyn_cast<cgraph_node *>(Mention->referred));
  }
  return Reached;
}

bool accessesBytes(cgraph_node &Function) {
  function *Code = Function.has_gimple_body_p()
                       ? DECL_STRUCT_FUNCTION(Function.decl)
                       : nullptr;
  if (!Code || !Code->cfg)
    return false;
  basic_block Block = nullptr;
  FOR_EACH_BB_FN(Block, Code)
  for (gimple_stmt_iterator At = gsi_start_bb(Block); !gsi_end_p(At);
       gsi_next(&At))
    if (gimple *Step = gsi_stmt(At);
        gimple_assign_single_p(Step)
            ? (REFERENCE_CLASS_P(gimple_assign_lhs(Step)) ||
               REFERENCE_CLASS_P(gimple_assign_rhs1(Step))) &&
                  int_size_in_bytes(TREE_TYPE(gimple_assign_lhs(Step))) %
                          layout::WordSize !=
                      0
            : is_gimple_call(Step) && gimple_call_fndecl(Step) &&
                  nameOfDeclaration(gimple_call_fndecl(Step)).find("mem") !=
                      std::string::npos)
      return true;
  return false;
}

/// The words of a gcc::DeclaredVariable for each. GCC's own table is emptied,
/// which tells the library that no variable is unknown to it.
std::vector<tree> takeDeclaredVariables() {
  std::vector<tree> Words;
  varpool_node *Node = nullptr;
  FOR_EACH_VARIABLE(Node)
  if (tree Variable = Node->decl;
      hasAttribute(Variable, "omp declare target") &&
      !hasAttribute(Variable, "omp declare target link") &&
      !DECL_EXTERNAL(Variable) && !DECL_ARTIFICIAL(Variable) &&
      !DECL_HAS_VALUE_EXPR_P(Variable) && !DECL_THREAD_LOCAL_P(Variable) &&
      int_size_in_bytes(TREE_TYPE(Variable)) > 0) {
    TREE_ADDRESSABLE(Variable) = 1;
    Words.insert(Words.end(), {build_fold_addr_expr(Variable),
                               word(int_size_in_bytes(TREE_TYPE(Variable))),
                               text(nameOfDeclaration(Variable))});
  }
  vec_safe_truncate(offload_vars, 0);
  return Words;
}

} // namespace

void registerUnit() {
  std::vector<tree> Variables = takeDeclaredVariables();
  cgraph_build_static_cdtor(
      'I',
      hookExpression(
          "gcc_unit",
          {word(gcc::Version),
           Variables.empty()
               ? null_pointer_node
               : staticWords(Variables.size(), [&](tree) { return Variables; }),
           word(Variables.size() * sizeof(void *) /
                sizeof(gcc::DeclaredVariable)),
           word(std::ranges::any_of(
               reachedFromKernels(),
               [](cgraph_node *Each) { return accessesBytes(*Each); }))},
          UNKNOWN_LOCATION),
      MAX_RESERVED_INIT_PRIORITY - 1);
  symtab->process_new_functions();
}

void findKernelCode() {
  for (const cgraph_node *Function : reachedFromKernels())
    if (!Function->inlined_to)
      KernelFunctions.insert(DECL_UID(Function->decl));
}

bool mayRunInKernel(tree Function) {
  return KernelFunctions.contains(DECL_UID(Function));
}

void markFunctions() {
  // The room is one "instruction" in front of the entry, which this hook fills.
  flag_patchable_function_entry = "1,1";
  targetm.asm_out.print_patchable_function_entry =
      [](FILE *Assembly, unsigned HOST_WIDE_INT, bool) {
        fprintf(Assembly, "\t.p2align 4\n\t.quad 0, %#" PRIx64 "\n",
                layout::RebuiltMark);
      };
}

} // namespace ompxray::plugin
