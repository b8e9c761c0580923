#include "VariableUse.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>

namespace ompxray::plugin {

using namespace clang;

namespace {

/// The operators of a class with no pointers, such as std::array, can only
/// refer to the object itself.
bool holdsItsElements(const ASTContext &AST, QualType Of) {
  Of = AST.getBaseElementType(Of);
  const RecordDecl *Record = Of->getAsRecordDecl();
  if (!Record)
    return !Of->isPointerType() && !Of->isReferenceType();
  const auto Holds = [&AST](QualType Inner) {
    return holdsItsElements(AST, Inner);
  };
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return llvm::all_of(
             Record->fields(),
             [&](const FieldDecl *Field) { return Holds(Field->getType()); }) &&
         (!Class || llvm::all_of(Class->bases(), [&](const auto &Base) {
           return Holds(Base.getType());
         }));
}

bool isFilledBy(const CallExpr &Call, const Expr &Argument) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Call.getNumArgs() && Call.getArg(0) == &Argument &&
         llvm::is_contained<unsigned>(
             {Builtin::BImemset, Builtin::BImemcpy, Builtin::BImemmove},
             Callee->getMemoryFunctionKind());
}

/// Follows a mention outwards, while the expression still designates or points
/// into the variable.
class DesignatorWalk {
public:
  DesignatorWalk(const ASTContext &AST, VariableUse &Use)
      : AST(AST), Use(Use) {}

  /// False, with Use.Does set, if Outer is what uses the storage.
  bool extendTo(const Expr &Outer);

private:
  using Kind = VariableUse::Kind;

  bool end(Kind Does) {
    Use.Does = Does;
    return false;
  }
  void narrow(std::uint64_t Offset, QualType To) {
    IsExact &= !To->isIncompleteType() && To->isConstantSizeType();
    if (IsExact)
      Use.Part = {Use.Part.Offset + Offset, sizeOf(To)};
  }
  std::uint64_t sizeOf(QualType Of) const {
    return AST.getTypeSizeInChars(Of).getQuantity();
  }
  bool extendToCast(const CastExpr &Cast);
  bool extendToMember(const MemberExpr &Member);
  bool extendToCall(const CallExpr &Call);

  const ASTContext &AST;
  VariableUse &Use;
  /// Use.Part is just what Use.By designates.
  bool IsExact = true;
  /// Of the object whose method is being called.
  QualType Object;
};

bool DesignatorWalk::extendToCast(const CastExpr &Cast) {
  if (Cast.getCastKind() == CK_LValueToRValue ||
      !(Cast.isGLValue() || Cast.getType()->isPointerType()))
    return end(Kind::Read);
  IsExact &= Cast.getCastKind() == CK_NoOp ||
             Cast.getCastKind() == CK_ArrayToPointerDecay;
  return true;
}

bool DesignatorWalk::extendToMember(const MemberExpr &Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field) {
    Object = Use.By->getType();
    return isa<CXXMethodDecl>(Member.getMemberDecl()) && !Member.isArrow();
  }
  if (Field->getType()->isReferenceType())
    return end(Kind::Read);
  IsExact &= !Field->isBitField();
  narrow(AST.getFieldOffset(Field) / AST.getCharWidth(), Field->getType());
  return true;
}

bool DesignatorWalk::extendToCall(const CallExpr &Call) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  const bool IsOperand = Operator && Operator->getArg(0) == Use.By;
  const QualType Given = IsOperand          ? Use.By->getType()
                         : !Object.isNull() ? std::exchange(Object, {})
                                            : QualType();
  if (!Given.isNull() && holdsItsElements(AST, Given)) {
    const OverloadedOperatorKind Which =
        IsOperand ? Operator->getOperator() : OO_Call;
    if (CXXOperatorCallExpr::isAssignmentOp(Which) || Which == OO_PlusPlus ||
        Which == OO_MinusMinus)
      return end(Which == OO_Equal ? Kind::Write : Kind::Update);
    if ((Which == OO_Subscript || Which == OO_Call) && Call.isLValue()) {
      llvm::append_range(Use.Subscripts,
                         llvm::drop_begin(Call.arguments(), IsOperand));
      IsExact = false;
      return true;
    }
  }
  if (isFilledBy(Call, *Use.By))
    return end(Kind::Write);
  const QualType Passed = !Given.isNull() ? Given
                          : Use.By->isGLValue()
                              ? Use.By->getType()
                              : Use.By->getType()->getPointeeType();
  return end(!Passed.isNull() && Passed.isConstQualified() ? Kind::Read
                                                           : Kind::Argument);
}

bool DesignatorWalk::extendTo(const Expr &Outer) {
  if (isa<ParenExpr>(Outer))
    return true;
  if (const auto *Cast = dyn_cast<CastExpr>(&Outer))
    return extendToCast(*Cast);
  if (const auto *Member = dyn_cast<MemberExpr>(&Outer))
    return extendToMember(*Member);
  if (const auto *Call = dyn_cast<CallExpr>(&Outer))
    return extendToCall(*Call);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Outer)) {
    Expr::EvalResult Index;
    IsExact &= Element->getIdx()->EvaluateAsInt(Index, AST) &&
               Element->getType()->isConstantSizeType();
    if (IsExact)
      narrow(Index.Val.getInt().getExtValue() * sizeOf(Element->getType()),
             Element->getType());
    Use.Subscripts.push_back(Element->getIdx());
    return true;
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Outer)) {
    if (Unary->isIncrementDecrementOp())
      return end(Kind::Update);
    // The address of an element leads to the others too.
    if (Unary->getOpcode() == UO_AddrOf && !Use.Subscripts.empty())
      Use.Part = {};
    IsExact = false;
    return llvm::is_contained({UO_AddrOf, UO_Deref, UO_Real, UO_Imag},
                              Unary->getOpcode());
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Outer)) {
    const bool IsLeft = Binary->getLHS() == Use.By;
    if (Binary->isAssignmentOp() && IsLeft)
      return end(Binary->isCompoundAssignmentOp() ? Kind::Update : Kind::Write);
    IsExact = false;
    Use.Subscripts.push_back(IsLeft ? Binary->getRHS() : Binary->getLHS());
    return Binary->isAdditiveOp() && Binary->getType()->isPointerType();
  }
  if (isa<CXXConstructExpr>(Outer) && Use.By->getType().isConstQualified())
    return end(Kind::Read);
  return false;
}

} // namespace

VariableUse::VariableUse(const ASTContext &AST, const StatementTree &Tree,
                         const DeclRefExpr &Mention)
    : Mention(&Mention), By(&Mention) {
  DesignatorWalk Walk(AST, *this);
  for (bool GoesOn = true; GoesOn;) {
    const auto *Outer = dyn_cast_or_null<Expr>(Tree.parentOf(*By));
    if (!Outer)
      break;
    GoesOn = Walk.extendTo(*Outer);
    By = Outer;
  }
}

} // namespace ompxray::plugin
