// The bytes that an access touches over a whole run of its loop.
#pragma once

#include "compiler/pass/common/Accesses.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace ompxray::pass {

struct Sweep {
  const Access *Item;
  const llvm::SCEV *Address, *Begin, *Size;
  /// The access touches each of the Size bytes from Begin.
  bool IsDense;
};

/// Whether the loop has a preheader, and ends only at its latch.
bool runsToItsEnd(const llvm::Loop &Cycle);

/// For such a loop. Empty unless the address is fixed, or moves by a fixed
/// step. Assumed gets what that rests on, such as that an index does not wrap.
std::optional<Sweep> sweepOf(const Access &Item, const llvm::Loop &Cycle,
                             llvm::PredicatedScalarEvolution &Assumed,
                             const llvm::DominatorTree &Tree);

/// Adds a test of whether all that has been assumed is so.
llvm::Value *assumptionsHold(const llvm::PredicatedScalarEvolution &Assumed,
                             llvm::SCEVExpander &Expander,
                             llvm::Instruction *Before);

inline llvm::SCEVExpander expanderFor(llvm::ScalarEvolution &Values) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::SCEVExpander(Values, "ompxray");
#else
  return llvm::SCEVExpander(Values, Values.getDataLayout(), "ompxray");
#endif
}

} // namespace ompxray::pass
