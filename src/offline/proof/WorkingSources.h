// Puts edits into the user's files for as long as they are tried, and sees to
// it that no unproven edit stays.
//
// A journal lists the files that have a stand-in. A second process undoes them
// if this one dies, and the next run does if both have.
#pragma once

#include "offline/merge/FileSwap.h"

#include <cstdint>
#include <map>

namespace ompxray {

class WorkingSources {
public:
  /// Takes the working folder for this process, and undoes what an earlier one
  /// has left. Throws if another has it. There must be no other thread yet.
  WorkingSources();
  WorkingSources(const WorkingSources &) = delete;
  /// Undoes all that keep() has not kept.
  ~WorkingSources();

  /// For the files of runs. It is removed at the end.
  const std::filesystem::path &scratchFolder() const { return Folder; }

  /// Makes each of those paths have that text, and all others their own. Throws
  /// if the disk is full, or someone else has changed an edited file.
  void show(const std::map<std::string, std::string> &Texts);
  /// Makes the texts that are shown the files' own.
  void keep();

  /// The processes that must end before files are put back; 0 for none.
  void noteProcessGroup(int Group) const;

private:
  struct ShownFile {
    FileSwap Swap;
    std::uint64_t OriginalChecksum = 0;
    std::string Text;
  };

  void startGuard();
  void writeJournal(const std::string &Path, std::uint64_t Checksum) const;
  void undoJournal() const;
  void awaitNewTime() const;

  const std::filesystem::path Folder;
  int Journal = -1, ToGuard = -1, Guard = -1;
  std::map<std::string, ShownFile> Shown;
};

} // namespace ompxray
