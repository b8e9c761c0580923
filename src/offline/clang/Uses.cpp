#include "Uses.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <map>

namespace ompxray::outline {
namespace {

constexpr const char *Unknown = "?*";

/// Without what changes neither the object nor its value.
const Expr &unwrapped(const Expr &Value) {
  const Expr *Inner = Value.IgnoreParens();
  if (const auto *Full = dyn_cast<FullExpr>(Inner))
    return unwrapped(*Full->getSubExpr());
  const auto *Cast = dyn_cast<CastExpr>(Inner);
  return Cast && llvm::is_contained({CK_NoOp, CK_BitCast, CK_DerivedToBase,
                                     CK_UncheckedDerivedToBase,
                                     CK_LValueBitCast, CK_BaseToDerived},
                                    Cast->getCastKind())
             ? unwrapped(*Cast->getSubExpr())
             : *Inner;
}

/// The elements of std::array lie in it, and those of other containers do not.
std::string elementsIn(const std::string &Container, QualType Of) {
  const CXXRecordDecl *Class = Of->getAsCXXRecordDecl();
  return Container.empty() || !Class || Class->getName() == "array"
             ? Container
             : Container + "*";
}

/// Whether the program's own code can run as an object of that type ends.
bool hasOwnDestructor(const CallGraph &Calls, QualType Of, int DepthLeft = 4) {
  const CXXRecordDecl *Class =
      Of->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!DepthLeft || !Class || !Class->hasDefinition() ||
      Class->hasTrivialDestructor())
    return false;
  const auto Has = [&](QualType Part) {
    return hasOwnDestructor(Calls, Part, DepthLeft - 1);
  };
  if (Calls.isSystems(*Class)) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
    return Instance &&
           llvm::any_of(Instance->getTemplateArgs().asArray(), [&](auto &Arg) {
             return Arg.getKind() == TemplateArgument::Type &&
                    Has(Arg.getAsType());
           });
  }
  return Class->hasUserDeclaredDestructor() ||
         llvm::any_of(Class->fields(),
                      [&](auto *Member) { return Has(Member->getType()); }) ||
         llvm::any_of(Class->bases(),
                      [&](auto &Base) { return Has(Base.getType()); });
}

} // namespace

std::string UseFinder::typeNameOf(QualType Of) {
  const clang::Type *Scalar =
      Of.isNull() ? nullptr : Of->getBaseElementTypeUnsafe();
  if (!Scalar || !Scalar->isScalarType() || Scalar->isCharType())
    return {};
  if (Scalar->isPointerType())
    return "pointer";
  return Scalar->isIntegralOrEnumerationType()
             ? "integer"
             : Scalar->getCanonicalTypeInternal().getAsString();
}

void UseFinder::add(std::string Storage, QualType Of, unsigned How) {
  if (!Storage.empty() && How)
    Uses.push_back({std::move(Storage), typeNameOf(Of), How});
}

void UseFinder::name(const Expr &Array, StringRef Suffix, const Expr *Element) {
  if (const std::string Path = pathOf(Array.IgnoreParenCasts()); !Path.empty())
    Named.push_back(
        json::Object{{"Base", Path + Suffix.str()},
                     {"At", Source.beginOf(Array)},
                     {"Element", Element ? Source.textOf(*Element) : ""}});
}

std::string UseFinder::placeOfMember(const MemberExpr &Member) {
  std::string Whole =
      Member.isArrow() ? pointee(*Member.getBase()) : place(*Member.getBase());
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (isa<VarDecl>(Member.getMemberDecl()))
    return StorageNames::of(*Member.getMemberDecl());
  if (!Field || Field->getParent()->isUnion())
    return Whole;
  // A temporary can hold a pointer to anything.
  return (Whole.empty() ? Unknown : Whole) + "." + Field->getNameAsString() +
         (Field->getType()->isReferenceType() ? "*" : "");
}

std::optional<std::string> UseFinder::elementsOf(const Expr &Value) {
  const auto *Call = dyn_cast<CallExpr>(&Value);
  const auto *Method =
      Call ? dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee()) : nullptr;
  if (!Method || !Method->getParent()->isInStdNamespace())
    return std::nullopt;
  if (Method->getOverloadedOperator() == OO_Subscript &&
      isa<CXXOperatorCallExpr>(Call) && Call->getNumArgs() == 2) {
    evaluate(Call->getArg(1));
    name(*Call->getArg(0), ".data()");
    return elementsIn(place(*Call->getArg(0)), Call->getArg(0)->getType());
  }
  const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
  if (!Member ||
      !llvm::is_contained({"data", "at", "front", "back"}, nameOfCallee(*Call)))
    return std::nullopt;
  for (const Expr *Index : Call->arguments())
    evaluate(Index);
  name(*Member->getBase(), Member->isArrow() ? "->data()" : ".data()");
  return elementsIn(placeOfMember(*Member),
                    Method->getFunctionObjectParameterType());
}

std::string UseFinder::place(const Expr &Lvalue) {
  const Expr &Bare = unwrapped(Lvalue);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Bare)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    if (!Variable)
      return isa<BindingDecl>(Name->getDecl()) ? Unknown : "";
    return Variable->getType()->isReferenceType() ? Names.pointeeOf(*Variable)
                                                  : StorageNames::of(*Variable);
  }
  if (const auto *Member = dyn_cast<MemberExpr>(&Bare))
    return placeOfMember(*Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Bare)) {
    evaluate(Element->getIdx());
    name(*Element->getBase(), "",
         Element->HasSideEffects(Source.AST) ? nullptr : Element);
    return pointee(*Element->getBase());
  }
  if (const auto *Section = dyn_cast<ArraySectionExpr>(&Bare))
    return pointee(*Section->getBase());
  if (const auto *Star = dyn_cast<UnaryOperator>(&Bare);
      Star && Star->getOpcode() == UO_Deref)
    return pointee(*Star->getSubExpr());
  if (auto Elements = elementsOf(Bare))
    return std::move(*Elements);
  evaluate(&Bare);
  return Bare.isPRValue() || isa<MaterializeTemporaryExpr, clang::StringLiteral,
                                 PredefinedExpr, CompoundLiteralExpr>(Bare)
             ? ""
             : Unknown;
}

std::optional<std::string> UseFinder::knownPointee(const Expr &Pointer) {
  const Expr &Bare = unwrapped(Pointer);
  const auto *Cast = dyn_cast<CastExpr>(&Bare);
  const auto *One = dyn_cast<UnaryOperator>(&Bare);
  if (isa<CXXThisExpr>(Bare))
    return "this*";
  if (isa<ArraySectionExpr>(Bare) || Bare.getType()->isArrayType())
    return place(Bare);
  if (Cast && Cast->getCastKind() == CK_NullToPointer)
    return "";
  if (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)
    return place(*Cast->getSubExpr());
  if (One && One->getOpcode() == UO_AddrOf)
    return place(*One->getSubExpr());
  if (const auto *Sum = dyn_cast<BinaryOperator>(&Bare);
      Sum && Sum->isAdditiveOp()) {
    const bool IsLeft = Sum->getLHS()->getType()->isPointerType();
    evaluate(IsLeft ? Sum->getRHS() : Sum->getLHS());
    return pointee(*(IsLeft ? Sum->getLHS() : Sum->getRHS()));
  }
  const bool Steps = One && One->isIncrementDecrementOp();
  const Expr *Holder = Steps ? One->getSubExpr()
                       : Cast && Cast->getCastKind() == CK_LValueToRValue
                           ? Cast->getSubExpr()
                       : isa<DeclRefExpr, MemberExpr>(Bare) ? &Bare
                                                            : nullptr;
  if (!Holder)
    return elementsOf(Bare);
  const std::string Own = place(*Holder);
  add(Own, Holder->getType(), Steps ? Reads | Writes : Reads);
  const auto *Name = dyn_cast<DeclRefExpr>(&unwrapped(*Holder));
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (Variable && Variable->getType()->isPointerType())
    return Names.pointeeOf(*Variable);
  return Own.empty() ? Unknown : Own + "*";
}

std::string UseFinder::pointee(const Expr &Pointer) {
  if (auto Known = knownPointee(Pointer))
    return std::move(*Known);
  evaluate(&Pointer);
  return Unknown;
}

void UseFinder::compare(const Expr &Operand) {
  if (Operand.getType()->isPointerType())
    pointee(Operand);
  else
    evaluate(&Operand);
}

void UseFinder::evaluate(const Stmt *Step) {
  const auto *Given = dyn_cast_or_null<Expr>(Step);
  if (!Given) {
    if (Step)
      llvm::for_each(partsOf(*Step), [this](auto *Part) { evaluate(Part); });
    return;
  }
  const Expr &Value = unwrapped(*Given);
  const auto *Cast = dyn_cast<CastExpr>(&Value);
  const auto *Both = dyn_cast<BinaryOperator>(&Value);
  const auto *One = dyn_cast<UnaryOperator>(&Value);
  const bool IsPointer = Value.isPRValue() && Value.getType()->isPointerType();
  if (const auto Known = IsPointer ? knownPointee(Value) : std::nullopt) {
    add(*Known, {}, Escapes);
  } else if (const Expr *Target = targetOf(Value)) {
    add(place(*Target), Target->getType(),
        Both && Both->getOpcode() == BO_Assign ? Writes : Reads | Writes);
    evaluate(Both ? Both->getRHS() : nullptr);
  } else if (Cast && Cast->getCastKind() == CK_LValueToRValue) {
    add(place(*Cast->getSubExpr()), Value.getType(), Reads);
  } else if (Cast && Cast->getCastKind() == CK_PointerToBoolean) {
    compare(*Cast->getSubExpr());
  } else if (One && One->getOpcode() == UO_LNot) {
    compare(*One->getSubExpr());
  } else if (Both && (Both->isComparisonOp() || Both->isLogicalOp() ||
                      Both->getOpcode() == BO_Sub)) {
    compare(*Both->getLHS());
    compare(*Both->getRHS());
  } else if (isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(Value) ||
             (One && One->getOpcode() == UO_Deref)) {
    // A reference is bound to it.
    add(place(Value), Value.getType(), Escapes);
  } else if (const auto Elements = elementsOf(Value)) {
    add(*Elements, Value.getType(), Escapes);
  } else if (const auto *Call = dyn_cast<CallExpr>(&Value)) {
    call(*Call);
  } else if (isa<CXXConstructExpr>(Value)) {
    construct(Value, {});
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&Value)) {
    llvm::for_each(Lambda->capture_inits(), [this](auto *E) { evaluate(E); });
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Value)) {
    destroy(Delete->getDestroyedType(), pointee(*Delete->getArgument()));
  } else {
    if (isa<CXXBindTemporaryExpr>(Value))
      destroy(Value.getType(), Unknown);
    llvm::for_each(partsOf(Value), [this](auto *Part) { evaluate(Part); });
  }
}

void UseFinder::declare(const VarDecl &Variable) {
  const Expr *First = Variable.getInit();
  const QualType Of = Variable.getType();
  const std::string Own = StorageNames::of(Variable);
  if (!First)
    return;
  if (Of->isReferenceType()) {
    if (std::string Bound = place(*First); !Bound.empty())
      Names.define(Variable, std::move(Bound));
    return;
  }
  if (const auto Known = Of->isPointerType() && Names.keepsItsArray(Variable)
                             ? knownPointee(*First)
                             : std::nullopt)
    Names.define(Variable, *Known);
  else
    construct(*First, {Variable.getNameAsString() + ".", Own});
  add(Own, Of, Writes);
}

void UseFinder::initialize(const CXXCtorInitializer &Given) {
  const FieldDecl *Member = Given.getMember();
  const std::string Own =
      Member ? "this*." + Member->getNameAsString() : "this*";
  construct(*Given.getInit(),
            {Member ? Member->getNameAsString() + "." : "", Own});
  if (Member)
    add(Own, Member->getType(), Writes);
}

void UseFinder::construct(const Expr &Value, const Object &Made) {
  const auto *Construction = dyn_cast<CXXConstructExpr>(&unwrapped(Value));
  if (!Construction)
    return evaluate(&Value);
  call(Construction->getConstructor(),
       {Construction->getArgs(), Construction->getNumArgs()}, Made);
}

void UseFinder::destroy(QualType Of, const std::string &Storage) {
  if (Of.isNull() || !hasOwnDestructor(Calls, Of))
    return;
  const CXXRecordDecl *Class = Of->getAsCXXRecordDecl();
  const CXXDestructorDecl *Own = Class ? Class->getDestructor() : nullptr;
  if (Own && Calls.indexOf(*Own))
    call(Own, {}, {"", Storage});
  // Those of its members and elements are not followed.
  RunsUnknownCode |= !Own || !Calls.indexOf(*Own) || Class->getNumBases() ||
                     llvm::any_of(Class->fields(), [this](auto *Member) {
                       return hasOwnDestructor(Calls, Member->getType());
                     });
}

void UseFinder::iterate(const Expr &Range, QualType Element) {
  const bool MayWrite = Element->isReferenceType() &&
                        !Element->getPointeeType().isConstQualified();
  name(Range, Range.getType()->isArrayType() ? "" : ".data()");
  add(elementsIn(place(Range), Range.getType()), Element.getNonReferenceType(),
      MayWrite ? Reads | Writes : Reads);
}

void UseFinder::call(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  Object On;
  if (const auto *Member =
          dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
      Member && isa<CXXMemberCallExpr>(Call)) {
    On.Storage = placeOfMember(*Member);
    if (Call.getType()->isRecordType() && nameOfCallee(Call).ends_with("begin"))
      name(*Member->getBase(), Member->isArrow() ? "->data()" : ".data()");
    if (!isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      On.Text =
          Source.textOf(*Member->getBase()) + (Member->isArrow() ? "->" : ".");
  } else if (isa<CXXOperatorCallExpr>(Call) &&
             isa_and_nonnull<CXXMethodDecl>(Callee)) {
    On = {Source.textOf(*Arguments[0]) + ".", place(*Arguments[0])};
    Arguments = Arguments.drop_front();
  } else if (!Callee) {
    evaluate(Call.getCallee());
  }
  call(Callee, Arguments, On);
}

std::string UseFinder::pass(const Expr &Argument, unsigned How) {
  const bool IsPointer =
      Argument.isPRValue() && Argument.getType()->isPointerType();
  const auto *Copy = dyn_cast<CXXConstructExpr>(&unwrapped(Argument));
  if (const Expr *Whole =
          Copy && Copy->getConstructor()->isTrivial() && Copy->getNumArgs() == 1
              ? Copy->getArg(0)
          : Argument.getType()->isRecordType() && Argument.isPRValue()
              ? readOperandOf(Argument)
              : nullptr) {
    std::string Copied = place(*Whole);
    add(Copied, {}, Reads);
    return Copied;
  }
  if (Argument.isPRValue() && !IsPointer) {
    evaluate(&Argument);
    return Argument.getType()->isRecordType() ? Unknown : "";
  }
  const QualType Of =
      IsPointer ? Argument.getType()->getPointeeType() : Argument.getType();
  if (IsPointer)
    name(Argument);
  std::string Given = IsPointer ? pointee(Argument) : place(Argument);
  How &= Of.isConstQualified() ? ~Writes : ~0;
  add(Given, Of, How);
  if (const auto *Class = Of->getAsCXXRecordDecl();
      Class && Class->isInStdNamespace() && Class->getName() == "vector")
    add(elementsIn(Given, Of), {}, How);
  return Given;
}

void UseFinder::call(const FunctionDecl *Callee,
                     ArrayRef<const Expr *> Arguments, const Object &On) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const StringRef Name =
      Callee && Callee->getIdentifier() ? Callee->getName() : "";
  const bool IsSystems =
      Callee && (Calls.isSystems(*Callee) || Callee->isDefaulted());
  const auto Index = Callee && !(Method && Method->isVirtual())
                         ? Calls.indexOf(*Callee)
                         : std::nullopt;
  const auto IsCode = [](const Expr *Argument) {
    return Argument->getType()->isFunctionPointerType();
  };
  const bool IsUnknown =
      !Index &&
      (!IsSystems || Calls.callsBack(*Callee) ||
       Name.starts_with("omp_target_") || Name == "omp_get_mapped_ptr" ||
       (!Method && llvm::any_of(Arguments, IsCode)));
  RunsUnknownCode |= IsUnknown;

  unsigned How = Index ? 0 : Reads | Writes;
  if (IsSystems && (Name == "free" || Name == "size" || Name == "empty"))
    How = 0;
  else if (IsUnknown || (!Index && !Callee->getBuiltinID() &&
                         !Callee->getReturnType()->isArithmeticType() &&
                         (isa<CXXConstructorDecl>(Callee) ||
                          !Callee->getReturnType()->isVoidType())))
    How |= Escapes;
  if (!Index && !On.Storage.empty()) {
    const unsigned ToObject =
        How & (Method && Method->isConst() ? ~Writes : ~0) &
        (IsSystems && isa<CXXConstructorDecl>(Callee) ? ~Escapes : ~0);
    // An iterator leads to the elements, and leaves the container as it is.
    if (!IsSystems || (Name != "begin" && Name != "end"))
      add(On.Storage, {}, ToObject);
    if (Method && Method->getParent()->isInStdNamespace())
      add(On.Storage + "*", {}, ToObject);
  }

  const FunctionDecl *Defined = Index ? Callee->getDefinition() : nullptr;
  json::Array Passed;
  for (const auto &[Position, Argument] : llvm::enumerate(Arguments)) {
    const bool IsFollowed =
        Defined && Position < Defined->getNumParams() &&
        !Names.boundPartOf(*Defined->getParamDecl(Position)).empty();
    Passed.push_back(json::Object{
        {"Text", Source.textOf(*Argument)},
        {"Storage",
         pass(*Argument, Index && !IsFollowed ? unsigned{Escapes} : How)}});
  }
  if (!Callee || IsSystems)
    return;
  json::Object Own{
      {"Name", Callee->getNameAsString()},
      {"Arguments", std::move(Passed)},
      {"Object", json::Object{{"Text", On.Text}, {"Storage", On.Storage}}}};
  if (Index)
    Own["Callee"] = *Index;
  Called.push_back(std::move(Own));
}

unsigned UseFinder::countOf(StringRef Storage) const {
  return llvm::count_if(
      Uses, [Storage](const Use &Next) { return Next.Storage == Storage; });
}

void UseFinder::addTo(json::Object &Statement) {
  std::map<std::pair<std::string, std::string>, unsigned> Merged;
  for (const auto &[Storage, Type, How] : Uses)
    Merged[{Storage, Type}] |= How;
  json::Array All;
  for (const auto &[What, How] : Merged) {
    json::Object Next{{"Storage", What.first}, {"Type", What.second}};
    for (const auto &[Name, Bit] :
         {std::pair{"Reads", Reads}, {"Writes", Writes}, {"Escapes", Escapes}})
      if (How & Bit)
        Next[Name] = true;
    All.push_back(std::move(Next));
  }
  if (!All.empty())
    Statement["Uses"] = std::move(All);
  if (!Called.empty())
    Statement["Calls"] = std::move(Called);
  if (!Named.empty())
    Statement["Named"] = std::move(Named);
  if (RunsUnknownCode)
    Statement["RunsUnknownCode"] = true;
}

} // namespace ompxray::outline
