// The GCC plugin behind ompxray-cc. One build serves gcc, g++ and gfortran.
#include "compiler/gcc/Accesses.h"
#include "compiler/gcc/Directives.h"
#include "compiler/gcc/Emit.h"
#include "compiler/gcc/Loops.h"
#include "compiler/gcc/PrivateResults.h"
#include "compiler/gcc/Questions.h"
#include "compiler/gcc/Scalars.h"
#include "compiler/gcc/Unit.h"

#include <diagnostic-core.h>
#include <plugin-version.h>

namespace ompxray::plugin {
namespace {

class Step final : public gimple_opt_pass {
public:
  using Work = void(function &);

  /// With OnlyUnoptimized, it stands in for a step among the optimizations.
  Step(const char *Name, Work *Run, bool OnlyUnoptimized = false)
      : gimple_opt_pass(
            {GIMPLE_PASS, Name, OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0}, g),
        Run(Run), OnlyUnoptimized(OnlyUnoptimized) {}

  opt_pass *clone() override { return new Step(name, Run, OnlyUnoptimized); }
  bool gate(function *) override {
    return !seen_error() && !(OnlyUnoptimized && optimize);
  }
  unsigned execute(function *Code) override {
    Run(*Code);
    return gimple_in_ssa_p(Code) ? TODO_update_ssa : 0;
  }

private:
  Work *Run;
  bool OnlyUnoptimized;
};

void (*ParseFile)() = nullptr;

/// gfortran raises no event for a function's tree. After parsing, each front
/// end still has them all.
void parseAndAnnounce() {
  ParseFile();
  std::vector<tree> Functions;
  cgraph_node *Node = nullptr;
  FOR_EACH_FUNCTION(Node)
  if (DECL_SAVED_TREE(Node->decl) && !seen_error())
    Functions.push_back(Node->decl);
  std::ranges::for_each(Functions, announceAssignedScalars);
  std::ranges::for_each(Functions, announcePrivateResults);
  std::ranges::for_each(Functions, redirectDeviceQuestions);
}

void addSteps(const char *Plugin) {
  const auto Add = [Plugin](Step *New, const char *Beside,
                            pass_positioning_ops Side) {
    register_pass_info Where{New, Beside, 0, Side};
    register_callback(Plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &Where);
  };
  Add(new Step("ompxray_read",
               [](function &Code) {
                 readDirectives(Code);
                 markLoops(Code);
               }),
      "omplower", PASS_POS_INSERT_BEFORE);
  Add(new Step("ompxray_announce", announceDirectives), "omplower",
      PASS_POS_INSERT_AFTER);
  Add(new Step("ompxray", checkAccesses), "tsan", PASS_POS_INSERT_BEFORE);
  Add(new Step("ompxray_unoptimized", checkAccesses, true), "tsan0",
      PASS_POS_INSERT_BEFORE);
}

} // namespace
} // namespace ompxray::plugin

// NOLINTBEGIN(readability-identifier-naming): GCC looks for these names
[[gnu::visibility("default")]] int plugin_is_GPL_compatible;

[[gnu::visibility("default")]] int plugin_init(plugin_name_args *Own,
                                               plugin_gcc_version *Running) {
  using namespace ompxray::plugin;
  if (std::string_view(Running->basever) != gcc_version.basever) {
    error("ompxray was built for GCC %s, and this is %s; build ompxray again",
          gcc_version.basever, Running->basever);
    return 1;
  }
  addSteps(Own->base_name);
  register_callback(
      Own->base_name, PLUGIN_START_UNIT,
      [](void *, void *) { markFunctions(); }, nullptr);
  register_callback(
      Own->base_name, PLUGIN_ALL_IPA_PASSES_START,
      [](void *, void *) { registerUnit(); }, nullptr);
  register_callback(
      Own->base_name, PLUGIN_ALL_IPA_PASSES_END,
      [](void *, void *) { findKernelCode(); }, nullptr);
  register_callback(
      Own->base_name, PLUGIN_GGC_MARKING,
      [](void *, void *) { markHooksAsLive(); }, nullptr);
  ParseFile = std::exchange(lang_hooks.parse_file, parseAndAnnounce);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
