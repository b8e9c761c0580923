// Puts source places into a module, as constants.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace ompxray::pass {

/// The kernel that a function is, or was outlined from; empty for any other.
llvm::StringRef kernelNameOf(const llvm::Function &Code);

/// clang shortens a path that it was given in full. This undoes that, so that
/// it agrees with the places of directives.
std::string pathOf(const llvm::DILocation &Where);

/// What a report calls the function.
std::string sourceNameOf(const llvm::Function &Code);

/// The names that debug information has for variables, by their addresses.
llvm::DenseMap<const llvm::Value *, llvm::StringRef>
describedNamesIn(llvm::Function &Code);

/// Whether a linker name is of a function of the C++ library.
bool isInNamespaceStd(llvm::StringRef LinkerName);

/// An instruction that was moved or merged has lost its line, and takes that of
/// a user or a neighbour. Null if there is none.
const llvm::DILocation *locationOf(const llvm::Instruction &Step);

/// Where the source names the data that Step accesses. It is 0 for a call,
/// whose column has the name of a function.
unsigned columnOf(const llvm::Instruction &Step);

class SourceTable {
public:
  explicit SourceTable(llvm::Module &Unit) : Unit(Unit) {}

  /// Each returns a generic pointer; this one, to a layout::Source.
  llvm::Constant *placeOf(const llvm::Instruction &Step,
                          llvm::StringRef Link = "");
  llvm::Constant *text(llvm::StringRef Text);
  llvm::Constant *pointerTo(llvm::Constant *Contents);

  /// A layout::RaceLocal itself. Its size is that of the type, unless one is
  /// given.
  llvm::Constant *describeLocal(llvm::StringRef Name, llvm::Type &Of,
                                uint64_t Size = 0);

private:
  llvm::Constant *place(const llvm::DILocation *Where, uint32_t Kernel,
                        llvm::StringRef Link);

  llvm::Module &Unit;
  llvm::StringMap<llvm::Constant *> Texts;
  llvm::DenseMap<
      std::tuple<const llvm::DILocation *, uint32_t, llvm::StringRef>,
      llvm::Constant *>
      Places;
};

} // namespace ompxray::pass
