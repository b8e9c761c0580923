// The memory accesses and calls of a function.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace ompxray::pass {

struct Access {
  llvm::Instruction *By;
  llvm::Use *Pointer;
  /// In bytes; a constant unless it is the length of a memcpy or memset.
  llvm::Value *Size;
  llvm::Align Alignment;
  bool Reads, Writes;

  /// 0 if it is not constant.
  uint64_t fixedSize() const {
    const auto *Fixed = llvm::dyn_cast<llvm::ConstantInt>(Size);
    return Fixed ? Fixed->getZExtValue() : 0;
  }
};

struct Operations {
  /// In program order within a block; a memcpy's read precedes its write.
  std::vector<Access> Accesses;
  /// Indirect, or of a function that is defined elsewhere and is no part of the
  /// OpenMP runtime.
  std::vector<llvm::CallBase *> Calls;
  /// Where a pointer is stored, passed or returned.
  std::vector<llvm::Use *> Escapes;
};

/// Leaves out what prepare() exempted.
Operations operationsOf(llvm::Function &Code);

/// The one pointer that Address is computed from, unless it is null; or else
/// the point where several meet.
llvm::Value *baseOf(llvm::Value *Address);

/// What a store or a memset writes, if that is a constant; or else null.
const llvm::Constant *constantStoredBy(const llvm::Instruction &Step);

/// Whether a load only serves to store back a changed part, as for a bit-field.
bool isPartialUpdate(const llvm::LoadInst &Load);

/// Whether its user only moves a value elsewhere in memory, or to another
/// function as part of a struct.
bool isCopy(const llvm::Use &OfValue);

/// Checks touch more memory than the optimizer has concluded.
void forgetMemoryEffects(llvm::Module &Unit);

} // namespace ompxray::pass
