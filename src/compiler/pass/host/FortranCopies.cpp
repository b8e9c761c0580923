#include "compiler/pass/host/FortranCopies.h"

#include "compiler/pass/common/Directives.h"
#include "compiler/pass/common/Sources.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace ompxray::pass {
namespace {

/// The step that joins the copies of a reduction clause.
bool joinsReduction(const Instruction *Write) {
  return Write->getParent()->getName().starts_with("reduce.");
}

/// Each iteration of a shared loop starts by storing its counter.
bool setsLoopCounter(const Instruction *Write) {
  const auto *Stored = isa<StoreInst>(Write)
                           ? dyn_cast<Instruction>(Write->getOperand(0))
                           : nullptr;
  return Stored && Stored->getParent() != Write->getParent() &&
         Stored->getParent()->getName().starts_with("omp_");
}

/// Of the construct that flang has outlined into Part.
unsigned directiveLineOf(const Function &Part) {
  const auto Fork = placeIn(*cast<CallBase>(Part.user_back()));
  return Fork && Fork->Line ? Fork->Line : Part.getSubprogram()->getLine();
}

bool isDescriptor(const Type &Of) {
  return Of.isStructTy() && cast<StructType>(Of).isLiteral() &&
         Of.getStructNumElements() >= 7 &&
         Of.getStructElementType(0)->isPointerTy();
}

} // namespace

std::vector<Assignment> announceByValueScalars(const HostRegion &Region) {
  SourceTable Sources(*Region.Fallback->getParent());
  std::vector<Assignment> All;
  for (const Capture &Scalar : Region.Captures) {
    if (!Scalar.Passing)
      continue;
    const VariableUses Uses = usesOf(*Scalar.Parameter);
    // Handing it to a region that ignores or assigns it is no use of its value.
    if (!Uses.isRead() || !Uses.Writes.empty()) {
      Scalar.Passing->setVolatile(true);
      Scalar.Passing->setNoSanitizeMetadata();
    }
    if (Uses.Writes.empty() || !Scalar.Declared)
      continue;
    const auto *Joining = find_if(Uses.Writes, joinsReduction);
    const bool IsReduced = Joining != Uses.Writes.end();
    All.push_back({Region.Fallback->getName(), Scalar.Declared->getName(),
                   IsReduced ? *Joining : Uses.Writes.back(), IsReduced});
    announcePrivateScalar(*Scalar.Passing, All.back(), Sources);
  }
  return All;
}

void announcePrivateResults(const HostRegion &Region) {
  Module &Unit = *Region.Fallback->getParent();
  SourceTable Sources(Unit);
  for (const auto &[Storage, Declared] : Region.Copies) {
    VariableUses Uses =
        usesOf(*Storage, isDescriptor(*Storage->getAllocatedType()));
    erase_if(Uses.Writes, setsLoopCounter);
    const auto Original =
        find_if(Region.Captures, [Declared](const Capture &Variable) {
          return Variable.Declared &&
                 Variable.Declared->getName() == Declared->getName();
        });
    const Instruction *Result = Uses.unreadWrite();
    const DILocation *Written = Result ? locationOf(*Result) : nullptr;
    if (!Written || Original == Region.Captures.end())
      continue;
    const auto [Begin, Size] = Region.sectionOf(*Original);
    if (!Begin || !Size)
      continue;
    IRBuilder<> At(Region.Launch->getNextNode());
    At.SetCurrentDebugLocation(Region.Launch->getDebugLoc());
    const SmallVector<Value *> Arguments{
        Begin,
        At.getInt64(0),
        Size,
        Sources.text(Declared->getName()),
        Sources.text(pathOf(*Written)),
        At.getInt64(directiveLineOf(*Storage->getFunction())),
        At.getInt64(Uses.IsCopiedIn),
        At.getInt64(Written->getLine()),
        At.getInt64(0)};
    At.CreateCall(Unit.getOrInsertFunction(
                      "ompxray_private_result",
                      FunctionType::get(At.getVoidTy(),
                                        map_to_vector(Arguments,
                                                      [](const Value *Given) {
                                                        return Given->getType();
                                                      }),
                                        false)),
                  Arguments)
        ->setDoesNotThrow();
  }
}

} // namespace ompxray::pass
