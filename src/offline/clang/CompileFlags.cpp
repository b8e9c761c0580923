#include "CompileFlags.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;
namespace tooling = clang::tooling;

namespace ompxray::outline {
namespace {

std::vector<std::string> flagsForSyntaxAmong(ArrayRef<std::string> Command) {
  const std::string TakeValue =
      "-([IDUx]|isystem|iquote|idirafter|include|imacros|"
      "isysroot|target|-sysroot)";
  const Regex WithNextWord("^" + TakeValue + "$"),
      OfOtherTool(
          "^-(X(clang|linker|assembler|offload-linker|openmp-target.*|arch_.*)|"
          "mllvm|include-pch|o|M[FTQJ])$"),
      Alone(
          "^(" + TakeValue +
          ".+|--?std=.+|-stdlib=.+|-O.*|-ansi|-pthread|-nostdinc.*|"
          "--(driver-mode|target|gcc-toolchain|gcc-install-dir)=.+|-march=.+|"
          "-m(no-)?(avx|sse|ssse|fma|bmi|f16c|aes|popcnt)[0-9a-z.]*|"
          "-f(no-)?(openmp-version=.+|openmp-extensions|exceptions|rtti|"
          "(un)?signed-char|ms-extensions|fast-math|short-enums|blocks|char8_t|"
          "sized-deallocation|builtin|gnu-keywords|gnu89-inline))$");
  std::vector<std::string> Kept;
  for (std::size_t Next = 0; Next < Command.size(); ++Next)
    if (OfOtherTool.match(Command[Next]))
      // CMake names a precompiled header's source behind -Xclang.
      Next += Command[Next] != "-Xclang" || Next + 3 >= Command.size() ||
              Command[Next + 1] != "-include";
    else if (WithNextWord.match(Command[Next]) && Next + 1 < Command.size()) {
      Kept.push_back(Command[Next++]);
      Next += Command[Next] == "-Xclang" && Next + 1 < Command.size();
      Kept.push_back(Command[Next]);
    } else if (StringRef List = Command[Next]; List.consume_front("-Wp,")) {
      const auto Parts = split(List, ',');
      append_range(Kept, flagsForSyntaxAmong(std::vector<std::string>(
                             Parts.begin(), Parts.end())));
    } else if (Alone.match(Command[Next]))
      Kept.push_back(Command[Next]);
  return Kept;
}

/// The flags for the syntax tree, and as a last resort the headers that came
/// with the command's clang: this one may be another version, with no omp.h.
std::vector<std::string> flagsToParse(ArrayRef<std::string> Command) {
  std::vector<std::string> Flags = flagsForSyntaxAmong(Command);
  const auto *Compiler = find_if(Command, [](StringRef Word) {
    return sys::path::is_absolute(Word) &&
           sys::path::filename(Word).contains("clang");
  });
  SmallString<256> Real;
  if (Compiler == Command.end() || sys::fs::real_path(*Compiler, Real))
    return Flags;
  std::error_code Missing;
  for (sys::fs::directory_iterator
           Version(sys::path::parent_path(Real) + "/../lib/clang", Missing),
       End;
       !Missing && Version != End; Version.increment(Missing))
    Flags.push_back("-idirafter" + Version->path() + "/include");
  return Flags;
}

/// clang escapes the blanks and backslashes in a recorded word, and nothing
/// else.
std::vector<std::string> wordsOf(StringRef Producer) {
  std::vector<std::string> Words(1);
  for (std::size_t At = 0; At < Producer.size(); ++At)
    if (Producer[At] == ' ')
      Words.emplace_back();
    else
      Words.back() +=
          Producer[At += Producer[At] == '\\' && At + 1 < Producer.size()];
  return Words;
}

/// Null if there is none, and none was asked for.
Expected<std::unique_ptr<tooling::CompilationDatabase>>
databaseFor(StringRef Given, StringRef Folder, StringRef File) {
  std::string Problem;
  if (Given.empty()) {
    auto Found =
        tooling::CompilationDatabase::loadFromDirectory(Folder, Problem);
    return Found ? std::move(Found)
                 : tooling::CompilationDatabase::autoDetectFromSource(File,
                                                                      Problem);
  }
  auto Found = tooling::JSONCompilationDatabase::loadFromFile(
      Given, Problem, tooling::JSONCommandLineSyntax::Gnu);
  if (!Found)
    return createStringError(Given + ": " +
                             StringRef(Problem).split('\n').first);
  return tooling::inferTargetAndDriverMode(
      tooling::expandResponseFiles(std::move(Found), vfs::getRealFileSystem()));
}

} // namespace

std::string Checkout::moved(std::string Text) const {
  for (std::size_t At = 0;
       !From.empty() && (At = Text.find(From, At)) != std::string::npos;
       At += To.size())
    Text.replace(At, From.size(), To);
  return Text;
}

Expected<CompileFlags> flagsFor(const Checkout &Here, const std::string &Folder,
                                const std::string &File, StringRef Producer,
                                StringRef Database) {
  const auto Moved = [&Here](const std::string &In,
                             std::vector<std::string> Command) {
    for (std::string &Word : Command)
      Word = Here.moved(Word);
    return CompileFlags{Here.moved(In), flagsToParse(Command), true};
  };
  if (const auto Recorded = wordsOf(Producer);
      is_contained(Recorded, "-grecord-command-line"))
    return Moved(Folder, Recorded);
  if (const StringRef OfGcc =
          Producer.split("-fplugin-arg-ompxray-flags=").second;
      !OfGcc.empty())
    return Moved(Folder, wordsOf(OfGcc));
  auto Commands = databaseFor(Database, Here.moved(Folder), Here.moved(File));
  if (!Commands)
    return Commands.takeError();
  // A database makes up a command for a file that it lacks, which may even be
  // for another language.
  const auto CommandFor =
      [&Commands](
          const std::string &Path) -> std::optional<tooling::CompileCommand> {
    const auto All = *Commands ? (*Commands)->getCompileCommands(Path)
                               : std::vector<tooling::CompileCommand>();
    return !All.empty() && All[0].Heuristic.empty() ? std::optional(All[0])
                                                    : std::nullopt;
  };
  if (const auto Own = CommandFor(Here.moved(File)))
    return CompileFlags{Own->Directory, flagsToParse(Own->CommandLine), true};
  if (const auto OfOriginal = CommandFor(File))
    return Moved(OfOriginal->Directory, OfOriginal->CommandLine);
  return CompileFlags{Here.moved(Folder), {}, false};
}

} // namespace ompxray::outline
