// Has the twins report their accesses.
#pragma once

#include "compiler/pass/common/Accesses.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

/// Before optimization: adds the twins of a CPU image, and marks what orders
/// their accesses.
void prepareRaceChecks(llvm::Module &Unit,
                       llvm::FunctionAnalysisManager &Facts);

/// Chooses its accesses before the access checks add theirs, and adds its hooks
/// afterwards, so that they see an access where it really goes.
class RaceInstrumenter {
public:
  explicit RaceInstrumenter(llvm::Module &Unit);
  void addHooks();

private:
  struct Planned {
    Access Item;
    llvm::Constant *Site;
    bool HasValue, MayBranch;
  };
  void plan(llvm::Function &Twin);

  llvm::Module &Unit;
  SourceTable Sources;
  std::vector<Planned> Plan;
  std::vector<llvm::CallBase *> Calls;
};

} // namespace ompxray::pass
