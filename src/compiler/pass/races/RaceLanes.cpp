#include "compiler/pass/races/RaceLanes.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/races/RaceSteps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// clang's counter then starts at a bound that the runtime has set.
bool isSharedOut(const Loop &Around) {
  for (Instruction &Step : *Around.getHeader())
    if (Value *Counter = getLoadStorePointerOperand(&Step);
        Counter && Counter->getName().starts_with(".omp.iv"))
      return any_of(storesTo(*Counter), [](const StoreInst *Store) {
        return !isa<Constant, BinaryOperator>(Store->getValueOperand());
      });
  return false;
}

/// clang makes a function of the block of an `ordered simd`.
bool hasOrderedBlock(const Loop &Around) {
  return any_of(Around.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &Step) {
      return calleeNameOf(Step).starts_with("__captured_stmt");
    });
  });
}

bool isSimdLoop(const Loop &Around) {
  const StringRef Name = Around.getHeader()->getName();
  return (Name.starts_with("omp.inner.for.cond") ||
          Name.starts_with("omp_loop.header")) &&
         getBooleanLoopAttribute(&Around, "llvm.loop.vectorize.enable") &&
         Around.getLoopPredecessor() && !isSharedOut(Around) &&
         !hasOrderedBlock(Around);
}

/// 0 if the loop has no safelen. Only then are all its accesses called
/// parallel; with one, the width is no greater.
uint64_t safeLengthOf(const Loop &Around) {
  if (findOptionMDForLoop(&Around, "llvm.loop.parallel_accesses"))
    return 0;
  return getOptionalIntLoopAttribute(&Around, "llvm.loop.vectorize.width")
      .value_or(1);
}

} // namespace

void markLanes(Function &Twin) {
  using enum layout::RaceStep;
  const LoopInfo Loops{DominatorTree(Twin)};
  for (const Loop *Each : Loops.getLoopsInPreorder()) {
    if (!isSimdLoop(*Each))
      continue;
    IRBuilder<> At(Each->getLoopPredecessor()->getTerminator());
    addRaceStep(At, LanesBegin, At.getInt64(safeLengthOf(*Each)));
    At.SetInsertPoint(&*Each->getHeader()->getFirstInsertionPt());
    addRaceStep(At, Lane);
    SmallVector<BasicBlock *> Exits;
    Each->getUniqueExitBlocks(Exits);
    for (BasicBlock *Exit : Exits) {
      At.SetInsertPoint(&*Exit->getFirstInsertionPt());
      addRaceStep(At, LanesEnd);
    }
  }
}

} // namespace ompxray::pass
