#include "UnitOutline.h"

#include "Allocations.h"
#include "ControlFlow.h"
#include "Directives.h"
#include "Elements.h"
#include "HostCode.h"
#include "KernelUses.h"

#include <set>

namespace ompxray::outline {
namespace {

bool isDeallocation(const Stmt &Step) {
  const auto *Call = dyn_cast<CallExpr>(&Step);
  return isa<CXXDeleteExpr>(Step) ||
         (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->getMemoryFunctionKind() == Builtin::BIfree);
}

/// Next is the statement after the directive in its block, or null.
json::Object regionOf(const Spelling &Source,
                      const OMPExecutableDirective &Directive,
                      const Stmt *Next) {
  json::Object Region{{"Where", Source.spanOf(Directive)},
                      {"Omp", directiveOf(Source, Directive)},
                      {"NextStatement", Next ? Source.beginOf(*Next) : 0}};
  if (const auto Parts = partsOf(Directive); !Parts.empty() &&
                                             isa<CompoundStmt>(Parts[0]) &&
                                             Parts[0]->getEndLoc().isFileID())
    Region["EndOfBlock"] = Source.offsetOf(Parts[0]->getEndLoc());
  if (!isKernel(Directive))
    return Region;
  KernelLoops Nest(Source, Directive);
  Region["Arrays"] = arraysOf(Source, Directive, Nest);
  Region["Scalars"] = scalarsOf(Source, Directive);
  Region["Loops"] = std::move(Nest.Loops);
  Region["LoopsInTripCount"] = Nest.InTripCount;
  return Region;
}

json::Array constantsOf(const ASTContext &AST, const Preprocessor &Macros,
                        const PreprocessorFacts &Preprocessed) {
  std::set<std::string> Names;
  for (const IdentifierInfo *Name : Preprocessed.ExpandedMacros)
    if (const MacroDirective *Last = Macros.getLocalMacroDirectiveHistory(Name);
        Last && Last->isDefined() && !Last->getPrevious())
      Names.insert(json::fixUTF8(Name->getName()));
  for (const Decl *Declared : AST.getTranslationUnitDecl()->decls()) {
    if (const auto *Named = dyn_cast<TypeDecl>(Declared);
        Named && Named->isReferenced())
      Names.insert(Named->getNameAsString());
    if (const auto *Enumeration = dyn_cast<EnumDecl>(Declared))
      for (const EnumConstantDecl *Value : Enumeration->enumerators())
        if (Value->isReferenced())
          Names.insert(Value->getNameAsString());
  }
  return json::Array(Names);
}

class UnitOutliner {
public:
  UnitOutliner(const ASTContext &AST, ArrayRef<SourceLocation> Conditions);

  /// UnitOutline::Files.
  json::Array files();

private:
  bool isWorthOutlining(const FunctionDecl &Function,
                        const Variables &Names) const;
  void addNames(const Variables &Names, json::Object &Into) const;
  void addStatements(const FunctionDecl &Function, json::Object &Into) const;
  bool hasConditionalCode(const Stmt &Body) const;
  json::Object outlineOf(const FunctionDecl &Function,
                         const Variables &Names) const;

  const SourceManager &Files;
  const Spelling Source;
  const CallGraph Calls;
  ArrayRef<SourceLocation> Conditions;
  std::vector<std::pair<const FunctionDecl *, Variables>> Functions;
  /// Of globals and members, in the whole unit.
  llvm::DenseMap<const Decl *, unsigned> Changes;
};

UnitOutliner::UnitOutliner(const ASTContext &AST,
                           ArrayRef<SourceLocation> Conditions)
    : Files(AST.getSourceManager()), Source(AST), Calls(AST),
      Conditions(Conditions) {
  llvm::DenseSet<SourceLocation> Seen;
  for (const FunctionDecl *Function : Calls.ownFunctions())
    if (Seen.insert(Function->getLocation()).second)
      for (const Variables::Mention &Use :
           Functions.emplace_back(Function, Variables(Source, *Function))
               .second.Mentions)
        Changes[Use.Root->getCanonicalDecl()] += Use.MayChange;
}

/// A function that sets a global or a member may allocate what another maps.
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

void UnitOutliner::addStatements(const FunctionDecl &Function,
                                 json::Object &Into) const {
  const Stmt &Body = *Function.getBody();
  ControlFlow Flow(Source, Function);
  json::Array Loops = std::move(Flow.GotoLoops), Regions, CallList, Stores,
              Deallocations;
  llvm::DenseMap<const Stmt *, const Stmt *> Successors;
  bool HasTasks = false, ListsAllVariables = false;
  forEachWithin(Body, [&](const Stmt &Step) {
    if (const auto *Block = dyn_cast<CompoundStmt>(&Step))
      for (unsigned Next = 1; Next < Block->size(); ++Next)
        Successors[Block->body_begin()[Next - 1]] = Block->body_begin()[Next];
    if (isDeallocation(Step))
      Deallocations.push_back(Source.spanOf(Step));
    for (const std::string &Array : arraysAssignedBy(Step, 2))
      Stores.push_back(
          json::Object{{"Name", Array}, {"At", Source.beginOf(Step)}});
    if (isLoop(Step))
      Loops.push_back(Source.spanOf(Step));
    if (const OMPExecutableDirective *Directive = asTargetDirective(Step)) {
      Regions.push_back(
          regionOf(Source, *Directive, Successors.lookup(Directive)));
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
  Into["Deallocations"] = std::move(Deallocations);
  Into["ReturnsEarly"] = Flow.ReturnsEarly;
  if (const auto Steps = partsOf(Body); !Steps.empty()) {
    Into["LastStatement"] = Source.beginOf(*Steps.back());
    Into["EndsWithReturn"] = isa<ReturnStmt>(Steps.back());
  }
}

bool UnitOutliner::hasConditionalCode(const Stmt &Body) const {
  return llvm::any_of(Conditions, [&](SourceLocation If) {
    return Files.isWrittenInSameFile(If, Body.getBeginLoc()) &&
           Source.offsetOf(If) > Source.beginOf(Body) &&
           Source.offsetOf(If) < Source.offsetOf(Body.getEndLoc());
  });
}

json::Object UnitOutliner::outlineOf(const FunctionDecl &Function,
                                     const Variables &Names) const {
  const Stmt &Body = *Function.getBody();
  json::Object Outline{{"Name", Function.getNameAsString()},
                       {"Body", Source.spanOf(Body)},
                       {"ParameterCount", Function.getNumParams()},
                       {"IsSharedTemplate", Calls.isSharedTemplate(Function)},
                       {"Allocations", allocationsIn(Source, Function, Names)},
                       {"HasConditionalCode", hasConditionalCode(Body)},
                       {"HostCodes", hostCodeIn(Source, Calls, Body)}};
  addNames(Names, Outline);
  addStatements(Function, Outline);
  return Outline;
}

json::Array UnitOutliner::files() {
  llvm::MapVector<FileID, json::Array> ByFile;
  for (const auto &[Function, Names] : Functions)
    if (isWorthOutlining(*Function, Names))
      ByFile[Files.getFileID(Function->getBody()->getBeginLoc())].push_back(
          outlineOf(*Function, Names));
  json::Array All;
  for (auto &[File, Outlines] : ByFile)
    if (const auto Entry = Files.getFileEntryRefForID(File))
      All.push_back(json::Object{
          {"Path",
           json::fixUTF8(Files.getFileManager().getCanonicalName(*Entry))},
          {"Functions", std::move(Outlines)}});
  return All;
}

} // namespace

json::Object outlineOfUnit(const ASTContext &AST, const Preprocessor &Macros,
                           const PreprocessorFacts &Preprocessed) {
  return json::Object{
      {"Files", UnitOutliner(AST, Preprocessed.Conditions).files()},
      {"Constants", constantsOf(AST, Macros, Preprocessed)}};
}

} // namespace ompxray::outline
