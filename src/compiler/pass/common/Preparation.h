// Keeps the optimizer from blurring what the program itself does.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

bool isForDevice(const llvm::Module &Unit);

bool isProgramsOwn(const llvm::Function &Code);

/// What the compiler writes to combine the private copies of a reduction.
bool isReductionHelper(const llvm::Function &Code);

/// Before optimization: forbids loads that the source would not have made, and
/// exempts the code of the compiler and its runtime, wherever it gets inlined.
void prepare(llvm::Module &Unit);

/// Lifts that ban, once the accesses have been chosen.
void finishPreparation(llvm::Module &Unit);

bool isFromFlang(const llvm::Module &Unit);

/// Without this, every pointer of an unoptimized function comes from a load,
/// and a struct's copy reads members that are never used.
void takeVariablesApart(llvm::Function &Code,
                        llvm::FunctionAnalysisManager &Facts);

/// A byte that is 1 if the function was rebuilt. Each caller has a weak 0, and
/// the function's own file replaces it.
llvm::GlobalVariable *rebuiltFlagOf(llvm::Function &Code);

/// ptxas refuses flang's for optimized code. Call it once the checks have their
/// source places.
void dropUnusableDebugInfo(llvm::Module &Unit);

/// For a function that is now mostly calls of checks, on which further passes
/// would spend much time for little.
void stopOptimizing(llvm::Function &Code);

} // namespace ompxray::pass
