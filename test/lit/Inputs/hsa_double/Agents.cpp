// The system, its agents and their pools.
#include "Double.h"

#include <array>
#include <cstdlib>
#include <sstream>

using namespace hsa_double;

namespace {

const std::vector<std::string> &gpus() {
  static const auto &All = *[] {
    auto *Names = new std::vector<std::string>;
    std::istringstream List(std::getenv("HSA_DOUBLE_GPUS") ?: "");
    for (std::string Name; std::getline(List, Name, ',');)
      Names->push_back(Name);
    return Names;
  }();
  return All;
}

std::string nameOf(hsa_agent_t Agent) {
  return Agent.handle == Cpu.handle ? "CPU"
                                    : gpus().at(Agent.handle - Cpu.handle - 1);
}

bool retriesFaults() {
  return std::string_view(std::getenv("HSA_XNACK") ?: "") == "1";
}

hsa_status_t answerText(void *Into, const std::string &Text) {
  std::memcpy(Into, Text.c_str(), Text.size() + 1);
  return HSA_STATUS_SUCCESS;
}

} // namespace

bool hsa_double::isApu(hsa_agent_t Gpu) { return nameOf(Gpu) == "gfx942"; }

hsa_status_t hsa_init() { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_shut_down() { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_status_string(hsa_status_t, const char **Text) {
  *Text = "refused by the test double";
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t What, void *Into) {
  return What == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY
             ? answer<std::uint64_t>(Into, 1'000'000'000)
             : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*Visit)(hsa_agent_t, void *),
                                void *Data) {
  for (std::uint64_t Index = 0; Index <= gpus().size(); ++Index)
    if (const hsa_status_t Status = Visit({Cpu.handle + Index}, Data))
      return Status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t Agent, hsa_agent_info_t What,
                                void *Into) {
  constexpr int TimestampFrequency = 0xa016;
  constexpr std::uint32_t Mi300a = 0x74a0, Mi250x = 0x7408;
  const bool IsGpu = Agent.handle != Cpu.handle;
  switch (static_cast<int>(What)) {
  case HSA_AGENT_INFO_NAME:
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
  case HSA_AMD_AGENT_INFO_UUID:
    return answerText(Into, nameOf(Agent));
  case HSA_AGENT_INFO_DEVICE:
    return answer(Into, IsGpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
  case HSA_AGENT_INFO_FEATURE:
    return answer(Into, IsGpu ? HSA_AGENT_FEATURE_KERNEL_DISPATCH
                              : HSA_AGENT_FEATURE_AGENT_DISPATCH);
  case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
    return answer(Into, std::array<std::uint16_t, 3>{1024, 1024, 1024});
  case HSA_AGENT_INFO_GRID_MAX_DIM:
    return answer(Into, hsa_dim3_t{~0U, ~0U, ~0U});
  case HSA_AGENT_INFO_WAVEFRONT_SIZE:
  case HSA_AGENT_INFO_QUEUES_MAX:
  case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
    return answer(Into, 64U);
  case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
  case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
    return answer(Into, 4U);
  case HSA_AMD_AGENT_INFO_CHIP_ID:
    return answer(Into, isApu(Agent) ? Mi300a : Mi250x);
  case TimestampFrequency:
    return answer<std::uint64_t>(Into, 100'000'000);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t Agent,
                                    hsa_status_t (*Visit)(hsa_isa_t, void *),
                                    void *Data) {
  return Visit({Agent.handle}, Data);
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t Isa, hsa_isa_info_t What,
                                  void *Into) {
  const std::string Name = "amdgcn-amd-amdhsa--" + nameOf({Isa.handle}) +
                           ":sramecc+:xnack" + (retriesFaults() ? "+" : "-");
  return What == HSA_ISA_INFO_NAME
             ? answerText(Into, Name)
             : answer<std::uint32_t>(Into, Name.size() + 1);
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t Agent, hsa_status_t (*Visit)(hsa_amd_memory_pool_t, void *),
    void *Data) {
  const hsa_status_t Status = Visit({2 * Agent.handle}, Data);
  return Status ? Status : Visit({2 * Agent.handle + 1}, Data);
}

// The second pool is for a kernel's arguments, or on a GPU for its teams.
hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t Pool,
                                          hsa_amd_memory_pool_info_t What,
                                          void *Into) {
  const bool IsOfGpu = ownerOf(Pool).handle != Cpu.handle,
             IsSecond = Pool.handle % 2 != 0;
  switch (What) {
  case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
    return answer(Into, IsOfGpu && IsSecond ? HSA_AMD_SEGMENT_GROUP
                                            : HSA_AMD_SEGMENT_GLOBAL);
  case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
    if (IsOfGpu)
      return answer(
          Into, IsSecond ? 0 : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
    return answer(
        Into,
        HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
            (IsSecond ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT : 0));
  case HSA_AMD_MEMORY_POOL_INFO_SIZE:
    return answer(Into, std::size_t{64} << (IsOfGpu && IsSecond ? 10 : 30));
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
  case HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL:
    return answer(Into, true);
  default:
    return answer<std::size_t>(Into, 4096);
  }
}

hsa_status_t
hsa_amd_agent_memory_pool_get_info(hsa_agent_t, hsa_amd_memory_pool_t,
                                   hsa_amd_agent_memory_pool_info_t,
                                   void *Into) {
  return answer(Into, HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT);
}
