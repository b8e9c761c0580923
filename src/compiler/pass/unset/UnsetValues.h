// Which bits of each value in a function are unset, and where they came from.
// The rules are those of MemorySanitizer: masks, shifts and choices keep track
// of single bits, a sum is spoilt from its lowest unset bit upwards, and other
// arithmetic spoils all of its result.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ValueHandle.h>

namespace ompxray::pass {

/// Such a function sets errno or has results in memory, which hides that it
/// only computes.
bool isMathFunction(const llvm::Function &Callee);

/// Whether values of this type are followed.
bool canBeUnset(llvm::Type *Of, const llvm::DataLayout &Layout);

/// The first of two tokens that is not 0, if any.
llvm::Value *eitherToken(llvm::IRBuilder<> &At, llvm::Value *Left,
                         llvm::Value *Right);

/// Add the sources, call spread(), ask, and call finish(). Code is added only
/// for what is asked, beside the value's definition.
class UnsetValues {
public:
  explicit UnsetValues(llvm::Function &Code)
      : Layout(Code.getDataLayout()),
        NoToken(llvm::IRBuilder<>(Code.getContext()).getInt64(0)) {}

  /// Tokens has one for each 8 bytes of the value. At is where they are all
  /// known. IsNumber says that a part cannot be unset alone.
  void addSource(llvm::Value &Source, llvm::ArrayRef<llvm::Value *> Tokens,
                 llvm::IRBuilder<> &At, bool IsNumber = false);
  /// Origin counts only if Bits is not 0, and is defined after it.
  void addSource(llvm::Value &Source, llvm::Instruction &Origin,
                 llvm::Value &Bits);
  /// Finds all that the sources so far can flow into.
  void spread();

  /// Whether a call only computes its result from its arguments.
  bool isComputation(const llvm::CallBase &Call) const;
  bool mayBeUnset(const llvm::Value *Any) const { return Known.contains(Any); }
  /// Whether arithmetic may lie between the value and its sources.
  bool mayBeComputed(const llvm::Value *Any) const {
    return Known.lookup(Any).IsComputed;
  }
  /// False if the origin can be other than 0 although all bits are set.
  bool hasExactOrigin(const llvm::Value *Any) const {
    return Known.lookup(Any).Unset != Extent::Unknown;
  }

  /// Whether masks or shifts may have left only some of its bytes unset.
  bool mayHaveSetBytes(const llvm::Value *Any) const;

  llvm::Value *originOf(llvm::Value *Any);
  /// An integer of the value's size, with a 1 for each unset bit.
  llvm::Value *bitsOf(llvm::Value *Any);
  /// As bitsOf(), but what it can, it computes only at that place.
  llvm::Value *bitsAt(llvm::IRBuilder<> &At, llvm::Value *Any);
  /// The origin if any bit is unset; else 0.
  llvm::Value *tokenOf(llvm::Value *Any);

  /// Completes the phis. Results so far may be replaced by simpler ones.
  void finish();

private:
  /// What an origin other than 0 says of the value's bits.
  enum class Extent : uint8_t { None, All, Some, Unknown };
  struct Shadow {
    Extent Unset = Extent::None;
    bool IsComputed = false, IsSource = false;
    llvm::Value *Origin = nullptr, *Bits = nullptr, *Token = nullptr;
    /// Of a source.
    llvm::SmallVector<llvm::Value *, 1> Tokens;
  };

  Extent extentOf(const llvm::Value *Any) const;
  Extent extentAfter(const llvm::Instruction &Step) const;
  llvm::IntegerType *bitsTypeOf(llvm::Type *Of) const;
  llvm::Instruction *placeFor(llvm::Value *Any);
  llvm::Value *allIf(llvm::IRBuilder<> &At, llvm::Value *Token, llvm::Type *Of);
  llvm::Value *buildOrigin(llvm::Instruction &Step);
  llvm::Value *originOfProduct(llvm::Instruction &Step);
  llvm::Value *buildBits(llvm::Instruction &Step);
  llvm::Value *bitsOfSource(llvm::Value &Source);
  llvm::Value *bitsOfChoice(llvm::SelectInst &Choice);
  llvm::Value *bitsOfLogic(llvm::Instruction &Step);
  llvm::Value *bitsOfComparison(llvm::ICmpInst &Compare);
  llvm::Value *bitsOfMember(llvm::Instruction &Step);
  llvm::Value *bitsOfLanes(llvm::Instruction &Step);

  const llvm::DataLayout &Layout;
  llvm::Constant *NoToken;
  llvm::DenseMap<const llvm::Value *, Shadow> Known;
  llvm::SmallVector<llvm::Value *> Changed;
  struct OpenPhi {
    llvm::PHINode *Own, *Program;
    bool HasBits;
  };
  std::vector<OpenPhi> Phis;
};

} // namespace ompxray::pass
