// Adds calls after a kernel's directive that say what its private copies are
// for. clang then generates the address of each original, wherever that lives.
#include "Consumers.h"
#include "PrivateCopies.h"
#include "PrivateCopyHooks.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace ompxray::plugin {

using namespace clang;

namespace {

/// Makes the expressions of calls that seem to stand at one place.
class CallBuilder {
public:
  CallBuilder(ASTContext &AST, SourceLocation At) : AST(AST), At(At) {}

  Expr *number(std::uint64_t Value) const {
    return IntegerLiteral::Create(AST, llvm::APInt(64, Value),
                                  AST.UnsignedLongTy, At);
  }
  Expr *lineOf(SourceLocation Where) const {
    return number(Where.isValid()
                      ? AST.getSourceManager().getPresumedLineNumber(Where)
                      : 0);
  }
  Expr *text(StringRef Text) const {
    Expr *Letters = StringLiteral::Create(
        AST, Text, StringLiteralKind::Ordinary, false,
        AST.getStringLiteralArrayType(AST.CharTy, Text.size()), At);
    return convert(convert(Letters, AST.getArrayDecayedType(Letters->getType()),
                           CK_ArrayToPointerDecay),
                   AST.VoidPtrTy, CK_BitCast);
  }
  Expr *nameOf(ValueDecl &Named, bool IsCaptured) const {
    return DeclRefExpr::Create(AST, {}, {}, &Named, IsCaptured, At,
                               Named.getType().getNonReferenceType(),
                               VK_LValue);
  }
  Expr *addressOf(Expr *Object) const {
    return convert(UnaryOperator::Create(AST, Object, UO_AddrOf,
                                         AST.getPointerType(Object->getType()),
                                         VK_PRValue, OK_Ordinary, At, false,
                                         {}),
                   AST.VoidPtrTy, CK_BitCast);
  }
  Expr *sizeOf(Expr *Object) const {
    return new (AST) UnaryExprOrTypeTraitExpr(UETT_SizeOf, Object,
                                              AST.UnsignedLongTy, At, At);
  }
  /// Of a C function that returns nothing.
  Expr *call(StringRef Name, ArrayRef<Expr *> Arguments) const;

private:
  Expr *convert(Expr *Value, QualType To, CastKind Kind) const {
    return ImplicitCastExpr::Create(AST, To, Kind, Value, nullptr, VK_PRValue,
                                    {});
  }

  ASTContext &AST;
  SourceLocation At;
};

Expr *CallBuilder::call(StringRef Name, ArrayRef<Expr *> Arguments) const {
  SmallVector<QualType> Types;
  for (const Expr *Given : Arguments)
    Types.push_back(Given->getType());
  FunctionDecl *Callee = FunctionDecl::Create(
      AST,
      LinkageSpecDecl::Create(AST, AST.getTranslationUnitDecl(), At, At,
                              LinkageSpecLanguageIDs::C, false),
      At, At, &AST.Idents.get(Name), AST.getFunctionType(AST.VoidTy, Types, {}),
      nullptr, SC_Extern);
  SmallVector<ParmVarDecl *> Parameters;
  for (const QualType Of : Types)
    Parameters.push_back(ParmVarDecl::Create(AST, Callee, At, At, nullptr, Of,
                                             nullptr, SC_None, nullptr));
  Callee->setParams(Parameters);
  Callee->addAttr(NoThrowAttr::CreateImplicit(AST));
  Callee->addAttr(NoDebugAttr::CreateImplicit(AST));
  // The library takes the directive's place from the return address.
  Callee->addAttr(NotTailCalledAttr::CreateImplicit(AST));
  Callee->addAttr(NoMergeAttr::CreateImplicit(AST));
  return CallExpr::Create(AST,
                          convert(nameOf(*Callee, false),
                                  AST.getPointerType(Callee->getType()),
                                  CK_FunctionToPointerDecay),
                          Arguments, AST.VoidTy, VK_PRValue, At, {});
}

/// clang generates the regions of these in the function around them.
bool isGeneratedInPlace(const Stmt &Step) {
  return isa<OMPTargetDataDirective, OMPSingleDirective, OMPMasterDirective,
             OMPMaskedDirective, OMPCriticalDirective, OMPSectionsDirective,
             OMPSectionDirective, OMPForDirective, OMPTaskgroupDirective>(Step);
}

/// Adds the calls to one function.
class PrivateCopyAnnouncer {
public:
  PrivateCopyAnnouncer(ASTContext &AST, const Decl &Owner, Stmt &Body)
      : AST(AST), Owner(Owner), Tree(Body) {}

  void announce(OMPExecutableDirective &Kernel);
  /// Changes the statements, which announce() must see as they were.
  void insertCalls();

private:
  bool canBeFollowed(const Stmt &Step) const;
  Stmt *directiveAround(const Stmt &Step) const;
  Expr *originalAt(const Stmt &Step, VarDecl &Variable,
                   const CallBuilder &Make) const;
  bool isUsedBeside(Stmt &Whole, const Stmt &Kernel,
                    const VarDecl &Variable) const;
  std::pair<Stmt *, Expr *> placeFor(Stmt &Kernel, VarDecl &Variable,
                                     const CallBuilder &Make) const;
  Stmt *placeFor(Stmt &Kernel) const;

  ASTContext &AST;
  const Decl &Owner;
  const StatementTree Tree;
  /// By the directive that they follow.
  llvm::MapVector<Stmt *, SmallVector<Stmt *>> Calls;
};

/// The statement of a region cannot be replaced.
bool PrivateCopyAnnouncer::canBeFollowed(const Stmt &Step) const {
  return !isa<OMPSectionDirective>(Step) &&
         !isa<OMPExecutableDirective>(Tree.parentOf(Step));
}

/// The next one, if running that means running Step; or else null.
Stmt *PrivateCopyAnnouncer::directiveAround(const Stmt &Step) const {
  Stmt *Around = Tree.parentOf(Step);
  while (isa_and_nonnull<CompoundStmt, ForStmt>(Around))
    Around = Tree.parentOf(*Around);
  return dyn_cast_or_null<OMPExecutableDirective>(Around);
}

/// Null if code beside Step cannot name it. A private clause does not make the
/// regions and lambdas around it capture the variable.
Expr *PrivateCopyAnnouncer::originalAt(const Stmt &Step, VarDecl &Variable,
                                       const CallBuilder &Make) const {
  const bool IsMember = isa<OMPCapturedExprDecl>(Variable);
  const auto Declares = [&](const DeclContext *Code) {
    return !IsMember && Code->Encloses(Variable.getDeclContext());
  };
  bool IsInOtherFunction = false, IsCaptured = !IsMember;
  for (const Stmt *Around = Tree.parentOf(Step); Around;
       Around = Tree.parentOf(*Around))
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Around)) {
      if (Declares(Lambda->getCallOperator()))
        break;
      IsInOtherFunction = true;
      IsCaptured &= llvm::any_of(Lambda->captures(), [&](const auto &Capture) {
        return Capture.capturesVariable() &&
               Capture.getCapturedVar() == &Variable;
      });
    } else if (const auto *Outer = dyn_cast<OMPExecutableDirective>(Around)) {
      const CapturedStmt *Region = isa<CapturedStmt>(Outer->getAssociatedStmt())
                                       ? Outer->getInnermostCapturedStmt()
                                       : nullptr;
      if (Region && Declares(Region->getCapturedDecl()))
        break;
      if (privatizes(*Outer, Variable))
        return nullptr;
      IsInOtherFunction |= !isGeneratedInPlace(*Outer);
      IsCaptured &= Region && Region->capturesVariable(&Variable);
    }
  if (!IsMember && !Variable.hasLocalStorage())
    return Make.nameOf(*Variable.getMostRecentDecl(), false);
  const auto *Function = dyn_cast<FunctionDecl>(&Owner);
  // The instance of a generic lambda comes without the function around it.
  if ((IsInOtherFunction && !IsCaptured) || Variable.isInitCapture() ||
      (Function && isLambdaCallOperator(Function) && !Declares(Function)))
    return nullptr;
  if (!IsMember)
    return Make.nameOf(Variable, IsInOtherFunction);
  Expr *Member = Variable.getInit()->IgnoreImplicit();
  return isa<MemberExpr>(Member) && Member->isOrdinaryOrBitFieldObject() &&
                 !Member->refersToBitField()
             ? Member
             : nullptr;
}

bool PrivateCopyAnnouncer::isUsedBeside(Stmt &Whole, const Stmt &Kernel,
                                        const VarDecl &Variable) const {
  const auto *Directive = cast<OMPExecutableDirective>(&Whole);
  bool IsUsed = privatizes(*Directive, Variable);
  walkStatements(Whole, [&](Stmt &Step, Stmt *) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Step);
    const auto *Member = dyn_cast<MemberExpr>(&Step);
    const auto *Declarations = dyn_cast<DeclStmt>(&Step);
    IsUsed |=
        ((Name && Name->getDecl()->getCanonicalDecl() == &Variable) ||
         (Member && isa<OMPCapturedExprDecl>(Variable) &&
          Member->getMemberDecl()->getDeclName() == Variable.getDeclName()) ||
         (Declarations &&
          llvm::is_contained(Declarations->decls(), &Variable))) &&
        !Tree.isWithin(Step, Kernel);
  });
  return IsUsed;
}

/// The innermost directive that can be followed by a call with the original's
/// address, and the original there; or nulls.
std::pair<Stmt *, Expr *>
PrivateCopyAnnouncer::placeFor(Stmt &Kernel, VarDecl &Variable,
                               const CallBuilder &Make) const {
  for (Stmt *Step = &Kernel; Step; Step = directiveAround(*Step)) {
    if (Step != &Kernel && isUsedBeside(*Step, Kernel, Variable))
      break;
    if (Expr *Original =
            canBeFollowed(*Step) ? originalAt(*Step, Variable, Make) : nullptr)
      return {Step, Original};
  }
  return {};
}

/// The innermost directive that can be followed by a call with no address; or
/// null.
Stmt *PrivateCopyAnnouncer::placeFor(Stmt &Kernel) const {
  Stmt *Step = &Kernel;
  while (Step && !canBeFollowed(*Step))
    Step = directiveAround(*Step);
  return Step;
}

void PrivateCopyAnnouncer::announce(OMPExecutableDirective &Kernel) {
  const PrivateCopies Copies = privateCopiesOf(AST, Tree, Kernel);
  const CallBuilder Make(AST, Kernel.getBeginLoc());
  Stmt *const Nearest = placeFor(Kernel);
  if (!Nearest)
    return;
  for (const VarDecl *Scalar : Copies.RequestedScalars)
    Calls[Nearest].push_back(
        Make.call(RequestedCopyMarker, {Make.text(Scalar->getName()),
                                        Make.lineOf(Kernel.getBeginLoc())}));
  for (const PrivateResult &Result : Copies.Results) {
    const auto [Step, Original] =
        Result.Read ? std::pair<Stmt *, Expr *>(Nearest, nullptr)
                    : placeFor(Kernel, *Result.Original, Make);
    if (!Step || (Original && Original->getType()->isIncompleteType()))
      continue;
    for (const VariableUse &Write : Result.Writes)
      Calls[Step].push_back(Make.call(
          PrivateResultHook,
          {Original ? Make.addressOf(Original) : Make.text(""),
           Make.number(Write.Part.Offset),
           Original && !Write.Part.Size ? Make.sizeOf(Original)
                                        : Make.number(Write.Part.Size),
           Make.text(Result.Original->getName()),
           Make.text(AST.getSourceManager()
                         .getPresumedLoc(Result.Clause)
                         .getFilename()),
           Make.lineOf(Result.Clause), Make.number(Result.IsFirstprivate),
           Make.lineOf(Write.Mention->getBeginLoc()),
           Make.lineOf(Result.Read ? Result.Read->getBeginLoc()
                                   : SourceLocation())}));
  }
}

void PrivateCopyAnnouncer::insertCalls() {
  for (auto &[Directive, Steps] : Calls) {
    Steps.insert(Steps.begin(), Directive);
    const SourceLocation At = Directive->getBeginLoc();
    for (Stmt *&Part : Tree.parentOf(*Directive)->children())
      if (Part == Directive)
        Part = CompoundStmt::Create(AST, Steps, {}, At, At);
  }
}

class PrivateCopyConsumer final : public DeclarationConsumer {
public:
  using DeclarationConsumer::DeclarationConsumer;

private:
  void consume(Decl &Declared, Stmt *Body) override;

  llvm::DenseSet<const Stmt *> SeenKernels;
};

void PrivateCopyConsumer::consume(Decl &Declared, Stmt *Body) {
  if (!Body)
    return;
  SmallVector<OMPExecutableDirective *> Kernels;
  walkStatements(*Body, [&](Stmt &Step, Stmt *) {
    if (auto *Directive = dyn_cast<OMPExecutableDirective>(&Step);
        Directive &&
        isOpenMPTargetExecutionDirective(Directive->getDirectiveKind()) &&
        SeenKernels.insert(Directive).second)
      Kernels.push_back(Directive);
  });
  if (Kernels.empty())
    return;
  PrivateCopyAnnouncer Announcer(Declared.getASTContext(), Declared, *Body);
  for (OMPExecutableDirective *Kernel : Kernels)
    Announcer.announce(*Kernel);
  Announcer.insertCalls();
}

class PrivateCopyAction final : public ActionBeforeCodeGeneration {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    const LangOptions &Language = Compiler.getLangOpts();
    if (!Language.OpenMP || Language.OpenMPSimd ||
        Language.OpenMPIsTargetDevice || Language.CUDAIsDevice ||
        Language.OMPTargetTriples.empty() || !generatesCode(Compiler))
      return std::make_unique<ASTConsumer>();
    return std::make_unique<PrivateCopyConsumer>(Compiler);
  }
};

const FrontendPluginRegistry::Add<PrivateCopyAction>
    PrivateCopyRegistration("ompxray-private-copies",
                            "Tells ompxray what private copies are for");

} // namespace

} // namespace ompxray::plugin
