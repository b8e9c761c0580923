// Keeps the checks from taking an NVIDIA GPU's registers, and with them the
// number of threads that it can run at a time.
//
// A kernel is given as many registers as the greediest function that it can
// call. PTX has no limit for a function, but ptxas holds an internal one to the
// limits of its callers. So a kernel with a low limit, which never runs, calls
// all the checks. The program's kernels get limits too, by what they needed
// before, since ptxas spends registers on code that seldom runs.
//
// ptxas applies no such limit below a function whose address is taken, and then
// refuses the file. Where that can happen, there is no limit.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// Before optimization: LLVM 19 caches limits by a function's address, and a
/// later one may take the address of one that was deleted.
void addLimitingKernel(llvm::Module &Unit);

/// The limiting kernel must get no checks, which would put them under its
/// limit.
bool isLimitingKernel(const llvm::Function &Code);

class RegisterLimits {
public:
  /// Before any check is added.
  explicit RegisterLimits(llvm::Module &Unit);

  void apply(llvm::ArrayRef<llvm::Function *> Checks);

private:
  llvm::Module &Unit;
  /// Null if there are to be no limits.
  llvm::Function *Limiting;
  bool CallsIndirectly;
  llvm::MapVector<llvm::Function *, unsigned> OfKernels;
};

} // namespace ompxray::pass
