// ompxray-outline: parses one unit of C or C++ for ompxray-report, and prints
// its UnitOutline (offline/outline/Outline.h) as JSON.
#include "CompileFlags.h"
#include "OpenAccPragmas.h"
#include "UnitOutline.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace ompxray::outline {
namespace {

class FirstError final : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Report) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Report);
    if (Level < DiagnosticsEngine::Error || !Text.empty())
      return;
    if (Report.hasSourceManager() && Report.getLocation().isValid())
      if (const PresumedLoc At =
              Report.getSourceManager().getPresumedLoc(Report.getLocation());
          At.isValid())
        llvm::raw_svector_ostream(Text)
            << At.getFilename() << ':' << At.getLine() << ": ";
    Report.FormatDiagnostic(Text);
  }

  SmallString<128> Text;
};

class OutlineAction final : public ASTFrontendAction {
public:
  /// Replaced has pairs of a source's path, and a file to read in its place.
  OutlineAction(json::Object &Into, ArrayRef<char *> Replaced, bool IsOpenAcc,
                bool WantsTerms)
      : Into(Into), Replaced(Replaced), IsOpenAcc(IsOpenAcc),
        WantsTerms(WantsTerms) {}

private:
  bool BeginInvocation(CompilerInstance &Compiler) override {
    for (std::size_t Next = 1; Next < Replaced.size(); Next += 2)
      Compiler.getPreprocessorOpts().addRemappedFile(Replaced[Next - 1],
                                                     Replaced[Next]);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<PreprocessorListener>(Preprocessed));
    if (IsOpenAcc)
      readOpenAccAsOpenMp(Compiler.getPreprocessor());
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    if (Compiler.hasASTContext() &&
        !Compiler.getDiagnostics().hasErrorOccurred())
      Into = outlineOfUnit(Compiler.getASTContext(), Compiler.getPreprocessor(),
                           Preprocessed, WantsTerms);
  }

  json::Object &Into;
  ArrayRef<char *> Replaced;
  bool IsOpenAcc, WantsTerms;
  PreprocessorFacts Preprocessed;
};

/// The driver finds its own headers, and the standard library's, from Clang.
json::Object outlineOf(StringRef Clang, const Checkout &Here, StringRef Folder,
                       StringRef Name, StringRef Producer, StringRef Database,
                       bool WantsTerms, ArrayRef<char *> Replaced) {
  SmallString<256> File(llvm::sys::path::is_absolute(Name) ? "" : Folder);
  llvm::sys::path::append(File, Name);
  auto Flags =
      flagsFor(Here, Folder.str(), File.str().str(), Producer, Database);
  if (!Flags)
    return json::Object{{"HasCommand", true},
                        {"Error", json::fixUTF8(toString(Flags.takeError()))}};
  // Only relative paths in the flags need that folder.
  std::ignore = llvm::sys::fs::set_current_path(Flags->Folder);
  std::vector<std::string> Command{Clang.str()};
  llvm::append_range(Command, Flags->Words);
  const bool IsOpenAcc = Producer.contains(" -fopenacc");
  if (IsOpenAcc)
    Command.emplace_back("-D_OPENACC=201711");
  if (IsOpenAcc && !Producer.contains(" -fopenmp"))
    Command.emplace_back("-U_OPENMP");
  Command.insert(Command.end(), {"-fsyntax-only", "-fopenmp", "-Wno-everything",
                                 "-fno-caret-diagnostics", "--",
                                 Here.moved(File.str().str())});

  json::Object Outline;
  FirstError Problem;
  const auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
  tooling::ToolInvocation Parse(
      Command,
      std::make_unique<OutlineAction>(Outline, Replaced, IsOpenAcc, WantsTerms),
      Files.get());
  Parse.setDiagnosticConsumer(&Problem);
  Parse.run();
  Outline["HasCommand"] = Flags->AreKnown;
  Outline["Error"] = json::fixUTF8(Problem.Text);
  return Outline;
}

} // namespace
} // namespace ompxray::outline

int main(int Count, char **Arguments) {
  if (Count < 9) {
    llvm::errs()
        << "ompxray-report runs this as: ompxray-outline CLANG FOLDER FILE "
           "PRODUCER DATABASE MOVED_FROM MOVED_TO uses|terms [SOURCE "
           "STAND_IN]...\n";
    return 2;
  }
  llvm::outs() << llvm::json::Value(ompxray::outline::outlineOf(
                      Arguments[1], {Arguments[6], Arguments[7]}, Arguments[2],
                      Arguments[3], Arguments[4], Arguments[5],
                      llvm::StringRef(Arguments[8]) == "terms",
                      {Arguments + 9, Arguments + Count}))
               << '\n';
}
