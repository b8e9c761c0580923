// Wrappers for the functions that launch a HIP kernel, or put one in a graph.
#include "hip/Kernels.h"
#include "hip/Wrapper.h"
#include "runtime/FrontEnds.h"

using namespace ompxray;

struct HipDimensions {
  unsigned X, Y, Z;
};

struct HipKernelNode {
  HipDimensions Block;
  void **Extra;
  const void *Kernel;
  HipDimensions Grid;
  void **Values;
};

struct HipAnyNode {
  int Type;
  std::array<int, 3> Reserved;
  HipKernelNode AsKernel;
};

namespace {

void check(const void *Kernel, NativeArguments Raw) {
  if (Kernel)
    hip::observe([&] {
      nativeLaunching(Vendor::Hip, currentHipDevice().value_or(0), Kernel, Raw,
                      hip::describeKernel);
    });
}

void check(const HipKernelNode *Node) {
  if (Node)
    check(Node->Kernel, {Node->Values, Node->Extra});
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

#define OMPXRAY_HIP_LAUNCH(Name, SharedSize)                                   \
  OMPXRAY_HIP_WRAPPER int Name(const void *Kernel, HipDimensions Grid,         \
                               HipDimensions Block, void **Values,             \
                               SharedSize Shared, void *Stream) {              \
    check(Kernel, {Values});                                                   \
    return OMPXRAY_HIP_FORWARD(Name, Kernel, Grid, Block, Values, Shared,      \
                               Stream);                                        \
  }
OMPXRAY_HIP_LAUNCH(hipLaunchKernel, std::size_t)
OMPXRAY_HIP_LAUNCH(hipLaunchKernel_spt, std::size_t)
OMPXRAY_HIP_LAUNCH(hipLaunchCooperativeKernel, unsigned)
OMPXRAY_HIP_LAUNCH(hipLaunchCooperativeKernel_spt, unsigned)

OMPXRAY_HIP_WRAPPER int hipExtLaunchKernel(const void *Kernel,
                                           HipDimensions Grid,
                                           HipDimensions Block, void **Values,
                                           std::size_t Shared, void *Stream,
                                           void *Start, void *Stop, int Flags) {
  check(Kernel, {Values});
  return OMPXRAY_HIP_FORWARD(hipExtLaunchKernel, Kernel, Grid, Block, Values,
                             Shared, Stream, Start, Stop, Flags);
}

OMPXRAY_HIP_WRAPPER int hipModuleLaunchKernel(void *Kernel, unsigned GridX,
                                              unsigned GridY, unsigned GridZ,
                                              unsigned BlockX, unsigned BlockY,
                                              unsigned BlockZ, unsigned Shared,
                                              void *Stream, void **Values,
                                              void **Extra) {
  check(Kernel, {Values, Extra});
  return OMPXRAY_HIP_FORWARD(hipModuleLaunchKernel, Kernel, GridX, GridY, GridZ,
                             BlockX, BlockY, BlockZ, Shared, Stream, Values,
                             Extra);
}

OMPXRAY_HIP_WRAPPER int
hipModuleLaunchCooperativeKernel(void *Kernel, unsigned GridX, unsigned GridY,
                                 unsigned GridZ, unsigned BlockX,
                                 unsigned BlockY, unsigned BlockZ,
                                 unsigned Shared, void *Stream, void **Values) {
  check(Kernel, {Values});
  return OMPXRAY_HIP_FORWARD(hipModuleLaunchCooperativeKernel, Kernel, GridX,
                             GridY, GridZ, BlockX, BlockY, BlockZ, Shared,
                             Stream, Values);
}

#define OMPXRAY_HIP_EXT_MODULE_LAUNCH(Name)                                    \
  OMPXRAY_HIP_WRAPPER int Name(                                                \
      void *Kernel, unsigned GridX, unsigned GridY, unsigned GridZ,            \
      unsigned BlockX, unsigned BlockY, unsigned BlockZ, std::size_t Shared,   \
      void *Stream, void **Values, void **Extra, void *Start, void *Stop,      \
      unsigned Flags) {                                                        \
    check(Kernel, {Values, Extra});                                            \
    return OMPXRAY_HIP_FORWARD(Name, Kernel, GridX, GridY, GridZ, BlockX,      \
                               BlockY, BlockZ, Shared, Stream, Values, Extra,  \
                               Start, Stop, Flags);                            \
  }
OMPXRAY_HIP_EXT_MODULE_LAUNCH(hipExtModuleLaunchKernel)
// ROCm 5 has only the C++ name.
OMPXRAY_HIP_EXT_MODULE_LAUNCH(
    _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j)

OMPXRAY_HIP_WRAPPER int hipGraphAddKernelNode(void **Added, void *Graph,
                                              const void *Dependencies,
                                              std::size_t Count,
                                              const HipKernelNode *Node) {
  check(Node);
  return OMPXRAY_HIP_FORWARD(hipGraphAddKernelNode, Added, Graph, Dependencies,
                             Count, Node);
}

OMPXRAY_HIP_WRAPPER int hipGraphAddNode(void **Added, void *Graph,
                                        const void *Dependencies,
                                        std::size_t Count, HipAnyNode *Node) {
  constexpr int IsKernel = 0;
  if (Node && Node->Type == IsKernel)
    check(&Node->AsKernel);
  return OMPXRAY_HIP_FORWARD(hipGraphAddNode, Added, Graph, Dependencies, Count,
                             Node);
}

OMPXRAY_HIP_WRAPPER int hipGraphKernelNodeSetParams(void *Changed,
                                                    const HipKernelNode *Node) {
  check(Node);
  return OMPXRAY_HIP_FORWARD(hipGraphKernelNodeSetParams, Changed, Node);
}

OMPXRAY_HIP_WRAPPER int
hipGraphExecKernelNodeSetParams(void *Graph, void *Changed,
                                const HipKernelNode *Node) {
  check(Node);
  return OMPXRAY_HIP_FORWARD(hipGraphExecKernelNodeSetParams, Graph, Changed,
                             Node);
}
