// The ompxray command: checks the options, then becomes the program, with the
// library preloaded.
#include "options/Options.h"
#include "report/ReportFile.h"
#include "report/Suppressions.h"
#include "report/TextFormat.h"
#include "tools/Command.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstring>
#include <fmt/format.h>
#include <unistd.h>

using namespace ompxray;

namespace {

namespace fs = std::filesystem;

void refuseAny(const std::vector<std::string> &Problems,
               std::string_view Prefix) {
  for (const std::string &Problem : Problems)
    writeToStderr(noticeText(std::string(Prefix) + Problem));
  if (!Problems.empty())
    std::exit(BadUsage);
}

void declareOptions(CLI::App &App, Options &Chosen) {
  for (const OptionInfo &Option : optionTable())
    App.add_option_function<std::string>(
           std::string("--") + Option.Name,
           [&Chosen, &Option](const std::string &Value) {
             if (const auto Refusal = Chosen.set(Option.Name, Value))
               fail(BadUsage, *Refusal);
           },
           Option.Help)
        ->option_text(*Option.Default ? fmt::format("{} [{}]", Option.Values,
                                                    Option.Default)
                                      : Option.Values)
        ->take_last();
}

/// Applies the options to Chosen, and returns the program and its arguments.
Words parseCommandLine(int Count, char **Arguments, Options &Chosen) {
  CLI::App App("Runs an OpenMP offload, CUDA or HIP program, and names the "
               "pointers that would crash its kernels.",
               "ompxray");
  App.get_formatter()->label("OPTIONS", "options] [--] program [args");
  App.prefix_command();
  App.set_version_flag("--version", "ompxray " OMPXRAY_VERSION);
  App.footer("The options also work as OMPXRAY_OPTIONS=name=value:name=value.");
  declareOptions(App, Chosen);
  try {
    App.parse(Count, Arguments);
  } catch (const CLI::Success &Done) {
    std::exit(App.exit(Done));
  } catch (const CLI::ParseError &Error) {
    fail(BadUsage, Error.what());
  }
  Words Command = App.remaining();
  if (!Command.empty() && Command[0] == "--")
    Command.erase(Command.begin());
  else if (!Command.empty() && Command[0].starts_with('-'))
    fail(BadUsage,
         unknownOptionMessage(Command[0].substr(0, Command[0].find('='))));
  if (Command.empty())
    fail(BadUsage,
         "no program given; usage: ompxray [options] [--] program [args]");
  return Command;
}

void prepend(const char *Variable, const std::string &Value) {
  const char *Old = std::getenv(Variable);
  setenv(Variable, (Old && *Old ? Value + ":" + Old : Value).c_str(), 1);
}

void preloadLibrary() {
  const fs::path Library = (fs::read_symlink("/proc/self/exe").parent_path() /
                            OMPXRAY_LIBRARY_FROM_BIN)
                               .lexically_normal();
  const std::string Path = Library.string();
  if (!exists(Library))
    fail(CannotExecute, "cannot find " + Path);
  if (Path.find_first_of(":;") != std::string::npos)
    fail(CannotExecute,
         "the loader cannot preload a path with ':' or ';': " + Path);
  // LD_PRELOAD also splits at spaces, which the search path does not.
  const bool HasSpace = Path.find(' ') != std::string::npos;
  if (HasSpace)
    prepend("LD_LIBRARY_PATH", Library.parent_path());
  // A shared AddressSanitizer runtime refuses to start behind another library,
  // although our wrappers pass every call on to it.
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
  const std::string Name = HasSpace ? Library.filename() : Library;
  // One that is preloaded stays in front; it offers hooks for the heap.
  const char *Others = std::getenv("LD_PRELOAD");
  if (Others && std::strstr(Others, "/libclang_rt."))
    setenv("LD_PRELOAD", (Others + (":" + Name)).c_str(), 1);
  else
    prepend("LD_PRELOAD", Name);
}

/// Empties the report files once, for all the processes of the run.
void startReports(Options &Chosen) {
  std::string Started;
  for (fs::path *Pattern : {&Chosen.Log, &Chosen.Json}) {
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
  Options Chosen;
  if (const char *List = std::getenv(OptionsVariable))
    refuseAny(Chosen.apply(List), std::string(OptionsVariable) + ": ");
  Words Command = parseCommandLine(Count, Arguments, Chosen);
  if (!Chosen.Suppressions.empty())
    refuseAny(Suppressions().load(Chosen.Suppressions), "");
  preloadLibrary();
  startReports(Chosen);
  setenv(OptionsVariable, Chosen.toList().c_str(), 1);

  become(std::move(Command));
}
