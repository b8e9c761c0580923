// Describes the calls of MPI to the library, as MpiRoles.h lays down.
#pragma once

#include "compiler/pass/host/LibraryCalls.h"

namespace ompxray::pass {

/// False, with nothing changed, unless LinkerName is a function of MPI that
/// takes a buffer or a request.
bool checkMpiCall(llvm::CallBase &Call, llvm::StringRef LinkerName,
                  HookCaller Hook);

} // namespace ompxray::pass
