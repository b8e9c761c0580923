// Wrappers for exec, which must not lose what the process has found.
#include "frontends/libc/Allocator.h"
#include "frontends/libc/Exit.h"
#include "report/StandardError.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"
#include "verdict/Executable.h"
#include "verdict/StandIn.h"

#include <alloca.h>
#include <cstdarg>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace ompxray;

namespace {

using StringList = char *const *;
using ExecCall = int(const char *, StringList, StringList);

/// Whether a program with this environment has our library, in the same run.
bool continuesRun(StringList Environment) {
  const std::string Run = fmt::format("{}={}", RunVariable, launchedRuns());
  bool HasRun = false, HasLibrary = false;
  for (; Environment && *Environment; ++Environment) {
    const std::string_view Entry = *Environment;
    HasRun |= Entry == Run;
    HasLibrary |= Entry.starts_with("LD_PRELOAD=") &&
                  Entry.find("libompxray") != std::string_view::npos;
  }
  return HasRun && HasLibrary;
}

/// Hands the process's news on if it can. Otherwise returns the ending that a
/// stand-in must judge, if one is needed.
std::optional<Ending> prepareExec(const std::string &Path,
                                  StringList Environment) {
  if (Path.empty() || ::access(Path.c_str(), X_OK) != 0)
    return std::nullopt;
  const Ending Own = finishBeforeExec();
  if (roleInRun() != RunRole::First)
    return failsByItself(Own) ? std::optional(Own) : std::nullopt;
  if (!continuesRun(Environment) || !endsThroughGlibc(Path))
    return Own;
  keepRunNews(Own.News);
  return std::nullopt;
}

[[noreturn]] void becomeStandIn(pid_t Child, const Ending &Own) {
  std::string Path = fileBesideLibrary(OMPXRAY_STAND_IN_FILE),
              Process = std::to_string(Child), News = std::to_string(Own.News),
              Settings =
                  fmt::format("{}={}", OptionsVariable, Own.Chosen.toList()),
              Run = fmt::format("{}={}", RunVariable, launchedRuns());
  const std::array<char *, 4> Arguments{Path.data(), Process.data(),
                                        News.data()};
  const std::array<char *, 3> Environment{Settings.data(), Run.data()};
  OMPXRAY_REAL(execve, ExecCall)
  (Path.c_str(), Arguments.data(), Environment.data());
  // The child is running, so this process must wait for it in any case.
  standInFor(Child, Own);
}

/// Calls Exec(the environment), with one more variable if descriptor 2 is a
/// data file. The list is on the stack, since the child of a fork must not
/// allocate.
int withDataFileVariable(StringList Environment, auto Exec) {
  auto Variable = dataFileVariable();
  if (!Variable[0])
    return Exec(Environment);
  std::size_t Count = 0;
  while (Environment && Environment[Count])
    ++Count;
  auto **Longer = static_cast<char **>(alloca((Count + 2) * sizeof(char *)));
  Longer[0] = Variable.data();
  *std::copy_n(Environment, Count, Longer + 1) = nullptr;
  return Exec(Longer);
}

/// FindPath() gives the file that ExecWith(the environment) will run.
int execute(auto FindPath, StringList Environment, auto ExecWith) {
  if (isVforkChild())
    return ExecWith(Environment);
  const auto Exec = [&] { return withDataFileVariable(Environment, ExecWith); };
  if (!hasVerdict())
    return Exec();
  std::optional<Ending> ForStandIn;
  runGuarded([&] {
    if (const auto Own = prepareExec(FindPath(), Environment))
      ForStandIn.emplace(*Own);
  });
  if (!ForStandIn)
    Exec();
  else if (const pid_t Child = startChild(Exec); Child > 0)
    runOnOwnStack([&] { becomeStandIn(Child, *ForStandIn); });
  runGuarded([] {
    if (State *Run = stateIfStarted())
      Run->Report.resume();
  });
  return -1;
}

std::string pathOfDescriptor(int Descriptor) {
  return fmt::format("/proc/self/fd/{}", Descriptor);
}

/// Calls Exec(the arguments as an array), with Rest just after their null. The
/// array is on the stack, since the child of a vfork must not allocate.
int withArgumentArray(const char *First, va_list Rest, auto Exec) {
  va_list Counted;
  va_copy(Counted, Rest);
  std::size_t Count = 1;
  for (const char *Next = First; Next; Next = va_arg(Counted, const char *))
    ++Count;
  va_end(Counted);
  auto **Array = static_cast<char **>(alloca(Count * sizeof(char *)));
  Array[0] = const_cast<char *>(First);
  for (std::size_t Index = 1; Index < Count; ++Index)
    Array[Index] = va_arg(Rest, char *);
  return Exec(Array, Rest);
}

int executeFile(const char *Path, StringList Arguments,
                StringList Environment) {
  return execute([=] { return std::string(Path); }, Environment,
                 [=](StringList Final) {
                   return OMPXRAY_REAL(execve, ExecCall)(Path, Arguments,
                                                         Final);
                 });
}

int executeFromPath(const char *Name, StringList Arguments,
                    StringList Environment) {
  return execute([=] { return findExecutable(Name); }, Environment,
                 [=](StringList Final) {
                   return OMPXRAY_REAL(execvpe, ExecCall)(Name, Arguments,
                                                          Final);
                 });
}

} // namespace

// glibc's own forms do not call one another through the symbol table.

OMPXRAY_WRAPPER int execve(const char *Path, StringList Arguments,
                           StringList Environment) noexcept {
  return executeFile(Path, Arguments, Environment);
}

OMPXRAY_WRAPPER int execv(const char *Path, StringList Arguments) noexcept {
  return executeFile(Path, Arguments, environ);
}

OMPXRAY_WRAPPER int execvpe(const char *Name, StringList Arguments,
                            StringList Environment) noexcept {
  return executeFromPath(Name, Arguments, Environment);
}

OMPXRAY_WRAPPER int execvp(const char *Name, StringList Arguments) noexcept {
  return executeFromPath(Name, Arguments, environ);
}

#define OMPXRAY_EXEC_WITH_LIST(Name, Execute, Environment)                     \
  OMPXRAY_WRAPPER int Name(const char *File, const char *First,                \
                           ...) noexcept {                                     \
    va_list Rest;                                                              \
    va_start(Rest, First);                                                     \
    const int Result = withArgumentArray(                                      \
        First, Rest,                                                           \
        [File](StringList Arguments, [[maybe_unused]] va_list After) {         \
          return Execute(File, Arguments, Environment);                        \
        });                                                                    \
    va_end(Rest);                                                              \
    return Result;                                                             \
  }
OMPXRAY_EXEC_WITH_LIST(execl, executeFile, environ)
OMPXRAY_EXEC_WITH_LIST(execle, executeFile, va_arg(After, StringList))
OMPXRAY_EXEC_WITH_LIST(execlp, executeFromPath, environ)

OMPXRAY_WRAPPER int fexecve(int Descriptor, StringList Arguments,
                            StringList Environment) noexcept {
  return execute([=] { return pathOfDescriptor(Descriptor); }, Environment,
                 [=](StringList Final) {
                   return OMPXRAY_REAL(fexecve,
                                       int(int, StringList, StringList))(
                       Descriptor, Arguments, Final);
                 });
}

// Older versions of glibc lack it, so this is the system call.
OMPXRAY_WRAPPER int execveat(int Folder, const char *Path, StringList Arguments,
                             StringList Environment, int Flags) noexcept {
  return execute(
      [=] {
        if (Folder == AT_FDCWD || *Path == '/')
          return std::string(Path);
        return pathOfDescriptor(Folder) + (*Path ? "/" : "") + Path;
      },
      Environment,
      [=](StringList Final) {
        return static_cast<int>(
            syscall(SYS_execveat, Folder, Path, Arguments, Final, Flags));
      });
}
