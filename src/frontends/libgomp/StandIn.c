// Answers to the name of libgomp's NVIDIA plugin, and passes each call on to
// the library. The library cannot have these names itself: the real plugin
// would then call them in place of its own.
#include <stdint.h>

typedef uintptr_t Word;
typedef Word Dispatch(int Function, const Word *Arguments);

enum {
#define OMPXRAY_PLUGIN_FUNCTION(Name) Name##_index,
#include "PluginFunctions.def"
};

/// The library sets it before libgomp can call.
__attribute__((visibility("default"))) Dispatch *OmpxrayDispatch;

// Each has at most seven arguments, all of them integers or pointers.
#define OMPXRAY_PLUGIN_FUNCTION(Name)                                          \
  __attribute__((visibility("default"))) Word GOMP_OFFLOAD_##Name(             \
      Word A, Word B, Word C, Word D, Word E, Word F, Word G) {                \
    const Word Arguments[] = {A, B, C, D, E, F, G};                            \
    return OmpxrayDispatch(Name##_index, Arguments);                           \
  }
#include "PluginFunctions.def"
