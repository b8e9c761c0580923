#include "CallGraph.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>

namespace ompxray::outline {

bool isWrittenOut(const SourceManager &Files, const FunctionDecl &Function) {
  const SourceLocation Begin = Function.getBody()->getBeginLoc();
  return Begin.isFileID() && !Function.isDefaulted() &&
         Files.getPresumedLineNumber(Begin) ==
             Files.getSpellingLineNumber(Begin);
}

CallGraph::CallGraph(const ASTContext &AST, bool OutlinesAll)
    : AST(AST), OutlinesAll(OutlinesAll) {
  collect(*AST.getTranslationUnitDecl());
  // The list grows while it is walked.
  for (std::size_t Next = 0; Next != Reached.size();)
    addCalls(*Reached[Next++]);
  addCallers(Offloading);
  ReachingOwn = Own;
  addCallers(ReachingOwn);
  chooseOutlined();
}

void CallGraph::addCalls(const FunctionDecl &Function) {
  HasMain |= Function.isMain();
  const auto Visit = [&](const Stmt &Step) {
    if (mayOffload(Step))
      Offloading.insert(&Function);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Step))
      collect(*Lambda->getLambdaClass());
    if (const auto *Name = dyn_cast<DeclRefExpr>(&Step);
        Name && isa<FunctionDecl>(Name->getDecl()))
      ++AddressesTaken[Name->getDecl()->getCanonicalDecl()];
    const auto *Call = dyn_cast<CallExpr>(&Step);
    if (const FunctionDecl *Named = Call ? Call->getDirectCallee() : nullptr) {
      AddressesTaken[Named->getCanonicalDecl()] -=
          !isa<CXXMemberCallExpr>(Call);
      CallsOtherUnits |= !Named->hasBody() && !isSystems(*Named);
    }
    if (const FunctionDecl *Callee = calleeOf(Step)) {
      Reached.insert(Callee);
      Callers[Callee].insert(&Function);
      Callees[&Function].insert(Callee);
      CallSites[Callee->getLocation()].insert(Step.getBeginLoc());
    }
  };
  forEachWithin(*Function.getBody(), Visit);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      forEachWithin(*Member->getInit(), Visit);
}

void CallGraph::addCallers(Functions &Into) {
  for (std::size_t Next = 0; Next != Into.size();)
    for (const FunctionDecl *Caller : Callers[Into[Next++]])
      Into.insert(Caller);
}

void CallGraph::chooseOutlined() {
  const SourceManager &Files = AST.getSourceManager();
  // It may allocate what another function maps.
  const auto SetsOuterPointer = [](const Stmt &Step) {
    const Expr *Target = targetOf(Step);
    return Target && Target->getType()->isPointerType() && rootOf(Target) &&
           !rootOf(Target)->getParentFunctionOrMethod();
  };
  // A unity build includes the files of other units.
  const auto IsInUnit = [&Files](SourceLocation At) {
    return Files.isInMainFile(At) ||
           llvm::sys::path::extension(Files.getFilename(At)).starts_with(".c");
  };
  Functions Wanted;
  for (const FunctionDecl *Function : Own)
    if (OutlinesAll || IsInUnit(Function->getBody()->getBeginLoc()) ||
        Offloading.contains(Function) ||
        anyWithin(*Function->getBody(), SetsOuterPointer))
      Wanted.insert(Function);
  llvm::DenseSet<SourceLocation> Seen;
  for (std::size_t Next = 0; Next != Wanted.size();) {
    const FunctionDecl *Function = Wanted[Next++];
    for (const FunctionDecl *Callee : Callees[Function])
      if (Own.contains(Callee))
        Wanted.insert(Callee);
    if (OutlinesAll || (isWrittenOut(Files, *Function) &&
                        Seen.insert(Function->getLocation()).second)) {
      Indices[Function] = Outlined.size();
      Outlined.push_back(Function);
    }
  }
}

std::optional<unsigned> CallGraph::indexOf(const FunctionDecl &Function) const {
  const auto Found = Indices.find(Function.getDefinition());
  return Found == Indices.end() ? std::nullopt : std::optional(Found->second);
}

bool CallGraph::callsBack(const FunctionDecl &Function) const {
  // std::function calls through a pointer.
  return ReachingOwn.contains(Function.getDefinition()) ||
         (Function.getOverloadedOperator() == OO_Call &&
          cast<CXXRecordDecl>(Function.getParent())->getName() == "function");
}

bool CallGraph::hasOtherCallers(const FunctionDecl &Function) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return (Function.isExternallyVisible() && !isWholeProgram()) ||
         AddressesTaken.lookup(Function.getCanonicalDecl()) > 0 ||
         (Method && (Method->isVirtual() || isa<CXXDestructorDecl>(Method))) ||
         llvm::any_of(Callers.lookup(&Function),
                      [this](const auto *Caller) { return !indexOf(*Caller); });
}

bool CallGraph::isSystems(const Decl &Declared) const {
  const auto *Function = dyn_cast<FunctionDecl>(&Declared);
  return AST.getSourceManager().isInSystemHeader(Declared.getLocation()) ||
         (Function && !Function->hasBody() &&
          (Function->isImplicit() || Function->getBuiltinID()));
}

void CallGraph::add(const FunctionDecl &Function) {
  if (Function.doesThisDeclarationHaveABody() && Function.getBody() &&
      !Function.isDependentContext() &&
      (OutlinesAll ? !Function.isTrivial() : !Function.isDefaulted())) {
    Own.insert(&Function);
    Reached.insert(&Function);
  }
}

void CallGraph::collect(const Decl &Declared) {
  if (isSystems(Declared))
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declared))
    add(*Function);
  else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&Declared))
    for (const FunctionDecl *Instance : Template->specializations())
      add(*Instance);
  else if (const auto *Template = dyn_cast<ClassTemplateDecl>(&Declared))
    for (const Decl *Instance : Template->specializations())
      collect(*Instance);
  else if (const auto *Scope = dyn_cast<DeclContext>(&Declared))
    for (const Decl *Member : Scope->decls())
      collect(*Member);
}

const FunctionDecl *CallGraph::calleeOf(const Stmt &Step) {
  const FunctionDecl *Named = nullptr, *Defined = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(&Step))
    Named = Call->getDirectCallee();
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Step))
    Named = Construction->getConstructor();
  return Named && Named->getBody(Defined) ? Defined : nullptr;
}

bool CallGraph::isSharedTemplate(const FunctionDecl &Function) const {
  if (!Function.isTemplateInstantiation())
    return false;
  const SourceManager &Files = AST.getSourceManager();
  const auto IsInstance = [&Function](const FunctionDecl *Other) {
    return Other->getLocation() == Function.getLocation();
  };
  return !Files.isInMainFile(Files.getExpansionLoc(Function.getLocation())) ||
         CallSites.lookup(Function.getLocation()).size() > 1 ||
         llvm::count_if(Own, IsInstance) > 1;
}

} // namespace ompxray::outline
