// Follows unset values through the variables that are private to a function.
#pragma once

#include "compiler/pass/unset/UnsetValues.h"

#include <llvm/ADT/MapVector.h>

namespace ompxray::pass {

/// A scalar's loads take on the shadows of the values that were stored. Any
/// other variable gets a shadow in memory, bit for bit, and one origin.
class UnsetVariables {
public:
  /// Until finish(), other instructions stand in for the loads of scalars.
  /// With GuardsShadows, a variable that starts set uses its shadow only once
  /// it has an origin.
  UnsetVariables(llvm::Function &Code, UnsetValues &Values, bool GuardsShadows);

  bool isPrivate(llvm::Value *Pointer) const;
  /// In place of UnsetValues::spread().
  void spread();

  // For a private variable. The first two are null if it is never unset.
  llvm::Value *bitsAt(llvm::IRBuilder<> &At, llvm::Value *Pointer);
  llvm::Value *originAt(llvm::IRBuilder<> &At, llvm::Value *Pointer);
  /// A token of 0 changes nothing.
  void addOrigin(llvm::IRBuilder<> &At, llvm::Value *Pointer,
                 llvm::Value *Token);
  /// For a store or a memset.
  void mirror(llvm::Instruction &Write, llvm::Value *Pointer);

  void finish();

  /// Those that give the unset bits of the program's loads.
  std::vector<llvm::LoadInst *> ShadowLoads;

private:
  struct Variable {
    llvm::SmallVector<llvm::Instruction *> Writes;
    llvm::SmallVector<llvm::LoadInst *> Loads;
    llvm::AllocaInst *Bits = nullptr, *Origin = nullptr;
    bool IsGuarded = false;
  };

  void standInForScalars(llvm::ArrayRef<llvm::AllocaInst *> Scalars);
  bool mayWriteUnset(llvm::Instruction &Write) const;
  llvm::Value *addShadowLoad(llvm::LoadInst &Load, bool IsGuarded,
                             llvm::IRBuilder<> &At);
  void addShadow(llvm::AllocaInst &Own, Variable &Into);

  llvm::Function &Code;
  UnsetValues &Values;
  bool GuardsShadows;
  llvm::MapVector<llvm::Value *, Variable> Variables;
  std::vector<std::pair<llvm::LoadInst *, llvm::Instruction *>> StandIns;
  std::vector<llvm::Instruction *> PhisOfStandIns;
};

} // namespace ompxray::pass
