// The checks that LLVM's kernels have linked into them, for GCC's kernels,
// which call them in the library.
#pragma once

#include "support/Address.h"

#define OMPXRAY_CHECKS_IN_LIBRARY
#include "Checks.cpp" // NOLINT(bugprone-suspicious-include): it is inlined
