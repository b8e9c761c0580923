// The ompxray-cc command: becomes the compiler that it is given, with the pass
// and the library added.
#include "UsersLimit.h"
#include "support/Text.h"
#include "support/platform/Processor.h"
#include "tools/Compilers.h"

#include <algorithm>
#include <filesystem>
#include <fmt/ranges.h>
#include <fstream>
#include <regex>
#include <set>

using namespace ompxray;

namespace {

namespace fs = std::filesystem;
constexpr const char *Usage =
    "Usage: ompxray-cc [launcher] compiler [args]\n\n"
    "Compiles and links as the compiler would, with every access to mapped "
    "data\n"
    "checked. The compiler is a clang, a flang, a gcc, a g++ or a gfortran, or "
    "a\n"
    "wrapper of one, such as mpif90, amdclang or cc. For CMake, the package "
    "has\n"
    "ompxray_rebuild(target).\n";

/// Places in reports come from line tables.
bool hasLineTables(const Words &Command) {
  const std::regex Level(
      "-g([0-3]|gdb[0-3]?|dwarf(-[2-5])?|lldb|line-.*|mlt)?");
  const auto Last = std::find_if(
      Command.rbegin(), Command.rend(),
      [&](const std::string &Word) { return std::regex_match(Word, Level); });
  return Last != Command.rend() && !Last->ends_with('0') &&
         *Last != "-gline-directives-only";
}

/// The offload targets that are LLVM's CPU device.
std::set<std::string> cpuTargetsOf(const Words &Command) {
  const std::regex List("(-fopenmp-targets|--offload-targets)=(.*)");
  std::set<std::string> Triples;
  for (const std::string &Word : Command)
    if (std::smatch Parts; std::regex_match(Word, Parts, List))
      for (const std::string Given = Parts[2];
           const std::string_view Triple : split(Given, ','))
        if (Triple.starts_with(ProcessorName))
          Triples.emplace(Triple);
  return Triples;
}

/// flang passes its flag on to any linker, so it gets one only for an image
/// that it is seen to make. clang's is also for a target that a response file
/// or a wrapper names.
Words flagsForCpuRuntime(const Words &Command, const fs::path &Libraries,
                         bool IsFlang) {
  const fs::path Runtime = Libraries / "ompxray" / "libcpu-device.a";
  std::set<std::string> Triples = cpuTargetsOf(Command);
  if (!IsFlang)
    for (const char *Vendor : {"pc", "unknown"})
      Triples.insert(fmt::format("{}-{}-linux-gnu", ProcessorName, Vendor));
  Words Flags;
  for (const std::string &Triple : Triples)
    if (IsFlang)
      Flags.push_back(
          fmt::format("-Wl,--device-linker={}={}", Triple, Runtime.string()));
    else
      Flags.insert(Flags.end(), {"-Xoffload-linker-" + Triple, Runtime});
  return Flags;
}

/// A link needs an input, and flags such as --version have none.
bool links(const Words &Command) {
  const std::regex Stops("-[cSEMr]|-MM|-fsyntax-only|--precompile|.*-header");
  return std::ranges::none_of(Command,
                              [&](const std::string &Word) {
                                return std::regex_match(Word, Stops);
                              }) &&
         std::ranges::any_of(Command, [](const auto &Word) {
           return Word == "-" || !Word.starts_with('-');
         });
}

/// ompxray-report parses a unit again, with these flags and GCC's own
/// openacc.h. GCC leaves them out of the debug information, but records the
/// arguments of a plugin. Blanks are escaped as clang does it.
std::string argumentToRecord(const Compiler &Gcc, const Words &Command) {
  const std::regex Flag(
      "-([IDU]|isystem|iquote|idirafter|include|imacros)(.*)"),
      Special(R"([ \\])");
  Words Kept{"-idirafter" + Gcc.ask("-print-file-name=include")};
  if (Gcc.IsGxx)
    Kept.emplace_back("--driver-mode=g++");
  for (auto Next = Command.begin(); Next != Command.end(); ++Next)
    if (std::smatch Parts; std::regex_match(*Next, Parts, Flag)) {
      Kept.push_back(*Next);
      if (!Parts.length(2) && Next + 1 != Command.end())
        Kept.push_back(*++Next);
    }
  for (std::string &Word : Kept)
    Word = std::regex_replace(Word, Special, R"(\$&)");
  return fmt::format("-fplugin-arg-ompxray-flags={}", fmt::join(Kept, " "));
}

/// A GCC that was configured with no offload target, as conda-forge's is, has a
/// libgomp that loads no plugin.
bool hasLibgompWithPlugins(const Compiler &Gcc) {
  std::ifstream Library(Gcc.ask("-print-file-name=libgomp.so"),
                        std::ios::binary);
  const std::string Bytes(std::istreambuf_iterator<char>(Library), {});
  return Bytes.empty() ||
         Bytes.find("GOMP_OFFLOAD_version") != std::string::npos;
}

/// Rebuilt kernels run only on the CPU device, so no other is compiled for. The
/// plugin's last step would not run in a link.
Words withGccPlugin(const Compiler &Gcc, const Words &Command,
                    const fs::path &Libraries) {
  const bool Links = links(Command);
  Words Whole = Gcc.Command;
  Whole.insert(Whole.end(), {"-fplugin=" + Gcc.Plugin.string(),
                             argumentToRecord(Gcc, Command)});
  // We must come before libgomp, and would make it look unused.
  if (Links)
    Whole.insert(Whole.end(), {"-Wl,--push-state,--no-as-needed",
                               Libraries / "libompxray.so", "-Wl,--pop-state",
                               "-Xlinker", "-rpath", "-Xlinker", Libraries});
  Whole.insert(Whole.end(), Command.begin(), Command.end());
  Whole.insert(Whole.end(),
               {"-foffload=disable", "-fno-lto", "-fno-ipa-icf", "-idirafter",
                Libraries.parent_path() / "include"});
  // A compiler with a sysroot of its own does not see the libraries that we
  // need.
  if (Links)
    Whole.emplace_back("-Wl,--no-as-needed,--allow-shlib-undefined");
  if (const fs::path OtherLibgomp = Libraries / "ompxray" / "system-libgomp";
      Links && exists(OtherLibgomp / "libgomp.so") &&
      !hasLibgompWithPlugins(Gcc))
    Whole.insert(Whole.end(), {"-L", OtherLibgomp, "-Xlinker", "-rpath",
                               "-Xlinker", OtherLibgomp});
  if (!hasLineTables(Command))
    Whole.emplace_back("-g1");
  return Whole;
}

} // namespace

int ompxray::runCommand(int Count, char **Arguments) {
  Words Command(Arguments + 1, Arguments + Count);
  if (Command.empty() || Command[0].starts_with('-')) {
    const std::string Flag = Command.empty() ? "" : Command[0];
    if (Flag != "--help" && Flag != "-h" && Flag != "--version")
      fail(BadUsage,
           "no compiler given; usage: ompxray-cc [launcher] compiler [args]");
    fmt::print("{}", Flag == "--version" ? "ompxray-cc " OMPXRAY_VERSION "\n"
                                         : Usage);
    return 0;
  }
  const fs::path Libraries = libraryFolder();
  const Compiler Chosen = takeCompiler(Command, Libraries);
  if (Chosen.Is == Compiler::Family::Gcc)
    become(withGccPlugin(Chosen, Command, Libraries));
  const bool IsFlang = Chosen.Is == Compiler::Family::Flang;

  for (const std::string &Word : Command)
    if (Word.find("maxrregcount") != std::string::npos)
      setenv(layout::UsersRegisterLimit, "1", 1);

  Words First{"-fpass-plugin=" + Chosen.Plugin.string()}, Last;
  if (!IsFlang) {
    // The pass reads clang's names, and a checked simd loop is not vectorized.
    Last = {"-fno-discard-value-names", "-Wno-pass-failed"};
    // ompxray-report parses a unit again with its command. A device's image
    // would keep that even when the program is stripped.
    Last.insert(Last.end(), {"-Xarch_host", "-grecord-command-line"});
    if (const fs::path OfClang = Chosen.Plugin.parent_path() / "plugin.so";
        exists(OfClang))
      First.push_back("-fplugin=" + OfClang.string());
  }
  // Last, so that a copy of the program's own comes first.
  Last.insert(Last.end(), {IsFlang ? "-I" : "-idirafter",
                           Libraries.parent_path() / "include"});
  // We must come before libomptarget, and would make it look unused.
  if (links(Command)) {
    First.insert(First.end(), {"-Wl,--push-state,--no-as-needed",
                               Libraries / "libompxray.so", "-Wl,--pop-state",
                               "-rpath", Libraries});
    Last.emplace_back("-Wl,--no-as-needed");
    for (const std::string &Flag :
         flagsForCpuRuntime(Command, Libraries, IsFlang))
      Last.push_back(Flag);
  }
  // flang does not always cope with -g, so there the user chooses. strip leaves
  // a device's image alone, so tables that nobody asked for name no build
  // folder.
  if (!IsFlang && !hasLineTables(Command))
    Last.insert(Last.end(), {"-gline-tables-only", "-Xarch_device",
                             "-fdebug-compilation-dir=."});
  for (Words *Added : {&First, &Last})
    if (!IsFlang) {
      Added->insert(Added->begin(), "--start-no-unused-arguments");
      Added->emplace_back("--end-no-unused-arguments");
    }
  Command.insert(std::ranges::find(Command, "--"), Last.begin(), Last.end());
  Words Whole = Chosen.Command;
  Whole.insert(Whole.end(), First.begin(), First.end());
  Whole.insert(Whole.end(), Command.begin(), Command.end());
  become(std::move(Whole));
}
