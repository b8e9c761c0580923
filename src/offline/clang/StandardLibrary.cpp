#include "StandardLibrary.h"

#include <clang/AST/DeclTemplate.h>

namespace ompxray::outline {
namespace {

bool isOneOf(StringRef Name, std::initializer_list<StringRef> Names) {
  return llvm::is_contained(Names, Name);
}

/// Of the first template argument of one of those classes; else null.
QualType argumentOf(QualType Of, std::initializer_list<StringRef> Classes) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Of->getAsCXXRecordDecl());
  return Class && isOneOf(Class->getName(), Classes) &&
                 (Class->isInStdNamespace() ||
                  Class->getName().starts_with("__")) &&
                 Class->getTemplateArgs()[0].getKind() == TemplateArgument::Type
             ? Class->getTemplateArgs()[0].getAsType()
             : QualType();
}

/// What a pointer, or what is like one, leads to; else null.
QualType pointeeOf(QualType Of) {
  if (const QualType Own = argumentOf(Of, {"__normal_iterator", "__wrap_iter"});
      !Own.isNull())
    return Own->getPointeeType();
  if (const QualType Own =
          argumentOf(Of, {"unique_ptr", "shared_ptr", "__shared_ptr",
                          "__shared_ptr_access"});
      !Own.isNull())
    return Own->isArrayType() ? Own->getAsArrayTypeUnsafe()->getElementType()
                              : Own;
  return Of->isPointerType() ? Of->getPointeeType() : QualType();
}

QualType elementOfVector(QualType Of) {
  const QualType Element = argumentOf(Of, {"vector"});
  return Element.isNull() || Element->isBooleanType() ? QualType() : Element;
}

/// Any routine, of which only the types of the arguments tell what it does.
Term anyRoutine(TermWriter &Terms, StringRef Name, TermList Arguments,
                ArrayRef<const Expr *> Given, bool ChangesFirst) {
  constexpr std::size_t MaxBits = 62;
  std::int64_t Written = ChangesFirst;
  for (const Expr *Argument : Given) {
    const QualType Of = Argument->getType(), Pointee = pointeeOf(Of);
    if (Pointee.isNull() ? Argument->isLValue() && !Of.isConstQualified()
                         : !Pointee.isConstQualified())
      Written |= std::int64_t{1} << std::min(Arguments.size(), MaxBits);
    Arguments.push_back(Pointee.isNull() ? Terms.evaluate(Argument)
                                         : Terms.read(*Argument));
    // A container may keep a pointer, but not the two ends of a range.
    if (Name == "container" && Of->isPointerType() && Arguments.size() > 1 &&
        llvm::count_if(Given, [Of](const Expr *Other) {
          return Other->getType() == Of;
        }) == 1) {
      const Term Place = Terms.temporary();
      Arguments.back() =
          sequence(stored(Place, std::move(Arguments.back())), Place);
    } else if (const CXXRecordDecl *Class =
                   (Pointee.isNull() ? Of : Pointee)->getAsCXXRecordDecl();
               Class && Class->hasDefinition() &&
               !Class->hasTrivialDestructor() &&
               Terms.Names.Calls.isSystems(*Class))
      Arguments.back() = routine("owner", 0, std::move(Arguments.back()));
  }
  return term("Routine", std::move(Arguments), Name, Written);
}

class VectorTerms {
public:
  /// Address can be evaluated again and again.
  VectorTerms(TermWriter &Terms, const Term &Address, QualType Element)
      : Terms(Terms), Element(Element),
        Data(term("Member", operands(Address), "vector::data")),
        Size(term("Member", operands(Address), "vector::size")) {}

  Term count() const { return loaded(Size); }
  Term begin() const {
    return term("Bounded", operands(loaded(Data), bytesOf(count())));
  }
  Term at(Term Index) const {
    return shifted(begin(), bytesOf(std::move(Index)));
  }
  /// The elements get new storage, with values from the arguments.
  Term resize(Term Count, ArrayRef<const Expr *> Given, bool IsNew) const;
  Term swapWith(const VectorTerms &Other) const {
    return sequence(routine("swap", 3, Data, Other.Data),
                    routine("swap", 3, Size, Other.Size));
  }
  /// What assign() or a constructor does.
  Term assign(ArrayRef<const Expr *> Given, bool IsNew) const;

private:
  Term bytesOf(Term Count) const {
    return product(std::move(Count), Terms.sizeOf(Element));
  }

  TermWriter &Terms;
  const QualType Element;
  const Term Data, Size;
};

Term VectorTerms::resize(Term Count, ArrayRef<const Expr *> Given,
                         bool IsNew) const {
  return sequence(
      stored(Size, std::move(Count)),
      stored(Data, IsNew
                       ? routine("calloc", 0, number(1), bytesOf(count()))
                       : routine("realloc", 0, loaded(Data), bytesOf(count()))),
      anyRoutine(Terms, "container", operands(begin()), Given, true));
}

Term VectorTerms::assign(ArrayRef<const Expr *> Given, bool IsNew) const {
  if (Given.empty() || Given[0]->isDefaultArgument())
    return resize(number(0), {}, IsNew);
  if (Given[0]->getType()->isIntegerType())
    return resize(Terms.read(*Given[0]), Given.drop_front(), IsNew);
  if (elementOfVector(Given[0]->getType()).isNull())
    return resize(unknown(), Given, IsNew);
  return Terms.with(Terms.evaluate(Given[0]), [&](const Term &Address) {
    const VectorTerms Other(Terms, Address, Element);
    return sequence(
        resize(Other.count(), {}, IsNew),
        routine("memcpy", 1, begin(), Other.begin(), bytesOf(count())));
  });
}

Term methodOfVector(TermWriter &Terms, const VectorTerms &Own, StringRef Name,
                    QualType Element, ArrayRef<const Expr *> Given) {
  if (Name == "size")
    return Own.count();
  if (isOneOf(Name, {"data", "begin", "cbegin", "front"}))
    return Own.begin();
  if (isOneOf(Name, {"end", "cend"}))
    return Own.at(Own.count());
  if (isOneOf(Name, {"operator[]", "at"}))
    return Own.at(Terms.evaluate(Given[0]));
  if (isOneOf(Name, {"back", "rbegin", "rend", "crbegin", "crend"}))
    return Own.at(unknown());
  if (isOneOf(Name, {"empty", "capacity", "max_size"}))
    return unknown();
  if (isOneOf(Name, {"assign", "operator="}))
    return Own.assign(Given, false);
  if (Name == "swap")
    return Terms.with(Terms.evaluate(Given[0]), [&](const Term &Other) {
      return Own.swapWith({Terms, Other, Element});
    });
  if (Name == "resize")
    return Own.resize(Terms.read(*Given[0]), Given.drop_front(), false);
  return sequence(
      Own.resize(Name == "reserve" ? Own.count() : unknown(), Given, false),
      Own.at(unknown()));
}

std::optional<Term> methodOfPointer(TermWriter &Terms, StringRef Name,
                                    const CallExpr &Call,
                                    ArrayRef<const Expr *> Given) {
  const Expr &Own = *Given[0];
  if (Given.size() == 1 &&
      isOneOf(Name, {"operator*", "operator->", "get", "release"}))
    return Terms.read(Own);
  if (isOneOf(Name, {"operator[]", "operator+"}))
    return shifted(
        Terms.read(Own),
        product(Terms.read(*Given[1]), Terms.sizeOf(pointeeOf(Own.getType()))));
  if (Name == "operator-" && isPointerLike(Call.getType()))
    return shifted(Terms.read(Own),
                   term("Unknown", operands(Terms.read(*Given[1]))));
  const bool Sets = isOneOf(Name, {"operator=", "reset"});
  if (!Sets &&
      !isOneOf(Name, {"operator++", "operator--", "operator+=", "operator-="}))
    return std::nullopt;
  return Terms.with(Terms.evaluate(&Own), [&](const Term &Place) {
    return sequence(stored(Place, !Sets ? shifted(loaded(Place), unknown())
                                  : Given.size() > 1 ? Terms.read(*Given[1])
                                                     : number(0)),
                    Call.isGLValue() ? Place : loaded(Place));
  });
}

/// For make_unique and make_shared.
Term makePointer(TermWriter &Terms, const CallExpr &Call) {
  const QualType Made = pointeeOf(Call.getType());
  if (argumentOf(Call.getType(), {"unique_ptr", "shared_ptr"})->isArrayType())
    return routine("calloc", 0, Terms.read(*Call.getArg(0)),
                   Terms.sizeOf(Made));
  const CXXRecordDecl *Class = Made->getAsCXXRecordDecl();
  return Terms.with(
      routine("calloc", 0, number(1), Terms.sizeOf(Made)),
      [&](const Term &Block) {
        // The library chooses among them, by types that terms do not have.
        Term Either = unknown();
        bool IsFirst = true;
        if (Class && !Terms.Names.Calls.isSystems(*Class))
          for (const CXXConstructorDecl *Constructor : Class->ctors()) {
            if (Constructor->getNumParams() < Call.getNumArgs() ||
                Constructor->getMinRequiredArguments() > Call.getNumArgs() ||
                !Constructor->isReferenced() || Constructor->isTrivial())
              continue;
            TermList Arguments = operands(Block);
            for (const auto &[Index, Given] : llvm::enumerate(Call.arguments()))
              Arguments.push_back(
                  Constructor->getParamDecl(Index)->getType()->isScalarType()
                      ? Terms.read(*Given)
                      : Terms.pass(*Given));
            Term Next = Terms.call(*Constructor, std::move(Arguments));
            Either = std::exchange(IsFirst, false)
                         ? std::move(Next)
                         : term("Choice",
                                operands(std::move(Either), std::move(Next)));
          }
        return sequence(std::move(Either), Block);
      });
}

} // namespace

bool isPointerLike(QualType Of) {
  return Of->isRecordType() && !pointeeOf(Of).isNull();
}

Term callOfSystem(TermWriter &Terms, const CallExpr &Call,
                  const FunctionDecl &Callee, ArrayRef<const Expr *> Given) {
  const std::string Whole = Callee.getNameAsString();
  StringRef Name = Whole;
  Name.consume_front("__builtin_");
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const bool IsMethod = Method && Method->isInstance() && !Given.empty();
  QualType First = Given.empty() ? Call.getType() : Given[0]->getType();
  // The object of `p->f()` is given as the pointer.
  const bool IsThroughPointer = IsMethod && First->isPointerType();
  if (IsThroughPointer)
    First = First->getPointeeType();

  if (Given.size() == 1 &&
      isOneOf(Name, {"move", "forward", "addressof", "__addressof", "as_const",
                     "launder", "ref", "cref"}))
    return Terms.evaluate(Given[0]);
  if (Name.starts_with("make_") && isPointerLike(Call.getType()))
    return makePointer(Terms, Call);
  const bool TakesOne =
      IsMethod ||
      isOneOf(Name, {"swap", "begin", "end", "cbegin", "cend", "data", "size"});
  if (const QualType Element = elementOfVector(First);
      TakesOne && !Element.isNull())
    return Terms.with(Terms.evaluate(Given[0]), [&](const Term &Own) {
      return methodOfVector(Terms, {Terms, Own, Element}, Name, Element,
                            Given.drop_front());
    });
  if (Name == "swap" && Given.size() == 2)
    return routine("swap", 3, Terms.evaluate(Given[0]),
                   Terms.evaluate(Given[1]));
  if (!Given.empty() && isPointerLike(First) && !IsThroughPointer) {
    if (auto Known =
            IsMethod ? methodOfPointer(Terms, Name, Call, Given) : std::nullopt)
      return std::move(*Known);
    if (IsMethod || Name.starts_with("operator"))
      return term("Unknown",
                  operands(Terms.read(*Given[0]), Terms.read(*Given.back())));
  }
  if (const QualType Element = argumentOf(First, {"array"});
      IsMethod && !Element.isNull() && Name != "fill" && Name != "swap") {
    if (isOneOf(Name, {"size", "empty"}))
      return unknown();
    return isOneOf(Name, {"data", "begin"})
               ? Terms.evaluate(Given[0])
               : shifted(Terms.evaluate(Given[0]),
                         Given.size() > 1 ? product(Terms.evaluate(Given[1]),
                                                    Terms.sizeOf(Element))
                                          : unknown());
  }
  if (IsMethod && Name == "operator()" &&
      !argumentOf(First, {"function"}).isNull()) {
    TermList Arguments = operands(loaded(Terms.evaluate(Given[0])));
    for (const Expr *Argument : Given.drop_front())
      Arguments.push_back(Terms.pass(*Argument));
    return term("Call", std::move(Arguments));
  }
  const bool IsContainer = IsMethod && !Method->isConst() &&
                           !Name.starts_with("operator<<") &&
                           !isOneOf(Name, {"read", "write", "operator>>"});
  Term Made =
      anyRoutine(Terms, IsContainer ? "container" : Name, {}, Given, false);
  const QualType Result = Call.getType();
  // Only what can be or hold an address may be one of the arguments'.
  return Call.isGLValue() || Result->isPointerType() || Result->isRecordType()
             ? Made
             : term("Unknown", operands(std::move(Made)));
}

Term constructionBySystem(TermWriter &Terms, const Term &Address,
                          const CXXConstructExpr &Made) {
  const SmallVector<const Expr *> Given(Made.arguments());
  if (const QualType Element = elementOfVector(Made.getType());
      !Element.isNull())
    return VectorTerms(Terms, Address, Element).assign(Given, true);
  if (Given.size() == 1 && !argumentOf(Made.getType(), {"function"}).isNull())
    return stored(Address, Given[0]->getType()->isRecordType()
                               ? loaded(Terms.evaluate(Given[0]))
                           : Given[0]->getType()->isFunctionType()
                               ? Terms.evaluate(Given[0])
                               : Terms.read(*Given[0]));
  return anyRoutine(Terms, "container", operands(Address), Given, true);
}

Term pointerMadeBy(TermWriter &Terms, const CXXConstructExpr &Made) {
  return Made.getNumArgs() ? Terms.read(*Made.getArg(0)) : number(0);
}

} // namespace ompxray::outline
