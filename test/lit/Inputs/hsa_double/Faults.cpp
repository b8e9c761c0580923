// Reports a kernel's fault as the real runtime does: from a thread of its own.
#include "Double.h"

#include <csignal>
#include <mutex>
#include <pthread.h>
#include <unistd.h>

using namespace hsa_double;

namespace {

hsa_amd_system_event_callback_t Listener;
void *ListenersData;

std::mutex KernelsLock;
int Kernels = 0;
struct sigaction HostsAction;

void *tellListener(void *At) {
  const hsa_amd_event_t Fault{HSA_AMD_GPU_MEMORY_FAULT_EVENT,
                              {{{Cpu.handle + 1},
                                handleOf(At),
                                HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT}}};
  Listener(&Fault, ListenersData);
  return nullptr;
}

void onFault(int, siginfo_t *Info, void *) {
  static std::once_flag First;
  std::call_once(First, [Info] {
    pthread_t Thread{};
    pthread_create(&Thread, nullptr, tellListener, Info->si_addr);
  });
  for (;;)
    pause();
}

} // namespace

RunningKernel::RunningKernel() {
  struct sigaction Ours{};
  Ours.sa_sigaction = onFault;
  Ours.sa_flags = SA_SIGINFO;
  const std::lock_guard Held(KernelsLock);
  if (Kernels++ == 0)
    sigaction(SIGSEGV, &Ours, &HostsAction);
}

RunningKernel::~RunningKernel() {
  const std::lock_guard Held(KernelsLock);
  if (--Kernels == 0)
    sigaction(SIGSEGV, &HostsAction, nullptr);
}

hsa_status_t
hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t New,
                                      void *Data) {
  Listener = New;
  ListenersData = Data;
  return HSA_STATUS_SUCCESS;
}
