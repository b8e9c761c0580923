// Checks the arguments of OpenMP's device memory routines.
#include "checks/Classify.h"
#include "events/Subscriber.h"
#include "model/HostHeap.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

class RoutineCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onTargetFree(const TargetFree &Event) override {
    const auto &[Where, Pointer, DeviceNumber] = Event;
    const auto Facts = isDevice(DeviceNumber)
                           ? classify(Ctx, Pointer, DeviceNumber, false)
                           : asDeviceMemory(Pointer);
    if (!Facts || !Pointer)
      return;
    const auto Report = [&](FindingKind Kind, RoutineMistake Mistake) {
      report(Kind, {Event.Where, "omp_target_free", "device_ptr", 0, Mistake,
                    *Facts, Event.DeviceNumber});
    };
    const std::optional<Allocation> &Alloc = Facts->Alloc;
    if (Facts->Kind == PointerKind::Freed)
      Report(FindingKind::DanglingDevicePointer, RoutineMistake::DoubleFree);
    else if (!Alloc || !Alloc->isBlock() || Alloc->Target != Pointer)
      Report(FindingKind::NotADevicePointer, RoutineMistake::FreeOfNoBlock);
    else if (Alloc->From == Origin::Block && Alloc->Device != DeviceNumber)
      Report(FindingKind::WrongDevice, RoutineMistake::FreeOnOtherDevice);
  }

  void onAssociatedBlockFree(const AssociatedBlockFree &Event) override {
    Ctx.report({FindingKind::DanglingDevicePointer, Severity::Note,
                AssociatedBlockFreed{Event.Association, Event.Where}});
  }

  void onRoutineCall(const RoutineCall &Event) override {
    const auto IsRefused = [](const RoutineCall::Buffer &Given) {
      return !Given.Size || !Given.Pointer;
    };
    if (std::ranges::none_of(Event.Buffers, IsRefused))
      for (const RoutineCall::Buffer &Given : Event.Buffers)
        if (!checkBuffer(Event, Given))
          break;
  }

private:
  /// Returns false, for checkBuffer().
  bool report(FindingKind Kind, const BadRoutineArgument &Facts) {
    Ctx.report({Kind, Severity::Error, Facts, hashOfCallers(Facts.Where)});
    return false;
  }

  bool isDevice(int Number) { return Ctx.Tables.lock()->hasDevice(Number); }

  /// Memory that certainly is a device's own, seen from the host's side.
  std::optional<PointerFacts> asDeviceMemory(Address Pointer) {
    const auto Live = Ctx.copyOf(&DeviceTables::findHolder, Pointer);
    if (!Live || Live->From == Origin::OtherBlock ||
        Live->Target == Live->Host || !Live->targetRange().contains(Pointer))
      return std::nullopt;
    return classify(Ctx, Pointer, Live->Device, false);
  }

  /// Whether it is fine.
  bool checkBuffer(const RoutineCall &Copy, const RoutineCall::Buffer &Side) {
    const AddressRange Copied{Side.Pointer + Side.Offset, Side.Size};
    PointerFacts Facts{.Value = Side.Pointer, .Kind = PointerKind::HostHeap};
    if (isDevice(Side.DeviceNumber)) {
      Facts = classify(Ctx, Side.Pointer, Side.DeviceNumber, false);
      if (!Facts.isUsable(false) && Side.Offset)
        Facts = classify(Ctx, Copied.Begin, Side.DeviceNumber, false);
      const bool Unsure = !Facts.On.IsCpu && !Facts.On.Backend && !Facts.Alloc;
      if (!Facts.isUsable(false) && !Unsure)
        return report(kindFor(Facts, FindingKind::NotADevicePointer),
                      {Copy.Where, Copy.Routine, Side.Parameter, Side.Position,
                       RoutineMistake::CopyOfForeignMemory, Facts,
                       Side.DeviceNumber});
    } else if (const auto OnDevice = asDeviceMemory(Side.Pointer)) {
      return report(FindingKind::WrongDevice,
                    {Copy.Where, Copy.Routine, Side.Parameter, Side.Position,
                     RoutineMistake::CopyOfDeviceMemoryAsHosts, *OnDevice,
                     OnDevice->DeviceNumber});
    } else if (const auto Heap = TheHostHeap.startingAt(Side.Pointer)) {
      Facts.Extent = Heap->Range;
    }
    if (Facts.Extent.Size == 0 || Copied.end() <= Facts.Extent.end() ||
        (Facts.isHostAddress() && Facts.Alloc))
      return true;
    return report(FindingKind::MapOverrunsObject,
                  {Copy.Where, Copy.Routine, Side.Parameter, Side.Position,
                   RoutineMistake::CopyOverrun, Facts, Side.DeviceNumber,
                   Copied.end() - Facts.Extent.end()});
  }
};

} // namespace

std::unique_ptr<Subscriber> makeRoutineCheck(CheckContext &Ctx) {
  return makeSubscriber<RoutineCheck>(Ctx);
}

} // namespace ompxray
