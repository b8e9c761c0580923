// Gives each segment of a kernel's function a quiet version: the program's own
// code, with no checks and no tokens, behind one test that they would find
// nothing. A GPU can then have its loads all under way at once, and the checked
// version, which seldom runs, can be calls that compile quickly.
#pragma once

#include "compiler/pass/device/Segments.h"
#include "compiler/pass/sections/DeviceRuntime.h"
#include "compiler/pass/unset/UnsetFlow.h"

namespace ompxray::pass {

/// After all checks are in place.
void addQuietVersions(llvm::Function &Code, const CheckCode &Added,
                      const CheckedAccesses &Accesses, DeviceRuntime &Runtime,
                      UnsetRuntime &Notes);

} // namespace ompxray::pass
