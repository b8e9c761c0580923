#include "frontends/hsa/Abi.h"
#include "frontends/hsa/Hsa.h"
#include "support/NextSymbol.h"

#include <array>
#include <vector>

namespace ompxray {
namespace {

constinit NextSymbol<hsa::IterateAgents> IterateAgents("hsa_iterate_agents");
constinit NextSymbol<hsa::AgentGetInfo> AgentGetInfo("hsa_agent_get_info");
constinit NextSymbol<hsa::GetPointerInfo>
    GetPointerInfo("hsa_amd_pointer_info");
constinit NextSymbol<hsa::MemoryCopy> MemoryCopy("hsa_memory_copy");

/// T's default if the runtime does not say.
template <class T> T attributeOf(hsa::Agent Of, int Attribute) {
  T Value{};
  AgentGetInfo.get()(Of, Attribute, &Value);
  return Value;
}

/// Those that libomptarget takes, in its order.
std::vector<hsa::Agent> gpuAgents() {
  std::vector<hsa::Agent> Gpus;
  if (!IterateAgents.get() || !AgentGetInfo.get() || !GetPointerInfo.get() ||
      !MemoryCopy.get())
    return Gpus;
  IterateAgents.get()(
      [](hsa::Agent Next, void *List) {
        if (attributeOf<std::uint32_t>(Next, hsa::AgentDevice) ==
                hsa::GpuDevice &&
            (attributeOf<std::uint32_t>(Next, hsa::AgentFeature) &
             hsa::DispatchesKernels))
          static_cast<std::vector<hsa::Agent> *>(List)->push_back(Next);
        return hsa::Success;
      },
      &Gpus);
  return Gpus;
}

class HsaBackend final : public DeviceBackend {
public:
  HsaBackend(int Index, std::unique_ptr<DeviceBackend> Hip)
      : Gpus(gpuAgents()), Own(Gpus.at(Index)), Hip(std::move(Hip)) {}

  bool readsPageableMemory() override { return Hip->readsPageableMemory(); }

  std::optional<PointerAttributes> query(Address Value) override {
    const auto OfHip = Hip->query(Value);
    return OfHip ? OfHip : askHsa(Value);
  }

  // The runtime takes a range that is not within one of its allocations for the
  // host's, and would fault on it.
  bool read(Address From, std::span<std::byte> Into) override {
    const auto Around = askHsa(From);
    return Around && Around->Range.contains({From, Into.size()}) &&
           MemoryCopy.get()(Into.data(), pointerTo(From), Into.size()) ==
               hsa::Success;
  }

private:
  std::optional<PointerAttributes> askHsa(Address Value) const {
    hsa::PointerInfo Info;
    if (GetPointerInfo.get()(pointerTo(Value), &Info, nullptr, nullptr,
                             nullptr) != hsa::Success ||
        Info.Type == hsa::PointerInfo::Unknown)
      return std::nullopt;
    // To a kernel, the host's address of locked memory may be like any other.
    const AddressRange Range{Info.OnAgent, Info.Size};
    if (!Range.contains(Value))
      return std::nullopt;
    const bool IsOnGpu = std::ranges::count(Gpus, Info.Owner) != 0;
    if (Info.Type == hsa::PointerInfo::Locked || (Info.Owner && !IsOnGpu))
      return PointerAttributes{MemoryKind::Pinned, Range};
    return PointerAttributes{MemoryKind::Device, Range,
                             IsOnGpu && Info.Owner != Own};
  }

  const std::vector<hsa::Agent> Gpus;
  const hsa::Agent Own;
  const std::unique_ptr<DeviceBackend> Hip;
};

} // namespace

std::optional<int> findHsaGpu(std::string_view Architecture, int Nth) {
  using Name = std::array<char, hsa::AgentNameSize + 1>;
  for (int Index = 0; const hsa::Agent Gpu : gpuAgents()) {
    if (attributeOf<Name>(Gpu, hsa::AgentName).data() == Architecture &&
        Nth-- == 0)
      return Index;
    ++Index;
  }
  return std::nullopt;
}

std::unique_ptr<DeviceBackend>
makeHsaBackend(int Index, std::unique_ptr<DeviceBackend> Hip) {
  return std::make_unique<HsaBackend>(Index, std::move(Hip));
}

} // namespace ompxray
