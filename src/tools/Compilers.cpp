#include "tools/Compilers.h"

#include "support/ClangVersion.h"
#include "support/Subprocess.h"
#include "support/Text.h"
#include "support/platform/Processor.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <regex>

namespace ompxray {
namespace {

namespace fs = std::filesystem;
constexpr int OldestGcc = 12, OldestLlvm = 19;
constexpr const char *WithNoRebuild = "The ompxray command needs no rebuild";

/// Has no newline at its end.
std::string answerOf(Words Command, const char *Flag) {
  Command.emplace_back(Flag);
  auto [Text, Error] = outputOf(Command);
  if (Error)
    failToRun(Command[0], Error);
  return Text.erase(Text.find_last_not_of('\n') + 1);
}

/// How many words name the compiler. A launcher such as ccache is followed by
/// another program, and a compiler by a flag or an input.
std::size_t lengthOfCompiler(const Words &Command) {
  const std::regex Name(
      R"((.*/)?(.*-)?((amd)?(clang|flang)|gcc|g\+\+|gfortran|cc|CC|c\+\+|ftn|)"
      R"(mpi(cc|CC|cxx|c\+\+|f77|f90|fort)(\.\w+)?)(\+\+|-new)?(-[0-9.]+)?)");
  const auto FirstFlag = std::ranges::find_if(
      Command, [](const std::string &Word) { return Word.starts_with('-'); });
  const auto Found =
      std::find_if(Command.begin(), FirstFlag, [&](const std::string &Word) {
        return std::regex_match(Word, Name);
      });
  if (Found != FirstFlag)
    return Found - Command.begin() + 1;
  const std::regex Launcher("(.*/)?(s?ccache|distcc|icecc|buildcache)");
  return Command.size() > 1 && std::regex_match(Command[0], Launcher) ? 2 : 1;
}

/// For the options of MPICH's wrappers.
bool choosesCompiler(const std::string &Word) {
  static const std::regex Option("-(cc|cxx|CC|fc|f77|f90)=.*");
  return std::regex_match(Word, Option);
}

/// A plugin fits only the very version whose headers it was built with.
fs::path pluginForGcc(const Compiler &Gcc, const std::string &Version,
                      const fs::path &Parts) {
  const std::string &Name = Gcc.Name;
  const int Major = std::stoi(Version);
  if (Major < OldestGcc)
    fail(BadUsage,
         fmt::format("{} is GCC {}, but ompxray-cc needs GCC {} or later. {}",
                     Name, Version, OldestGcc, WithNoRebuild));
  fs::path Plugin =
      Parts / fmt::format("gcc{}-{}", Version, ProcessorName) / "ompxray.so";
  if (!exists(Plugin))
    fail(BadUsage,
         fmt::format("this ompxray has no plugin for GCC {}; install that "
                     "GCC's plugin headers (gcc-{}-plugin-dev on Debian, "
                     "gcc-plugin-devel on RHEL), and build ompxray again with "
                     "its gcc in OMPXRAY_GCC_COMPILERS. {}",
                     Version, Major, WithNoRebuild));
  if (const std::string Target = Gcc.ask("-dumpmachine");
      !Target.starts_with(ProcessorName))
    fail(BadUsage, fmt::format("{} compiles for {}, but this ompxray is for {}",
                               Name, Target, ProcessorName));
  return Plugin;
}

/// Answer is all that the compiler has printed for --version. Prefixes are
/// those of the LLVMs that are served already.
std::string howToGetPass(const ClangVersion &Version, const std::string &Answer,
                         Words Prefixes) {
  if (Version.Major < OldestLlvm)
    return fmt::format("A pass needs LLVM {} or later", OldestLlvm);
  std::smatch Folder;
  std::error_code Missing;
  Prefixes.insert(
      Prefixes.begin(),
      std::regex_search(Answer, Folder, std::regex("InstalledDir: (.+)"))
          ? weakly_canonical(fs::path(Folder.str(1)), Missing).parent_path()
          : "PREFIX");
  return fmt::format(
      "To get one, install that compiler's headers ({}), and build ompxray "
      "again with -DLLVM_ROOT='{}'. {}",
      Version.Vendor.starts_with("AMD")
          ? "rocm-llvm-dev, or rocm-llvm-devel on RHEL"
          : fmt::format("llvm-{0}-dev and libclang-{0}-dev on Debian, "
                        "llvm-devel and clang-devel on RHEL",
                        Version.Major),
      fmt::join(Prefixes, ";"), WithNoRebuild);
}

fs::path passFor(const std::string &Name, const ClangVersion &Version,
                 const std::string &Answer, const fs::path &Parts) {
  Words Others, Prefixes;
  for (const auto &[Folder, BuiltFor] : llvmPartsIn(Parts)) {
    if (!exists(Folder / "pass.so"))
      continue;
    if (Version.loadsPluginsOf(BuiltFor))
      return Folder / "pass.so";
    Others.push_back(BuiltFor.isRelease()
                         ? fmt::format("LLVM {}", BuiltFor.Major)
                         : fmt::format("'{}'", BuiltFor.Line));
    if (exists(Folder / "clang"))
      Prefixes.push_back(
          read_symlink(Folder / "clang").parent_path().parent_path());
  }
  fail(BadUsage,
       fmt::format("{} is '{}', and this ompxray has no pass for it{}{}. {}",
                   Name, Version.Line, Others.empty() ? "" : ", only for ",
                   fmt::join(Others, ", "),
                   howToGetPass(Version, Answer, Prefixes)));
}

} // namespace

std::string Compiler::ask(const char *Flag) const {
  const std::string Text = answerOf(Command, Flag);
  return Text.substr(Text.rfind('\n') + 1);
}

// A wrapper is known by what it answers, whatever its name.
Compiler takeCompiler(Words &Command, const fs::path &Libraries) {
  const auto Flags = Command.begin() + lengthOfCompiler(Command);
  Compiler Found{{Command.begin(), Flags}, Flags[-1]};
  Command.erase(Command.begin(), Flags);
  std::ranges::copy_if(Command, std::back_inserter(Found.Command),
                       choosesCompiler);
  std::erase_if(Command, choosesCompiler);
  const fs::path Parts = Libraries / "ompxray";
  const std::string &Name = Found.Name;
  const std::string Answer = answerOf(Found.Command, "--version");
  if (std::regex_search(Answer, std::regex("(^|\n)Cray (clang|Fortran)")))
    fail(BadUsage,
         fmt::format("{} is Cray's own compiler. It has an OpenMP runtime that "
                     "ompxray cannot watch, so load PrgEnv-amd or PrgEnv-gnu, "
                     "and use the same wrapper",
                     Name));
  if (const auto Version = ClangVersion::findIn(Answer)) {
    Found.Is =
        Version->IsFlang ? Compiler::Family::Flang : Compiler::Family::Clang;
    Found.Plugin = passFor(Name, *Version, Answer, Parts);
    return Found;
  }
  // GCC names itself after its file, and no other compiler has this form.
  if (std::smatch Own; std::regex_search(
          Answer, Own,
          std::regex(R"((?:^|\n)(GNU Fortran|\S+) \(.*\) \d+\.\d+)")))
    if (const std::string Version = Found.ask("-dumpfullversion");
        std::regex_match(Version, std::regex(R"(\d{1,4}\.\d+\.\d+)"))) {
      Found.Is = Compiler::Family::Gcc;
      Found.IsGxx = Own.str(1).find("++") != std::string::npos;
      Found.Plugin = pluginForGcc(Found, Version, Parts);
      return Found;
    }
  const auto Lines = split(Answer, '\n');
  const auto First = std::ranges::find_if_not(Lines, &std::string_view::empty);
  fail(BadUsage,
       fmt::format("{} is '{}', but ompxray-cc needs GCC, or the clang or "
                   "flang of LLVM. Build the same source with one of those; "
                   "see other-compilers.md in the manual",
                   Name, First == Lines.end() ? "" : *First));
}

} // namespace ompxray
