#include "Terms.h"

#include "StandardLibrary.h"

#include <clang/AST/ExprOpenMP.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

namespace ompxray::outline {
namespace {

Term selfTerm() { return loaded(term("Variable", {}, "this")); }

/// A term for an object of such a type is its address.
bool isObject(QualType Of) {
  return (Of->isRecordType() && !isPointerLike(Of)) || Of->isArrayType();
}

const ValueDecl *declarationNamedBy(const Expr *Value) {
  const auto *Name =
      Value ? dyn_cast<DeclRefExpr>(Value->IgnoreParenImpCasts()) : nullptr;
  return Name ? Name->getDecl() : nullptr;
}

} // namespace

Term TermWriter::sizeOf(QualType Of) {
  const ASTContext &AST = Names.Source.AST;
  if (const VariableArrayType *Array = AST.getAsVariableArrayType(Of))
    return product(evaluate(Array->getSizeExpr()),
                   sizeOf(Array->getElementType()));
  // Arithmetic on a pointer to void counts bytes.
  return term("Size", {}, "", std::max<std::int64_t>(Names.sizeOf(Of), 1));
}

// The bounds keep the names that they are written in.
Term TermWriter::sizeOf(const VarDecl &Variable) {
  const TypeSourceInfo *Written = Variable.getTypeSourceInfo();
  if (!Written || Written->getType() != Variable.getType())
    return sizeOf(Variable.getType());
  Term Count = number(1);
  TypeLoc Rest = Written->getTypeLoc().getUnqualifiedLoc();
  for (ArrayTypeLoc Array;
       (Array = Rest.getAs<ArrayTypeLoc>()) && Array.getSizeExpr();
       Rest = Array.getElementLoc().getUnqualifiedLoc())
    Count = product(std::move(Count), read(*Array.getSizeExpr()));
  return product(std::move(Count), sizeOf(Rest.getType()));
}

Term TermWriter::with(Term Value, llvm::function_ref<Term(const Term &)> Use) {
  const Term Place = temporary();
  return sequence(stored(Place, std::move(Value)), Use(loaded(Place)));
}

Term TermWriter::read(const Expr &Value) {
  return Value.isGLValue() && !isObject(Value.getType())
             ? loaded(evaluate(&Value), Names.sizeOf(Value.getType()))
             : evaluate(&Value);
}

Term TermWriter::memberOf(Term Object, const FieldDecl &Member) {
  if (Member.getParent()->isUnion())
    return shifted(std::move(Object), unknown());
  return term("Member", operands(std::move(Object)), Names.nameOf(Member),
              Member.getType()->isReferenceType()
                  ? 0
                  : Names.pointeeSizeOf(Member.getType()));
}

std::optional<Term> TermWriter::asConstant(const Expr &Value) {
  const ASTContext &AST = Names.Source.AST;
  const auto *Name = dyn_cast<DeclRefExpr>(&Value);
  const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&Value);
  const std::string Text = Value.getBeginLoc().isMacroID() || Trait || Name ||
                                   isa<IntegerLiteral>(Value) ||
                                   isa<SubstNonTypeTemplateParmExpr>(Value)
                               ? Names.Source.factorOf(Value)
                               : "";
  // What is built of several macros keeps its parts.
  const bool IsOneWord = isValidAsciiIdentifier(Names.Source.textOf(Value));
  if (!Value.getType()->isIntegralOrEnumerationType() || Value.isGLValue() ||
      Value.isValueDependent() ||
      !(Trait || Name ||
        isa<IntegerLiteral, SubstNonTypeTemplateParmExpr>(Value) ||
        (IsOneWord && Value.getBeginLoc().isMacroID())))
    return std::nullopt;
  const auto Known = Value.getIntegerConstantExpr(AST);
  if (!Known || !Known->isRepresentableByInt64())
    return std::nullopt;
  if (Text.empty() && !Trait)
    return number(Known->getExtValue());
  return term(Trait ? "Size" : "Constant", {}, Text, Known->getExtValue());
}

Term TermWriter::convert(const CastExpr &Cast) {
  const Expr &Operand = *Cast.getSubExpr();
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    return read(Operand);
  case CK_NullToPointer:
    return number(0);
  case CK_IntegralCast:
  case CK_NoOp:
    // It may keep a product from overflowing.
    if (const auto *Written = dyn_cast<ExplicitCastExpr>(&Cast);
        Written && Cast.getType()->isIntegerType() && Cast.isPRValue() &&
        Names.sizeOf(Cast.getType()) >
            Names.sizeOf(Written->getSubExprAsWritten()->getType()))
      return term("Operation", operands(evaluate(&Operand)),
                  "(" +
                      Cast.getType().getCanonicalType().getAsString(
                          Names.Source.AST.getPrintingPolicy()) +
                      ")");
    return evaluate(&Operand);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_IntegralToFloating:
    return term("Unknown", operands(evaluate(&Operand)));
  default:
    return evaluate(&Operand);
  }
}

Term TermWriter::combine(StringRef Operator, QualType LeftType, Term Left,
                         const Expr &Right) {
  const QualType RightType = Right.getType();
  const bool Moves = Operator == "+" || Operator == "-";
  if (Moves && LeftType->isPointerType() && RightType->isIntegerType()) {
    Term Bytes = product(evaluate(&Right), sizeOf(LeftType->getPointeeType()));
    return shifted(std::move(Left),
                   Operator == "+" ? std::move(Bytes)
                                   : product(number(-1), std::move(Bytes)));
  }
  if (Moves && LeftType->isIntegerType() && RightType->isPointerType())
    return shifted(
        evaluate(&Right),
        product(std::move(Left), sizeOf(RightType->getPointeeType())));
  const bool IsArithmetic =
      LeftType->isIntegralOrEnumerationType() &&
      RightType->isIntegralOrEnumerationType() &&
      StringRef("+ - * / % << >> & | ^").contains(Operator) &&
      Operator != "<" && Operator != ">";
  return term(IsArithmetic ? "Operation" : "Unknown",
              operands(std::move(Left), evaluate(&Right)), Operator);
}

Term TermWriter::unary(const UnaryOperator &One) {
  const Expr &Operand = *One.getSubExpr();
  const QualType Of = Operand.getType();
  if (One.isIncrementDecrementOp())
    return with(evaluate(&Operand), [&](const Term &Place) {
      return with(loaded(Place, Names.sizeOf(Of)), [&](const Term &Old) {
        const Term Step = number(One.isIncrementOp() ? 1 : -1);
        Term Change = stored(
            Place,
            Of->isPointerType()
                ? shifted(Old, product(Step, sizeOf(Of->getPointeeType())))
                : term("Operation", operands(Old, Step), "+"),
            Names.sizeOf(Of));
        return One.isGLValue()   ? sequence(std::move(Change), Place)
               : One.isPostfix() ? sequence(std::move(Change), Old)
                                 : Change;
      });
    });
  if (One.getOpcode() == UO_Minus && Of->isIntegerType())
    return product(number(-1), evaluate(&Operand));
  return One.isArithmeticOp() ? term("Unknown", operands(evaluate(&Operand)))
                              : evaluate(&Operand);
}

Term TermWriter::binary(const BinaryOperator &Both) {
  const Expr &Left = *Both.getLHS(), &Right = *Both.getRHS();
  const QualType Of = Left.getType();
  const std::int64_t Size = Names.sizeOf(Of);
  if (Both.isCommaOp())
    return sequence(evaluate(&Left), evaluate(&Right));
  if (Both.isPtrMemOp())
    return sequence(evaluate(&Right), shifted(evaluate(&Left), unknown()));
  if (Both.isLogicalOp())
    return sequence(evaluate(&Left),
                    term("Choice", operands(evaluate(&Right), unknown())),
                    unknown());
  if (!Both.isAssignmentOp())
    return combine(Both.getOpcodeStr(), Of, evaluate(&Left), Right);
  if (isObject(Of))
    return term("Copy", operands(evaluate(&Left), evaluate(&Right)), "", Size);
  const auto Assign = [&](const Term &Place) {
    return stored(Place,
                  Both.isCompoundAssignmentOp()
                      ? combine(Both.getOpcodeStr().drop_back(), Of,
                                loaded(Place, Size), Right)
                      : evaluate(&Right),
                  Size);
  };
  const auto AssignAndYield = [&](const Term &Place) {
    return Both.isGLValue() ? sequence(Assign(Place), Place) : Assign(Place);
  };
  return declarationNamedBy(&Left) ? AssignAndYield(evaluate(&Left))
                                   : with(evaluate(&Left), AssignAndYield);
}

Term TermWriter::call(const FunctionDecl &Callee, TermList Arguments) {
  Arguments.insert(Arguments.begin(),
                   term("Function", {}, Names.keyOf(Callee)));
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  constexpr unsigned MaxBits = 62;
  // Only a function of C is taken at its word, since C++ has more ways to
  // write.
  std::int64_t Written = -1;
  for (const ParmVarDecl *Parameter : Callee.parameters())
    if (const QualType Pointee = Parameter->getType()->getPointeeType();
        Callee.isExternC() && !Pointee.isNull() && Pointee.isConstQualified() &&
        !Pointee->isRecordType() && !Pointee->isPointerType() &&
        Parameter->getFunctionScopeIndex() < MaxBits)
      Written &= ~(std::int64_t{1} << Parameter->getFunctionScopeIndex());
  return term("Call", std::move(Arguments),
              Method && Method->isVirtual() && !isa<CXXDestructorDecl>(Method)
                  ? Method->getNameAsString()
                  : "",
              Written);
}

// The callee takes any object by its address, and so also one that is like a
// pointer.
Term TermWriter::pass(const Expr &Argument) {
  if (!Argument.isPRValue() || !isPointerLike(Argument.getType()))
    return evaluate(&Argument);
  const Term Place = temporary();
  return sequence(stored(Place, evaluate(&Argument)), Place);
}

Term TermWriter::call(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  SmallVector<const Expr *> Given(Call.arguments());
  if (const auto *OnObject = dyn_cast<CXXMemberCallExpr>(&Call))
    if (const Expr *Object = OnObject->getImplicitObjectArgument())
      Given.insert(Given.begin(), Object);
  if (Method && Method->isTrivial() && Given.size() == 2 &&
      !isPointerLike(Given[0]->getType()))
    return term("Copy", operands(evaluate(Given[0]), evaluate(Given[1])), "",
                Names.sizeOf(Call.getType()));
  if (Callee && Names.Calls.isSystems(*Callee))
    return callOfSystem(*this, Call, *Callee, Given);
  TermList Arguments;
  for (const Expr *Argument : Given)
    Arguments.push_back(pass(*Argument));
  if (!Callee) {
    Arguments.insert(Arguments.begin(), evaluate(Call.getCallee()));
    return term("Call", std::move(Arguments), "", -1);
  }
  Term Made = call(*Callee, std::move(Arguments));
  // With the name of a class in front, it is no virtual call.
  if (const auto *Named = dyn_cast<MemberExpr>(Call.getCallee());
      Named && Named->hasQualifier())
    (*Made.getAsArray())[1] = "";
  return Made;
}

Term TermWriter::construct(const Term &Address, const CXXConstructExpr &Made) {
  const CXXConstructorDecl &Constructor = *Made.getConstructor();
  const std::int64_t Size = Names.sizeOf(Made.getType());
  if (Constructor.isCopyOrMoveConstructor() &&
      (Constructor.isTrivial() || Made.isElidable() ||
       (Constructor.isMoveConstructor() && Names.Calls.isSystems(Constructor))))
    return term("Copy", operands(Address, evaluate(Made.getArg(0))), "", Size);
  if (Constructor.isTrivial())
    return Made.requiresZeroInitialization()
               ? routine("bzero", 1, Address, sizeOf(Made.getType()))
               : unknown();
  if (Names.Calls.isSystems(Constructor))
    return constructionBySystem(*this, Address, Made);
  TermList Arguments = operands(
      Made.getType()->isArrayType() ? shifted(Address, unknown()) : Address);
  for (const Expr *Argument : Made.arguments())
    Arguments.push_back(pass(*Argument));
  return call(Constructor, std::move(Arguments));
}

Term TermWriter::initializeEach(const Term &Address, QualType Of,
                                const InitListExpr &List) {
  const RecordDecl *Record = Of->getAsRecordDecl();
  TermList Steps = operands(routine("bzero", 1, Address, sizeOf(Of)));
  ArrayRef<Expr *> Given = List.inits();
  if (const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Given.empty())
        Steps.push_back(
            initialize(Address, Base.getType(),
                       *std::exchange(Given, Given.drop_front())[0]));
  if (Record && !Record->isUnion()) {
    for (const FieldDecl *Member : Record->fields())
      if (!Given.empty() && !Member->isUnnamedBitField())
        Steps.push_back(
            initialize(memberOf(Address, *Member), Member->getType(),
                       *std::exchange(Given, Given.drop_front())[0]));
    return term("Sequence", std::move(Steps));
  }
  // A table of numbers may be long, and says nothing.
  for (const Expr *Element : Given)
    if (anyWithin(*Element, llvm::IsaPred<DeclRefExpr, CallExpr, CXXNewExpr>))
      Steps.push_back(initialize(shifted(Address, unknown()),
                                 Element->getType(), *Element));
  return term("Sequence", std::move(Steps));
}

Term TermWriter::initialize(const Term &Address, QualType Of,
                            const Expr &Given) {
  const Expr *Value = Given.IgnoreParens();
  if (const auto *Full = dyn_cast<FullExpr>(Value))
    return initialize(Address, Of, *Full->getSubExpr());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Value))
    return initialize(Address, Of, *Bound->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Value))
    return initialize(Address, Of, *Default->getExpr());
  if (!isObject(Of))
    return stored(Address, evaluate(Value), Names.sizeOf(Of));
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Value))
    return construct(Address, *Made);
  if (const auto *List = dyn_cast<InitListExpr>(Value))
    return List->isTransparent() ? initialize(Address, Of, *List->getInit(0))
                                 : initializeEach(Address, Of, *List);
  if (isa<ImplicitValueInitExpr, clang::StringLiteral>(Value))
    return routine("bzero", 1, Address, sizeOf(Of));
  return term("Copy", operands(Address, evaluate(Value)), "", Names.sizeOf(Of));
}

Term TermWriter::allocate(const CXXNewExpr &New) {
  const QualType Of = New.getAllocatedType();
  const Expr *Given = New.getInitializer();
  Term Bytes = New.getArraySize()
                   ? product(evaluate(*New.getArraySize()), sizeOf(Of))
                   : sizeOf(Of);
  const bool IsPlaced = New.getNumPlacementArgs() == 1 &&
                        New.getPlacementArg(0)->getType()->isPointerType();
  const bool IsZeroed =
      Given && New.isArray() && !isa<CXXConstructExpr>(Given->IgnoreImplicit());
  return with(IsPlaced   ? evaluate(New.getPlacementArg(0))
              : IsZeroed ? routine("calloc", 0, number(1), std::move(Bytes))
                         : routine("malloc", 0, std::move(Bytes)),
              [&](const Term &Block) {
                return Given && !IsZeroed
                           ? sequence(initialize(Block, Of, *Given), Block)
                           : Block;
              });
}

Term TermWriter::destroy(const Term &Address, QualType Of) {
  const CXXRecordDecl *Class = Of->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      Names.Calls.isSystems(*Class))
    return unknown();
  TermList Steps;
  if (const CXXDestructorDecl *Own = Class->getDestructor();
      Own && Own->isUserProvided())
    Steps.push_back(call(*Own, operands(Address)));
  for (const FieldDecl *Member : Class->fields())
    Steps.push_back(destroy(memberOf(Address, *Member), Member->getType()));
  for (const CXXBaseSpecifier &Base : Class->bases())
    Steps.push_back(destroy(Address, Base.getType()));
  return term("Sequence", std::move(Steps));
}

Term TermWriter::ofKind(const Expr &Value) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Value)) {
    const ValueDecl *Declared = Name->getDecl();
    // Sema puts a variable of its own in place of an expression in a clause.
    if (const auto *Captured = dyn_cast<OMPCapturedExprDecl>(Declared))
      return evaluate(Captured->getInit());
    if (const auto *Binding = dyn_cast<BindingDecl>(Declared))
      return evaluate(Binding->getBinding());
    return isa<VarDecl>(Declared) ? addressOf(*cast<VarDecl>(Declared))
           : isa<FunctionDecl>(Declared)
               ? term("Function", {}, Names.keyOf(*Declared))
               : unknown();
  }
  if (isa<CXXThisExpr>(Value))
    return selfTerm();
  if (const auto *Part = dyn_cast<MemberExpr>(&Value)) {
    if (const auto *Static = dyn_cast<VarDecl>(Part->getMemberDecl()))
      return addressOf(*Static);
    const auto *Member = dyn_cast<FieldDecl>(Part->getMemberDecl());
    if (!Member)
      return evaluate(Part->getBase());
    Term Place = memberOf(evaluate(Part->getBase()), *Member);
    return Member->getType()->isReferenceType() ||
                   (Value.isPRValue() && !isObject(Value.getType()))
               ? loaded(std::move(Place))
               : Place;
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Value))
    return shifted(
        evaluate(Element->getBase()),
        product(evaluate(Element->getIdx()), sizeOf(Element->getType())));
  if (const auto *Cast = dyn_cast<CastExpr>(&Value))
    return convert(*Cast);
  if (const auto *One = dyn_cast<UnaryOperator>(&Value))
    return unary(*One);
  if (const auto *Both = dyn_cast<BinaryOperator>(&Value))
    return binary(*Both);
  if (const auto *Either = dyn_cast<AbstractConditionalOperator>(&Value))
    return sequence(evaluate(Either->getCond()),
                    term("Choice", operands(evaluate(Either->getTrueExpr()),
                                            evaluate(Either->getFalseExpr()))));
  if (const auto *Call = dyn_cast<CallExpr>(&Value))
    return call(*Call);
  if (const auto *New = dyn_cast<CXXNewExpr>(&Value))
    return allocate(*New);
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Value))
    return with(evaluate(Delete->getArgument()), [&](const Term &Block) {
      return sequence(destroy(Block, Delete->getDestroyedType()),
                      routine("free", 0, Block));
    });
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Value);
      Made && isPointerLike(Made->getType()))
    return pointerMadeBy(*this, *Made);
  if (const auto *Kept = dyn_cast<MaterializeTemporaryExpr>(&Value)) {
    const Term Place = temporary();
    return sequence(initialize(Place, Kept->getType(), *Kept->getSubExpr()),
                    Place);
  }
  if (isa<CXXConstructExpr, InitListExpr>(Value) && Value.isPRValue() &&
      isObject(Value.getType())) {
    const Term Place = temporary();
    return sequence(initialize(Place, Value.getType(), Value), Place);
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Value)) {
    TermList Steps;
    for (const LambdaCapture &Capture : Lambda->captures())
      if (Lambda->isInitCapture(&Capture))
        Steps.push_back(declare(*cast<VarDecl>(Capture.getCapturedVar())));
    const FunctionDecl *Body = Lambda->getCallOperator();
    if (const FunctionTemplateDecl *Generic =
            Lambda->getDependentCallOperator();
        Generic && !Generic->specializations().empty())
      Body = *Generic->spec_begin();
    const Term Place = temporary();
    Steps.push_back(
        stored(Place, term("Function", {},
                           Body->isTemplated() ? "" : Names.keyOf(*Body))));
    Steps.push_back(Place);
    return term("Sequence", std::move(Steps));
  }
  if (isa<CXXThrowExpr>(Value))
    return routine("throw", 0);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Value))
    return number(0);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Value))
    return evaluate(Default->getExpr());
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&Value))
    return evaluate(Opaque->getSourceExpr());
  // Brackets, cleanups and their kin have the value of what is in them.
  TermList Parts;
  for (const Stmt *Part : partsOf(Value))
    Parts.push_back(perform(Part));
  return Parts.size() == 1 ? std::move(Parts[0])
                           : term("Unknown", std::move(Parts));
}

Term TermWriter::evaluate(const Expr *Value) {
  constexpr unsigned MaxDepth = 400;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!Value || Depth > MaxDepth)
    return unknown();
  if (auto Known = asConstant(*Value))
    return std::move(*Known);
  return ofKind(*Value);
}

Term TermWriter::declare(const VarDecl &Variable) {
  const QualType Of = Variable.getType();
  const Expr *Given = Variable.getInit();
  Term Start =
      term("Declare",
           operands(Of->isReferenceType() ? evaluate(Given) : sizeOf(Variable)),
           Names.keyOf(Variable));
  if (const CXXRecordDecl *Class = Of->getAsCXXRecordDecl();
      Variable.hasGlobalStorage() && Class && Class->hasDefinition() &&
      Class->hasUserDeclaredDestructor() && !Names.Calls.isSystems(*Class))
    Start = sequence(std::move(Start), routine("atexit", 0));
  if (!Given || Of->isReferenceType())
    return Start;
  if (!Variable.isStaticLocal())
    return sequence(std::move(Start),
                    initialize(addressOf(Variable), Of, *Given));
  // Only the first call initializes it.
  return isObject(Of) && Variable.hasConstantInitialization()
             ? Start
             : sequence(std::move(Start),
                        term("Choice", operands(initialize(addressOf(Variable),
                                                           Of, *Given),
                                                unknown())));
}

Term TermWriter::perform(const Stmt *Step) {
  if (!Step || isa<Expr>(Step))
    return evaluate(cast_or_null<Expr>(Step));
  TermList Steps;
  if (const auto *Return = dyn_cast<ReturnStmt>(Step))
    return term("Result", operands(evaluate(Return->getRetValue())));
  if (const auto *All = dyn_cast<DeclStmt>(Step)) {
    for (const Decl *Declared : All->decls())
      if (const auto *Local = dyn_cast<VarDecl>(Declared);
          Local && !Local->hasExternalStorage())
        Steps.push_back(declare(*Local));
    return term("Sequence", std::move(Steps));
  }
  for (const Stmt *Part : partsOf(*Step))
    Steps.push_back(isa<CompoundStmt>(Step)
                        ? perform(Part)
                        : term("Choice", operands(perform(Part), unknown())));
  return term("Sequence", std::move(Steps));
}

Term TermWriter::testOf(const ForStmt &For) {
  const auto *Test = dyn_cast_or_null<BinaryOperator>(For.getCond());
  const ValueDecl *Counter =
      Test ? declarationNamedBy(Test->getLHS()) : nullptr;
  const auto *Step = dyn_cast_or_null<UnaryOperator>(For.getInc());
  if (!isa_and_nonnull<VarDecl>(Counter) || !Step || !Step->isIncrementOp() ||
      declarationNamedBy(Step->getSubExpr()) != Counter ||
      !Counter->getType()->isIntegerType() ||
      (Test->getOpcode() != BO_LT && Test->getOpcode() != BO_LE))
    return sequence(perform(For.getConditionVariableDeclStmt()),
                    evaluate(For.getCond()));
  Term Bound = evaluate(Test->getRHS());
  return term("Count",
              operands(addressOf(*cast<VarDecl>(Counter)),
                       Test->getOpcode() == BO_LT
                           ? std::move(Bound)
                           : term("Operation",
                                  operands(std::move(Bound), number(1)), "+")));
}

Term TermWriter::itemOf(const Expr &Item) {
  const Expr *Base = Item.IgnoreParenImpCasts();
  const bool IsSection = isa<ArraySectionExpr>(Base);
  while (const auto *Section = dyn_cast<ArraySectionExpr>(Base))
    Base = Section->getBase()->IgnoreParenImpCasts();
  const bool IsPointer = Base->getType()->isPointerType();
  return term("Item", operands(IsPointer ? read(*Base) : evaluate(Base)),
              IsPointer && !IsSection ? "pointer" : "",
              Names.Source.beginOf(Item));
}

json::Array TermWriter::ofStatement(const Stmt &Step) {
  json::Array All;
  const auto Add = [&All](auto... Terms) {
    (All.push_back(std::move(Terms)), ...);
  };
  if (const auto *Block = dyn_cast<CompoundStmt>(&Step)) {
    for (const Stmt *Part : llvm::reverse(Block->body()))
      if (const auto *Locals = dyn_cast<DeclStmt>(Part))
        for (const Decl *Declared : Locals->decls())
          if (const auto *Local = dyn_cast<VarDecl>(Declared);
              Local && Local->hasLocalStorage() && !Local->isNRVOVariable() &&
              Local->getType().isDestructedType())
            Add(destroy(addressOf(*Local), Local->getType()));
  } else if (const auto *For = dyn_cast<ForStmt>(&Step)) {
    Add(unknown(), testOf(*For), evaluate(For->getInc()));
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(&Step)) {
    Add(sequence(perform(Each->getInit()), perform(Each->getRangeStmt()),
                 perform(Each->getBeginStmt())),
        perform(Each->getLoopVarStmt()), evaluate(Each->getInc()));
  } else if (const auto *While = dyn_cast<WhileStmt>(&Step)) {
    Add(unknown(),
        sequence(perform(While->getConditionVariableDeclStmt()),
                 evaluate(While->getCond())),
        unknown());
  } else if (const auto *Do = dyn_cast<DoStmt>(&Step)) {
    Add(unknown(), evaluate(Do->getCond()), unknown());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(&Step)) {
    Add(perform(Switch->getInit()),
        perform(Switch->getConditionVariableDeclStmt()),
        evaluate(Switch->getCond()));
  } else if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Step)) {
    for (const OMPClause *Clause : Directive->clauses())
      for (const Stmt *Item : Clause->children())
        if (Item && !Clause->isImplicit() && Item->getBeginLoc().isValid())
          Add(itemOf(*cast<Expr>(Item)));
  }
  for (const auto *Test = dyn_cast<IfStmt>(&Step); Test;
       Test = dyn_cast_or_null<IfStmt>(Test->getElse()))
    Add(perform(Test->getInit()), perform(Test->getConditionVariableDeclStmt()),
        evaluate(Test->getCond()));
  return All;
}

json::Array TermWriter::ofInitializers(const CXXConstructorDecl &Constructor) {
  json::Array All;
  for (const CXXCtorInitializer *Given : Constructor.inits()) {
    const FieldDecl *Member = Given->getAnyMember();
    All.push_back(
        initialize(Member ? memberOf(selfTerm(), *Member) : selfTerm(),
                   Member ? Member->getType() : Given->getInit()->getType(),
                   *Given->getInit()));
  }
  return All;
}

} // namespace ompxray::outline
