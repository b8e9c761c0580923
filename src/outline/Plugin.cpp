// The clang plugin: puts an outline of each function that offloads into the
// object file, from which the library later makes edits.
#include "Allocations.h"
#include "Elements.h"
#include "HostRuns.h"
#include "KernelUses.h"
#include "OutlineFormat.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace ompxray::outline {
namespace {

class UnitOutliner {
public:
  explicit UnitOutliner(const ASTContext &AST);

  /// The contents of OutlineSection.
  std::string text();

private:
  bool isWorthOutlining(const FunctionDecl &Function,
                        const Variables &Names) const;
  void addNames(const Variables &Names, json::Object &Into) const;
  void addStatements(const Stmt &Body, json::Object &Into) const;
  json::Object outlineOf(const FunctionDecl &Function,
                         const Variables &Names) const;

  const SourceManager &Files;
  const Spelling Source;
  const CallGraph Calls;
  std::vector<std::pair<const FunctionDecl *, Variables>> Functions;
  /// Of globals and members, in the whole unit.
  llvm::DenseMap<const Decl *, unsigned> Changes;
};

UnitOutliner::UnitOutliner(const ASTContext &AST)
    : Files(AST.getSourceManager()), Source(AST), Calls(AST) {
  llvm::DenseSet<SourceLocation> Seen;
  for (const FunctionDecl *Function : Calls.ownFunctions())
    if (Seen.insert(Function->getLocation()).second)
      for (const Variables::Mention &Use :
           Functions.emplace_back(Function, Variables(Source, *Function))
               .second.Mentions)
        Changes[Use.Root->getCanonicalDecl()] += Use.MayChange;
}

/// One that sets a global or a member may allocate what another maps.
bool UnitOutliner::isWorthOutlining(const FunctionDecl &Function,
                                    const Variables &Names) const {
  const SourceLocation Begin = Function.getBody()->getBeginLoc();
  const auto SetsOuterPointer = [](const Variables::Mention &Use) {
    return Use.MayChange && Use.Root->getType()->isPointerType() &&
           !Use.Root->getParentFunctionOrMethod();
  };
  // After a #line, findings have other lines than the file.
  return Begin.isFileID() &&
         Files.getPresumedLineNumber(Begin) ==
             Files.getSpellingLineNumber(Begin) &&
         (Calls.offloads(*Function.getBody()) ||
          llvm::any_of(Names.Mentions, SetsOuterPointer));
}

void UnitOutliner::addNames(const Variables &Names, json::Object &Into) const {
  json::Array Locals, Outer, Assignments;
  for (const auto &[Local, End] : Names.Locals)
    Locals.push_back(json::Object{
        {"Name", Local->getNameAsString()},
        {"Scope", json::Array{Source.offsetOf(Local->getLocation()), End}}});
  llvm::DenseSet<const ValueDecl *> Seen;
  for (const Variables::Mention &Use : Names.Mentions) {
    if (Use.MayChange)
      Assignments.push_back(json::Object{{"Name", Use.Path}, {"At", Use.At}});
    const auto *Variable = dyn_cast<VarDecl>(Use.Root);
    if (!Names.Locals.count(Variable) && Seen.insert(Use.Root).second)
      Outer.push_back(json::Object{
          {"Name", Use.Root->getNameAsString()},
          {"IsSetOnce", Changes.lookup(Use.Root->getCanonicalDecl()) <= 1},
          {"IsGlobal", Variable && Variable->getDeclContext()
                                       ->getRedeclContext()
                                       ->isTranslationUnit()}});
  }
  Into["Locals"] = std::move(Locals);
  Into["Outer"] = std::move(Outer);
  Into["Assignments"] = std::move(Assignments);
}

void UnitOutliner::addStatements(const Stmt &Body, json::Object &Into) const {
  json::Array Loops, Regions, CallList, Stores;
  bool HasTasks = false, ListsAllVariables = false;
  unsigned Returns = 0;
  forEachWithin(Body, [&](const Stmt &Step) {
    Returns += isa<ReturnStmt>(Step);
    for (const std::string &Array : arraysAssignedBy(Step, 2))
      Stores.push_back(
          json::Object{{"Name", Array}, {"At", Source.beginOf(Step)}});
    if (isLoop(Step))
      Loops.push_back(Source.spanOf(Step));
    if (const OMPExecutableDirective *Directive = asTargetDirective(Step)) {
      json::Object Region{{"Where", Source.spanOf(Step)}};
      if (isKernel(Step)) {
        Region["Arrays"] = arraysOf(Source, *Directive);
        Region["Scalars"] = scalarsOf(Source, *Directive);
      }
      Regions.push_back(std::move(Region));
    } else if (const auto *Other = dyn_cast<OMPExecutableDirective>(&Step)) {
      HasTasks |= isOpenMPTaskingDirective(Other->getDirectiveKind());
      ListsAllVariables |=
          Other->hasClausesOfKind<OMPDefaultClause>() && Calls.offloads(Step);
    } else if (const FunctionDecl *Callee = CallGraph::calleeOf(Step);
               Callee && isa<CallExpr>(Step) &&
               !isa<CXXOperatorCallExpr>(Step) &&
               !Files.isInSystemHeader(Callee->getLocation())) {
      json::Array Arguments;
      for (const Expr *Argument : cast<CallExpr>(Step).arguments())
        Arguments.push_back(Source.textOf(*Argument));
      CallList.push_back(json::Object{{"Callee", Callee->getNameAsString()},
                                      {"At", Source.beginOf(Step)},
                                      {"Arguments", std::move(Arguments)}});
    }
  });
  Into["Loops"] = std::move(Loops);
  Into["Stores"] = std::move(Stores);
  Into["Regions"] = std::move(Regions);
  Into["Calls"] = std::move(CallList);
  Into["HasTasks"] = HasTasks;
  Into["ListsAllVariables"] = ListsAllVariables;
  const auto Steps = partsOf(Body);
  Into["ReturnsEarly"] =
      Returns > unsigned{!Steps.empty() && isa<ReturnStmt>(Steps.back())};
}

json::Object UnitOutliner::outlineOf(const FunctionDecl &Function,
                                     const Variables &Names) const {
  const Stmt &Body = *Function.getBody();
  json::Object Outline{{"Name", Function.getNameAsString()},
                       {"Body", Source.spanOf(Body)},
                       {"ParameterCount", Function.getNumParams()},
                       {"IsSharedTemplate", Calls.isSharedTemplate(Function)},
                       {"Allocations", allocationsIn(Source, Function, Names)},
                       {"Runs", hostRunsIn(Source, Calls, Body)}};
  addNames(Names, Outline);
  addStatements(Body, Outline);
  return Outline;
}

std::string UnitOutliner::text() {
  llvm::MapVector<FileID, json::Array> ByFile;
  for (const auto &[Function, Names] : Functions)
    if (isWorthOutlining(*Function, Names))
      ByFile[Files.getFileID(Function->getBody()->getBeginLoc())].push_back(
          outlineOf(*Function, Names));
  std::string Text;
  llvm::raw_string_ostream Lines(Text);
  for (auto &[File, Outlines] : ByFile)
    if (const auto Entry = Files.getFileEntryRefForID(File))
      Lines << json::Value(json::Object{
                   {"Path",
                    json::fixUTF8(
                        Files.getFileManager().getCanonicalName(*Entry))},
                   {"Checksum", checksumOf(Files.getBufferData(File))},
                   {"Functions", std::move(Outlines)}})
            << '\n';
  return Text;
}

/// It runs before code generation, and hands that one more declaration.
class OutlineConsumer final : public ASTConsumer {
public:
  explicit OutlineConsumer(CompilerInstance &Compiler) : Compiler(Compiler) {}

  void HandleTranslationUnit(ASTContext &AST) override {
    const LangOptions &Language = AST.getLangOpts();
    if (!Language.OpenMP || Language.OpenMPIsTargetDevice ||
        Language.CUDAIsDevice || Compiler.getDiagnostics().hasErrorOccurred() ||
        !llvm::is_contained(
            {frontend::EmitObj, frontend::EmitAssembly, frontend::EmitBC},
            Compiler.getFrontendOpts().ProgramAction))
      return;
    const std::string Text = UnitOutliner(AST).text();
    if (Text.empty())
      return;
    std::string Assembly;
    llvm::raw_string_ostream Out(Assembly);
    Out << ".pushsection " << OutlineSection << ",\"\",@progbits\n.ascii \"";
    Out.write_escaped(Text) << "\"\n.popsection";
    const QualType Letters =
        AST.getStringLiteralArrayType(AST.CharTy, Assembly.size());
    const SourceLocation Nowhere;
    Compiler.getASTConsumer().HandleTopLevelDecl(
        DeclGroupRef(FileScopeAsmDecl::Create(
            AST, AST.getTranslationUnitDecl(),
            StringLiteral::Create(AST, Assembly, StringLiteralKind::Ordinary,
                                  false, Letters, Nowhere),
            Nowhere, Nowhere)));
  }

private:
  CompilerInstance &Compiler;
};

class OutlineAction final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<OutlineConsumer>(Compiler);
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<OutlineAction>
    Registration("ompxray", "Outlines functions for ompxray's edits");

} // namespace
} // namespace ompxray::outline
