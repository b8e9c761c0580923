// The OMPT tool: turns the runtime's callbacks into events, through the call
// that is open.
#include "frontends/Quirks.h"
#include "frontends/libomptarget/Coverage.h"
#include "frontends/libomptarget/DataOperations.h"
#include "frontends/libomptarget/Devices.h"
#include "frontends/libomptarget/EntryPoints.h"
#include "frontends/libomptarget/GuestTool.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/RuntimeCall.h"
#include "frontends/libomptarget/TaskEvents.h"
#include "frontends/libomptarget/abi/Ompt.h"
#include "model/HostHeap.h"
#include "support/Clock.h"

namespace ompxray {
namespace {

ompt_get_task_info_t GetTaskInfo = nullptr;

void onDeviceInitialize(int Number, const char *Type, ompt_device_t *,
                        ompt_function_lookup_t, const char *) {
  runGuarded([&] { deviceInitialized(Number, Type ? Type : ""); });
}

void onDeviceFinalize(int Number) {
  runGuarded([&] { deviceFinalized(Number); });
}

void onDeviceLoad(int Number, const char *, std::int64_t, void *,
                  std::size_t Size, void *Image, void *, std::uint64_t) {
  runGuarded([&] {
    imageLoaded(Number, {static_cast<const std::byte *>(Image), Size});
  });
}

void onTarget(ompt_target_t, ompt_scope_endpoint_t Endpoint, int Number,
              ompt_data_t *, ompt_data_t *, ompt_data_t *, const void *) {
  if (Endpoint == ompt_scope_end)
    return;
  whileTracking([&] {
    RuntimeCall *Open = CallScope::current();
    if (!Open)
      return state().stopTracking({SkipReason::Bypassed});
    prepareDevice(Number);
    Open->deviceChosen(Number);
  });
}

/// Only a routine can name two devices.
bool isDevice(int Number) {
  const Site *Caller = currentSite();
  return Caller && Caller->Kind == Operation::ApiCall &&
         state().Tables.lock()->hasDevice(Number);
}

void publishDataOperation(ompt_scope_endpoint_t Endpoint,
                          ompt_target_data_op_t Kind, void *Source,
                          int SourceDevice, void *Destination,
                          int DestinationDevice, std::size_t Bytes) {
  if (Kind == ompt_target_data_alloc && Endpoint == ompt_scope_end &&
      Destination)
    whileTracking([&] {
      publishAllocation(addressOf(Source), {addressOf(Destination), Bytes},
                        DestinationDevice);
    });
  else if (Kind == ompt_target_data_transfer_to_device ||
           Kind == ompt_target_data_transfer_from_device)
    whileTracking([&] {
      // A GPU's copy to a device is reported as one from a device.
      const bool FromHost = Kind == ompt_target_data_transfer_to_device;
      const bool ToDevice = FromHost || isDevice(DestinationDevice);
      if (Endpoint == ompt_scope_end)
        publish(CopyEnd{ToDevice ? DestinationDevice : SourceDevice});
      else if (FromHost)
        publishTransfer({{addressOf(Destination), Bytes}, addressOf(Source)},
                        DestinationDevice, stagedAt(addressOf(Source)));
      else if (ToDevice)
        publishTransfer({{addressOf(Destination), Bytes}}, DestinationDevice,
                        CopyBack{{addressOf(Source), Bytes}, 0, SourceDevice});
      else
        publishCopyBack(
            {{addressOf(Source), Bytes}, addressOf(Destination), SourceDevice});
    });
  // At the beginning: by the end another thread may have the address.
  else if (Kind == ompt_target_data_delete && Endpoint == ompt_scope_begin)
    whileTracking([&] { publishRelease(addressOf(Source), SourceDevice); });
}

[[gnu::tls_model(
    "initial-exec")]] constinit thread_local double OperationStart = 0;

void onDataOperation(ompt_scope_endpoint_t Endpoint, ompt_data_t *,
                     ompt_data_t *, ompt_id_t *, ompt_target_data_op_t Kind,
                     void *Source, int SourceDevice, void *Destination,
                     int DestinationDevice, std::size_t Bytes, const void *) {
  const bool IsTimed = state().Chosen.Waste;
  if (IsTimed && Endpoint == ompt_scope_end)
    whileTracking([] {
      RuntimeCall *Open = CallScope::current();
      publish(DataOperationTime{OperationStart,
                                steadySeconds() - OperationStart,
                                Open && Open->isFirstCopyBehindKernel()});
    });
  publishDataOperation(Endpoint, Kind, Source, SourceDevice, Destination,
                       DestinationDevice, Bytes);
  if (IsTimed)
    OperationStart = steadySeconds();
}

void onSubmit(ompt_scope_endpoint_t Endpoint, ompt_data_t *, ompt_id_t *,
              unsigned) {
  // Otherwise the wrapper of the launch counts it.
  if (!CallScope::current() && Endpoint == ompt_scope_begin)
    runGuarded([] { state().Report.countUncheckedLaunch(); });
  whileTracking([&] {
    RuntimeCall *Open = CallScope::current();
    if (Open && Endpoint == ompt_scope_begin)
      Open->kernelStarting();
    else if (Open)
      Open->kernelSubmitted();
  });
}

/// The target task that this thread has allocated, and is still filling in.
[[gnu::tls_model(
    "initial-exec")]] constinit thread_local AddressRange Unsubmitted;

void onTaskCreate(ompt_data_t *Parent, const ompt_frame_t *, ompt_data_t *Task,
                  int Flags, int HasDependences, const void *) {
  tasks::onCreate(Parent, Task, Flags, HasDependences,
                  std::exchange(Unsubmitted, {}));
}

template <ompt_callbacks_t Event, auto Own, class... Parameters>
void withGuest(Parameters... Values) {
  Own(Values...);
  if (const ompt_callback_t Guests = guest::callbackFor(Event))
    reinterpret_cast<void (*)(Parameters...)>(Guests)(Values...);
}

int initialize(ompt_function_lookup_t Lookup, int InitialDevice,
               ompt_data_t *) {
  const auto Set =
      reinterpret_cast<ompt_set_callback_t>(Lookup("ompt_set_callback"));
  GetTaskInfo =
      reinterpret_cast<ompt_get_task_info_t>(Lookup("ompt_get_task_info"));
  bool Complete = true;
  std::vector<ompt_callbacks_t> Ours;
#define OMPXRAY_SUBSCRIBE(Event, Handler)                                      \
  Complete &=                                                                  \
      Set(Ours.emplace_back(ompt_callback_##Event),                            \
          reinterpret_cast<ompt_callback_t>(ompt_callback_##Event##_t{         \
              withGuest<ompt_callback_##Event, Handler>})) == ompt_set_always
  OMPXRAY_SUBSCRIBE(device_initialize, onDeviceInitialize);
  OMPXRAY_SUBSCRIBE(device_finalize, onDeviceFinalize);
  OMPXRAY_SUBSCRIBE(device_load, onDeviceLoad);
  OMPXRAY_SUBSCRIBE(task_create, onTaskCreate);
  OMPXRAY_SUBSCRIBE(target_emi, onTarget);
  OMPXRAY_SUBSCRIBE(target_data_op_emi, onDataOperation);
  OMPXRAY_SUBSCRIBE(target_submit_emi, onSubmit);
  OMPXRAY_SUBSCRIBE(task_schedule, tasks::onSchedule);
  OMPXRAY_SUBSCRIBE(implicit_task, tasks::onImplicitTask);
  OMPXRAY_SUBSCRIBE(sync_region, tasks::onSyncRegion);
#undef OMPXRAY_SUBSCRIBE
  runGuarded([&] {
    if (Complete)
      toolStarted();
  });
  guest::initialize(Lookup, InitialDevice, Ours);
  return 1;
}

} // namespace

const void *currentTask() {
  if (const auto Other = TaskOfOtherRuntime.load())
    return Other();
  ompt_data_t *Task = nullptr;
  if (GetTaskInfo)
    GetTaskInfo(0, nullptr, &Task, nullptr, nullptr, nullptr);
  return Task;
}

const void *comparedTask() {
  return tasks::areFollowed() || TaskOfOtherRuntime ? currentTask() : nullptr;
}

} // namespace ompxray

extern "C" [[gnu::visibility("default")]] ompxray::ompt_start_tool_result_t *
ompt_start_tool(unsigned Version, const char *Runtime) {
  using namespace ompxray;
  // The search for a guest can lead back here.
  static bool Asked = false;
  if (std::exchange(Asked, true))
    return nullptr;
  ompt_start_tool_result_t *Guest = nullptr;
  runGuarded([&] {
    Guest = guest::find(Version, Runtime);
    bindLibomptarget();
  });
  if (has(Quirk::Unsupported))
    return Guest;
  static ompt_start_tool_result_t Tool{
      initialize, [](ompt_data_t *) { guest::finalize(); }, {}};
  return &Tool;
}

void *__kmpc_omp_target_task_alloc(ompxray::abi::Ident *Location,
                                   std::int32_t Thread, std::int32_t Flags,
                                   std::size_t Size, std::size_t SharedSize,
                                   void *Entry, std::int64_t Device) {
  using namespace ompxray;
  void *Task = real::__kmpc_omp_target_task_alloc(Location, Thread, Flags, Size,
                                                  SharedSize, Entry, Device);
  Unsubmitted = {addressOf(Task), Size};
  return Task;
}
