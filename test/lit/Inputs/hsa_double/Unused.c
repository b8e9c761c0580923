// The plugin wants to find these, and calls none of them for our tests.
#include <stdlib.h>

#define UNUSED(Name)                                                           \
  void Name(void) { abort(); }

UNUSED(hsa_amd_memory_fill)
UNUSED(hsa_executable_create)
UNUSED(hsa_executable_iterate_symbols)
UNUSED(hsa_signal_create)
