#include "checks/races/GpuTrace.h"

namespace ompxray::races {
namespace {

using layout::Trace;

constexpr std::chrono::seconds Patience(2);

/// Calls Visit(AddressRange) for each run of bytes that the entry has.
void forEachRunIn(const Trace::Entry &Entry, auto Visit) {
  for (Address Line = Trace::addressIn(Entry.Key);
       std::uint64_t Bytes : Entry.Bytes) {
    while (Bytes) {
      const unsigned First = std::countr_zero(Bytes);
      Visit(AddressRange{Line + First, static_cast<unsigned>(
                                           std::countr_one(Bytes >> First))});
      Bytes &= Bytes + (std::uint64_t{1} << First);
    }
    Line += layout::LineSize;
  }
}

/// The entries' runs by their flags, with neighbours joined.
std::map<std::uint32_t, std::vector<AddressRange>> runsIn(Trace &Read) {
  const auto Used = std::span(
      std::begin(Read.Entries),
      std::ranges::remove(Read.Entries, 0, &Trace::Entry::Key).begin());
  std::ranges::sort(Used, {}, &Trace::Entry::Key);
  std::map<std::uint32_t, std::vector<AddressRange>> ByFlags;
  for (const Trace::Entry &Entry : Used)
    forEachRunIn(Entry, [&Read, &Runs = ByFlags[Trace::flagsIn(Entry.Key)]](
                            AddressRange Next) {
      if (!Runs.empty() && Runs.back().end() == Next.Begin)
        Runs.back().Size += Next.Size;
      else if (Runs.size() < MaxRunsOfKernel)
        Runs.push_back(Next);
      else
        Read.IsPartial = 1;
    });
  return ByFlags;
}

} // namespace

GpuTrace::GpuTrace(GpuTurns &Device, DeviceBackend &Backend, bool IsWanted)
    : Device(Device), Backend(Backend) {
  if (IsWanted)
    Alone = std::unique_lock(Device.Turn, Patience);
  else
    WithOthers = std::shared_lock(Device.Turn, Patience);
  if (!Alone && !WithOthers) {
    ++Device.RunningOutOfTurn;
    ++Device.StartedOutOfTurn;
  }
  if (!Alone)
    return;
  OutOfTurnBefore = Device.StartedOutOfTurn;
  OverlapsAnother = Device.RunningOutOfTurn != 0;
  if (!Device.Buffer)
    Device.Buffer = Backend.allocate(sizeof(Trace));
  if (Device.Buffer)
    Backend.fillBytes({Device.Buffer, sizeof(Trace)}, 0);
  Backend.finishWrites();
}

GpuTrace::~GpuTrace() {
  if (!Alone && !WithOthers)
    --Device.RunningOutOfTurn;
}

std::optional<Footprint> GpuTrace::read(CheckContext &Ctx) {
  if (!buffer() || OverlapsAnother ||
      Device.StartedOutOfTurn != OutOfTurnBefore)
    return std::nullopt;
  const auto Read = std::make_unique_for_overwrite<Trace>();
  if (!Backend.read(buffer(), std::as_writable_bytes(std::span(Read.get(), 1))))
    return std::nullopt;
  Footprint Touched;
  std::shared_ptr<const Allocation> Holder;
  for (auto &[Flags, Runs] : runsIn(*Read)) {
    const auto How = std::make_shared<RacingAccess>(
        RacingAccess{.Writes = (Flags & layout::Writes) != 0,
                     .IsAtomic = (Flags & layout::IsAtomic) != 0});
    Touched.Releases |= How->IsAtomic && How->Writes;
    Touched.Acquires |= How->IsAtomic && (Flags & layout::Reads);
    const std::uint32_t Constant = Flags >> layout::ConstantShift;
    // Neighbouring allocations can share a run.
    for (AddressRange Left : Runs)
      while (Left.Size) {
        if (!Holder || !Holder->targetRange().contains(Left.Begin)) {
          const auto Next = Ctx.copyOf(&DeviceTables::findHolder, Left.Begin);
          if (!Next || !Next->targetRange().contains(Left.Begin))
            break;
          Holder = std::make_shared<Allocation>(*Next);
        }
        const AddressRange Inside = Left.intersection(Holder->targetRange());
        Touched.add(Inside, Holder, How,
                    Constant ? std::optional(Constant) : std::nullopt);
        Left = {Inside.end(), Left.Size - Inside.Size};
      }
  }
  Touched.IsPartial = Read->IsPartial;
  return Touched;
}

} // namespace ompxray::races
