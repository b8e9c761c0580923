// Verdicts that need a GPU's properties, against a test double of its driver.
#include "checks/pointers/Pointers.h"
#include "Catch.h"
#include "CollectingContext.h"
#include "checks/Classify.h"

using namespace ompxray;

namespace {

constexpr Address DeviceAddress = 0x7000000000;

struct DriverDouble final : DeviceBackend {
  std::optional<PointerAttributes> query(Address Value) override {
    return Native.Range.contains(Value) ? std::optional(Native) : std::nullopt;
  }

  PointerAttributes Native{.Range = {DeviceAddress, 64}, .Identity = 1};
};

struct ArgumentOnGpu {
  std::optional<BadPointer> verdict(Device On, Address Value) {
    Ctx.Tables.lock()->addDevice(0, "double", On);
    const Site Where{.Kind = Operation::Launch};
    const Launch L{.Where = &Where,
                   .On = On,
                   .Arguments = {{.PassedAs = Route::ImplicitSection,
                                  .Used = true,
                                  .Value = Value}}};
    return checkArgument(Ctx, L, 0, classify(Ctx, Value, 0, true));
  }

  CheckContext &Ctx = CollectingContext::make();
  DriverDouble Driver;
  std::vector<int> Heap{1, 2};
  Address Host = addressOf(Heap.data());
};

} // namespace

TEST_CASE_METHOD(ArgumentOnGpu,
                 "the severity of a host pointer depends on the GPU") {
  const auto RuleOn = [this](Device On) {
    const auto Verdict = verdict(On, Host);
    return Verdict ? std::optional(Verdict->Reason) : std::nullopt;
  };
  CHECK(RuleOn({.Backend = &Driver}) == Downgrade::None);
  CHECK(RuleOn({.Backend = &Driver, .ReadsPageableMemory = true}) ==
        Downgrade::WorksOnThisGpu);
  CHECK(RuleOn({.Backend = &Driver, .SkipsMaps = true}) == Downgrade::None);
  CHECK_FALSE(RuleOn(
      {.Backend = &Driver, .ReadsPageableMemory = true, .SkipsMaps = true}));
  CHECK(RuleOn({}) == Downgrade::MayBeVendorMemory);
}

TEST_CASE_METHOD(ArgumentOnGpu,
                 "another GPU's native memory is the wrong device") {
  CHECK_FALSE(verdict({.Backend = &Driver}, DeviceAddress));
  Driver.Native.Foreign = true;
  CHECK(verdict({.Backend = &Driver}, DeviceAddress)
            .value_or(BadPointer{})
            .Kind == FindingKind::WrongDevice);
}

TEST_CASE_METHOD(ArgumentOnGpu,
                 "pooled memory is freed until the driver reuses it") {
  Ctx.Tables.lock()->add(
      {.Target = DeviceAddress, .Size = 64, .From = Origin::Block});
  Ctx.Tables.lock()->release(DeviceAddress, nullptr, 1);
  CHECK(verdict({.Backend = &Driver}, DeviceAddress)
            .value_or(BadPointer{})
            .Kind == FindingKind::DanglingDevicePointer);
  Driver.Native.Identity = 2;
  CHECK_FALSE(verdict({.Backend = &Driver}, DeviceAddress));
}
