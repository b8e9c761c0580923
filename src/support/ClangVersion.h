// What a clang or flang calls itself, and the installed parts that were built
// for one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ompxray {

struct ClangVersion {
  /// The whole line, and its words before "clang" or "flang".
  std::string Line, Vendor;
  /// What follows "version": the numbers, and often a repository and a commit.
  std::string Build;
  int Major = 0, Minor = 0;
  bool IsFlang = false;

  /// Takes the first line that has one, since a wrapper may print others.
  static std::optional<ClangVersion> findIn(std::string_view Text);

  /// LLVM keeps its classes the same within a release. A snapshot has the minor
  /// version 0, and a vendor's fork has LLVM's numbers but not its classes.
  bool isRelease() const;
  bool loadsPluginsOf(const ClangVersion &Other) const;
};

/// A folder such as lib/ompxray/llvm19.
struct LlvmParts {
  std::filesystem::path Folder;
  ClangVersion BuiltFor;
};

/// Those in Folder, from the oldest version.
std::vector<LlvmParts> llvmPartsIn(const std::filesystem::path &Folder);

} // namespace ompxray
