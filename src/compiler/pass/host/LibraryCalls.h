// What functions of the C and C++ libraries, and of MPI, do with the memory
// that they are given.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace ompxray::pass {

/// Calls ompxray_<Name> in front of an instruction, as if from the library
/// call.
using HookCaller =
    llvm::function_ref<void(llvm::Instruction *Before, llvm::StringRef Name,
                            llvm::ArrayRef<llvm::Value *> Arguments)>;

/// False, with nothing changed, for a function that is not known.
bool checkLibraryCall(llvm::CallBase &Call, HookCaller Hook);

} // namespace ompxray::pass
