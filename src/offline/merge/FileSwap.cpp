#include "offline/merge/FileSwap.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ompxray {
namespace {

namespace fs = std::filesystem;

/// A file that is open for writing.
class WrittenFile {
public:
  WrittenFile(const fs::path &Path, int Flags)
      : Descriptor(open(Path.c_str(), O_WRONLY | O_CLOEXEC | Flags, 0600)) {
    require(Descriptor >= 0);
  }
  WrittenFile(const WrittenFile &) = delete;
  ~WrittenFile() { close(Descriptor); }

  void replaceText(std::string_view Text) const {
    for (std::string_view Rest = Text; !Rest.empty();) {
      const ssize_t Count = write(Descriptor, Rest.data(), Rest.size());
      require(Count > 0);
      Rest.remove_prefix(Count);
    }
    require(ftruncate(Descriptor, std::ssize(Text)) == 0 &&
            fsync(Descriptor) == 0);
  }

  static void require(bool Holds) {
    if (!Holds)
      throw std::system_error(errno, std::generic_category());
  }

  const int Descriptor;
};

} // namespace

fs::path FileSwap::beside(const char *Role) const {
  return Path.parent_path() /
         fmt::format(".{}.ompxray-{}", Path.filename().string(), Role);
}

void FileSwap::show(const std::string &Text) {
  if (!IsSwapped && exists(waitingPlace()))
    throw std::system_error(
        std::make_error_code(std::errc::file_exists),
        fmt::format("an earlier edit has left its original as {}",
                    waitingPlace().filename().string()));
  const fs::path StandIn = beside("new");
  try {
    fs::remove(StandIn);
    WrittenFile(StandIn, O_CREAT | O_EXCL).replaceText(Text);
    permissions(StandIn,
                status(IsSwapped ? waitingPlace() : Path).permissions());
    if (!IsSwapped)
      fs::rename(Path, waitingPlace());
    IsSwapped = true;
    fs::rename(StandIn, Path);
    Shown = Text;
  } catch (const std::system_error &Failure) {
    unlink(StandIn.c_str());
    if (!exists(Path))
      undo();
    throw std::system_error(Failure.code());
  }
}

void FileSwap::reserve() const {
  const WrittenFile Original(waitingPlace(), 0);
  // Not every file system can promise room.
  WrittenFile::require(fallocate(Original.Descriptor, FALLOC_FL_KEEP_SIZE, 0,
                                 std::ssize(Shown) + 1) == 0 ||
                       errno == EOPNOTSUPP);
}

void FileSwap::keep() {
  WrittenFile(waitingPlace(), 0).replaceText(Shown);
  // Only the owner may set a time, and any later one serves as well.
  std::error_code NotOurs;
  last_write_time(waitingPlace(), last_write_time(Path), NotOurs);
  fs::rename(waitingPlace(), Path);
  IsSwapped = false;
}

void FileSwap::undo() {
  unlink(beside("new").c_str());
  if (exists(waitingPlace())) {
    fs::rename(waitingPlace(), Path);
    utimensat(AT_FDCWD, Path.c_str(), nullptr, 0);
  }
  IsSwapped = false;
}

} // namespace ompxray
