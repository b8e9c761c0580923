#include "Allocations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>

namespace ompxray::outline {
namespace {

using Factors = SmallVector<const Expr *>;

StringRef nameOfCallee(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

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

class AllocationFinder {
public:
  AllocationFinder(const Spelling &Source, const Variables &Names)
      : Source(Source), Names(Names) {}

  void visit(const Stmt &Step);
  /// At is where it comes into being.
  void declared(const VarDecl &Variable, unsigned At);

  json::Array Found;

private:
  const Expr *lastingValueOf(const Expr &Name) const;
  void addFactors(const Expr &Product, int Expansions, Factors &Into) const;
  std::string countIn(const Factors &Product, int Expansions,
                      std::uint64_t ElementSize) const;
  void assigned(const std::string &Path, QualType Of, const Expr &Value);
  void add(const std::string &Path, QualType Of, json::Array Counts,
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

/// Empty unless a sizeof among the factors gives ElementSize, or that is 1.
std::string AllocationFinder::countIn(const Factors &Product, int Expansions,
                                      std::uint64_t ElementSize) const {
  Factors All;
  for (const Expr *Part : Product)
    addFactors(*Part, Expansions, All);
  const auto *Size = llvm::find_if(All, [&](const Expr *Part) {
    Expr::EvalResult Value;
    return isa<UnaryExprOrTypeTraitExpr>(Part) &&
           Part->EvaluateAsInt(Value, Source.AST) &&
           Value.Val.getInt().getZExtValue() == ElementSize;
  });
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

void AllocationFinder::add(const std::string &Path, QualType Of,
                           json::Array Counts, json::Array Span, bool IsSet,
                           bool IsOwnCall) {
  const auto End = static_cast<unsigned>(*Span[1].getAsInteger());
  Found.push_back(
      json::Object{{"Name", Path},
                   {"Where", std::move(Span)},
                   {"Counts", std::move(Counts)},
                   {"ElementSize", Source.elementSizeOf(Of)},
                   {"IsOwnCall", IsOwnCall},
                   {"SetAt", IsSet ? End : Names.nextUseOf(Path, End)}});
}

void AllocationFinder::assigned(const std::string &Path, QualType Of,
                                const Expr &Value) {
  const Expr &Bare = *Value.IgnoreParenCasts();
  const auto *List = dyn_cast<InitListExpr>(&Bare);
  if (const RecordDecl *Struct = Of->getAsRecordDecl();
      List && Struct && !Struct->isUnion() &&
      llvm::size(llvm::to_vector(Struct->fields())) == List->getNumInits())
    for (const auto &[Member, Part] :
         llvm::zip(Struct->fields(), List->inits()))
      assigned(Path + "." + Member->getNameAsString(), Member->getType(),
               *Part);
  std::uint64_t ElementSize = Source.elementSizeOf(Of);
  if (Path.empty() || !Of->isPointerType() || !ElementSize)
    return;
  if (const Expr *Container = containerOf(Bare)) {
    if (const std::string Name = pathOf(Container);
        !Name.empty() && ElementSize == Source.elementSizeOf(Bare.getType()))
      add(Path, Of, json::Array{Name + ".size()"}, Source.spanOf(Value), true,
          false);
    return;
  }
  Factors Product;
  bool IsSet = false;
  if (const auto *Call = dyn_cast<CallExpr>(&Bare)) {
    Product = sizeArgumentsOf(*Call);
    IsSet = nameOfCallee(*Call) == "calloc" || nameOfCallee(*Call) == "realloc";
  } else if (const auto *New = dyn_cast<CXXNewExpr>(&Bare);
             New && New->getArraySize() &&
             ElementSize == Source.elementSizeOf(New->getType())) {
    Product = {*New->getArraySize()};
    IsSet = New->hasInitializer();
    ElementSize = 1;
  }
  if (Product.empty())
    return;
  json::Array Counts;
  for (const int Expansions : {0, 1, 2})
    if (const std::string Count = countIn(Product, Expansions, ElementSize);
        !Count.empty() && !llvm::is_contained(Counts, json::Value(Count)))
      Counts.push_back(Count);
  if (const std::string Bytes = Source.factorOf(*Product[0]);
      Counts.empty() && Product.size() == 1 && !Bytes.empty())
    Counts.push_back(Bytes + " / sizeof(" + Path + "[0])");
  add(Path, Of, std::move(Counts), Source.spanOf(Value), IsSet, true);
}

void AllocationFinder::declared(const VarDecl &Variable, unsigned At) {
  const std::string Name = Variable.getNameAsString();
  if (!Variable.getType()->isArrayType()) {
    if (Variable.isLocalVarDecl() && Variable.getInit())
      assigned(Name, Variable.getType(), *Variable.getInit());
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
    assigned(pathOf(Both->getLHS()), Both->getLHS()->getType(),
             *Both->getRHS());
  } else if (const auto *Call = dyn_cast<CallExpr>(&Step);
             Call && nameOfCallee(*Call) == "posix_memalign") {
    if (const auto *Slot =
            dyn_cast<UnaryOperator>(Call->getArg(0)->IgnoreParenCasts());
        Slot && Slot->getOpcode() == UO_AddrOf)
      assigned(pathOf(Slot->getSubExpr()), Slot->getSubExpr()->getType(),
               *Call);
  }
}

} // namespace

json::Array allocationsIn(const Spelling &Source, const FunctionDecl &Function,
                          const Variables &Names) {
  AllocationFinder Finder(Source, Names);
  llvm::DenseSet<const ValueDecl *> Globals;
  for (const Variables::Mention &Use : Names.Mentions)
    if (const auto *Global = dyn_cast<VarDecl>(Use.Root);
        Global && Global->isFileVarDecl() && Globals.insert(Global).second)
      Finder.declared(*Global, Source.beginOf(*Function.getBody()));
  forEachWithin(*Function.getBody(),
                [&Finder](const Stmt &Step) { Finder.visit(Step); });
  return std::move(Finder.Found);
}

} // namespace ompxray::outline
