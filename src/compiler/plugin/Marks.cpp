// Marks the directives and variables of a CPU image for the pass.
#include "Consumers.h"
#include "DirectiveMarks.h"
#include "StatementTree.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <set>

namespace ompxray::plugin {
namespace {

using namespace clang;

class MarkConsumer final : public DeclarationConsumer {
public:
  using DeclarationConsumer::DeclarationConsumer;

  void HandleTranslationUnit(ASTContext &AST) override {
    if (!Compiler.getDiagnostics().hasErrorOccurred())
      for (const std::string &Name : Marks)
        Compiler.getASTConsumer().HandleTopLevelDecl(
            DeclGroupRef(PragmaCommentDecl::Create(
                AST, AST.getTranslationUnitDecl(), {}, PCK_Lib, Name)));
  }

private:
  void consume(Decl &Declared, Stmt *Body) override {
    markVariables(Declared);
    if (Body)
      markBody(*Body);
  }

  void markBody(Stmt &Body) {
    walkStatements(Body, [this](Stmt &Step, Stmt *) {
      if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Step))
        markDirective(*Directive);
      else if (const auto *Declaring = dyn_cast<DeclStmt>(&Step))
        for (const Decl *Declared : Declaring->decls())
          markVariables(*Declared);
    });
  }

  void markDirective(const OMPExecutableDirective &Directive) {
    const PresumedLoc At =
        Compiler.getSourceManager().getPresumedLoc(Directive.getBeginLoc());
    const auto MarkIf = [&](bool Holds, DirectiveMark Kind) {
      if (Holds && At.isValid())
        Marks.insert(markFor(
            Kind, directiveAt(At.getFilename(), At.getLine(), At.getColumn())));
    };
    MarkIf(Directive.hasClausesOfKind<OMPScheduleClause>(),
           DirectiveMark::HasSchedule);
    MarkIf(Directive.hasClausesOfKind<OMPDistScheduleClause>(),
           DirectiveMark::HasDistSchedule);
    MarkIf(Directive.hasClausesOfKind<OMPXBareClause>(), DirectiveMark::IsBare);
    for (const auto *Default : Directive.getClausesOfKind<OMPDefaultClause>())
      MarkIf(llvm::is_contained({llvm::omp::OMP_DEFAULT_private,
                                 llvm::omp::OMP_DEFAULT_firstprivate},
                                Default->getDefaultKind()),
             DirectiveMark::Privatizes);
  }

  void markVariables(const Decl &Declared) {
    const auto *Allocate = dyn_cast<OMPAllocateDecl>(&Declared);
    if (!Allocate)
      return;
    for (const Stmt *Item :
         llvm::make_range(Allocate->varlist_begin(), Allocate->varlist_end())) {
      const auto *Variable = cast<VarDecl>(cast<DeclRefExpr>(Item)->getDecl());
      if (const auto *How = Variable->getAttr<OMPAllocateDeclAttr>();
          How && Variable->hasGlobalStorage() &&
          How->getAllocatorType() == OMPAllocateDeclAttr::OMPPTeamMemAlloc)
        Marks.insert(markFor(DirectiveMark::IsOfTeam, linkerNameOf(*Variable)));
    }
  }

  std::string linkerNameOf(const VarDecl &Variable) const {
    const auto *Function = dyn_cast<FunctionDecl>(
        Variable.getDeclContext()->getNonClosureAncestor());
    if (Function && !Compiler.getLangOpts().CPlusPlus)
      return (Function->getName() + "." + Variable.getName()).str();
    return ASTNameGenerator(Compiler.getASTContext()).getName(&Variable);
  }

  std::set<std::string> Marks;
};

class MarkAction final : public ActionBeforeCodeGeneration {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    const llvm::Triple &Target = Compiler.getTarget().getTriple();
    if (!Compiler.getLangOpts().OpenMPIsTargetDevice || Target.isNVPTX() ||
        Target.isAMDGCN() || !generatesCode(Compiler))
      return std::make_unique<ASTConsumer>();
    return std::make_unique<MarkConsumer>(Compiler);
  }
};

const FrontendPluginRegistry::Add<MarkAction>
    MarkRegistration("ompxray-marks",
                     "Tells ompxray the clauses that leave no trace in code");

} // namespace
} // namespace ompxray::plugin
