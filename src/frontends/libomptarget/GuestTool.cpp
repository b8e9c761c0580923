#include "frontends/libomptarget/GuestTool.h"

#include "frontends/libomptarget/RuntimeCall.h"
#include "support/LoadedObjects.h"
#include "support/NextSymbol.h"
#include "support/Text.h"

#include <atomic>
#include <dlfcn.h>
#include <filesystem>

namespace ompxray::guest {
namespace {

ompt_start_tool_result_t *Guest = nullptr;
ompt_function_lookup_t RealLookup = nullptr;
ompt_set_callback_t RealSet = nullptr;
ompt_get_callback_t RealGet = nullptr;

/// By event. The runtime calls those that are not Shared by itself.
constexpr unsigned EventCount = 64;
std::array<std::atomic<ompt_callback_t>, EventCount> Wanted;
std::array<bool, EventCount> Shared;

#define OMPXRAY_WANTED(Event)                                                  \
  reinterpret_cast<ompt_callback_##Event##_t>(                                 \
      Wanted[ompt_callback_##Event].load())

/// The runtime takes our wrapper for its caller.
const void *programsOwn(const void *Code) {
  const RuntimeCall *Open = CallScope::current();
  return Open && Open->site() ? pointerTo(Open->site()->ReturnAddress) : Code;
}

ompt_id_t newId() {
  static std::atomic<ompt_id_t> Last = 0;
  return ++Last;
}

// The runtime sends only the newer (EMI) form of these three events, since we
// ask for that. A guest that knows only the older form gets it made up here.
void passTarget(ompt_target_t Kind, ompt_scope_endpoint_t Endpoint, int Device,
                ompt_data_t *Task, ompt_data_t *TargetTask, ompt_data_t *Region,
                const void *Code) {
  if (const auto Newer = OMPXRAY_WANTED(target_emi))
    return Newer(Kind, Endpoint, Device, Task, TargetTask, Region,
                 programsOwn(Code));
  if (Endpoint == ompt_scope_begin)
    Region->value = newId();
  if (const auto Older = OMPXRAY_WANTED(target))
    Older(Kind, Endpoint, Device, Task, Region->value, programsOwn(Code));
}

void passDataOperation(ompt_scope_endpoint_t Endpoint, ompt_data_t *TargetTask,
                       ompt_data_t *Region, ompt_id_t *Id,
                       ompt_target_data_op_t Kind, void *Source,
                       int SourceDevice, void *Destination,
                       int DestinationDevice, std::size_t Bytes,
                       const void *Code) {
  if (const auto Newer = OMPXRAY_WANTED(target_data_op_emi))
    Newer(Endpoint, TargetTask, Region, Id, Kind, Source, SourceDevice,
          Destination, DestinationDevice, Bytes, programsOwn(Code));
  else if (const auto Older = OMPXRAY_WANTED(target_data_op);
           Older && Endpoint == ompt_scope_begin)
    Older(Region->value, newId(), Kind, Source, SourceDevice, Destination,
          DestinationDevice, Bytes, programsOwn(Code));
}

void passSubmit(ompt_scope_endpoint_t Endpoint, ompt_data_t *Region,
                ompt_id_t *Id, unsigned Teams) {
  if (const auto Newer = OMPXRAY_WANTED(target_submit_emi))
    Newer(Endpoint, Region, Id, Teams);
  else if (const auto Older = OMPXRAY_WANTED(target_submit);
           Older && Endpoint == ompt_scope_begin)
    Older(Region->value, newId(), Teams);
}

#undef OMPXRAY_WANTED

ompt_set_result_t setCallback(ompt_callbacks_t Event,
                              ompt_callback_t Callback) {
  if (static_cast<unsigned>(Event) >= EventCount)
    return RealSet(Event, Callback);
  Wanted[Event] = Callback;
  return Shared[Event] ? ompt_set_always : RealSet(Event, Callback);
}

int getCallback(ompt_callbacks_t Event, ompt_callback_t *Into) {
  if (static_cast<unsigned>(Event) >= EventCount || !Shared[Event])
    return RealGet(Event, Into);
  *Into = Wanted[Event];
  return *Into != nullptr;
}

ompt_interface_fn_t lookUp(const char *Name) {
  if (std::string_view(Name) == "ompt_set_callback")
    return reinterpret_cast<ompt_interface_fn_t>(setCallback);
  if (std::string_view(Name) == "ompt_get_callback")
    return reinterpret_cast<ompt_interface_fn_t>(getCallback);
  return RealLookup(Name);
}

std::vector<std::string> toolLibraries() {
  std::vector<std::string> Paths;
  if (const char *List = std::getenv("OMP_TOOL_LIBRARIES"))
    for (const std::string_view Path : split(List, ':'))
      if (!Path.empty())
        Paths.emplace_back(Path);
  Paths.emplace_back("libarcher.so");
  // libomp would also find it through its own search path.
  if (const auto Libomp =
          findLoadedSegment(addressOf(findNextSymbol("__kmpc_fork_call"))))
    Paths.push_back(std::filesystem::canonical(Libomp->Path)
                        .replace_filename("libarcher.so"));
  return Paths;
}

} // namespace

ompt_start_tool_result_t *find(unsigned Version, const char *Runtime) {
  const auto Accepts = [=](void *Library) {
    using Start = ompt_start_tool_result_t *(unsigned, const char *);
    auto *Ask = reinterpret_cast<Start *>(dlsym(Library, "ompt_start_tool"));
    Guest = Ask ? Ask(Version, Runtime) : nullptr;
    return Guest != nullptr;
  };
  if (Accepts(RTLD_NEXT))
    return Guest;
  for (const std::string &Path : toolLibraries())
    if (void *Library = dlopen(Path.c_str(), RTLD_LAZY)) {
      if (Accepts(Library))
        return Guest;
      dlclose(Library);
    }
  return nullptr;
}

void initialize(ompt_function_lookup_t Lookup, int InitialDevice,
                std::span<const ompt_callbacks_t> Ours) {
  if (!Guest)
    return;
  RealLookup = Lookup;
  RealSet = reinterpret_cast<ompt_set_callback_t>(Lookup("ompt_set_callback"));
  RealGet = reinterpret_cast<ompt_get_callback_t>(Lookup("ompt_get_callback"));
  for (const ompt_callbacks_t Event :
       {ompt_callback_target, ompt_callback_target_data_op,
        ompt_callback_target_submit})
    Shared[Event] = true;
  for (const ompt_callbacks_t Event : Ours)
    Shared[Event] = true;
  if (Guest->initialize(lookUp, InitialDevice, &Guest->tool_data))
    return;
  Guest = nullptr;
  for (unsigned Event = 0; Event < EventCount; ++Event)
    if (Wanted[Event])
      setCallback(static_cast<ompt_callbacks_t>(Event), nullptr);
}

void finalize() {
  if (Guest && Guest->finalize)
    Guest->finalize(&Guest->tool_data);
}

ompt_callback_t callbackFor(ompt_callbacks_t Event) {
  if (!Guest)
    return nullptr;
  switch (Event) {
  case ompt_callback_target_emi:
    return reinterpret_cast<ompt_callback_t>(passTarget);
  case ompt_callback_target_data_op_emi:
    return reinterpret_cast<ompt_callback_t>(passDataOperation);
  case ompt_callback_target_submit_emi:
    return reinterpret_cast<ompt_callback_t>(passSubmit);
  default:
    return Wanted[Event];
  }
}

} // namespace ompxray::guest
