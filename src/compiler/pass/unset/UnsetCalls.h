// Which arguments reach which function, and under which keys their tokens go.
#pragma once

#include <llvm/IR/Instructions.h>

namespace ompxray::pass {

/// A region's body first gets two thread numbers.
inline constexpr unsigned FirstCapture = 2;

struct Handover {
  /// Null if it is not known.
  llvm::Function *Callee = nullptr;
  /// The runtime calls it, on other threads too.
  bool IsRegion = false;
  /// By the numbers of the callee's parameters.
  llvm::SmallVector<std::pair<unsigned, llvm::Value *>> Arguments;
};

/// For a call that starts a region, that of the region's body.
Handover handoverOf(llvm::CallBase &Call);

/// Before optimization. LLVM 19 inlines a GPU's call for a region even into
/// unoptimized code, where handoverOf() would no longer find it.
void keepRegionCalls(llvm::Module &Unit);

/// For the 8 bytes from Offset on of a parameter, or with none, of the result.
/// Callee is null for a call through a pointer.
uint64_t keyOf(const llvm::Function *Callee, std::optional<unsigned> Parameter,
               uint64_t Offset);

} // namespace ompxray::pass
