// Signals, and queues that run their packets when the doorbell rings.
#include "Double.h"

#include <atomic>
#include <thread>

using namespace hsa_double;

namespace {

struct Queue : hsa_queue_t {
  std::vector<hsa_kernel_dispatch_packet_t> Packets;
  std::atomic<std::uint64_t> Written = 0, Read = 0;
};

struct Signal {
  std::atomic<hsa_signal_value_t> Value;
  Queue *Rings = nullptr;
};

Queue &queueOf(const hsa_queue_t *Public) {
  return *static_cast<Queue *>(const_cast<hsa_queue_t *>(Public));
}

/// The plugin waits only for a signal to become 0.
void waitFor(hsa_signal_t Awaited) {
  while (Awaited.handle && objectOf<Signal>(Awaited).Value != 0)
    std::this_thread::yield();
}

void run(const hsa_kernel_dispatch_packet_t &Packet) {
  if ((Packet.header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH)
    runKernel(Packet);
  if (Packet.completion_signal.handle)
    hsa_signal_subtract_screlease(Packet.completion_signal, 1);
}

} // namespace

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t Value, std::uint32_t,
                                   const hsa_agent_t *, std::uint64_t,
                                   hsa_signal_t *Into) {
  return answer(Into, new Signal{Value});
}

hsa_status_t hsa_signal_destroy(hsa_signal_t Gone) {
  delete &objectOf<Signal>(Gone);
  return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t Of) {
  return objectOf<Signal>(Of).Value;
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t Awaited,
                                             hsa_signal_condition_t,
                                             hsa_signal_value_t, std::uint64_t,
                                             hsa_wait_state_t) {
  waitFor(Awaited);
  return 0;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t Awaited,
                                          hsa_signal_condition_t,
                                          hsa_signal_value_t,
                                          hsa_amd_signal_handler Handler,
                                          void *Data) {
  waitFor(Awaited);
  Handler(0, Data);
  return HSA_STATUS_SUCCESS;
}

void hsa_signal_subtract_screlease(hsa_signal_t Of, hsa_signal_value_t Less) {
  objectOf<Signal>(Of).Value -= Less;
}

void hsa_signal_store_screlease(hsa_signal_t Of, hsa_signal_value_t New) {
  objectOf<Signal>(Of).Value = New;
}

// The plugin holds its queue's lock.
void hsa_signal_store_relaxed(hsa_signal_t Of, hsa_signal_value_t New) {
  hsa_signal_store_screlease(Of, New);
  if (Queue *Rung = objectOf<Signal>(Of).Rings)
    for (; Rung->Read <= static_cast<std::uint64_t>(New); ++Rung->Read)
      run(Rung->Packets[Rung->Read % Rung->size]);
}

hsa_status_t hsa_queue_create(hsa_agent_t, std::uint32_t Size,
                              hsa_queue_type32_t,
                              void (*)(hsa_status_t, hsa_queue_t *, void *),
                              void *, std::uint32_t, std::uint32_t,
                              hsa_queue_t **Into) {
  auto *New = new Queue{};
  New->Packets.resize(New->size = Size);
  New->base_address = New->Packets.data();
  New->doorbell_signal = {handleOf(new Signal{0, New})};
  *Into = New;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *Gone) {
  hsa_signal_destroy(Gone->doorbell_signal);
  delete &queueOf(Gone);
  return HSA_STATUS_SUCCESS;
}

std::uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *Of,
                                                std::uint64_t More) {
  return queueOf(Of).Written.fetch_add(More);
}

std::uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *Of) {
  return queueOf(Of).Read;
}
