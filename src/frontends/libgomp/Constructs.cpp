#include "frontends/libgomp/Constructs.h"

#include "GccHooks.h"
#include "frontends/libgomp/Amendments.h"
#include "frontends/libgomp/Plugin.h"
#include "frontends/libgomp/Sections.h"
#include "frontends/libomptarget/abi/FortranArrays.h"
#include "frontends/rebuilt/HostAccess.h"
#include "runtime/State.h"
#include "support/ThreadLocal.h"

namespace ompxray::gomp {
namespace {

struct OpenRegion {
  /// Null for one that stays on the host.
  const Directive *Source = nullptr;
  int DeviceNumber = 0;
  DecodedItems Items;
};

std::vector<OpenRegion> &regionsOf(Model Of) {
  using OfModels = std::array<std::vector<OpenRegion>, 2>;
  return ThreadLocal<OfModels>::get()[static_cast<std::size_t>(Of)];
}

/// The program's own choice of the host is no gap in the checks.
void noteRunOnHost(const ConstructCall &Call) {
  if (Call.IsRegion)
    regionsOf(Call.Of).emplace_back();
  if (!Call.Kernel || Call.Device == KeptOnHost)
    return;
  state().SawOffloadCode = true;
  state().Report.countUncheckedLaunch();
  state().noteSkippedCheck(whyOnHost());
}

/// A scalar that the kernel only reads is read by the host, which passes it.
void announceScalars(const ConstructCall &Call, const Directive &Source) {
  for (const AssignedScalar &Each : Call.Scalars)
    publish(PrivateScalar{Source.Where.Kernel, Each.Name, Each.Host});
  for (std::size_t Index = 0;
       Index < Source.Items.size() && Index < Call.Arrays.Count; ++Index)
    if (const AddressRange Scalar{addressOf(Call.Arrays.Begins[Index]),
                                  Call.Arrays.Sizes[Index]};
        Scalar.Begin && Source.Items[Index].has(gcc::IsScalar) &&
        (Call.Arrays.Kinds[Index] & 0xff) != FirstprivateWord &&
        std::ranges::find(Call.Scalars, Scalar, &AssignedScalar::Host) ==
            Call.Scalars.end())
      rebuilt::read({Scalar, Scalar.Size, true, Call.Caller});
}

/// In OpenACC, data with no clause must not be only partly present.
void demandWholeItems(DecodedItems &Items, int DeviceNumber) {
  const auto Tables = state().Tables.lock();
  for (RawMapItem &Item : Items.All)
    if (Item.usesTable() && Item.Section.Size)
      if (const auto [Entry, Contained] =
              Tables->table(DeviceNumber).lookup(Item.Section);
          Entry && !Contained)
        Item.Type &= ~abi::Implicit;
}

/// OpenACC counts references when work enters a queue, so a kernel never has
/// the last one of present data, however late it runs.
void dropCopiesOfPresentData(DecodedItems &Items, int DeviceNumber) {
  const auto Tables = state().Tables.lock();
  for (RawMapItem &Item : Items.All)
    if (Item.usesTable() && Item.hasAny(abi::From) &&
        Tables->table(DeviceNumber).find(Item.Section))
      Item.Type = (Item.Type & ~abi::From) | abi::To;
}

/// With if_present, OpenACC passes over what is not mapped.
void dropAbsentItems(DecodedItems &Items, int DeviceNumber) {
  const auto Tables = state().Tables.lock();
  for (RawMapItem &Item : Items.All)
    if (Item.usesTable() && !Item.hasAny(abi::Present) &&
        !Tables->table(DeviceNumber).find(Item.Section)) {
      Item.Type = abi::Literal;
      Item.IsCompilersOwn = true;
    }
}

bool lacksDeviceAddress(const DecodedItems &Items, int DeviceNumber) {
  const auto IsMapped = [&](Address Host) {
    return state().Tables.lock()->table(DeviceNumber).lookup({Host, 0}).Entry ||
           std::ranges::any_of(Items.All, [Host](const RawMapItem &Other) {
             return Other.usesTable() && Other.Section.contains(Host);
           });
  };
  return Items.DemandsPresence &&
         std::ranges::any_of(Items.All, [&](const RawMapItem &Item) {
           return Item.hasAny(abi::ReturnParameter) &&
                  !IsMapped(Item.Section.Begin);
         });
}

/// GCC copies the scalars of a kernels construct in and out, even its loops'
/// counters. Other compilers pass them by value, so no program waits for them.
std::vector<Address> scalarsWithNoClause(const DecodedItems &Items,
                                         const Directive &Source) {
  std::vector<Address> Scalars;
  for (const RawMapItem &Item : Items.All)
    if (Item.usesTable() && Item.Section.Size <= 2 * sizeof(double) &&
        (!Source.IsRebuilt || Item.hasAny(abi::Implicit)))
      Scalars.push_back(Item.Section.Begin);
  return Scalars;
}

bool namesDeviceAddresses(const DecodedItems &Items) {
  return std::ranges::any_of(Items.All, [](const RawMapItem &Item) {
    return Item.hasAny(abi::ReturnParameter);
  });
}

} // namespace

std::vector<AssignedScalar> takeAssignedScalars() {
  auto *Announced = ThreadLocal<std::vector<AssignedScalar>>::peek();
  return Announced ? std::exchange(*Announced, {})
                   : std::vector<AssignedScalar>();
}

static void runWhole(const ConstructCall &Call,
                     FunctionRef<void(const MapArrays &)> Real) {
  const std::optional<int> DeviceNumber = deviceFor(Call.Of, Call.Device);
  if (!DeviceNumber) {
    runGuarded([&] {
      forgetAnnouncedBounds();
      noteRunOnHost(Call);
    });
    return Real(Call.Arrays);
  }
  OpenConstruct Open(Call.Of, *DeviceNumber);
  ConstructTask Task = Call.Created.value_or(ConstructTask());
  std::optional<AmendedItems> Amended;
  DecodedItems Items;
  MapArrays Passed = Call.Arrays;
  runGuarded([&] {
    const Directive &Source =
        directiveAt(Call.Caller, Call.Kind, Call.Text,
                    reinterpret_cast<Address>(Call.Kernel), Call.Arrays,
                    *DeviceNumber, Call.Scalars);
    const bool IsOpenAcc = Call.Of == Model::OpenAcc,
               IsStructured = Call.IsRegion || Call.Kernel;
    Items = decodeItems(Call.Arrays, Source, IsOpenAcc && IsStructured);
    if (IsOpenAcc && (Call.Kind == Operation::Update ||
                      (namesDeviceAddresses(Items) && !Items.DemandsPresence)))
      dropAbsentItems(Items, *DeviceNumber);
    if (IsOpenAcc && Call.Kernel)
      demandWholeItems(Items, *DeviceNumber);
    Amended.emplace(Call.Arrays, Source, Items, *DeviceNumber);
    if (Call.Kernel)
      Passed = Amended->forLaunch();
    else if (Call.IsRegion)
      Passed = Amended->forDataRegion();
    else if (Call.Kind != Operation::Update && !Call.IsRoutine)
      Passed = Amended->forDynamicData(Call.Of);
    const bool WillAbort = lacksDeviceAddress(Items, *DeviceNumber);
    if (Call.IsRegion)
      regionsOf(Call.Of).push_back({&Source, *DeviceNumber, Items});
    announceScalars(Call, Source);
    LaunchShape Shape = Call.Shape;
    Shape.Teams = Source.IsSerial ? -1 : Shape.Teams;
    if (IsOpenAcc && Call.Kernel && Call.Order.IsDeferred) {
      Task.Unordered = scalarsWithNoClause(Items, Source);
      dropCopiesOfPresentData(Items, *DeviceNumber);
    }
    if (!Call.Created)
      Task.create(Call.Of, Call.Order, Call.Arrays, false);
    Task.begin();
    Open.open(Source.Where, std::move(Items),
              addressOf(static_cast<const void *>(Call.Arrays.Begins)), Shape);
    // Its pointers are reported at its end, which libgomp will not let it
    // reach.
    if (WillAbort)
      Open.close();
  });
  for (const AddressRange Bounds :
       Amended ? Amended->BoundsToSend : std::vector<AddressRange>())
    updateDevice(Bounds);
  Real(Passed);
  runGuarded([&] {
    Open.close();
    Task.end(Open);
  });
}

void runConstruct(const ConstructCall &Call,
                  FunctionRef<void(const MapArrays &)> Real) {
  if (Call.Kind != Operation::Update || Call.Created)
    return runWhole(Call, Real);
  forEachPartOfUpdate(Call.Arrays, [&](const MapArrays &Items) {
    ConstructCall Part = Call;
    Part.Arrays = Items;
    runWhole(Part, Real);
  });
}

void endRegion(Model Of, Address Caller, FunctionRef<void()> Real) {
  OpenRegion Ended;
  runGuarded([&] {
    if (std::vector<OpenRegion> &All = regionsOf(Of); !All.empty()) {
      Ended = std::move(All.back());
      All.pop_back();
    }
  });
  if (!Ended.Source)
    return Real();
  OpenConstruct Open(Of, Ended.DeviceNumber);
  runGuarded([&] {
    // What was only looked up gives its count back, and is not looked at again.
    for (RawMapItem &Item : Ended.Items.All)
      if (Item.hasAny(abi::ReturnParameter)) {
        Item.Type &= ~abi::ReturnParameter;
        Item.IsCompilersOwn = true;
      }
    Open.open(endOf(*Ended.Source, Caller), std::move(Ended.Items), 0);
  });
  Real();
  runGuarded([&] { Open.close(); });
}

} // namespace ompxray::gomp
