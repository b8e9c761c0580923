// Reads flang's host version of a target region, which is the same code as the
// kernel. Use it before the optimizer has run.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace ompxray::pass {

/// What a region does with one variable.
struct VariableUses {
  llvm::SmallVector<llvm::Instruction *> Writes;
  llvm::SmallVector<llvm::Instruction *> Loads;
  /// Also set if the address goes where it is not followed.
  bool HasOtherReads = false;
  /// It is a private copy that starts with the original's value.
  bool IsCopiedIn = false;

  bool isRead() const { return HasOtherReads || !Loads.empty(); }
  /// One of Writes that no read can follow in its iteration, or null.
  llvm::Instruction *unreadWrite() const;
};

/// Follows the address into the functions that flang outlines. With
/// HoldsDescriptor, the variable is the data of the descriptor there.
VariableUses usesOf(llvm::Value &Address, bool HoldsDescriptor = false);

/// A variable that a region is given.
struct Capture {
  llvm::Argument *Parameter;
  /// Null without debug information.
  const llvm::DILocalVariable *Declared;
  /// Of its first map item.
  unsigned Item;
  /// The host's address of it.
  llvm::Value *Original;
  /// Set if the kernel gets the variable by value.
  llvm::LoadInst *Passing;
};

/// A copy that a private or firstprivate clause asks for.
struct PrivateCopy {
  llvm::AllocaInst *Storage;
  const llvm::DILocalVariable *Declared;
};

struct HostRegion {
  llvm::Function *Fallback;
  llvm::CallBase *Launch;
  /// The constant arrays of the launch; Names is null without debug
  /// information.
  llvm::GlobalVariable *Types, *Names;
  std::vector<Capture> Captures;
  std::vector<PrivateCopy> Copies;

  /// The bytes that the launch maps of a variable's data. The values are null
  /// where that is not known.
  std::pair<llvm::Value *, llvm::Value *>
  sectionOf(const Capture &Variable) const;
};

/// Empty unless flang has compiled the unit.
std::vector<HostRegion> hostRegionsOf(llvm::Module &Unit);

} // namespace ompxray::pass
