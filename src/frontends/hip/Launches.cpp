// Wrappers for the functions that launch a HIP kernel, or put one in a graph.
#include "frontends/hip/Structs.h"
#include "frontends/hip/Wrapper.h"

using namespace ompxray;

namespace {

void check(const void *Kernel, NativeArguments Raw) {
  if (Kernel)
    hip::observe([&] { nativeLaunching(HipRuntime, Kernel, Raw); });
}

void check(const HipKernelNode *Node) {
  if (Node)
    check(Node->Kernel, {Node->Values, Node->Extra});
}

void check(const HipAnyNode *Node) {
  constexpr int IsKernel = 0;
  if (Node && Node->Type == IsKernel)
    check(&Node->AsKernel);
}

void skipLaunches(long Count) {
  hip::observe([Count] {
    state().noteSkippedCheck({SkipReason::MultiDeviceLaunch});
    for (long Index = 0; Index < std::min(Count, 1024L); ++Index)
      state().Report.countUncheckedLaunch();
  });
}

} // namespace

/// With no device, `<<< >>>` would stop here. It goes on to the launch instead,
/// which is checked and then fails in the same way.
OMPXRAY_HIP_WRAPPER int __hipPushCallConfiguration(HipDimensions Grid,
                                                   HipDimensions Block,
                                                   std::size_t Shared,
                                                   void *Stream) {
  int Status = OMPXRAY_HIP_FORWARD(__hipPushCallConfiguration, Grid, Block,
                                   Shared, Stream);
  if (Status == hip::NoDevice || Status == hip::InvalidDevice)
    hip::observe([&Status] { Status = hip::Success; });
  return Status;
}

// The first parameters of the two families of launches, and their names.
#define BY_SYMBOL                                                              \
  const void *Kernel, HipDimensions Grid, HipDimensions Block, void **Values
#define BY_SYMBOL_NAMES Kernel, Grid, Block, Values, Shared, Stream
#define BY_MODULE                                                              \
  void *Kernel, unsigned GridX, unsigned GridY, unsigned GridZ,                \
      unsigned BlockX, unsigned BlockY, unsigned BlockZ
#define BY_MODULE_NAMES                                                        \
  Kernel, GridX, GridY, GridZ, BlockX, BlockY, BlockZ, Shared, Stream, Values

#define OMPXRAY_HIP_LAUNCH(Name, SharedSize)                                   \
  OMPXRAY_HIP_BEFORE(Name, (BY_SYMBOL, SharedSize Shared, void *Stream),       \
                     check(Kernel, {Values}), BY_SYMBOL_NAMES)
OMPXRAY_HIP_LAUNCH(hipLaunchKernel, size_t)
OMPXRAY_HIP_LAUNCH(hipLaunchKernel_spt, size_t)
OMPXRAY_HIP_LAUNCH(hipLaunchCooperativeKernel, unsigned)
OMPXRAY_HIP_LAUNCH(hipLaunchCooperativeKernel_spt, unsigned)

OMPXRAY_HIP_BEFORE(hipExtLaunchKernel,
                   (BY_SYMBOL, size_t Shared, void *Stream, void *Start,
                    void *Stop, int Flags),
                   check(Kernel, {Values}), BY_SYMBOL_NAMES, Start, Stop, Flags)
OMPXRAY_HIP_BEFORE(hipModuleLaunchKernel,
                   (BY_MODULE, unsigned Shared, void *Stream, void **Values,
                    void **Extra),
                   check(Kernel, {Values, Extra}), BY_MODULE_NAMES, Extra)
OMPXRAY_HIP_BEFORE(hipModuleLaunchCooperativeKernel,
                   (BY_MODULE, unsigned Shared, void *Stream, void **Values),
                   check(Kernel, {Values}), BY_MODULE_NAMES)

OMPXRAY_HIP_BEFORE(hipLaunchKernelExC,
                   (const void *Configuration, const void *Kernel,
                    void **Values),
                   check(Kernel, {Values}), Configuration, Kernel, Values)
OMPXRAY_HIP_BEFORE(hipDrvLaunchKernelEx,
                   (const void *Configuration, void *Kernel, void **Values,
                    void **Extra),
                   check(Kernel, {Values, Extra}), Configuration, Kernel,
                   Values, Extra)

#define OMPXRAY_HIP_MULTI_DEVICE_LAUNCH(Name)                                  \
  OMPXRAY_HIP_BEFORE(Name, (void *Launches, int Count, unsigned Flags),        \
                     skipLaunches(Count), Launches, Count, Flags)
OMPXRAY_HIP_MULTI_DEVICE_LAUNCH(hipExtLaunchMultiKernelMultiDevice)
OMPXRAY_HIP_MULTI_DEVICE_LAUNCH(hipLaunchCooperativeKernelMultiDevice)
OMPXRAY_HIP_MULTI_DEVICE_LAUNCH(hipModuleLaunchCooperativeKernelMultiDevice)

#define OMPXRAY_HIP_EXT_MODULE_LAUNCH(Name)                                    \
  OMPXRAY_HIP_BEFORE(Name,                                                     \
                     (BY_MODULE, size_t Shared, void *Stream, void **Values,   \
                      void **Extra, void *Start, void *Stop, unsigned Flags),  \
                     check(Kernel, {Values, Extra}), BY_MODULE_NAMES, Extra,   \
                     Start, Stop, Flags)
OMPXRAY_HIP_EXT_MODULE_LAUNCH(hipExtModuleLaunchKernel)
// ROCm 5 has only the C++ name.
OMPXRAY_HIP_EXT_MODULE_LAUNCH(
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j)

OMPXRAY_HIP_BEFORE(hipGraphAddKernelNode,
                   (void **Added, void *Graph, const void *After, size_t Count,
                    const HipKernelNode *Node),
                   check(Node), Added, Graph, After, Count, Node)
OMPXRAY_HIP_BEFORE(hipGraphAddNode,
                   (void **Added, void *Graph, const void *After, size_t Count,
                    const HipAnyNode *Node),
                   check(Node), Added, Graph, After, Count, Node)
OMPXRAY_HIP_BEFORE(hipGraphKernelNodeSetParams,
                   (void *Changed, const HipKernelNode *Node), check(Node),
                   Changed, Node)
OMPXRAY_HIP_BEFORE(hipGraphExecKernelNodeSetParams,
                   (void *Graph, void *Changed, const HipKernelNode *Node),
                   check(Node), Graph, Changed, Node)
OMPXRAY_HIP_BEFORE(hipGraphNodeSetParams,
                   (void *Changed, const HipAnyNode *Node), check(Node),
                   Changed, Node)
OMPXRAY_HIP_BEFORE(hipGraphExecNodeSetParams,
                   (void *Graph, void *Changed, const HipAnyNode *Node),
                   check(Node), Graph, Changed, Node)
