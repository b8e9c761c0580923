#include "options/LaunchedRun.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fmt/format.h>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

namespace ompxray {
namespace {

/// A launcher inside another's run begins one more, so the variable lists
/// these, innermost first.
struct RunName {
  int FirstProcess = 0;
  /// Tells the run from others with that process id, earlier or elsewhere.
  unsigned long long Token = 0;
};

/// Moves List past the name. The result has process 0 at the end.
RunName nextRunIn(const char *&List) {
  char *End = nullptr;
  RunName Run{static_cast<int>(std::strtol(List, &End, 10))};
  Run.Token = std::strtoull(End, &End, 16);
  List = End;
  return Run.FirstProcess > 0 ? Run : RunName{};
}

RunName innermostRun() {
  const char *List = launchedRuns();
  return nextRunIn(List);
}

/// Each piece of news is an empty folder. A file would need a descriptor, which
/// the program can close, replace or use up.
template <class Visitor>
void forEachFolder(RunName Run, unsigned News, Visitor Visit) {
  for (unsigned Item = 1; Item <= FailingError; Item *= 2)
    if (std::array<char, 64> Path{}; News & Item) {
      fmt::format_to_n(Path.data(), Path.size() - 1,
                       "/dev/shm/ompxray-{}-{:x}-{}", Run.FirstProcess,
                       Run.Token, Item);
      Visit(Item, Path.data());
    }
}

void postNews(RunName Run, unsigned News) {
  forEachFolder(Run, News,
                [](unsigned, const char *Path) { mkdir(Path, S_IRWXU); });
}

} // namespace

void beginLaunchedRun() {
  const char *Outer = std::getenv(RunVariable);
  if (const char *List = Outer;
      List && nextRunIn(List).FirstProcess == getpid())
    return;
  std::random_device Random;
  setenv(RunVariable,
         fmt::format("{} {:x}{:08x} {}", getpid(), Random(), Random(),
                     Outer ? Outer : "")
             .c_str(),
         1);
}

const char *launchedRuns() {
  static const auto Runs = [] {
    std::array<char, 512> Copy{};
    if (const char *List = secure_getenv(RunVariable))
      std::strncpy(Copy.data(), List, Copy.size() - 1);
    return Copy;
  }();
  return Runs.data();
}

RunRole roleInRun() {
  const int First = innermostRun().FirstProcess;
  return !First              ? RunRole::Alone
         : First == getpid() ? RunRole::First
                             : RunRole::Descendant;
}

void tellFirstProcess(unsigned News) {
  const char *List = launchedRuns();
  // Nobody would remove the news for a process that has ended, or runs on
  // another node.
  for (RunName Run; (Run = nextRunIn(List)).FirstProcess;)
    if (Run.FirstProcess != getpid() && kill(Run.FirstProcess, 0) == 0)
      postNews(Run, News);
}

void keepRunNews(unsigned News) { postNews(innermostRun(), News); }

unsigned takeRunNews() {
  unsigned News = 0;
  forEachFolder(innermostRun(), ~0U, [&News](unsigned Item, const char *Path) {
    News |= rmdir(Path) == 0 ? Item : 0;
  });
  return News;
}

} // namespace ompxray
