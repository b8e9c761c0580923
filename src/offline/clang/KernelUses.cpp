#include "KernelUses.h"

#include <map>
#include <set>

namespace ompxray::outline {
namespace {

const Stmt *onlyStatementOf(const Stmt *Block) {
  const auto *Braces = dyn_cast<CompoundStmt>(Block);
  return Braces && Braces->size() == 1 ? Braces->body_front() : Block;
}

/// The arrays whose element i each iteration of a loop `for (...; ...; ++i)`
/// assigns.
std::set<std::string> filledBy(const Stmt &Body) {
  const auto *Loop = dyn_cast<ForStmt>(onlyStatementOf(&Body));
  const auto *Step =
      Loop ? dyn_cast_or_null<UnaryOperator>(Loop->getInc()) : nullptr;
  if (!Step || !Step->isIncrementOp() || anyWithin(*Loop, [](const Stmt &Part) {
        return isa<ContinueStmt, BreakStmt, GotoStmt>(Part);
      }))
    return {};
  std::set<std::string> Filled;
  for (const Stmt *Part : isa<CompoundStmt>(Loop->getBody())
                              ? partsOf(*Loop->getBody())
                              : SmallVector<const Stmt *>{Loop->getBody()})
    if (const auto *Both = dyn_cast<BinaryOperator>(Part);
        Both && Both->getOpcode() == BO_Assign)
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Both->getLHS());
          Element && pathOf(Element->getIdx()) == pathOf(Step->getSubExpr()))
        Filled.insert(pathOf(Element->getBase()));
  return Filled;
}

bool hasPointers(QualType Of) {
  const Type *Element = Of->getBaseElementTypeUnsafe();
  const RecordDecl *Struct = Element->getAsRecordDecl();
  return Element->isPointerType() || Element->isReferenceType() ||
         (Struct && llvm::any_of(Struct->fields(), [](const FieldDecl *Member) {
            return hasPointers(Member->getType());
          }));
}

/// How often a kernel names an array, and in which ways.
struct Mentions {
  const Expr *Value = nullptr;
  unsigned All = 0, Arrows = 0, Sweeps = 0, LoopsInSubscript = 0;
  /// One subscript or arrow is evaluated in every iteration.
  bool IsUnconditional = false;
};

/// Visits what every iteration evaluates.
void forEachUnconditional(const Stmt &Whole,
                          llvm::function_ref<void(const Stmt &)> Visit) {
  const auto *Both = dyn_cast<BinaryOperator>(&Whole);
  if (isa<IfStmt, SwitchStmt, WhileStmt, ConditionalOperator>(Whole) ||
      (Both && Both->isLogicalOp()))
    return;
  Visit(Whole);
  for (const Stmt *Part : partsOf(Whole))
    forEachUnconditional(*Part, Visit);
}

std::map<std::string, Mentions>
mentionsIn(const Spelling &Source, const Stmt &Body, const KernelLoops &Loops) {
  std::map<std::string, Mentions> Found;
  bool Jumps = false;
  forEachWithin(Body, [&](const Stmt &Step) {
    Jumps |= isa<ContinueStmt, BreakStmt, GotoStmt>(Step);
    if (const auto *Value = dyn_cast<Expr>(&Step);
        isa<DeclRefExpr, MemberExpr>(Step) && rootOf(Value) &&
        Source.elementSizeOf(Value->getType())) {
      Found[pathOf(Value)].Value = Value;
      ++Found[pathOf(Value)].All;
    }
    if (const auto *Member = dyn_cast<MemberExpr>(&Step);
        Member && Member->isArrow())
      ++Found[pathOf(Member->getBase())].Arrows;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Step)) {
      Mentions &Own = Found[pathOf(Element->getBase())];
      const unsigned Count = Loops.countIn(*Element->getIdx());
      Own.Sweeps += (!Own.LoopsInSubscript || Own.LoopsInSubscript == Count) &&
                    Loops.sweeps(*Element->getIdx(), Count);
      Own.LoopsInSubscript = std::max(Own.LoopsInSubscript, Count);
    }
  });
  forEachUnconditional(Body, [&](const Stmt &Step) {
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Step))
      Found[pathOf(Element->getBase())].IsUnconditional = !Jumps;
    if (const auto *Member = dyn_cast<MemberExpr>(&Step);
        Member && Member->isArrow())
      Found[pathOf(Member->getBase())].IsUnconditional = !Jumps;
  });
  std::erase_if(Found, [](const auto &Entry) { return !Entry.second.Value; });
  return Found;
}

} // namespace

json::Array arraysOf(const Spelling &Source, UseFinder &Storage,
                     const OMPExecutableDirective &Kernel,
                     const KernelLoops &Loops) {
  const Stmt &Body = *Kernel.getRawStmt();
  const std::set<std::string> Filled = filledBy(Body);
  json::Array Found;
  for (const auto &[Name, Seen] : mentionsIn(Source, Body, Loops)) {
    const QualType Of = Seen.Value->getType();
    const ArrayType *Array = Source.AST.getAsArrayType(Of);
    const QualType Element =
        Array ? Array->getElementType() : Of->getPointeeType();
    Found.push_back(json::Object{
        {"Name", Name},
        {"Storage", Storage.pointee(*Seen.Value)},
        {"ElementSize", Source.elementSizeOf(Of)},
        {"HasPointers", hasPointers(Element)},
        {"IsConstant", Element.isConstQualified()},
        {"IsOneStruct", Seen.Arrows == Seen.All},
        {"IsFilled", Filled.count(Name) != 0},
        {"LoopsInSubscript", Seen.LoopsInSubscript},
        {"IsSwept", (Seen.Sweeps == Seen.All || Seen.Arrows == Seen.All) &&
                        Seen.IsUnconditional}});
  }
  return Found;
}

} // namespace ompxray::outline
