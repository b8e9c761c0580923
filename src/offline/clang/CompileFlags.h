// The flags with which a unit is parsed again.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace ompxray::outline {

struct CompileFlags {
  std::string Folder;
  /// Only those that bear on the syntax tree. A report is untrusted, and other
  /// flags can load code or write files.
  std::vector<std::string> Words;
  /// False if neither the binary nor a database has the unit's command.
  bool AreKnown = false;
};

/// The sources that a report has under From are now under To. Both are empty if
/// they have not moved.
struct Checkout {
  std::string From, To;

  /// Text is a path, or a flag that has one.
  std::string moved(std::string Text) const;
};

/// Folder, File and Producer are as in the unit's debug information. Database
/// is the argument of -p; if it is empty, one is looked for above File.
llvm::Expected<CompileFlags> flagsFor(const Checkout &Here,
                                      const std::string &Folder,
                                      const std::string &File,
                                      llvm::StringRef Producer,
                                      llvm::StringRef Database);

} // namespace ompxray::outline
