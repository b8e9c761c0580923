#include "Consumers.h"

#include <clang/AST/DeclCXX.h>

namespace ompxray::plugin {

using namespace clang;

bool DeclarationConsumer::HandleTopLevelDecl(DeclGroupRef Group) {
  for (Decl *Declared : Group)
    visit(*Declared);
  return true;
}

void DeclarationConsumer::HandleInlineFunctionDefinition(
    FunctionDecl *Function) {
  visit(*Function);
}

void DeclarationConsumer::visit(Decl &Declared) {
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(Declared))
    for (Decl *Inner : cast<DeclContext>(Declared).decls())
      visit(*Inner);
  auto *Function = dyn_cast<FunctionDecl>(&Declared);
  auto *Variable = dyn_cast<VarDecl>(&Declared);
  Stmt *Body = Function && Function->doesThisDeclarationHaveABody()
                   ? Function->getBody()
               : Variable ? Variable->getInit()
                          : nullptr;
  if (!Declared.isTemplated() && !Compiler.getDiagnostics().hasErrorOccurred())
    consume(Declared, Body);
}

bool generatesCode(const CompilerInstance &Compiler) {
  return llvm::is_contained({frontend::EmitObj, frontend::EmitAssembly,
                             frontend::EmitBC, frontend::EmitLLVM},
                            Compiler.getFrontendOpts().ProgramAction);
}

} // namespace ompxray::plugin
