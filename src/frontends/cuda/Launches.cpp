#include "frontends/cuda/Launches.h"

#include "frontends/cuda/Cuda.h"
#include "frontends/cuda/Driver.h"
#include "frontends/cuda/LaunchCalls.h"
#include "frontends/cuda/Modules.h"
#include "frontends/native/Native.h"

#include <algorithm>
#include <array>

namespace ompxray::cuda {
namespace {

void check(const void *Handle, NativeArguments Values) {
  if (Handle)
    nativeLaunching(CudaRuntime, Handle, Values);
}

void checkNode(const void *Parameters, Form Takes) {
  const auto *Node = static_cast<const KernelNode *>(Parameters);
  if (const auto *Any = static_cast<const AnyNode *>(Parameters);
      Any && Takes == Form::AnyNode)
    Node = Any->Type == AnyNode::IsKernel ? &Any->AsKernel : nullptr;
  if (Node)
    check(Node->Function || Takes == Form::Node ? Node->Function : Node->Kernel,
          Node->Values);
}

} // namespace

std::vector<std::uint32_t> launchCallIds() {
  std::vector<std::uint32_t> Ids(Calls.size());
  std::ranges::transform(Calls, Ids.begin(), &Call::Id);
  return Ids;
}

void launchCalled(std::uint32_t Id, const DriverCall &Made) {
  const auto *Known = std::ranges::find(Calls, Id, &Call::Id);
  if (Known == Calls.end() || !driver())
    return;
  if (Known->Takes == Form::Extended) {
    const auto &Launch = *static_cast<const ExtendedLaunch *>(Made.Arguments);
    check(Launch.Function, Launch.Values);
  } else if (Known->Takes <= Form::Cooperative) {
    const auto &Launch = *static_cast<const PlainLaunch *>(Made.Arguments);
    check(Launch.Function,
          {Launch.Values.Separate,
           Known->Takes == Form::Plain ? Launch.Values.Extra : nullptr});
  } else {
    checkNode(static_cast<const void *const *>(Made.Arguments)[Known->Position],
              Known->Takes);
  }
}

} // namespace ompxray::cuda

ompxray::NativeKernel ompxray::describeCudaKernel(const void *Handle) {
  using namespace cuda;
  const Driver &Cuda = *driver();
  NativeKernel Found{.Api = Vendor::Cuda,
                     .WhyNoLayout = {SkipReason::OldCudaDriver}};
  const char *Name = nullptr;
  if (!Cuda.DescribesKernels)
    return Found;
  const bool IsKernel = Cuda.Kernel.GetName(&Name, Handle) == Success;
  const Driver::HandleQueries &Ask = IsKernel ? Cuda.Kernel : Cuda.Function;
  if (Ask.GetName(&Name, Handle) != Success)
    return Found;
  // The launch is about to load the module anyway, and we need its image now.
  if (void *Function = nullptr; IsKernel)
    Cuda.KernelGetFunction(&Function, Handle);
  Found.LinkerName = Name;
  ParameterLayout &Layout = Found.Layout.emplace();
  for (std::size_t Offset = 0, Size = 0;
       Ask.GetParamInfo(Handle, Layout.size(), &Offset, &Size) == Success;)
    Layout.push_back(
        {static_cast<std::uint32_t>(Offset), static_cast<std::uint32_t>(Size)});
  Found.TypedImage = typedImageOf(Name);
  return Found;
}
