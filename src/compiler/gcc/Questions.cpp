#include "compiler/gcc/Questions.h"

#include "compiler/gcc/Emit.h"

namespace ompxray::plugin {

void redirectDeviceQuestions(tree Function) {
  forEachNode(DECL_SAVED_TREE(Function), [](tree &Node) {
    tree Callee =
        TREE_CODE(Node) == CALL_EXPR ? get_callee_fndecl(Node) : nullptr;
    const std::string Name = Callee ? nameOfDeclaration(Callee) : "";
    const char *Hook =
        Name == "acc_on_device_h" ? "gcc_on_device_at"
        : Name == "acc_on_device" || Name == "__builtin_acc_on_device"
            ? "gcc_on_device"
        : Name == "omp_is_initial_device" ? "gcc_on_host"
                                          : nullptr;
    if (!Hook)
      return true;
    std::vector<tree> Arguments;
    if (call_expr_nargs(Node))
      Arguments.push_back(CALL_EXPR_ARG(Node, 0));
    Node = fold_convert(TREE_TYPE(Node),
                        hookExpression(Hook, Arguments, EXPR_LOCATION(Node),
                                       integer_type_node));
    return false;
  });
}

} // namespace ompxray::plugin
