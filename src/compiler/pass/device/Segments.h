// Cuts a function with checks into segments: straight runs of code of which one
// test beforehand can tell whether they will run quietly.
#pragma once

#include "compiler/pass/device/QuietValues.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace ompxray::pass {

struct CheckedAccess {
  llvm::Instruction *By;
  /// Of __ompxray_check.
  llvm::CallInst *Check;
  uint64_t Size;
  bool Reads, Writes;

  llvm::Value *section() const { return Check->getArgOperand(0); }
  llvm::Value *address() const { return Check->getArgOperand(2); }
  llvm::Value *flags() const { return Check->getArgOperand(4); }
};
/// By their checks.
using CheckedAccesses = llvm::DenseMap<const llvm::Value *, CheckedAccess>;

/// All that its test needs is computed in front of it.
struct Segment {
  /// The bytes from Pointer + Begin up to Pointer + End.
  struct Span {
    llvm::Value *Section, *Pointer;
    bool IsRead;
    int64_t Begin, End;
    /// Of its first access.
    llvm::Value *Flags;
  };

  /// In order, without the code that QuietValues bypasses.
  llvm::SetVector<llvm::Instruction *> Steps;
  /// One for each read, and some that cover all the accesses.
  llvm::SmallVector<Span> Reads, Spans;
  llvm::SmallSetVector<llvm::Value *, 2> AssumedZero;
  bool AsksForNotes = false;
  /// The same for segments that no branch of the program parts.
  const llvm::BasicBlock *Stretch = nullptr;
};

/// Each step that has a constant is in one. A segment comes after those that
/// dominate it.
std::vector<Segment> segmentsOf(llvm::Function &Code, const CheckCode &Added,
                                const CheckedAccesses &Accesses,
                                const QuietValues &Quiet);

} // namespace ompxray::pass
