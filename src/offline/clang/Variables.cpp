#include "Variables.h"

namespace ompxray::outline {
namespace {

/// The object of a member call or an overloaded subscript, which stays the same
/// object.
const Expr *objectOf(const Stmt &Step) {
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Step))
    return Call->getOperator() == OO_Subscript || Call->getOperator() == OO_Call
               ? Call->getArg(0)
               : nullptr;
  const auto *Member = dyn_cast<MemberExpr>(&Step);
  return Member && isa<CXXMethodDecl>(Member->getMemberDecl())
             ? Member->getBase()
             : nullptr;
}

} // namespace

Variables::Variables(const Spelling &Source, const FunctionDecl &Function) {
  struct Visit {
    const Stmt *Step;
    unsigned ScopeEnd;
    bool IsRead, IsInKernel;
  };
  const unsigned End = Source.endOf(*Function.getBody());
  for (const ParmVarDecl *Parameter : Function.parameters())
    Locals[Parameter] = End;
  for (SmallVector<Visit> Pending{{Function.getBody(), End, false, false}};
       !Pending.empty();) {
    auto [Step, ScopeEnd, IsRead, IsInKernel] = Pending.pop_back_val();
    if (const auto *Value = dyn_cast<Expr>(Step);
        isa<DeclRefExpr, MemberExpr>(Step) && rootOf(Value)) {
      const QualType Of = Value->getType();
      Mentions.push_back(
          {pathOf(Value), rootOf(Value), Source.beginOf(*Step),
           !IsRead && !Of.isConstQualified() && !Of->isArrayType(),
           IsInKernel});
      continue;
    }
    if (const auto *Declarations = dyn_cast<DeclStmt>(Step))
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared))
          Locals[Local] = ScopeEnd;
    if (isLoop(*Step) || isa<CompoundStmt, IfStmt, SwitchStmt>(Step))
      ScopeEnd = Source.endOf(*Step);
    for (const auto Parts = partsOf(*Step);
         const Stmt *Part : llvm::reverse(Parts))
      Pending.push_back({Part, ScopeEnd,
                         Part == readOperandOf(*Step) ||
                             Part == objectOf(*Step) ||
                             (IsRead && isa<ParenExpr>(Step)),
                         IsInKernel || isKernel(*Step)});
  }
}

bool Variables::changesAfter(const ValueDecl *Root, unsigned At) const {
  return llvm::any_of(Mentions, [&](const Mention &Use) {
    return Use.MayChange && Use.Root == Root && Use.At > At;
  });
}

unsigned Variables::nextUseOf(StringRef Path, unsigned After) const {
  for (const Mention &Use : Mentions)
    if (Use.At > After && !Use.IsInKernel && Path.starts_with(Use.Path) &&
        (Use.Path == Path || StringRef(".-").contains(Path[Use.Path.size()])))
      return Use.At;
  return ~0U;
}

} // namespace ompxray::outline
