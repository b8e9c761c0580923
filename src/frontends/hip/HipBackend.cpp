// Asks the HIP runtime about memory.
#include "frontends/Quirks.h"
#include "frontends/hip/Structs.h"
#include "frontends/hip/Wrapper.h"

#include <array>

namespace ompxray {
namespace {

using hip::Success;

constinit NextSymbol<int()> PeekAtLastError("hipPeekAtLastError");
constinit NextSymbol<int()> GetLastError("hipGetLastError");
constinit NextSymbol<int(int *)> RuntimeGetVersion("hipRuntimeGetVersion");
constinit NextSymbol<int(int *)> GetDevice("hipGetDevice");
constinit NextSymbol<int(char *, int, int)> DeviceGetName("hipDeviceGetName");
constinit NextSymbol<int(HipAttributes *, void *)>
    PointerGetAttributes("hipPointerGetAttributes");
constinit NextSymbol<int(Address *, std::size_t *, void *)>
    MemGetAddressRange("hipMemGetAddressRange");

/// Of the calling thread, when HIP was last asked or told.
constinit thread_local int LatestDevice = 0;

enum class Answer : std::uint8_t { MayFail, IsCertain };

/// A call can change the thread's last error, and nothing can set it back. So
/// we clear our own, and ask nothing that could replace the program's.
template <class Function, class... Parameters>
bool askQuietly(Answer Expected, NextSymbol<Function> &Question,
                Parameters... Values) {
  if (!hip::InUse || !Question.get() || !PeekAtLastError.get() ||
      !GetLastError.get() || !RuntimeGetVersion.get())
    return false;
  const bool IsPending = PeekAtLastError.get()() != Success;
  if (IsPending &&
      !(Expected == Answer::IsCertain && has(Quirk::KeepsLastError)))
    return false;
  if (int Version = 0; !majorVersionOf(Component::Hip) &&
                       RuntimeGetVersion.get()(&Version) == Success)
    majorVersionOf(Component::Hip) = Version / 10'000'000;
  const bool Answered = Question.get()(Values...) == Success;
  if (!Answered && !IsPending)
    GetLastError.get()();
  return Answered;
}

std::optional<MemoryKind> typeOf(const HipAttributes &Attributes) {

  const int Host = has(Quirk::HasUnregisteredMemoryType) ? 1 : 0, Managed = 3;
  if (Attributes.Type < Host)
    return std::nullopt;
  if (Attributes.IsManaged || Attributes.Type == Managed)
    return MemoryKind::Managed;
  return Attributes.Type == Host ? MemoryKind::Pinned : MemoryKind::Device;
}

std::optional<HipAttributes> attributesOf(Address Value) {
  // With room for the fields of later versions.
  std::array<HipAttributes, 4> Attributes{};
  // The versions that keep an error answer for any address.
  if (!askQuietly(Answer::IsCertain, PointerGetAttributes, Attributes.data(),
                  pointerTo(Value)))
    return std::nullopt;
  return Attributes[0];
}

class HipBackend final : public DeviceBackend {
public:
  explicit HipBackend(int Ordinal) : Ordinal(Ordinal) {}

  std::optional<PointerAttributes> query(Address Value) override {
    const auto Attributes = attributesOf(Value);
    const auto Kind = Attributes ? typeOf(*Attributes) : std::nullopt;
    // To a kernel, the host's address of registered memory may be like any
    // other.
    if (!Kind || (Kind == MemoryKind::Pinned && Attributes->OnDevice &&
                  addressOf(Attributes->OnDevice) != Value))
      return std::nullopt;
    PointerAttributes Found{.Kind = *Kind,
                            .Foreign = Kind == MemoryKind::Device &&
                                       Attributes->Device != Ordinal};
    if (!askQuietly(Answer::MayFail, MemGetAddressRange, &Found.Range.Begin,
                    &Found.Range.Size, pointerTo(Value)))
      Found.Range = {Value, 1};
    return Found;
  }

  /// It misses what a program gets from HSA itself.
  bool knowsAllMemory() override { return false; }

  std::string deviceName() override {
    std::array<char, 256> Name{};
    return Ordinal >= 0 &&
                   askQuietly(Answer::MayFail, DeviceGetName, Name.data(),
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
  if (int Ordinal = 0; askQuietly(Answer::IsCertain, GetDevice, &Ordinal))
    LatestDevice = Ordinal;
  return hip::InUse ? std::optional(LatestDevice) : std::nullopt;
}

Address hipDeviceAddressOf(Address Host) {
  const auto Attributes = attributesOf(Host);
  return Attributes ? addressOf(Attributes->OnDevice) : 0;
}

std::unique_ptr<DeviceBackend> makeHipBackend(int Ordinal) {
  return std::make_unique<HipBackend>(Ordinal);
}

} // namespace ompxray

OMPXRAY_HIP_WRAPPER int hipSetDevice(int Ordinal) {
  const int Status = OMPXRAY_HIP_FORWARD(hipSetDevice, Ordinal);
  if (Status == ompxray::hip::Success)
    ompxray::LatestDevice = Ordinal;
  return Status;
}
