// Looks for the cause of a crash inside a kernel or the offload runtime.
#include "checks/Classify.h"
#include "events/Subscriber.h"
#include "model/Constants.h"
#include "support/SafeRead.h"

#include <csignal>
#include <cstring>

namespace ompxray {
namespace {

class CrashCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onCrashSuspects(const CrashSuspects &Event) override {
    const Construct &C = Event.Blamed;
    if (reportReadOnlyCopy(C) || Event.IsExplained)
      return;
    // Likeliest first: near the faulting address, then by severity.
    std::vector<BadPointer> Suspects(Event.BadPointers.begin(),
                                     Event.BadPointers.end());
    std::ranges::sort(Suspects, {}, [&Event](const BadPointer &Pointer) {
      constexpr Address Near = 1 << 20;
      return std::tuple(Event.What.Accessed - Pointer.Facts.Value >= Near,
                        Pointer.Reason == Downgrade::WorksOnLlvm,
                        Pointer.Reason != Downgrade::None, Pointer.Index);
    });
    const std::string_view Link = reportLinkVariables(C.L, Event.What);
    Ctx.reportLate({FindingKind::KernelFault, Severity::Error,
                    KernelFault{Event.What, C.L, Suspects, Link}});
  }

  void onHostFault(const HostFault &Event) override {
    const Address Accessed = Event.What.Accessed;
    const auto Owner = Ctx.Tables.lock()->gpuHolding(Accessed);
    if (Owner)
      Ctx.reportLate(
          {FindingKind::DeviceMemoryAccess, Severity::Error,
           DeviceMemoryAccess{{Accessed, 0},
                              Event.Writes,
                              Event.What.Code + 1,
                              classify(Ctx, Accessed, *Owner, false)}});
  }

  /// GCC copies constants back, where other compilers do not. Its CPU device
  /// leaves such a copy out, so that the run can go on.
  void onCopyFromDevice(const CopyFromDevice &Event) override {
    const CopyBack &Copy = Event.Copy;
    if (!Event.At || !Event.At->IsOfGcc || !isConstant(Copy.Destination))
      return;
    const auto Source =
        Ctx.copyOf(&DeviceTables::findTarget, Copy.Target.Begin);
    if (!Source)
      return;
    const bool IsHarmless =
        Ctx.Tables.lock()->device(Source->Device).IsCpu &&
        !std::memcmp(pointerTo(Copy.Destination), pointerTo(Copy.Target.Begin),
                     Copy.Target.Size);
    Ctx.report({FindingKind::KernelFault,
                IsHarmless ? Severity::Warning : Severity::Error,
                ReadOnlyCopyBack{*Event.At, *Source, Copy.Destination, false}});
  }

private:
  bool reportReadOnlyCopy(const Construct &C) {
    const auto Bad =
        std::ranges::find_if(C.CopiesBack, isReadOnly, &CopyBack::Destination);
    const auto Source =
        Bad == C.CopiesBack.end()
            ? std::nullopt
            : Ctx.copyOf(&DeviceTables::findTarget, Bad->Target.Begin);
    if (!Source)
      return false;
    const bool IsImplicit =
        std::ranges::any_of(C.L.Arguments, [&Source](const Argument &Item) {
          return Item.Implicit && Item.Value == Source->Host;
        });
    Ctx.reportLate(
        {FindingKind::KernelFault, Severity::Error,
         ReadOnlyCopyBack{*C.L.Where, *Source, Bad->Destination, IsImplicit}});
    return true;
  }

  /// Reports the link variables that are not mapped, and whose null address can
  /// explain the fault. Returns the name of the first.
  std::string_view reportLinkVariables(const Launch &L, const Fault &What) {
    std::string_view First;
    if (!What.KernelStarted || L.On.SkipsMaps)
      return First;
    const auto Snapshot = Ctx.Tables.lock()->snapshot(L.DeviceNumber);
    for (const Allocation &Reference : Snapshot.at(0).Mappings) {
      if (!Reference.isLinkReference())
        continue;
      // The host's copy of the reference holds the variable's address.
      const Address Host = *pointerTo<Address>(Reference.Host);
      const auto Global = Ctx.Program.symbolAt(Host);
      const AddressRange Range = Global ? Global->Range : AddressRange{Host, 1};
      if (Ctx.Tables.lock()->table(L.DeviceNumber).lookup(Range).Entry ||
          (L.On.IsCpu &&
           (What.Signal != SIGSEGV || (Global && What.Accessed >= Range.Size))))
        continue;
      const auto Name = std::string_view(Reference.Name->Name).substr(1);
      Ctx.reportLate({FindingKind::UnmappedMember, Severity::Warning,
                      UnmappedLinkVariable{L, Name, Host}});
      First = First.empty() ? Name : First;
    }
    return First;
  }
};

} // namespace

std::unique_ptr<Subscriber> makeCrashCheck(CheckContext &Ctx) {
  return makeSubscriber<CrashCheck>(Ctx);
}

} // namespace ompxray
