// What the plugin's parts need in order to run just before code generation.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

namespace ompxray::plugin {

/// Sees each declaration just before code generation does, templates only once
/// they are instantiated.
class DeclarationConsumer : public clang::ASTConsumer {
public:
  explicit DeclarationConsumer(clang::CompilerInstance &Compiler)
      : Compiler(Compiler) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;
  void HandleInlineFunctionDefinition(clang::FunctionDecl *Function) override;

protected:
  /// Body is that of a function, or a variable's initializer; else null.
  virtual void consume(clang::Decl &Declared, clang::Stmt *Body) = 0;

  clang::CompilerInstance &Compiler;

private:
  void visit(clang::Decl &Declared);
};

class ActionBeforeCodeGeneration : public clang::PluginASTAction {
  bool ParseArgs(const clang::CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

bool generatesCode(const clang::CompilerInstance &Compiler);

} // namespace ompxray::plugin
