// Puts the checksums of a unit's own source files into its object file, so that
// no edit is ever planned on a later version of one.
#include "Consumers.h"
#include "SourceChecksums.h"

#include <clang/Frontend/FrontendPluginRegistry.h>

namespace ompxray::plugin {
namespace {

using namespace clang;

std::string checksumAssemblyFor(const SourceManager &Files) {
  std::string Assembly;
  llvm::raw_string_ostream Out(Assembly);
  Out << ".pushsection " << SourceChecksumSection << ",\"\",@progbits\n";
  llvm::DenseSet<const SrcMgr::ContentCache *> Seen;
  for (unsigned Index = 0; Index < Files.local_sloc_entry_size(); ++Index) {
    const SrcMgr::SLocEntry &Entry = Files.getLocalSLocEntry(Index);
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    const SrcMgr::ContentCache &File = Entry.getFile().getContentCache();
    if (const auto Text = File.getBufferDataIfLoaded();
        Text && File.OrigEntry && Seen.insert(&File).second)
      Out << ".quad "
          << checksumOf(
                 Files.getFileManager().getCanonicalName(*File.OrigEntry))
          << ", " << checksumOf(*Text) << '\n';
  }
  Out << ".popsection";
  return Assembly;
}

/// Hands code generation one more declaration.
void addAssembly(CompilerInstance &Compiler, StringRef Assembly) {
  ASTContext &AST = Compiler.getASTContext();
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

class ChecksumConsumer final : public ASTConsumer {
public:
  explicit ChecksumConsumer(CompilerInstance &Compiler) : Compiler(Compiler) {}

  void HandleTranslationUnit(ASTContext &AST) override {
    const LangOptions &Language = AST.getLangOpts();
    if (!Language.OpenMP || Language.OpenMPIsTargetDevice ||
        Language.CUDAIsDevice || Compiler.getDiagnostics().hasErrorOccurred() ||
        !generatesCode(Compiler))
      return;
    addAssembly(Compiler, checksumAssemblyFor(AST.getSourceManager()));
  }

private:
  CompilerInstance &Compiler;
};

class ChecksumAction final : public ActionBeforeCodeGeneration {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<ChecksumConsumer>(Compiler);
  }
};

const FrontendPluginRegistry::Add<ChecksumAction>
    ChecksumRegistration("ompxray-checksums",
                         "Tells ompxray which sources were compiled");

} // namespace
} // namespace ompxray::plugin
