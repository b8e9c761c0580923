#include "compiler/pass/device/QuietVersions.h"

#include "Layout.h"
#include "compiler/pass/common/Processors.h"
#include "compiler/pass/device/LocalAddresses.h"
#include "compiler/pass/device/TokenFrame.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// A section is read anew for each segment, since a GPU's cache is cheaper than
/// its registers. Reads must end at the field that has the offset EndOfReads.
Value *areInside(IRBuilder<> &At, ArrayRef<Segment::Span> Spans,
                 size_t EndOfReads) {
  constexpr unsigned GlobalMemory = 1;
  const Module &Unit = *At.GetInsertBlock()->getModule();
  Type *InTable = At.getPtrTy(isForNvidia(Unit) ? GlobalMemory : 0);
  SmallDenseMap<std::pair<Value *, size_t>, Value *> Loaded;
  const auto Field = [&](Value *Section, size_t Offset) {
    Value *&Known = Loaded[{Section, Offset}];
    if (!Known)
      Known =
          At.CreateLoad(At.getInt64Ty(),
                        At.CreatePtrAdd(At.CreatePointerBitCastOrAddrSpaceCast(
                                            Section, InTable),
                                        At.getInt64(Offset)));
    return Known;
  };
  Value *All = At.getTrue();
  for (const auto &[Section, Pointer, IsRead, Begin, End, Flags] : Spans) {
    Value *Address = At.CreatePtrToInt(asGeneric(At, Pointer), At.getInt64Ty());
    Value *Lowest = Field(Section, offsetof(layout::Section, Begin)),
          *Limit = Field(Section,
                         IsRead ? EndOfReads : offsetof(layout::Section, End));
    All = At.CreateAnd(
        At.CreateICmpUGE(At.CreateAdd(Address, At.getInt64(Begin)), Lowest),
        All);
    All = At.CreateAnd(
        At.CreateICmpULT(At.CreateAdd(Address, At.getInt64(End - 1)), Limit),
        All);
  }
  return All;
}

class Versioner {
public:
  Versioner(const CheckedAccesses &Accesses, const QuietValues &Quiet,
            const TokenFrame &Frame, DeviceRuntime &Runtime,
            UnsetRuntime &Notes)
      : Accesses(Accesses), Quiet(Quiet), Frame(Frame), Runtime(Runtime),
        Notes(Notes) {}

  TokenFrame::Region addVersion(const Segment &Own);

private:
  using Copies = DenseMap<Value *, Value *>;

  Value *areAllSet(IRBuilder<> &At, const Segment &Own);
  void addTest(BasicBlock &Before, const Segment &Own, BasicBlock &Version,
               BasicBlock &Checked);
  Copies copySteps(IRBuilder<> &At, const Segment &Own);

  const CheckedAccesses &Accesses;
  const QuietValues &Quiet;
  const TokenFrame &Frame;
  DeviceRuntime &Runtime;
  UnsetRuntime &Notes;
  /// In a long function, that would take too long to compile.
  bool LooksAtStates = Accesses.size() <= 128;
};

Value *Versioner::areAllSet(IRBuilder<> &At, const Segment &Own) {
  Value *All = At.CreateNot(Frame.isInUse(At));
  for (Value *Assumed : Own.AssumedZero)
    All = At.CreateAnd(All, At.CreateIsNull(Assumed));
  return Own.AsksForNotes ? At.CreateAnd(All, At.CreateNot(Notes.isActive(At)))
                          : All;
}

void Versioner::addTest(BasicBlock &Before, const Segment &Own,
                        BasicBlock &Version, BasicBlock &Checked) {
  IRBuilder<> At(Before.getTerminator());
  Instruction *Old = Before.getTerminator();
  const auto NewBlock = [&] {
    return BasicBlock::Create(At.getContext(), "", Before.getParent(),
                              &Checked);
  };
  const auto Branch = [&At](Value *Test, BasicBlock *Usual, BasicBlock *Rare) {
    At.CreateCondBr(Test, Usual, Rare,
                    MDBuilder(At.getContext()).createLikelyBranchWeights());
  };
  Value *AreSet = areAllSet(At, Own);
  const auto ArePermitted = [&](size_t EndOfReads) {
    return At.CreateAnd(AreSet, areInside(At, Own.Spans, EndOfReads));
  };
  BasicBlock *Second =
      LooksAtStates && !Own.Reads.empty() ? NewBlock() : &Checked;
  Branch(ArePermitted(offsetof(layout::Section, QuietEnd)), &Version, Second);
  Old->eraseFromParent();
  if (Second == &Checked)
    return;

  // A section with bad units has good ones too, such as those that the kernel
  // has just written.
  BasicBlock *Third = NewBlock();
  At.SetInsertPoint(Second);
  Branch(ArePermitted(offsetof(layout::Section, End)), Third, &Checked);
  At.SetInsertPoint(Third);
  Value *AreGood = At.getInt32(1);
  for (const auto &[Section, Pointer, IsRead, Begin, End, Flags] : Own.Reads)
    AreGood = At.CreateAnd(AreGood,
                           Runtime.call(At, "is_good", At.getInt32Ty(),
                                        {Section,
                                         At.CreatePtrAdd(asGeneric(At, Pointer),
                                                         At.getInt64(Begin)),
                                         At.getInt64(End - Begin), Flags},
                                        DeviceRuntime::Inlined));
  Branch(At.CreateIsNotNull(AreGood), &Version, &Checked);
}

Versioner::Copies Versioner::copySteps(IRBuilder<> &At, const Segment &Own) {
  Copies Made;
  const auto CopyOf = [&](Value *Any) -> Value * {
    if (Constant *Known = Quiet.constantOf(Any))
      return Known;
    Value *Copy = Made.lookup(Any);
    return Copy ? Copy : Any;
  };
  for (Instruction *Step : Own.Steps) {
    At.SetCurrentDebugLocation(Step->getDebugLoc());
    if (const auto Access = Accesses.find(Step);
        Access != Accesses.end() && Access->second.Writes) {
      SmallVector<Value *> Arguments(Access->second.Check->args());
      transform(Arguments, Arguments.begin(), CopyOf);
      Runtime.call(At, "store", At.getVoidTy(), Arguments,
                   DeviceRuntime::Inlined);
    }
    if (Quiet.constantOf(Step) || Step->isTerminator())
      continue;
    Instruction *Copy = At.Insert(Step->clone());
    bool HasConstants = false;
    for (Use &Operand : Copy->operands()) {
      HasConstants |= Quiet.constantOf(Operand) != nullptr;
      Operand.set(CopyOf(Operand));
    }
    Value *Simple = HasConstants && !Copy->mayHaveSideEffects()
                        ? simplifyInstruction(Copy, Step->getDataLayout())
                        : nullptr;
    Made[Step] = Simple ? Simple : Copy;
    if (Simple)
      Copy->eraseFromParent();
  }
  return Made;
}

TokenFrame::Region Versioner::addVersion(const Segment &Own) {
  Instruction *First = Own.Steps.front(), *Last = Own.Steps.back();
  BasicBlock *Before = First->getParent(),
             *Checked = Before->splitBasicBlock(First);
  BasicBlock *End =
      Last->isTerminator() ? Quiet.blockAfter(*Last) : Last->getParent();
  BasicBlock *After = End->splitBasicBlock(
      Last->isTerminator() ? End->begin() : std::next(Last->getIterator()));
  TokenFrame::Region Result{blocksBetween(*Checked, *After),
                            End->getTerminator()};

  BasicBlock *Version = BasicBlock::Create(First->getContext(), "quiet",
                                           Before->getParent(), Checked);
  addTest(*Before, Own, *Version, *Checked);
  IRBuilder<> At(Version);
  const Copies Made = copySteps(At, Own);
  At.CreateBr(After);
  if (isForNvidia(*Before->getModule()))
    keepAddressesLocal(Result.Blocks);

  const SmallPtrSet<BasicBlock *, 8> Inside(Result.Blocks.begin(),
                                            Result.Blocks.end());
  const auto IsOutside = [&Inside](const Use &OfStep) {
    return !Inside.contains(cast<Instruction>(OfStep.getUser())->getParent());
  };
  At.SetInsertPoint(After, After->begin());
  for (Instruction *Step : Own.Steps)
    if (Made.contains(Step) && any_of(Step->uses(), IsOutside)) {
      PHINode *Either = At.CreatePHI(Step->getType(), 2);
      Step->replaceUsesWithIf(Either, IsOutside);
      Either->addIncoming(Made.at(Step), Version);
      Either->addIncoming(Step, End);
    }
  return Result;
}

} // namespace

void addQuietVersions(Function &Code, const CheckCode &Added,
                      const CheckedAccesses &Accesses, DeviceRuntime &Runtime,
                      UnsetRuntime &Notes) {
  if (Added.Questions.empty())
    return;
  const QuietValues Quiet(Code, Added);
  TokenFrame Frame(Code, Quiet);
  const std::vector<Segment> Segments =
      segmentsOf(Code, Added, Accesses, Quiet);
  // A test may use the values of an earlier segment, which that one replaces.
  Versioner Work(Accesses, Quiet, Frame, Runtime, Notes);
  std::vector<TokenFrame::Region> Regions(Segments.size());
  for (size_t Index = Segments.size(); Index-- != 0;)
    Regions[Index] = Work.addVersion(Segments[Index]);
  Frame.connect(Segments, Regions, Runtime);
}

} // namespace ompxray::pass
