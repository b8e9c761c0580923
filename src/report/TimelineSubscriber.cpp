#include "report/TimelineSubscriber.h"

#include "symbols/KernelNames.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

class TimelineSubscriber final : public Subscriber {
public:
  TimelineSubscriber(CheckContext &Ctx, Timeline &Trace)
      : Subscriber(Ctx), Trace(Trace) {}

  void onDeviceInit(const DeviceInit &Event) override {
    Trace.nameDevice(publicNumberOf(Event.DeviceNumber), Event.Name);
  }

  /// An association has the device address of its block, and no memory of its
  /// own.
  void onAllocate(const Allocate &Event) override {
    const Allocation &New = Event.New;
    const bool IsAssociation = New.From == Origin::Association;
    Trace.allocated(New.Device, IsAssociation ? New.Host : New.Target,
                    IsAssociation ? 0 : New.Size,
                    {New.isBlock() ? "block" : "mapping", titleOf(New),
                     placeOf(New.CreatedAt), New.Size});
  }
  void onRelease(const Release &Event) override {
    Trace.released(Event.Gone.Device, Event.Gone.Target);
  }
  void onDisassociate(const Disassociate &Event) override {
    Trace.released(Event.DeviceNumber, Event.Host);
  }

  void onNativeAllocate(const NativeAllocate &Event) override {
    const NativeAllocation &New = Event.New;
    if (New.Kind != MemoryKind::Pinned)
      Trace.allocated(New.Ordinal, New.Range.Begin, New.Range.Size,
                      {"block", fmt::format("{} memory", nameOf(New.Api)),
                       placeOf(New.AllocatedAt), New.Range.Size});
  }
  void onNativeFree(const NativeFree &Event) override {
    Trace.released(Event.Block.Ordinal, Event.Block.Range.Begin);
  }

  void onLaunchBegin(const LaunchBegin &Event) override {
    const Site &Where = *Event.C.L.Where;
    Trace.begin(publicNumberOf(Event.C.L.DeviceNumber),
                {"kernel",
                 describeDeviceFunction(Where.Kernel, Where.Recorded.File),
                 Where.Kernel});
  }
  void onLaunchEnd(const LaunchEnd &Event) override {
    Trace.end(publicNumberOf(Event.L.DeviceNumber));
  }

  void onCopyToDevice(const CopyToDevice &Event) override {
    beginCopy(Event.DeviceNumber, Event.Copy.Target, "to", Event.At);
  }
  void onAttach(const Attach &Event) override {
    beginCopy(Event.Holder.Device, Event.Copy.Target, "to", &Event.At);
  }
  void onCopyFromDevice(const CopyFromDevice &Event) override {
    beginCopy(Event.Copy.DeviceNumber, Event.Copy.Target, "from", Event.At);
  }
  void onCopyEnd(const CopyEnd &Event) override {
    Trace.end(Event.DeviceNumber);
  }

private:
  std::string titleOf(const Allocation &Alloc) {
    if (const Variable *Given = Ctx.Names.of(Alloc))
      return Given->Name;
    return Alloc.Name        ? Alloc.Name->Name
           : Alloc.isBlock() ? "device block"
                             : "(unnamed)";
  }
  std::string placeOf(const Site *At) {
    return At ? phraseOf(Ctx.Program.locate(*At)) : "";
  }
  void beginCopy(int DeviceNumber, AddressRange Target, const char *Direction,
                 const Site *At) {
    const auto Holder = Ctx.copyOf(&DeviceTables::findTarget, Target.Begin);
    const bool IsKnown = Holder && Holder->targetRange().contains(Target);
    Trace.begin(
        DeviceNumber,
        {"transfer",
         fmt::format("{} {} device",
                     IsKnown ? titleOf(*Holder) : "private data", Direction),
         placeOf(At), Target.Size});
  }

  Timeline &Trace;
};

} // namespace

std::unique_ptr<Subscriber> makeTimelineSubscriber(CheckContext &Ctx,
                                                   Timeline &Trace) {
  return makeSubscriber<TimelineSubscriber>(Ctx, Trace);
}

} // namespace ompxray
