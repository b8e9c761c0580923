// Calls that stand for what the source says of unset values, and that the
// optimizer would lose. None is left in the finished module.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace ompxray::pass {

enum class Mark : uint8_t {
  /// What a variable holds before it is set. The operand is a layout::Source.
  Unset,
  /// As Unset, for a variable that stays unset wherever its address goes.
  NeverSet,
  /// The mark's operand, counted as set.
  AsSet,
  /// Whether its operand is set.
  IsSet,
  /// A use of its operand.
  Use,
  /// A use of the memory that its two operands give, as address and size.
  UseMemory,
};

llvm::Value *addMark(llvm::IRBuilder<> &At, Mark Kind, llvm::Type *Result,
                     llvm::ArrayRef<llvm::Value *> Operands);
std::optional<Mark> markOf(const llvm::Value &Step);

/// Before optimization, in device code: marks the variables that may be read
/// before they are set, assignments to bit-fields, and what joins a reduction.
void addMarks(llvm::Module &Unit);

/// Whether a local variable is small, and all its accesses are in sight. Such a
/// variable can have a shadow beside it.
bool isPrivateToFunction(const llvm::AllocaInst &Variable);

/// Any other variable needs notes, which slow a kernel down and which a GPU's
/// threads would use up. So it starts as set, unless the code is for the CPU
/// device and not optimized, where no call is inlined.
void unmarkVisibleVariables(llvm::Function &Code);

void removeMarks(llvm::Module &Unit);

} // namespace ompxray::pass
