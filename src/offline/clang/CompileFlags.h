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

/// Producer is the unit's DW_AT_producer. Database is the argument of -p; if it
/// is empty, one is looked for above File.
llvm::Expected<CompileFlags> flagsFor(llvm::StringRef Folder,
                                      llvm::StringRef File,
                                      llvm::StringRef Producer,
                                      llvm::StringRef Database);

} // namespace ompxray::outline
