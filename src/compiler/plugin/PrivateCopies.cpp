#include "PrivateCopies.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/MapVector.h>

namespace ompxray::plugin {

using namespace clang;

namespace {

VarDecl *variableNamedBy(const Stmt *Item) {
  const auto *Value = dyn_cast_or_null<Expr>(Item);
  const auto *Name =
      Value ? dyn_cast<DeclRefExpr>(Value->IgnoreParenImpCasts()) : nullptr;
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable ? const_cast<VarDecl *>(Variable->getCanonicalDecl())
                  : nullptr;
}

/// The item of such a clause that names Variable, and its clause; or nulls.
template <class... Kinds>
std::pair<const Stmt *, const OMPClause *>
listingOf(const OMPExecutableDirective &Directive, const VarDecl &Variable) {
  for (const OMPClause *Clause : Directive.clauses())
    if (isa<Kinds...>(Clause))
      for (const Stmt *Item : Clause->children())
        if (variableNamedBy(Item) == Variable.getCanonicalDecl())
          return {Item, Clause};
  return {};
}

/// The default or defaultmap clause that privatizes such a variable, or null.
const OMPClause *defaultFor(const OMPExecutableDirective &Directive,
                            QualType Of) {
  if (const auto *Default = Directive.getSingleClause<OMPDefaultClause>();
      Default && llvm::is_contained({llvm::omp::OMP_DEFAULT_private,
                                     llvm::omp::OMP_DEFAULT_firstprivate},
                                    Default->getDefaultKind()))
    return Default;
  for (const auto *Map : Directive.getClausesOfKind<OMPDefaultmapClause>())
    if (Map->getDefaultmapModifier() == OMPC_DEFAULTMAP_MODIFIER_firstprivate &&
        Map->getDefaultmapKind() != OMPC_DEFAULTMAP_pointer &&
        Map->getDefaultmapKind() != (Of->isScalarType()
                                         ? OMPC_DEFAULTMAP_aggregate
                                         : OMPC_DEFAULTMAP_scalar))
      return Map;
  return nullptr;
}

/// A directive at which the program asks for a copy, and does not get it back.
struct Privatization {
  const OMPExecutableDirective *Directive;
  SourceLocation Clause;
  bool IsFirstprivate, IsByDefault;
};

std::optional<Privatization> privatizationOf(const Stmt &Step,
                                             const VarDecl &Variable) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(&Step);
  if (!Directive ||
      listingOf<OMPLastprivateClause, OMPSharedClause, OMPReductionClause,
                OMPLinearClause>(*Directive, Variable)
          .first)
    return std::nullopt;
  auto [Item, Clause] = listingOf<OMPPrivateClause>(*Directive, Variable);
  if (!Item)
    std::tie(Item, Clause) =
        listingOf<OMPFirstprivateClause>(*Directive, Variable);
  if (!Item)
    return std::nullopt;
  const bool IsFirstprivate = isa<OMPFirstprivateClause>(Clause);
  if (!Clause->isImplicit())
    return Privatization{Directive, Item->getBeginLoc(), IsFirstprivate, false};
  if (const OMPClause *Default =
          defaultFor(*Directive, Variable.getType().getNonReferenceType()))
    return Privatization{Directive, Default->getBeginLoc(), IsFirstprivate,
                         true};
  return std::nullopt;
}

/// Whether the loop's iterations are dealt to the owners of Owner's copies. The
/// threads of one team, for example, share that team's copy.
bool dealsToOwners(const OMPLoopDirective &Loop,
                   const OMPExecutableDirective &Owner) {
  const OpenMPDirectiveKind Outer = Owner.getDirectiveKind(),
                            Inner = Loop.getDirectiveKind();
  if (&Loop == &Owner || isa<OMPLoopDirective>(Owner))
    return &Loop == &Owner;
  if (isOpenMPParallelDirective(Outer))
    return !isOpenMPParallelDirective(Inner) &&
           (isOpenMPWorksharingDirective(Inner) ||
            isOpenMPGenericLoopDirective(Inner));
  return isOpenMPTeamsDirective(Outer) &&
         (isOpenMPDistributeDirective(Inner) || Inner == llvm::omp::OMPD_loop);
}

/// Whether Index moves in step with Counter, as a sum or a product does.
bool followsCounter(const Expr &Index, const VarDecl &Counter,
                    unsigned Depth = 8) {
  const Expr *Bare = Index.IgnoreParenCasts();
  if (const VarDecl *Variable = variableNamedBy(Bare))
    return Variable == &Counter ||
           (Depth && Variable->hasLocalStorage() && Variable->hasInit() &&
            followsCounter(*Variable->getInit(), Counter, Depth - 1));
  const auto *Binary = dyn_cast<BinaryOperator>(Bare);
  return Binary &&
         (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul ||
          Binary->getOpcode() == BO_Shl) &&
         (followsCounter(*Binary->getLHS(), Counter, Depth) ||
          followsCounter(*Binary->getRHS(), Counter, Depth));
}

/// Whether a callee is given something through which it can store.
bool mayStoreArguments(const CallExpr &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  return Call.getType()->isVoidType() ||
         (Method && Method->isInstance() && !Method->isConst()) ||
         llvm::any_of(Call.arguments(), [](const Expr *Given) {
           const QualType Reached = Given->isLValue()
                                        ? Given->getType()
                                        : Given->getType()->getPointeeType();
           return !Reached.isNull() && !Reached.isConstQualified();
         });
}

/// All that one kernel does with one variable.
class VariableInKernel {
public:
  VariableInKernel(const StatementTree &Tree,
                   const OMPExecutableDirective &Kernel, VarDecl &Variable,
                   SmallVector<VariableUse, 0> Uses)
      : Tree(Tree), Kernel(Kernel), Variable(Variable), Uses(std::move(Uses)) {}

  void addTo(PrivateCopies &All, bool IsDeclaredInKernel) const;

private:
  std::optional<Privatization> privatizationAround(const Stmt &Step) const;
  bool isOwnWrite(const Stmt &Step) const;
  bool onlyWritesItself(const Stmt *Branch) const;
  bool flowsElsewhere(const Expr &Value) const;
  bool isByLoopIndex(const VariableUse &Use, const Privatization &Copy) const;
  SmallVector<VariableUse, 1> resultsIn(const Privatization &Copy) const;
  bool comesAfter(const Stmt &Later, const Stmt &Earlier) const;
  const VariableUse *nextUseOfOriginal(const Privatization &Copy,
                                       ArrayRef<VariableUse> Writes) const;

  const StatementTree &Tree;
  const OMPExecutableDirective &Kernel;
  VarDecl &Variable;
  /// In the order of the source.
  SmallVector<VariableUse, 0> Uses;
};

/// The innermost one in the kernel, other than Step itself.
std::optional<Privatization>
VariableInKernel::privatizationAround(const Stmt &Step) const {
  for (const Stmt *Around = &Step; Around != &Kernel;) {
    Around = Tree.parentOf(*Around);
    if (const auto Copy = privatizationOf(*Around, Variable))
      return Copy;
  }
  return std::nullopt;
}

bool VariableInKernel::isOwnWrite(const Stmt &Step) const {
  return llvm::any_of(Uses, [&Step](const VariableUse &Use) {
    return Use.writes() && Use.By == &Step;
  });
}

bool VariableInKernel::onlyWritesItself(const Stmt *Branch) const {
  const auto Only = [this](const Stmt *Part) { return onlyWritesItself(Part); };
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Branch))
    return llvm::all_of(Block->body(), Only);
  if (const auto *Inner = dyn_cast_or_null<IfStmt>(Branch))
    return Only(Inner->getThen()) && Only(Inner->getElse());
  if (isa_and_nonnull<OMPAtomicDirective, OMPCriticalDirective>(Branch))
    return Only(cast<OMPExecutableDirective>(Branch)->getRawStmt());
  const auto *Value = dyn_cast_or_null<Expr>(Branch);
  return !Branch ||
         (Value && isOwnWrite(*Value->IgnoreImplicit()->IgnoreParens()));
}

/// Whether Value can reach, or decide about, anything but the variable.
bool VariableInKernel::flowsElsewhere(const Expr &Value) const {
  const Stmt *Inner = &Value, *Outer = Inner;
  for (; isa<Expr>(Outer); Outer = Tree.parentOf(*(Inner = Outer))) {
    const auto *Binary = dyn_cast<BinaryOperator>(Outer);
    const auto *Unary = dyn_cast<UnaryOperator>(Outer);
    const auto *Call = dyn_cast<CallExpr>(Outer);
    if (!isOwnWrite(*Outer) &&
        ((Binary && Binary->isAssignmentOp()) ||
         (Unary && Unary->isIncrementDecrementOp()) ||
         (Call && mayStoreArguments(*Call)) || isa<LambdaExpr>(Outer)))
      return true;
  }
  if (const auto *Branch = dyn_cast<IfStmt>(Outer))
    return Inner == Branch->getCond() && !onlyWritesItself(Branch);
  if (const auto *Loop = dyn_cast<ForStmt>(Outer))
    return Inner == Loop->getCond();
  if (const auto *Loop = dyn_cast<WhileStmt>(Outer))
    return Inner == Loop->getCond();
  if (const auto *Loop = dyn_cast<DoStmt>(Outer))
    return Inner == Loop->getCond();
  // The last statement of a statement expression is its value.
  if (isa<CompoundStmt>(Outer))
    return isa_and_nonnull<StmtExpr>(Tree.parentOf(*Outer));
  return !isa<OMPExecutableDirective, SwitchCase, LabelStmt, CXXForRangeStmt>(
      Outer);
}

bool VariableInKernel::isByLoopIndex(const VariableUse &Use,
                                     const Privatization &Copy) const {
  const auto IsFollowed = [&Use](const Expr *Named) {
    const VarDecl *Counter = variableNamedBy(Named);
    return Counter && llvm::any_of(Use.Subscripts, [&](const Expr *Index) {
             return followsCounter(*Index, *Counter);
           });
  };
  for (const Stmt *Around = Use.Mention; Around != Copy.Directive;) {
    Around = Tree.parentOf(*Around);
    if (const auto *Loop = dyn_cast<OMPLoopDirective>(Around);
        Loop && dealsToOwners(*Loop, *Copy.Directive) &&
        llvm::all_of(Loop->counters(), IsFollowed))
      return true;
  }
  return false;
}

/// The first write to each part; none if the copy is scratch space.
SmallVector<VariableUse, 1>
VariableInKernel::resultsIn(const Privatization &Copy) const {
  using enum VariableUse::Kind;
  SmallVector<VariableUse, 1> Writes, IndexedWrites;
  bool Flows = false, FlowsAsInput = false;
  for (const VariableUse &Use : Uses) {
    if (!Tree.isWithin(*Use.Mention, *Copy.Directive))
      continue;
    const bool IsIndexed = isByLoopIndex(Use, Copy);
    const bool Leaves = Use.Does >= Argument || flowsElsewhere(*Use.By);
    Flows |= Leaves;
    // A firstprivate input may be varied at the index and then used as a whole,
    // as for a finite difference.
    FlowsAsInput |= Leaves && !IsIndexed && Copy.IsFirstprivate;
    const auto AddTo = [&Use](SmallVector<VariableUse, 1> &List) {
      if (llvm::none_of(List, [&Use](const VariableUse &Earlier) {
            return Earlier.Part == Use.Part;
          }))
        List.push_back(Use);
    };
    if (Use.writes())
      AddTo(Writes);
    // A private copy starts with no values that a callee could be after.
    if (IsIndexed &&
        (Use.writes() || (Use.Does == Argument && !Copy.IsFirstprivate)))
      AddTo(IndexedWrites);
  }
  if (FlowsAsInput)
    return {};
  return Flows ? IndexedWrites : Writes;
}

/// Later follows in the source. It may still be in another branch.
bool VariableInKernel::comesAfter(const Stmt &Later,
                                  const Stmt &Earlier) const {
  const Stmt *Both = &Earlier;
  while (!Tree.isWithin(Later, *Both))
    Both = Tree.parentOf(*Both);
  return isa<CompoundStmt>(Both);
}

/// The kernel's first use, after the directive, of what the copy stood for.
const VariableUse *
VariableInKernel::nextUseOfOriginal(const Privatization &Copy,
                                    ArrayRef<VariableUse> Writes) const {
  const auto OwnerOf = [this](const Stmt &Step) {
    const auto Around = privatizationAround(Step);
    return Around ? Around->Directive : nullptr;
  };
  bool HasPassed = false;
  for (const VariableUse &Use : Uses)
    if (Tree.isWithin(*Use.Mention, *Copy.Directive))
      HasPassed = true;
    else if (HasPassed && OwnerOf(*Use.Mention) == OwnerOf(*Copy.Directive) &&
             comesAfter(*Use.Mention, *Copy.Directive) &&
             llvm::any_of(Writes, [&Use](const VariableUse &Write) {
               return Write.Part.overlaps(Use.Part);
             }))
      return &Use;
  return nullptr;
}

void VariableInKernel::addTo(PrivateCopies &All,
                             bool IsDeclaredInKernel) const {
  llvm::MapVector<const Stmt *, Privatization> Copies;
  bool IsRequested = true;
  for (const VariableUse &Use : Uses) {
    auto Copy = privatizationAround(*Use.Mention);
    IsRequested &= Copy || Use.Does == VariableUse::Kind::Read;
    for (; Copy; Copy = privatizationAround(*Copy->Directive))
      Copies.insert({Copy->Directive, *Copy});
  }
  for (const auto &[Directive, Copy] : Copies) {
    SmallVector<VariableUse, 1> Writes = resultsIn(Copy);
    if (Writes.empty())
      continue;
    IsRequested &= !Copy.IsByDefault;
    const VariableUse *Next = nextUseOfOriginal(Copy, Writes);
    if (Next ? Next->Does == VariableUse::Kind::Read ||
                   Next->Does == VariableUse::Kind::Update
             : !IsDeclaredInKernel && !privatizationAround(*Directive))
      All.Results.push_back({&Variable, Copy.Clause, Copy.IsFirstprivate,
                             std::move(Writes),
                             Next ? Next->Mention : nullptr});
  }
  if (IsRequested && !Copies.empty() && !IsDeclaredInKernel &&
      Variable.getType().getNonReferenceType()->isScalarType())
    All.RequestedScalars.push_back(&Variable);
}

} // namespace

PrivateCopies privateCopiesOf(const ASTContext &AST, const StatementTree &Tree,
                              OMPExecutableDirective &Kernel) {
  llvm::MapVector<VarDecl *, SmallVector<VariableUse, 0>> Uses;
  llvm::DenseSet<const Decl *> Declared;
  walkStatements(Kernel, [&](Stmt &Step, Stmt *) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Step))
      Declared.insert(Declarations->decl_begin(), Declarations->decl_end());
    const auto *Mention = dyn_cast<DeclRefExpr>(&Step);
    // A pointer rightly differs between the host and the device, and a
    // destructor may pass a copy's values on.
    if (VarDecl *Variable = variableNamedBy(Mention);
        Variable && !Mention->getType()->isPointerType() &&
        !Mention->getType().isDestructedType())
      Uses[Variable].emplace_back(AST, Tree, *Mention);
  });
  PrivateCopies All;
  for (auto &[Variable, Own] : Uses)
    VariableInKernel(Tree, Kernel, *Variable, std::move(Own))
        .addTo(All, Declared.contains(Variable));
  return All;
}

bool privatizes(const OMPExecutableDirective &Directive,
                const VarDecl &Variable) {
  return listingOf<OMPPrivateClause, OMPFirstprivateClause>(Directive, Variable)
             .first != nullptr;
}

} // namespace ompxray::plugin
