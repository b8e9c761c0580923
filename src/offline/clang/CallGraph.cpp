#include "CallGraph.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace ompxray::outline {

CallGraph::CallGraph(const ASTContext &AST) : AST(AST) {
  collect(*AST.getTranslationUnitDecl());
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *>>
      Callers;
  // Both lists grow while they are walked.
  for (std::size_t Next = 0; Next != Reached.size();) {
    const FunctionDecl *Function = Reached[Next++];
    forEachWithin(*Function->getBody(), [&](const Stmt &Step) {
      if (asTargetDirective(Step))
        Offloading.insert(Function);
      if (const auto *Lambda = dyn_cast<LambdaExpr>(&Step))
        collect(*Lambda->getLambdaClass());
      if (const FunctionDecl *Callee = calleeOf(Step)) {
        Reached.insert(Callee);
        Callers[Callee].push_back(Function);
        CallSites[Callee->getLocation()].insert(Step.getBeginLoc());
      }
    });
  }
  for (std::size_t Next = 0; Next != Offloading.size();)
    for (const FunctionDecl *Caller : Callers[Offloading[Next++]])
      Offloading.insert(Caller);
}

bool CallGraph::isSystems(const Decl &Declared) const {
  return AST.getSourceManager().isInSystemHeader(Declared.getLocation());
}

void CallGraph::add(const FunctionDecl &Function) {
  if (Function.doesThisDeclarationHaveABody() && Function.getBody() &&
      !Function.isDependentContext() && !Function.isDefaulted()) {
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

bool CallGraph::offloads(const Stmt &Whole) const {
  return anyWithin(Whole, [this](const Stmt &Step) {
    return asTargetDirective(Step) || isa<OMPTaskwaitDirective>(Step) ||
           Offloading.contains(calleeOf(Step));
  });
}

bool CallGraph::callsUnknownCode(const Stmt &Whole) const {
  return anyWithin(Whole, [this](const Stmt &Step) {
    const auto *Call = dyn_cast<CallExpr>(&Step);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Call && (!Callee || (!Callee->hasBody() && !Callee->getBuiltinID() &&
                                !Callee->isImplicit() && !isSystems(*Callee)));
  });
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
