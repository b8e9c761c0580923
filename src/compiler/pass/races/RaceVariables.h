// The local variables that the threads of a region may share.
#pragma once

#include "compiler/pass/common/Sources.h"

namespace ompxray::pass {

/// Keeps the by-value scalars that a combined construct assigns in memory. Call
/// it while the twin's variables are still whole.
void keepByValueScalars(llvm::Function &Twin);

/// The name of the scalar that such an access is to; else empty.
llvm::StringRef byValueNameOf(const llvm::Instruction &Access);

/// Keeps each access to a shared scalar that a region assigns. The optimizer
/// would leave only the last store, which may be the same for all threads.
void keepSharedScalars(llvm::Function &Twin);

/// For such an access, the name of the scalar, if it is known; else empty.
llvm::StringRef sharedNameOf(const llvm::Instruction &Access);

/// flang gives the counter of a simd loop its last value in the shared
/// variable, which programs do not mean as a write.
bool isFinalValueOfCounter(const llvm::Instruction &Access);

/// Tells the library what the twin allocates and frees.
void announceHeapBlocks(llvm::Function &Twin);

/// Tells the library the names of the variables in the twins that start
/// regions.
void announceLocals(llvm::ArrayRef<llvm::Function *> Twins,
                    SourceTable &Sources);

} // namespace ompxray::pass
