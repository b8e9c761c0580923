#include "Allocations.h"

#include "CallGraph.h"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>

namespace ompxray::outline {
namespace {

using Factors = SmallVector<const Expr *>;

/// The arguments whose product is the size of what a call returns.
Factors sizeArgumentsOf(const CallExpr &Call) {
  const StringRef Name = nameOfCallee(Call);
  if (Name.empty() || !Call.getNumArgs())
    return {};
  if (const auto *Sizes = Call.getDirectCallee()->getAttr<AllocSizeAttr>()) {
    Factors Found{Call.getArg(Sizes->getElemSizeParam().getASTIndex())};
    if (Sizes->getNumElemsParam().isValid())
      Found.push_back(Call.getArg(Sizes->getNumElemsParam().getASTIndex()));
    return Found;
  }
  // glibc's headers hide that attribute from clang.
  if (Name == "calloc" && Call.getNumArgs() == 2)
    return {Call.getArg(0), Call.getArg(1)};
  if (llvm::is_contained({"malloc", "realloc", "aligned_alloc", "memalign",
                          "valloc", "posix_memalign"},
                         Name))
    return {Call.getArg(Call.getNumArgs() - 1)};
  return {};
}

/// The container whose elements a pointer is taken from, or null.
const Expr *containerOf(const Expr &Pointer) {
  const Expr *Object = nullptr;
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Pointer);
      Call && nameOfCallee(*Call) == "data")
    Object = Call->getImplicitObjectArgument();
  const CXXRecordDecl *Class =
      Object ? Object->getType()->getAsCXXRecordDecl() : nullptr;
  return Class && Class->isInStdNamespace() ? Object : nullptr;
}

/// What an expression asks an allocator for.
struct Request {
  /// Empty if it allocates nothing that we know.
  Factors Product;
  /// The bytes of one element in Product: its size, or 1 after `new`.
  std::uint64_t Unit = 0;
  bool IsSet = false;
};

Request directRequestOf(const Spelling &Source, const Expr &Value,
                        std::uint64_t ElementSize) {
  if (const auto *Call = dyn_cast<CallExpr>(&Value))
    return {sizeArgumentsOf(*Call), ElementSize,
            llvm::is_contained({"calloc", "realloc"}, nameOfCallee(*Call))};
  const auto *New = dyn_cast<CXXNewExpr>(&Value);
  const Expr *Count = New ? New->getArraySize().value_or(nullptr) : nullptr;
  if (Count && ElementSize == Source.elementSizeOf(New->getType()))
    return {{Count}, 1, New->hasInitializer()};
  return {};
}

bool isNull(const Spelling &Source, const Expr &Value) {
  return Value.IgnoreParenCasts()->isNullPointerConstant(
             const_cast<ASTContext &>(Source.AST),
             Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull;
}

class AllocationFinder {
public:
  AllocationFinder(const Spelling &Source, const Variables &Names)
      : Source(Source), Names(Names) {}

  void visit(const Stmt &Step);
  /// At is where it comes into being.
  void declared(const VarDecl &Variable, unsigned At);
  /// IsOnly says that Path gets no other value on the way there. A run cannot
  /// confirm an allocation that is made elsewhere, so those need it.
  void assigned(const std::string &Path, QualType Of, const Expr &Value,
                bool IsOnly);
  const Expr *returnedBy(const FunctionDecl &Function) const;

  json::Array Found;

private:
  const Expr *lastingValueOf(const Expr &Name) const;
  void addFactors(const Expr &Product, int Expansions, Factors &Into) const;
  bool isSizeOf(const Expr &Part, std::uint64_t Bytes) const;
  std::string countIn(const Factors &Product, int Expansions,
                      std::uint64_t ElementSize) const;
  Request wrappedRequestOf(const Expr &Value, std::uint64_t ElementSize) const;
  bool isOnlyAssignmentTo(const Expr &Pointer) const;
  json::Object &add(const std::string &Path, QualType Of, json::Array Counts,
                    json::Array Span, bool IsSet, bool IsOwnCall);

  const Spelling &Source;
  const Variables &Names;
};

/// The initializer of a local that keeps its value, as do the variables in it.
const Expr *AllocationFinder::lastingValueOf(const Expr &Name) const {
  const auto *Local = isa<DeclRefExpr>(Name)
                          ? dyn_cast_or_null<VarDecl>(rootOf(&Name))
                          : nullptr;
  if (!Local || !Local->isLocalVarDecl() || !Local->getInit())
    return nullptr;
  const unsigned At = Source.offsetOf(Local->getLocation());
  const auto Varies = [&](const Stmt &Step) {
    const auto *Value = dyn_cast<Expr>(&Step);
    return isa<CallExpr>(Step) ||
           (Value && rootOf(Value) && Names.changesAfter(rootOf(Value), At));
  };
  return Names.changesAfter(Local, At) || anyWithin(*Local->getInit(), Varies)
             ? nullptr
             : Local->getInit();
}

void AllocationFinder::addFactors(const Expr &Product, int Expansions,
                                  Factors &Into) const {
  const Expr &Bare = *Product.IgnoreParenImpCasts();
  const auto *Both = dyn_cast<BinaryOperator>(&Bare);
  if (Both && Both->getOpcode() == BO_Mul &&
      !Both->getOperatorLoc().isMacroID()) {
    addFactors(*Both->getLHS(), Expansions, Into);
    addFactors(*Both->getRHS(), Expansions, Into);
  } else if (const Expr *Value = Expansions ? lastingValueOf(Bare) : nullptr) {
    addFactors(*Value, Expansions - 1, Into);
  } else {
    Into.push_back(Source.textOf(Bare).empty() ? &Product : &Bare);
  }
}

bool AllocationFinder::isSizeOf(const Expr &Part, std::uint64_t Bytes) const {
  Expr::EvalResult Value;
  return isa<UnaryExprOrTypeTraitExpr>(Part) &&
         Part.EvaluateAsInt(Value, Source.AST) &&
         Value.Val.getInt().getZExtValue() == Bytes;
}

/// Empty unless a sizeof among the factors gives ElementSize, or that is 1.
std::string AllocationFinder::countIn(const Factors &Product, int Expansions,
                                      std::uint64_t ElementSize) const {
  Factors All;
  for (const Expr *Part : Product)
    addFactors(*Part, Expansions, All);
  const auto *Size = llvm::find_if(
      All, [&](const Expr *Part) { return isSizeOf(*Part, ElementSize); });
  if (Size != All.end())
    All.erase(Size);
  else if (ElementSize != 1)
    return {};
  llvm::erase_if(
      All, [this](const Expr *Part) { return Source.textOf(*Part) == "1"; });
  SmallVector<std::string> Texts;
  for (const Expr *Part : All) {
    Texts.push_back(All.size() == 1 ? Source.textOf(*Part)
                                    : Source.factorOf(*Part));
    if (Texts.back().empty() || Part->HasSideEffects(Source.AST, false))
      return {};
  }
  return All.empty() ? "1" : llvm::join(Texts, " * ");
}

/// The one value other than null that this finder's function returns, or else
/// null. For a local that keeps its first value, it is the initializer.
const Expr *AllocationFinder::returnedBy(const FunctionDecl &Function) const {
  SmallVector<const Expr *> Values;
  forEachWithin(*Function.getBody(), [&](const Stmt &Step) {
    if (const auto *Return = dyn_cast<ReturnStmt>(&Step);
        Return && Return->getRetValue() &&
        !isNull(Source, *Return->getRetValue()))
      Values.push_back(Return->getRetValue()->IgnoreParenCasts());
  });
  if (Values.size() != 1 || !isa<DeclRefExpr>(Values[0]))
    return Values.size() == 1 ? Values[0] : nullptr;
  const auto *Local = dyn_cast_or_null<VarDecl>(rootOf(Values[0]));
  // C++ moves from what it returns, which is no change.
  const auto Changes = [&](const Variables::Mention &Use) {
    return Use.Root == Local && Use.MayChange &&
           Use.At != Source.beginOf(*Values[0]);
  };
  return Local && Local->isLocalVarDecl() && Local->hasLocalStorage() &&
                 Local->getInit() && llvm::none_of(Names.Mentions, Changes)
             ? Local->getInit()->IgnoreParenCasts()
             : nullptr;
}

/// Of a call to a function that returns what it allocates, with the call's
/// arguments in place of the parameters.
Request AllocationFinder::wrappedRequestOf(const Expr &Value,
                                           std::uint64_t ElementSize) const {
  const auto *Call = dyn_cast<CallExpr>(&Value);
  const FunctionDecl *Wrapper = Call ? CallGraph::calleeOf(*Call) : nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Wrapper);
  if (!Wrapper || isa<CXXOperatorCallExpr>(Call) ||
      (Method && Method->isVirtual()))
    return {};
  const Variables WrappersNames(Source, *Wrapper);
  const AllocationFinder Inside(Source, WrappersNames);
  const Expr *Returned = Inside.returnedBy(*Wrapper);
  if (!Returned)
    return {};
  const Request Inner = directRequestOf(Source, *Returned, ElementSize);
  Factors All;
  for (const Expr *Part : Inner.Product)
    Inside.addFactors(*Part, 2, All);

  Request Outer{.Unit = Inner.Unit, .IsSet = true};
  bool HasSize = false;
  for (const Expr *Part : All) {
    const auto *Parameter = isa<DeclRefExpr>(Part->IgnoreParenImpCasts())
                                ? dyn_cast_or_null<ParmVarDecl>(rootOf(Part))
                                : nullptr;
    if (Parameter && !WrappersNames.changesAfter(Parameter, 0) &&
        Parameter->getFunctionScopeIndex() < Call->getNumArgs())
      Outer.Product.push_back(Call->getArg(Parameter->getFunctionScopeIndex()));
    // The wrapper's sizeof goes first, so that countIn() is sure to drop that
    // one.
    else if (isSizeOf(*Part, Inner.Unit) && !std::exchange(HasSize, true))
      Outer.Product.insert(Outer.Product.begin(), Part);
    else if (isa<IntegerLiteral>(Part) && !Part->getBeginLoc().isMacroID())
      Outer.Product.push_back(Part);
    else
      return {};
  }
  return Outer;
}

bool AllocationFinder::isOnlyAssignmentTo(const Expr &Pointer) const {
  const auto *Root = dyn_cast_or_null<VarDecl>(rootOf(&Pointer));
  const std::string Path = pathOf(&Pointer);
  const auto Changes = [&Path](const Variables::Mention &Use) {
    return Use.MayChange && Use.Path == Path;
  };
  const bool HasFirstValue =
      Root && Root->getType()->isPointerType() &&
      isa<DeclRefExpr>(Pointer.IgnoreParens()) &&
      (isa<ParmVarDecl>(Root) ||
       (Root->getInit() && !isNull(Source, *Root->getInit())));
  return !HasFirstValue && llvm::count_if(Names.Mentions, Changes) == 1;
}

json::Object &AllocationFinder::add(const std::string &Path, QualType Of,
                                    json::Array Counts, json::Array Span,
                                    bool IsSet, bool IsOwnCall) {
  const auto End = static_cast<unsigned>(*Span[1].getAsInteger());
  Found.push_back(
      json::Object{{"Name", Path},
                   {"Where", std::move(Span)},
                   {"Counts", std::move(Counts)},
                   {"ElementSize", Source.elementSizeOf(Of)},
                   {"IsOwnCall", IsOwnCall},
                   {"SetAt", IsSet ? End : Names.nextUseOf(Path, End)}});
  return *Found.back().getAsObject();
}

void AllocationFinder::assigned(const std::string &Path, QualType Of,
                                const Expr &Value, bool IsOnly) {
  const Expr &Bare = *Value.IgnoreParenCasts();
  const auto *List = dyn_cast<InitListExpr>(&Bare);
  if (const RecordDecl *Struct = Of->getAsRecordDecl();
      List && Struct && !Struct->isUnion() &&
      llvm::size(llvm::to_vector(Struct->fields())) == List->getNumInits())
    for (const auto &[Member, Part] :
         llvm::zip(Struct->fields(), List->inits()))
      assigned(Path + "." + Member->getNameAsString(), Member->getType(), *Part,
               IsOnly);
  const std::uint64_t ElementSize = Source.elementSizeOf(Of);
  if (Path.empty() || !Of->isPointerType() || !ElementSize)
    return;
  if (const Expr *Container = containerOf(Bare)) {
    if (const std::string Name = pathOf(Container);
        !Name.empty() && ElementSize == Source.elementSizeOf(Bare.getType()))
      add(Path, Of, json::Array{Name + ".size()"}, Source.spanOf(Value), true,
          false);
    return;
  }
  if (const std::string Other = pathOf(&Bare); !Other.empty()) {
    if (IsOnly && ElementSize == Source.elementSizeOf(Bare.getType()))
      add(Path, Of, {}, Source.spanOf(Value), true, false)["CopyOf"] = Other;
    return;
  }
  Request Asked = directRequestOf(Source, Bare, ElementSize);
  const bool IsOwnCall = !Asked.Product.empty();
  if (!IsOwnCall && IsOnly)
    Asked = wrappedRequestOf(Bare, ElementSize);
  const Factors &Product = Asked.Product;
  if (Product.empty())
    return;
  json::Array Counts;
  for (const int Expansions : {0, 1, 2})
    if (const std::string Count = countIn(Product, Expansions, Asked.Unit);
        !Count.empty() && !llvm::is_contained(Counts, json::Value(Count)))
      Counts.push_back(Count);
  if (const std::string Bytes = Source.factorOf(*Product[0]);
      Counts.empty() && Product.size() == 1 && Asked.Unit != 1 &&
      !Bytes.empty() && !Product[0]->HasSideEffects(Source.AST, false))
    Counts.push_back(Bytes + " / sizeof(" + Path + "[0])");
  add(Path, Of, std::move(Counts), Source.spanOf(Value), Asked.IsSet,
      IsOwnCall);
}

void AllocationFinder::declared(const VarDecl &Variable, unsigned At) {
  const std::string Name = Variable.getNameAsString();
  if (!Variable.getType()->isArrayType()) {
    if (Variable.isLocalVarDecl() && Variable.getInit())
      assigned(Name, Variable.getType(), *Variable.getInit(), true);
    return;
  }
  json::Array Counts;
  if (const TypeSourceInfo *Written = Variable.getTypeSourceInfo())
    if (const auto Array = Written->getTypeLoc().getAsAdjusted<ArrayTypeLoc>();
        Array && Array.getSizeExpr() && Variable.isLocalVarDecl())
      if (const std::string Count = Source.textOf(*Array.getSizeExpr());
          !Count.empty())
        Counts.push_back(Count);
  if (const auto *Fixed = Source.AST.getAsConstantArrayType(Variable.getType()))
    Counts.push_back(std::to_string(Fixed->getSize().getZExtValue()));
  add(Name, Variable.getType(), std::move(Counts), json::Array{At, At},
      Variable.hasInit() || Variable.hasGlobalStorage(), false);
}

void AllocationFinder::visit(const Stmt &Step) {
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Step)) {
    for (const Decl *Declared : Declarations->decls())
      if (const auto *Local = dyn_cast<VarDecl>(Declared))
        declared(*Local, Source.endOf(Step));
  } else if (const auto *Both = dyn_cast<BinaryOperator>(&Step);
             Both && Both->getOpcode() == BO_Assign) {
    assigned(pathOf(Both->getLHS()), Both->getLHS()->getType(), *Both->getRHS(),
             Both->getType()->isPointerType() &&
                 isOnlyAssignmentTo(*Both->getLHS()));
  } else if (const auto *Call = dyn_cast<CallExpr>(&Step);
             Call && nameOfCallee(*Call) == "posix_memalign") {
    if (const auto *Slot =
            dyn_cast<UnaryOperator>(Call->getArg(0)->IgnoreParenCasts());
        Slot && Slot->getOpcode() == UO_AddrOf)
      assigned(pathOf(Slot->getSubExpr()), Slot->getSubExpr()->getType(), *Call,
               false);
  }
}

} // namespace

bool isNewMemory(const Spelling &Source, const Expr &Value) {
  const auto IsMade = [](const Expr *Made) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Made);
    const auto *New = dyn_cast_or_null<CXXNewExpr>(Made);
    return (New && !New->getNumPlacementArgs()) ||
           (Call && !sizeArgumentsOf(*Call).empty());
  };
  const Expr *Bare = Value.IgnoreParenCasts();
  const FunctionDecl *Wrapper =
      isa<CallExpr>(Bare) ? CallGraph::calleeOf(*Bare) : nullptr;
  if (!Wrapper)
    return IsMade(Bare) || isNull(Source, Value);
  const Variables Names(Source, *Wrapper);
  return IsMade(AllocationFinder(Source, Names).returnedBy(*Wrapper));
}

json::Array allocationsIn(const Spelling &Source, const FunctionDecl &Function,
                          const Variables &Names) {
  AllocationFinder Finder(Source, Names);
  llvm::DenseSet<const ValueDecl *> Globals;
  for (const Variables::Mention &Use : Names.Mentions)
    if (const auto *Global = dyn_cast<VarDecl>(Use.Root);
        Global && Global->isFileVarDecl() && Globals.insert(Global).second)
      Finder.declared(*Global, Source.beginOf(*Function.getBody()));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Given : Constructor->inits())
      if (const FieldDecl *Member = Given->getMember();
          Member && Given->isWritten())
        Finder.assigned(Member->getNameAsString(), Member->getType(),
                        *Given->getInit(), true);
  forEachWithin(*Function.getBody(),
                [&Finder](const Stmt &Step) { Finder.visit(Step); });
  return std::move(Finder.Found);
}

} // namespace ompxray::outline
