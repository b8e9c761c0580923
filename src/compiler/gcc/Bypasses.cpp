#include "compiler/gcc/Bypasses.h"

namespace ompxray::plugin {
namespace {

/// Of the current function.
std::vector<Bypass> PlannedBypasses;

void make(const Bypass &Planned) {
  gimple_stmt_iterator Previous = gsi_for_stmt(Planned.First);
  gsi_prev(&Previous);
  edge In = split_block(gimple_bb(Planned.First), gsi_stmt(Previous));
  edge Out = split_block(In->dest, Planned.Last);
  gimple_stmt_iterator End = gsi_last_bb(In->src);
  gsi_insert_after(&End,
                   gimple_build_cond(NE_EXPR, Planned.IsTaken,
                                     boolean_false_node, nullptr, nullptr),
                   GSI_NEW_STMT);
  In->flags = EDGE_FALSE_VALUE;
  edge Around = make_edge(In->src, Out->dest, EDGE_TRUE_VALUE);
  Around->probability = profile_probability::likely();
  In->probability = Around->probability.invert();
  In->dest->count = In->count();
  for (const auto &[Result, Otherwise] : Planned.Results) {
    gimple *Definition = SSA_NAME_DEF_STMT(Result);
    tree OfHook = make_ssa_name(TREE_TYPE(Result));
    gimple_set_lhs(Definition, OfHook);
    update_stmt(Definition);
    gphi *Join = create_phi_node(Result, Out->dest);
    add_phi_arg(Join, OfHook, Out, UNKNOWN_LOCATION);
    add_phi_arg(Join, Otherwise, Around, UNKNOWN_LOCATION);
  }
}

} // namespace

void planBypass(Bypass New) {
  // Without optimization, the larger code would gain little.
  if (optimize)
    PlannedBypasses.push_back(std::move(New));
}

void makeBypasses() {
  if (PlannedBypasses.empty())
    return;
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  std::ranges::for_each(std::exchange(PlannedBypasses, {}), make);
  if (current_loops)
    loops_state_set(LOOPS_NEED_FIXUP);
}

} // namespace ompxray::plugin
