// Passes the values that quiet code lacks from one segment's checked version to
// another's through the stack, so that they take no registers in between.
//
// The frame is not even written before the first value that differs from its
// constant. From then on, the function's call runs only checked versions.
#pragma once

#include "compiler/pass/device/Segments.h"
#include "compiler/pass/sections/DeviceRuntime.h"

namespace ompxray::pass {

class TokenFrame {
public:
  TokenFrame(llvm::Function &Code, const QuietValues &Quiet);

  llvm::Value *isInUse(llvm::IRBuilder<> &At) const {
    return At.CreateLoad(At.getInt1Ty(), InUse);
  }

  /// The blocks of a segment's checked version.
  struct Region {
    llvm::SmallVector<llvm::BasicBlock *> Blocks;
    llvm::Instruction *End;
  };
  /// Once each segment has both versions, and a region.
  void connect(llvm::ArrayRef<Segment> Segments, llvm::ArrayRef<Region> Regions,
               DeviceRuntime &Runtime);

private:
  /// A place in the frame, in words.
  struct Slot {
    unsigned First, Count;
  };

  Slot takeSlot(llvm::Type *For, bool MayBeShared);
  llvm::Value *addressOf(llvm::IRBuilder<> &At, Slot Place) const;
  void fetch(llvm::Use &OfValue, Slot From) const;
  void keep(llvm::ArrayRef<std::pair<llvm::Instruction *, Slot>> Values,
            llvm::Instruction *Before, DeviceRuntime &Runtime) const;

  const QuietValues &Quiet;
  llvm::AllocaInst *InUse, *Frame;
  unsigned Words = 0;
  std::vector<Slot> Free;
};

} // namespace ompxray::pass
