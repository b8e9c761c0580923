// Our own questions to the libgomp that the program has loaded.
#pragma once

#include "frontends/libomptarget/EntryPoints.h"
#include "support/Address.h"

#include <optional>

namespace ompxray::gomp {

enum class Model : std::uint8_t { OpenMp, OpenAcc };

/// libgomp's own definition, although LLVM's libraries have some of the same
/// names. Null if it has none, or is not loaded.
void *symbolOfLibgomp(const char *Name);

/// A linker drops libgomp from a program that takes all its calls from us. This
/// loads it, unless another library defines Name.
void restoreLibgomp(const char *Name);

/// A function of libgomp, which is looked up at its first call. Another library
/// may stand in for it, as LLVM's libomp does.
template <class Function> class Original {
public:
  constexpr explicit Original(const char *Name) : Next(Name) {}

  template <class... Parameters> auto operator()(Parameters... Values) {
    Function *Known = Cached.load(std::memory_order_acquire);
    if (!Known) {
      restoreLibgomp(Next.name());
      Cached = Known =
          reinterpret_cast<Function *>(symbolOfLibgomp(Next.name()));
    }
    return Known ? Known(Values...) : Next(Values...);
  }

private:
  RealFunction<Function> Next;
  std::atomic<Function *> Cached = nullptr;
};

bool isInLibgomp(Address Code);

/// The version of the interface that this libgomp demands of its plugins.
unsigned pluginVersion();

/// The device of ours on which the calling thread's construct will run, after
/// starting it. Empty if the construct stays on the host. Asked is the first
/// argument of its entry point.
std::optional<int> deviceFor(Model Of, int Asked);

/// 0 if Host is not mapped. It takes the runtime's lock, which is held while a
/// plugin allocates, copies or frees.
Address deviceAddressOf(Model Of, int DeviceNumber, Address Host);

/// As acc_update_device.
void updateDevice(AddressRange Host);

/// Whether the calling thread is in an OpenMP parallel region.
bool isInParallelRegion();

} // namespace ompxray::gomp
