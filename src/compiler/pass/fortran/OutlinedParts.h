// How flang passes addresses to the parts of a region that it outlines.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <optional>

namespace ompxray::pass {

/// The loads or stores at a fixed offset from Holder.
llvm::SmallVector<llvm::LoadInst *> loadsAt(llvm::Value &Holder,
                                            int64_t Offset);
llvm::SmallVector<llvm::StoreInst *> storesAt(llvm::Value &Holder,
                                              int64_t Offset);

/// The part of the same region that Step runs or forks; or null.
llvm::Function *partStartedBy(const llvm::Value &Step);

/// Where the parts fetch the address that Store puts into their struct. Empty
/// if that is no struct of a part.
std::optional<llvm::SmallVector<llvm::LoadInst *>>
arrivalsOf(llvm::StoreInst &Store);

/// flang copies a descriptor for each access, into a variable outside the
/// loop's body. Moved into the body, that dissolves, and with it most of the
/// checks.
void moveTemporariesIntoParts(llvm::Module &Unit);

} // namespace ompxray::pass
