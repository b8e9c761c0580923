// Brings the functions of device/Checks.cpp into a module, and calls them.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

namespace ompxray::pass {

/// The checks take pointers in the generic address space.
inline llvm::Value *asGeneric(llvm::IRBuilder<> &At, llvm::Value *Pointer) {
  return At.CreatePointerBitCastOrAddrSpaceCast(Pointer, At.getPtrTy());
}

class DeviceRuntime {
public:
  explicit DeviceRuntime(llvm::Module &Unit) : Unit(Unit) {}

  /// Calls __ompxray_<Name>. An inlined call is fast where all is well.
  enum Placement : bool { OutOfLine, Inlined };
  llvm::Value *call(llvm::IRBuilder<> &At, llvm::StringRef Name,
                    llvm::Type *Result, llvm::ArrayRef<llvm::Value *> Arguments,
                    Placement How);

  /// After the last call. Returns the added functions that are still called. A
  /// failure becomes a compiler error.
  std::vector<llvm::Function *> link();

private:
  llvm::Module &Unit;
  std::vector<llvm::CallInst *> ToInline;
  llvm::SetVector<llvm::Function *> Callers;
};

} // namespace ompxray::pass
