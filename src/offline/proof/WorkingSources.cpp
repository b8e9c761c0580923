#include "offline/proof/WorkingSources.h"

#include "report/ReportFile.h"
#include "report/TextFormat.h"
#include "source/SourceFile.h"
#include "support/Text.h"

#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <set>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace ompxray {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

[[noreturn]] void failTo(std::string_view What, const std::string &Path) {
  throw std::system_error(
      errno, std::generic_category(),
      fmt::format("cannot {} {}", What, withinWorkingFolder(Path)));
}

std::uint64_t checksumOfFile(const std::string &Path) {
  const auto File = SourceFile::read(Path);
  return File ? File->checksum() : 0;
}

} // namespace

WorkingSources::WorkingSources() : Folder(fs::current_path() / ".ompxray-fix") {
  // The guard of a process that has just been killed may still be at work.
  constexpr int MaxTries = 40;
  const fs::path Path = Folder / "journal";
  for (int Tries = 0;; ++Tries) {
    mkdir(Folder.c_str(), 0700);
    Journal = open(Path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (Journal < 0)
      failTo("write", Path);
    // Some file systems of clusters have no locks.
    if ((flock(Journal, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
        exists(Path))
      break;
    close(Journal);
    if (Tries == MaxTries)
      throw std::runtime_error("another ompxray-fix is at work in this folder");
    std::this_thread::sleep_for(50ms);
  }
  if (file_size(Path))
    writeToStderr(noticeText("undoing the edits of a run that was cut short"));
  undoJournal();
  startGuard();
}

void WorkingSources::startGuard() {
  std::array<int, 2> Pipe{};
  Guard = pipe2(Pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (Guard < 0)
    failTo("start a process for", Folder);
  if (Guard) {
    close(Pipe[0]);
    ToGuard = Pipe[1];
    return;
  }
  // Out of reach of what is sent to the terminal's or the job's processes.
  setsid();
  sigset_t All;
  sigfillset(&All);
  sigprocmask(SIG_SETMASK, &All, nullptr);
  close(Pipe[1]);
  int Group = 0;
  while (read(Pipe[0], &Group, sizeof Group) == sizeof Group) {
  }
  if (Group)
    kill(-Group, SIGKILL);
  try {
    undoJournal();
    fs::remove_all(Folder);
  } catch (const std::exception &Failure) {
    writeToStderr(noticeText(Failure.what()));
  }
  _exit(0);
}

WorkingSources::~WorkingSources() {
  close(ToGuard);
  while (waitpid(Guard, nullptr, 0) < 0 && errno == EINTR) {
  }
  close(Journal);
}

void WorkingSources::noteProcessGroup(int Group) const {
  std::ignore = write(ToGuard, &Group, sizeof Group);
}

void WorkingSources::writeJournal(const std::string &Path,
                                  std::uint64_t Checksum) const {
  const std::string Entry = fmt::format("{:016x}{}{}", Checksum, Path, '\0');
  errno = ENOSPC;
  if (write(Journal, Entry.data(), Entry.size()) != std::ssize(Entry) ||
      fsync(Journal) != 0)
    failTo("write", Folder / "journal");
}

// Through the descriptor, since a build may have cleaned the folder away.
void WorkingSources::undoJournal() const {
  constexpr std::size_t Digits = 16;
  const auto Entries = SourceFile::read(fmt::format("/dev/fd/{}", Journal));
  std::map<std::string, std::set<std::string>> Checksums;
  for (const std::string_view Entry :
       split(Entries ? std::string_view(Entries->Text) : "", '\0'))
    if (Entry.size() > Digits)
      Checksums[std::string(Entry.substr(Digits))].emplace(
          Entry.substr(0, Digits));
  for (const auto &[Path, Ours] : Checksums) {
    FileSwap Swap(Path);
    if (!fs::exists(Path) || !exists(Swap.waitingPlace()) ||
        Ours.contains(fmt::format("{:016x}", checksumOfFile(Path))))
      Swap.undo();
    else
      writeToStderr(noticeText(fmt::format(
          "{} was changed while it had edits on trial, and stays as it is; its "
          "original is {}",
          withinWorkingFolder(Path),
          withinWorkingFolder(Swap.waitingPlace()))));
  }
  if (ftruncate(Journal, 0) != 0)
    failTo("write", Folder / "journal");
}

/// Waits until a file that is written gets a later time than all that is built.
void WorkingSources::awaitNewTime() const {
  const auto TimeOfTouch = [this] {
    struct stat Status{};
    futimens(Journal, nullptr);
    fstat(Journal, &Status);
    return std::pair(Status.st_mtim.tv_sec, Status.st_mtim.tv_nsec);
  };
  constexpr int MaxTries = 600;
  const auto Before = TimeOfTouch();
  for (int Left = MaxTries; Left && TimeOfTouch() == Before; --Left)
    std::this_thread::sleep_for(5ms);
}

void WorkingSources::show(const std::map<std::string, std::string> &Texts) {
  for (auto &[Path, File] : Shown) {
    const std::uint64_t Now = checksumOfFile(Path);
    // A build may write a generated file anew.
    if (Now == File.OriginalChecksum)
      File.Text.clear();
    else if (Now != SourceFile(Path, File.Text).checksum())
      throw std::runtime_error(fmt::format("something else has changed {}",
                                           withinWorkingFolder(Path)));
    if (!exists(File.Swap.waitingPlace()))
      throw std::runtime_error(fmt::format(
          "something has removed {}, so {} keeps an edit that is not proven",
          withinWorkingFolder(File.Swap.waitingPlace()),
          withinWorkingFolder(Path)));
  }
  awaitNewTime();
  for (auto Next = Shown.begin(); Next != Shown.end();)
    if (Texts.contains(Next->first)) {
      ++Next;
    } else {
      Next->second.Swap.undo();
      Next = Shown.erase(Next);
    }
  for (const auto &[Path, Text] : Texts) {
    const auto Known = Shown.find(Path);
    if (Known != Shown.end() && Known->second.Text == Text)
      continue;
    ShownFile File = Known != Shown.end()
                         ? Known->second
                         : ShownFile{FileSwap(Path), checksumOfFile(Path)};
    try {
      if (Known != Shown.end() || !exists(File.Swap.waitingPlace())) {
        writeJournal(Path, File.OriginalChecksum);
        writeJournal(Path, SourceFile(Path, Text).checksum());
      }
      File.Swap.show(Text);
    } catch (const std::system_error &Failure) {
      throw std::runtime_error(fmt::format(
          "cannot edit {}: {}", withinWorkingFolder(Path), Failure.what()));
    }
    File.Text = Text;
    Shown.insert_or_assign(Path, std::move(File));
  }
}

void WorkingSources::keep() {
  for (const auto &[Path, File] : Shown)
    File.Swap.reserve();
  // From here on, each path has its proven text, whatever happens.
  if (ftruncate(Journal, 0) != 0)
    failTo("write", Folder / "journal");
  for (auto &[Path, File] : std::exchange(Shown, {}))
    File.Swap.keep();
}

} // namespace ompxray
