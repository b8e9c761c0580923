// Asks the HIP runtime about memory.
#include "frontends/Quirks.h"
#include "frontends/hip/Wrapper.h"

#include <array>

namespace ompxray {
namespace {

using hip::Success;

struct HipAttributes {
  int Type;
  int Device;
  void *OnDevice, *OnHost;
  int IsManaged;
  unsigned Flags;
};

constinit NextSymbol<int()> PeekAtLastError("hipPeekAtLastError");
constinit NextSymbol<int()> GetLastError("hipGetLastError");
constinit NextSymbol<int(int *)> RuntimeGetVersion("hipRuntimeGetVersion");
constinit NextSymbol<int(int *)> GetDevice("hipGetDevice");
constinit NextSymbol<int(char *, int, int)> DeviceGetName("hipDeviceGetName");
constinit NextSymbol<int(HipAttributes *, void *)>
    PointerGetAttributes("hipPointerGetAttributes");
constinit NextSymbol<int(Address *, std::size_t *, void *)>
    MemGetAddressRange("hipMemGetAddressRange");

/// Every call changes the thread's last error, and nothing can set it back. So
/// we do not ask while the program has one pending, and we clear our own.
template <class Function, class... Parameters>
bool askQuietly(NextSymbol<Function> &Question, Parameters... Values) {
  if (!hip::InUse || !Question.get() || !PeekAtLastError.get() ||
      !GetLastError.get() || PeekAtLastError.get()() != Success)
    return false;
  const bool Answered = Question.get()(Values...) == Success;
  if (!Answered)
    GetLastError.get()();
  return Answered;
}

std::optional<MemoryKind> typeOf(const HipAttributes &Attributes) {

  int Version = 0;
  if (!askQuietly(RuntimeGetVersion, &Version))
    return std::nullopt;
  majorVersionOf(Component::Hip) = Version / 10'000'000;
  const int Host = has(Quirk::HasUnregisteredMemoryType) ? 1 : 0, Managed = 3;
  if (Attributes.Type < Host)
    return std::nullopt;
  if (Attributes.IsManaged || Attributes.Type == Managed)
    return MemoryKind::Managed;
  return Attributes.Type == Host ? MemoryKind::Pinned : MemoryKind::Device;
}

class HipBackend final : public DeviceBackend {
public:
  explicit HipBackend(int Ordinal) : Ordinal(Ordinal) {}

  std::optional<PointerAttributes> query(Address Value) override {
    // With room for the fields of later versions.
    std::array<HipAttributes, 4> Attributes{};
    const auto Kind =
        askQuietly(PointerGetAttributes, Attributes.data(), pointerTo(Value))
            ? typeOf(Attributes[0])
            : std::nullopt;
    if (!Kind)
      return std::nullopt;
    PointerAttributes Found{.Kind = *Kind,
                            .Foreign = Kind == MemoryKind::Device &&
                                       Attributes[0].Device != Ordinal};
    if (!askQuietly(MemGetAddressRange, &Found.Range.Begin, &Found.Range.Size,
                    pointerTo(Value)))
      Found.Range = {Value, 1};
    return Found;
  }

  std::string deviceName() override {
    std::array<char, 256> Name{};
    return askQuietly(DeviceGetName, Name.data(),
                      static_cast<int>(Name.size() - 1), Ordinal)
               ? Name.data()
               : "AMD GPU";
  }

  bool readsPageableMemory() override {
    const char *Retries = std::getenv("HSA_XNACK");
    return Retries && std::string_view(Retries) == "1";
  }

private:
  int Ordinal;
};

} // namespace

std::optional<int> currentHipDevice() {
  static thread_local int Latest = 0;
  if (int Ordinal = 0; askQuietly(GetDevice, &Ordinal))
    Latest = Ordinal;
  return hip::InUse ? std::optional(Latest) : std::nullopt;
}

std::unique_ptr<DeviceBackend> makeHipBackend(int Ordinal) {
  return std::make_unique<HipBackend>(Ordinal);
}

} // namespace ompxray
