#include "Expressions.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace ompxray::outline {

unsigned Spelling::offsetOf(SourceLocation At) const {
  return AST.getSourceManager().getDecomposedExpansionLoc(At).second;
}

unsigned Spelling::endOf(const Stmt &Whole) const {
  const SourceManager &Files = AST.getSourceManager();
  const SourceLocation Last =
      Files.getExpansionRange(Whole.getEndLoc()).getEnd();
  unsigned End = offsetOf(Last);
  if (!isa<OMPExecutableDirective>(Whole))
    End += Lexer::MeasureTokenLength(Last, Files, AST.getLangOpts());
  // A loop whose body is a directive seems to end with the pragma.
  if (const auto Parts = partsOf(Whole);
      !Parts.empty() && !isa<Expr, CompoundStmt, DeclStmt>(Whole))
    End = std::max(End, endOf(*Parts.back()));
  return End;
}

std::string Spelling::textOf(const Expr &Value) const {
  const StringRef Written = Lexer::getSourceText(
      CharSourceRange::getTokenRange(Value.getSourceRange()),
      AST.getSourceManager(), AST.getLangOpts());
  if (Written.contains("//") || Written.contains("/*") ||
      Written.find_first_of("\\#") != StringRef::npos || !json::isUTF8(Written))
    return {};
  SmallVector<StringRef> Words;
  llvm::SplitString(Written, Words);
  return llvm::join(Words, " ");
}

std::string Spelling::factorOf(const Expr &Value) const {
  const std::string Text = textOf(Value);
  return !Text.empty() && isa<BinaryOperator, ConditionalOperator>(
                              Value.IgnoreImpCasts())
             ? "(" + Text + ")"
             : Text;
}

std::uint64_t Spelling::elementSizeOf(QualType Indexed) const {
  const ArrayType *Array = AST.getAsArrayType(Indexed);
  const QualType Element = Array ? Array->getElementType()
                           : Indexed->isPointerType()
                               ? Indexed->getPointeeType()
                               : QualType();
  return Element.isNull() || Element->isDependentType() ||
                 Element->isIncompleteType() || !Element->isConstantSizeType()
             ? 0
             : AST.getTypeSizeInChars(Element).getQuantity();
}

std::string pathOf(const Expr *Value) {
  const ValueDecl *Root = rootOf(Value);
  if (!Root)
    return {};
  const auto *Member = dyn_cast<MemberExpr>(Value->IgnoreParenImpCasts());
  if (!Member || isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
    return Root->getNameAsString();
  return pathOf(Member->getBase()) + (Member->isArrow() ? "->" : ".") +
         Member->getMemberDecl()->getNameAsString();
}

const ValueDecl *rootOf(const Expr *Value) {
  Value = Value->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Value))
    return dyn_cast<VarDecl>(Name->getDecl());
  const auto *Member = dyn_cast<MemberExpr>(Value);
  if (!Member || !isa<FieldDecl>(Member->getMemberDecl()))
    return nullptr;
  return isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? Member->getMemberDecl()
             : rootOf(Member->getBase());
}

const Expr *readOperandOf(const Stmt &Step) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&Step);
  return Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                  (Cast->getCastKind() == CK_NoOp &&
                   Cast->getType().isConstQualified()))
             ? Cast->getSubExpr()
             : nullptr;
}

const Expr *targetOf(const Stmt &Step) {
  if (const auto *Both = dyn_cast<BinaryOperator>(&Step))
    return Both->isAssignmentOp() ? Both->getLHS() : nullptr;
  const auto *One = dyn_cast<UnaryOperator>(&Step);
  return One && One->isIncrementDecrementOp() ? One->getSubExpr() : nullptr;
}

StringRef nameOfCallee(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

bool mayOffload(const Stmt &Step) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(&Step);
  return Directive &&
         (isKernel(Step) || Directive->hasClausesOfKind<OMPDependClause>() ||
          isOpenMPTargetDataManagementDirective(Directive->getDirectiveKind()));
}

bool isKernel(const Stmt &Step) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(&Step);
  return Directive &&
         isOpenMPTargetExecutionDirective(Directive->getDirectiveKind());
}

bool isLoop(const Stmt &Step) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Step);
}

SmallVector<const Stmt *> partsOf(const Stmt &Whole) {
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Whole)) {
    if (Directive->isStandaloneDirective() || !Directive->hasAssociatedStmt())
      return {};
    return {Directive->getRawStmt()};
  }
  SmallVector<const Stmt *> Parts;
  if (!isa<UnaryExprOrTypeTraitExpr>(Whole))
    for (const Stmt *Part : Whole.children())
      if (Part)
        Parts.push_back(Part);
  return Parts;
}

bool anyWithin(const Stmt &Whole, llvm::function_ref<bool(const Stmt &)> Test) {
  // Generated code can nest deeper than the stack allows.
  for (SmallVector<const Stmt *> Pending{&Whole}; !Pending.empty();) {
    const Stmt &Next = *Pending.pop_back_val();
    if (Test(Next))
      return true;
    llvm::append_range(Pending, llvm::reverse(partsOf(Next)));
  }
  return false;
}

void forEachWithin(const Stmt &Whole,
                   llvm::function_ref<void(const Stmt &)> Visit) {
  anyWithin(Whole, [Visit](const Stmt &Next) {
    Visit(Next);
    return false;
  });
}

} // namespace ompxray::outline
