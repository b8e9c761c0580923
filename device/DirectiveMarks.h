// What the clang plugin tells the pass about a CPU image's source, where the
// code that clang generates does not show it.
#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Path.h>

namespace ompxray {

enum class DirectiveMark : uint8_t {
  HasSchedule,
  HasDistSchedule,
  IsBare,
  /// The directive has default(private) or default(firstprivate).
  Privatizes,
  /// A static variable has the allocator omp_pteam_mem_alloc.
  IsOfTeam,
};

/// clang emits next to nothing for a device that the host's half lacks, but it
/// does emit the names of dependent libraries. So a mark is such a name, which
/// the pass takes out again.
inline constexpr llvm::StringLiteral MarkPrefix = "ompxray-mark ";

/// Subject is a variable's linker name, or from directiveAt().
inline std::string markFor(DirectiveMark Kind, llvm::StringRef Subject) {
  return (MarkPrefix + llvm::Twine(static_cast<unsigned>(Kind)) + " " + Subject)
      .str();
}

inline std::string directiveAt(llvm::StringRef File, unsigned Line,
                               unsigned Column) {
  return (llvm::sys::path::filename(File) + ":" + llvm::Twine(Line) + ":" +
          llvm::Twine(Column))
      .str();
}

} // namespace ompxray
