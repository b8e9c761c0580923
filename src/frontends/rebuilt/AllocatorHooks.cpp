// The hooks around the host's calls of OpenMP's allocators.
#include "checks/access/device/CpuKernels.h"
#include "frontends/rebuilt/HostAccess.h"

OMPXRAY_HOOK void ompxray_host_omp_alloc(const void *Object,
                                         std::uint64_t Size) {
  using namespace ompxray;
  if (Object && access::isOn())
    runGuarded([=] { access::addHostAllocation({addressOf(Object), Size}); });
}

OMPXRAY_HOOK void ompxray_host_omp_free(const void *Object) {
  using namespace ompxray;
  if (Object && access::isOn())
    runGuarded([=] { access::removeHostAllocation(addressOf(Object)); });
}
