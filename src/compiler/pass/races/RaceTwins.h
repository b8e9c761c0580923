// Gives the functions of a CPU image their twins for the race check, so that
// the originals cost no more than before.
#pragma once

#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization. Twins call twins. Returns all of them.
std::vector<llvm::Function *> addRaceTwins(llvm::Module &Unit);

bool isRaceTwin(const llvm::Function &Code);

/// An empty function that counts as a twin, for calling Inner.
llvm::Function *addTwinAround(llvm::Function &Inner,
                              llvm::FunctionType *Signature);

/// Whether a call of Code from a twin stays among twins, or else tells the
/// library itself.
bool leadsToRaceTwin(const llvm::Function &Code);

/// After inlining: kernels, and functions that may be called from another file
/// or through a pointer, hand over to their twins when races are checked.
/// Functions that cannot do so tell the library that the rest is not followed.
void enterRaceTwins(llvm::Module &Unit);

} // namespace ompxray::pass
