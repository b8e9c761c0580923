#include "options/LaunchedRun.h"

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ompxray {
namespace {

constexpr const char *RunVariable = "OMPXRAY_RUN";

/// The first process keeps a file in memory, with a byte for each kind of news.
/// The others open it through /proc, since launchers close descriptors.
struct Noticeboard {
  int Owner = 0, Descriptor = 0;
  /// Tells it from what else may have that number, here or on another node.
  unsigned long Inode = 0;
};

Noticeboard noticeboard() {
  Noticeboard Board;
  if (const char *Text = secure_getenv(RunVariable))
    std::sscanf(Text, "%d %d %lu", &Board.Owner, &Board.Descriptor,
                &Board.Inode);
  return Board;
}

} // namespace

void beginLaunchedRun() {
  // Above the numbers that scripts use for files of their own.
  constexpr int LowestDescriptor = 200;
  const int Created = memfd_create("ompxray-run", MFD_CLOEXEC);
  const int Kept = fcntl(Created, F_DUPFD, LowestDescriptor);
  struct stat Status{};
  fstat(Kept, &Status);
  setenv(RunVariable,
         fmt::format("{} {} {}", getpid(), Kept, Status.st_ino).c_str(), 1);
}

RunRole roleInRun() {
  const int Owner = noticeboard().Owner;
  return !Owner              ? RunRole::Alone
         : Owner == getpid() ? RunRole::First
                             : RunRole::Descendant;
}

unsigned exchangeRunNews(unsigned News) {
  const Noticeboard Board = noticeboard();
  const std::string Path =
      fmt::format("/proc/{}/fd/{}", Board.Owner, Board.Descriptor);
  struct stat Status{};
  if (stat(Path.c_str(), &Status) != 0 || Status.st_ino != Board.Inode ||
      Status.st_nlink != 0)
    return News;
  const int File = open(Path.c_str(), O_RDWR | O_CLOEXEC);
  for (const RunNews Item : {CheckedLaunch, LeftCheckUndone}) {
    std::uint8_t Byte = News & Item;
    if (Byte ? pwrite(File, &Byte, 1, Item) == 1
             : pread(File, &Byte, 1, Item) == 1)
      News |= Byte;
  }
  close(File);
  return News;
}

} // namespace ompxray
