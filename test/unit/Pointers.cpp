// Verdicts that need a GPU's properties, against a test double of its driver.
#include "checks/Pointers.h"
#include "Catch.h"
#include "checks/Classify.h"

using namespace ompxray;

namespace {

constexpr Address DeviceAddress = 0x7000000000;

struct DriverDouble final : MemoryOracle {
  std::optional<PointerAttributes> query(Address Value) const override {
    return Native.Range.contains(Value) ? std::optional(Native) : std::nullopt;
  }
  bool read(Address, std::span<std::byte>) const override { return false; }
  std::string deviceName() const override { return "double"; }
  bool readsPageableMemory() const override { return false; }

  PointerAttributes Native{.Range = {DeviceAddress, 64}, .Identity = 1};
};

struct Judging {
  std::optional<BadPointer> verdict(Device On, Address Value) {
    Ctx.Tables.lock()->addDevice(0, "double", On);
    const Site Where{.Kind = Operation::Launch};
    const Launch L{.Where = &Where,
                   .On = On,
                   .Arguments = {{.PassedAs = Route::ImplicitSection,
                                  .Used = true,
                                  .Value = Value}}};
    return judge(Ctx, L, 0, classify(Ctx, Value, 0, true));
  }

  CheckContext Ctx;
  DriverDouble Driver;
  std::vector<int> Heap{1, 2};
  Address Host = addressOf(Heap.data());
};

} // namespace

TEST_CASE_METHOD(Judging, "the severity of a host pointer depends on the GPU") {
  const auto ExcuseOn = [this](Device On) {
    const auto Verdict = verdict(On, Host);
    return Verdict ? std::optional(Verdict->Reason) : std::nullopt;
  };
  CHECK(ExcuseOn({.Oracle = &Driver}) == Downgrade::None);
  CHECK(ExcuseOn({.Oracle = &Driver, .ReadsPageableMemory = true}) ==
        Downgrade::WorksOnThisGpu);
  CHECK(ExcuseOn({.Oracle = &Driver, .SkipsMaps = true}) == Downgrade::None);
  CHECK_FALSE(ExcuseOn(
      {.Oracle = &Driver, .ReadsPageableMemory = true, .SkipsMaps = true}));
  CHECK(ExcuseOn({}) == Downgrade::MayBeVendorMemory);
}

TEST_CASE_METHOD(Judging, "another GPU's native memory is the wrong device") {
  CHECK_FALSE(verdict({.Oracle = &Driver}, DeviceAddress));
  Driver.Native.Foreign = true;
  CHECK(
      verdict({.Oracle = &Driver}, DeviceAddress).value_or(BadPointer{}).Kind ==
      FindingKind::WrongDevice);
}

TEST_CASE_METHOD(Judging, "pooled memory is freed until the driver reuses it") {
  Ctx.Tables.lock()->add(
      {.Target = DeviceAddress, .Size = 64, .From = Origin::Block});
  Ctx.Tables.lock()->release(DeviceAddress, nullptr, 1);
  CHECK(
      verdict({.Oracle = &Driver}, DeviceAddress).value_or(BadPointer{}).Kind ==
      FindingKind::DanglingDevicePointer);
  Driver.Native.Identity = 2;
  CHECK_FALSE(verdict({.Oracle = &Driver}, DeviceAddress));
}
