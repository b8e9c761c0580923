// Gives a source file another text, and keeps its owner, links and attributes.
//
// The file itself waits beside its path while a stand-in has the new text. So
// the path always has a whole text, and undoing needs no room on the disk. All
// functions throw std::system_error.
#pragma once

#include <filesystem>
#include <string>

namespace ompxray {

class FileSwap {
public:
  /// Path has no symbolic link in it.
  explicit FileSwap(std::filesystem::path Path) : Path(std::move(Path)) {}

  /// Puts a stand-in at the path. If it fails, the path has what it had.
  void show(const std::string &Text);
  /// Makes sure that the disk has room for keep().
  void reserve() const;
  /// Puts the file back, with the text and the time of its stand-in.
  void keep();
  /// Puts the file back as it was, but newer than all that was built meanwhile.
  /// It also does so for another process that has left it waiting.
  void undo();

  std::filesystem::path waitingPlace() const { return beside("original"); }

private:
  std::filesystem::path beside(const char *Role) const;

  std::filesystem::path Path;
  std::string Shown;
  bool IsSwapped = false;
};

} // namespace ompxray
