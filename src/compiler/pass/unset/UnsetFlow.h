// Follows unset values through a function: from its loads, arguments and
// variables to its stores, calls and uses.
//
// Computing with an unset value is legal, and so is storing it. It is used only
// where it decides a branch or an address, or leaves the rebuilt code.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PassManager.h>

namespace ompxray::pass {

/// What differs between kernels and the host. Each has these functions, in
/// which a token is as device/Layout.h says, and Bits has a 1 for each unset
/// bit:
///
///   use(Token)                    reports it, unless it is 0
///   load(At, Size) -> Token       of the first 8 bytes that have any
///   store(At, Size, Origin, Bits, IsComputed)     after the store
///   update(At, Size, Token)       after an atomic update by an unset value
///   forget(At, Size)              the memory gets set values, or its life ends
///   copy(Into, IntoBits, From, FromBits, Origin, Size) -> Origin
///                                 after a memcpy; a side that is a private
///                                 variable has its bits in memory
///   pass(Key, Origin, Bits), take(Key) -> Token   across a call
class UnsetRuntime {
public:
  virtual ~UnsetRuntime() = default;

  virtual llvm::Value *call(llvm::IRBuilder<> &At, const llvm::Instruction &For,
                            llvm::StringRef Name, llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Arguments) = 0;
  /// False while neither store() nor pass() has left anything to find.
  virtual llvm::Value *isActive(llvm::IRBuilder<> &At) = 0;
  virtual llvm::Value *isRebuilt(llvm::IRBuilder<> &At,
                                 llvm::Value &Callee) = 0;

  enum class Memory : uint8_t {
    /// The checks of its accesses make tokens, and see stores.
    Checked,
    /// The memory needs calls of load() and forget() to make tokens and see
    /// stores.
    Unchecked,
    /// Nothing unset is looked for there.
    Ignored,
  };
  virtual Memory memoryAt(llvm::Value *Pointer) = 0;
  /// Whether the value leaves the rebuilt code with this store.
  virtual bool isUse(llvm::StoreInst &Store) = 0;
  /// Checked memory may get a word of which only some bytes are unset.
  virtual void notePartlyUnsetStore() {}
  /// Whether use(), store(), load() and forget() are called even where they
  /// have nothing to do.
  virtual bool avoidsBranches() = 0;
  /// Whether code that runs only for unset values will cost the rest nothing.
  virtual bool hasQuietVersions() { return false; }
};

/// For each checked load, a freeze of 0 right after it. Its check is to replace
/// that operand by the token.
using LoadTokens = llvm::MapVector<llvm::LoadInst *, llvm::Instruction *>;
void addTokenFor(llvm::LoadInst &Load, LoadTokens &Into);

/// The arguments that calls in a module may leave unset.
struct UnsetArguments {
  llvm::DenseSet<const llvm::Argument *> Passed;
  /// The functions whose calls have been seen.
  llvm::DenseSet<const llvm::Function *> Seen;
};

/// In this order, few functions need to ask for the tokens of their arguments.
std::vector<llvm::Function *>
callersFirst(llvm::ArrayRef<llvm::Function *> Functions);

/// Call it before any other check is added, or its operands would count as
/// used. Returns its loads from the shadows of variables.
std::vector<llvm::LoadInst *>
followUnsetValues(llvm::Function &Code, const LoadTokens &Loads,
                  UnsetRuntime &Runtime, UnsetArguments &Arguments,
                  llvm::FunctionAnalysisManager &Facts);

} // namespace ompxray::pass
