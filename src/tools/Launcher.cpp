// The ompxray command: checks the options, then becomes the program, with the
// library preloaded. If the library cannot see that program end, the command
// stands in for it instead.
#include "options/LaunchedRun.h"
#include "options/ReportPath.h"
#include "report/ProtectedFiles.h"
#include "report/ReportFile.h"
#include "report/TextFormat.h"
#include "support/Subprocess.h"
#include "tools/CommandLine.h"
#include "verdict/Executable.h"
#include "verdict/StandIn.h"

#include <cstring>
#include <fmt/format.h>
#include <unistd.h>

using namespace ompxray;

namespace {

namespace fs = std::filesystem;

void prepend(const char *Variable, const std::string &Value) {
  const char *Old = std::getenv(Variable);
  setenv(Variable, (Old && *Old ? Value + ":" + Old : Value).c_str(), 1);
}

void append(const char *Variable, const std::string &Value) {
  const char *Old = std::getenv(Variable);
  setenv(Variable, (Old && *Old ? Old + (":" + Value) : Value).c_str(), 1);
}

void preloadLibrary() {
  const fs::path Library = libraryFolder() / "libompxray.so";
  const std::string Path = Library.string();
  if (!exists(Library))
    fail(CannotExecute, "cannot find " + Path);
  if (Path.find_first_of(":;") != std::string::npos)
    fail(CannotExecute,
         "the loader cannot preload a path with ':' or ';': " + Path);
  // A library that RTLD_DEEPBIND loads passes our wrappers by. Its kernels are
  // then at least counted, through OMPT.
  append("OMP_TOOL_LIBRARIES", Path);
  // LD_PRELOAD also splits at spaces, which the search path does not.
  const bool HasSpace = Path.find(' ') != std::string::npos;
  if (HasSpace)
    prepend("LD_LIBRARY_PATH", Library.parent_path());
  // A shared AddressSanitizer runtime refuses to start behind another library,
  // although our wrappers pass every call on to it.
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
  const std::string Name = HasSpace ? Library.filename() : Library;
  // A sanitizer that is preloaded stays in front; it offers hooks for the heap.
  const char *Others = std::getenv("LD_PRELOAD");
  if (Others && std::strstr(Others, "/libclang_rt."))
    append("LD_PRELOAD", Name);
  else
    prepend("LD_PRELOAD", Name);
}

/// Empties the report files once, for all the processes of the run. A file of
/// one process's own is left to it, as this one may be only a script.
void startReports(Options &Chosen) {
  std::string Started;
  for (fs::path *Pattern :
       {&Chosen.Log, &Chosen.Json, &Chosen.Trace, &Chosen.Record}) {
    if (hasPlaceholder(Pattern->string(), 'p'))
      continue;
    ReportFile File(*Pattern);
    if (const auto Failure = File.start()) {
      writeToStderr(noticeText(*Failure));
      Pattern->clear();
    }
    Started += File.path() + "\n";
  }
  setenv(StartedReportsVariable, Started.c_str(), 1);
}

} // namespace

int ompxray::runCommand(int Count, char **Arguments) {
  auto [Chosen, Ignored, Command] = parseCommandLine(
      Count, Arguments,
      {.Name = "ompxray",
       .Description = "Runs an OpenMP offload, CUDA or HIP program, and names "
                      "the pointers that would crash its kernels.",
       .Operands = "program [args]",
       .RunsOperands = true});
  if (const auto Refusals = dropProtectedOutputs(Chosen, Command);
      !Refusals.empty())
    fail(BadUsage, Refusals[0]);
  // Before any file has been touched.
  const std::string Program = findExecutable(Command[0]);
  if (Program.empty())
    failToRun(Command[0], errno);
  preloadLibrary();
  startReports(Chosen);
  beginLaunchedRun();
  setenv(OptionsVariable, Chosen.toList().c_str(), 1);

  if (endsThroughGlibc(Program))
    become(std::move(Command));
  writeToStderr(noticeText(fmt::format(NotPreloadedNotice, Command[0])));
  const std::vector<char *> Words = argumentsOf(Command);
  const pid_t Child = startChild([&Words] { execvp(Words[0], Words.data()); });
  if (Child < 0)
    failToRun(Command[0], errno);
  standInFor(Child, {Chosen});
}
