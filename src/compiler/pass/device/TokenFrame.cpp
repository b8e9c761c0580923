#include "compiler/pass/device/TokenFrame.h"

#include "compiler/pass/common/Accesses.h"

#include <map>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// Where the value must be there.
Instruction *placeOf(const Use &OfValue) {
  auto *By = cast<Instruction>(OfValue.getUser());
  auto *Phi = dyn_cast<PHINode>(By);
  return Phi ? Phi->getIncomingBlock(OfValue)->getTerminator() : By;
}

Type *integerFor(Type *Of) {
  return IntegerType::get(Of->getContext(), Of->getPrimitiveSizeInBits());
}

} // namespace

TokenFrame::TokenFrame(Function &Code, const QuietValues &Quiet)
    : Quiet(Quiet) {
  IRBuilder<> At(&Code.front().front());
  InUse = At.CreateAlloca(At.getInt1Ty());
  Frame = At.CreateAlloca(At.getInt64Ty());
  At.SetInsertPoint(Code.front().getFirstNonPHIOrDbgOrAlloca());
  At.CreateStore(At.getFalse(), InUse);
}

TokenFrame::Slot TokenFrame::takeSlot(Type *For, bool MayBeShared) {
  const unsigned Count = divideCeil(For->getPrimitiveSizeInBits(), 64);
  const auto Fit =
      find_if(Free, [Count](Slot Place) { return Place.Count == Count; });
  if (!MayBeShared || Fit == Free.end())
    return {std::exchange(Words, Words + Count), Count};
  const Slot Found = *Fit;
  Free.erase(Fit);
  return Found;
}

Value *TokenFrame::addressOf(IRBuilder<> &At, Slot Place) const {
  return At.CreateConstGEP1_32(At.getInt64Ty(), Frame, Place.First);
}

// A slot holds the difference from the constant, so that all start as 0. It is
// volatile, or the optimizer would put it back into registers.
void TokenFrame::fetch(Use &OfValue, Slot From) const {
  IRBuilder<> At(placeOf(OfValue));
  Type *Of = OfValue->getType();
  Constant *Usual = Quiet.constantOf(OfValue);
  Value *Kept =
      At.CreateBitCast(At.CreateAlignedLoad(integerFor(Of), addressOf(At, From),
                                            Frame->getAlign(), true),
                       Of);
  Value *Fetched =
      At.CreateSelect(isInUse(At), At.CreateXor(Kept, Usual), Usual);
  if (auto *Phi = dyn_cast<PHINode>(OfValue.getUser()))
    Phi->setIncomingValueForBlock(Phi->getIncomingBlock(OfValue), Fetched);
  else
    OfValue.set(Fetched);
}

void TokenFrame::keep(ArrayRef<std::pair<Instruction *, Slot>> Values,
                      Instruction *Before, DeviceRuntime &Runtime) const {
  IRBuilder<> At(Before);
  SmallVector<Value *> Differences;
  Value *IsNeeded = isInUse(At);
  for (const auto &[Each, Place] : Values) {
    Differences.push_back(
        At.CreateBitCast(At.CreateXor(Each, Quiet.constantOf(Each)),
                         integerFor(Each->getType())));
    IsNeeded = At.CreateOr(IsNeeded, At.CreateIsNotNull(Differences.back()));
  }
  At.SetInsertPoint(rarely(IsNeeded, Before));
  Runtime.call(At, "open_frame", At.getVoidTy(),
               {At.CreateZExt(isInUse(At), At.getInt32Ty()),
                asGeneric(At, Frame), At.getInt32(Words)},
               DeviceRuntime::OutOfLine);
  At.CreateStore(At.getTrue(), InUse);
  for (const auto &[Kept, Difference] : zip(Values, Differences))
    At.CreateAlignedStore(Difference, addressOf(At, Kept.second),
                          Frame->getAlign(), true);
}

void TokenFrame::connect(ArrayRef<Segment> Segments, ArrayRef<Region> Regions,
                         DeviceRuntime &Runtime) {
  constexpr size_t Nowhere = ~size_t{0};
  DenseMap<const BasicBlock *, size_t> Indices;
  for (const auto &[Index, Own] : enumerate(Regions))
    for (const BasicBlock *Block : Own.Blocks)
      Indices[Block] = Index;
  const auto SegmentOf = [&](const Use &OfValue) {
    const auto Found = Indices.find(placeOf(OfValue)->getParent());
    return Found == Indices.end() ? Nowhere : Found->second;
  };

  std::vector<SmallVector<std::pair<Instruction *, Slot>>> Kept(Regions.size());
  MapVector<PHINode *, Slot> OfPhis;
  // By the segment that uses them last.
  std::multimap<size_t, Slot> Shared;
  for (size_t Index = 0; Index < Segments.size(); ++Index) {
    while (const auto Ended = Shared.extract(Index))
      Free.push_back(Ended.mapped());
    for (Instruction *Step : Segments[Index].Steps) {
      SmallVector<Use *> Later;
      size_t LastUser = 0;
      for (Use &OfStep : Step->uses())
        if (const size_t User = SegmentOf(OfStep);
            Quiet.constantOf(Step) && User != Index) {
          Later.push_back(&OfStep);
          const bool IsNear = User != Nowhere &&
                              Segments[User].Stretch == Segments[Index].Stretch;
          LastUser = std::max(LastUser, IsNear ? User : Nowhere);
        }
      if (Later.empty())
        continue;
      if (auto *Phi = dyn_cast<PHINode>(Later.front()->getUser());
          Phi && Quiet.constantOf(Phi)) {
        if (!OfPhis.contains(Phi))
          OfPhis[Phi] = takeSlot(Phi->getType(), false);
        Kept[Index].emplace_back(Step, OfPhis[Phi]);
        continue;
      }
      const Slot Place = takeSlot(Step->getType(), LastUser != Nowhere);
      Shared.emplace(LastUser, Place);
      Kept[Index].emplace_back(Step, Place);
      for (Use *OfStep : Later)
        if (OfStep->get() == Step)
          fetch(*OfStep, Place);
    }
  }
  for (const auto &[Phi, Place] : OfPhis)
    fetch(*Phi->use_begin(), Place);
  Frame->setOperand(0, IRBuilder<>(Frame).getInt32(Words));
  for (const auto &[Values, Own] : zip(Kept, Regions))
    if (!Values.empty())
      keep(Values, Own.End, Runtime);
  for (const auto &[Phi, Place] : OfPhis)
    Phi->eraseFromParent();
}

} // namespace ompxray::pass
