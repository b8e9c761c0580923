// Takes the labels of Views and kernels from our Kokkos tool.
#include "model/HostHeap.h"
#include "runtime/State.h"

using namespace ompxray;

// A name ends when its memory is freed, which we see for ourselves.
extern "C" [[gnu::visibility("default")]] void
ompxray_kokkos_view(const char *Label, const void *Begin, std::uint64_t Size) {
  runGuarded([&] {
    if (State *Run = stateIfStarted()) {
      TheHostHeap.watchObjectAround(addressOf(Begin));
      Run->Names.add({addressOf(Begin), Size}, Label);
    }
  });
}

/// Label is empty once the kernel has been launched.
extern "C" [[gnu::visibility("default")]] void
ompxray_kokkos_kernel(const char *Label) {
  runGuarded([Label] { CheckContext::kernelLabel() = Label; });
}
