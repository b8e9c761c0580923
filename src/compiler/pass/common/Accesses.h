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

  /// With branches at each access, its code for a CPU would take many times as
  /// long to compile. So its checks are plain calls.
  bool areMany() const { return Accesses.size() > 256; }
};

/// False for intrinsics, and for the functions of OpenMP's runtime and of ours.
bool isOutsideRuntime(const llvm::Function &Code);

/// Leaves out what prepare() exempted.
Operations operationsOf(llvm::Function &Code);

/// The one pointer that Address is computed from, unless it is null; or else
/// the point where several meet.
llvm::Value *baseOf(llvm::Value *Address);

/// What a store or a memset writes, if that is a constant; or else null.
const llvm::Constant *constantStoredBy(const llvm::Instruction &Step);

/// Whether a load only serves to store back a changed part, as for a bit-field.
bool isPartialUpdate(const llvm::LoadInst &Load);

/// Whether it is an atomic update whose old value goes unused.
bool isBlindUpdate(const llvm::Instruction &Step);

/// Whether its user only moves a value elsewhere in memory, or to another
/// function as part of a struct.
bool isCopy(const llvm::Use &OfValue);

/// Whether it calls the C library's memcpy, or one of its kin.
bool isMemoryCopy(const llvm::CallBase &Call);

/// A place that is reached only when the call has returned.
llvm::Instruction *afterReturnOf(llvm::CallBase &Call);

/// Returns the end of a new block that runs if Condition holds.
llvm::Instruction *rarely(llvm::Value *Condition, llvm::Instruction *Before);

/// Call it before the entry block is split. A variable that came after the
/// split would no longer be part of the frame.
void gatherVariables(llvm::Function &Code);

/// Checks touch more memory than the optimizer has concluded.
void forgetMemoryEffects(llvm::Module &Unit);

} // namespace ompxray::pass
