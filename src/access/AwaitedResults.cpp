#include "access/AwaitedResults.h"

#include "access/HostTraps.h"
#include "checks/HostAccesses.h"
#include "runtime/FrontEnds.h"
#include "runtime/State.h"
#include "support/Hash.h"

namespace ompxray::access {
namespace {

/// These bound what a program pays for reading a kernel's input while it runs.
constexpr unsigned MaxReads = 1024;
constexpr std::uint64_t MaxBytesPerRead = 4096;

struct EarlyRead {
  Address Begin, Code;
  std::vector<std::byte> Value;
};

struct Awaited {
  const void *Creator = nullptr;
  /// Empty once its traps are gone.
  std::vector<AddressRange> Sections;
  std::vector<EarlyRead> Reads;
  unsigned TrapsSprung = 0;

  void untrap() {
    for (const AddressRange Section : std::exchange(Sections, {}))
      traps::await(Section, -1);
  }
};

Guarded<std::map<Address, Awaited>> &tasks() {
  static auto *const All = new Guarded<std::map<Address, Awaited>>;
  return *All;
}

/// Zero spares every other construct the lock.
std::atomic<std::size_t> TaskCount = 0;

} // namespace

void awaitResults(Address Task, std::vector<AddressRange> Sections) {
  const void *Creator = currentTask();
  const auto All = tasks().lock();
  // A task that never reached a device has left its record here.
  Awaited &New = (*All)[Task];
  New.untrap();
  New = {Creator, std::move(Sections)};
  for (const AddressRange Section : New.Sections)
    traps::await(Section, 1);
  TaskCount = All->size();
}

void noteAwaitedRead(AddressRange Bytes, Address Code) {
  const void *Reader = currentTask();
  const auto All = tasks().lock();
  for (auto &[Task, Pending] : *All) {
    bool SharesLine = false;
    for (const AddressRange Section : Pending.Sections) {
      SharesLine |= linesOf(Section).overlaps(Bytes);
      const AddressRange Part = Section.intersection(Bytes);
      const auto *First = pointerTo<const std::byte>(Part.Begin);
      if (Part.Size && Reader && Reader == Pending.Creator)
        Pending.Reads.push_back(
            {Part.Begin,
             Code,
             {First, First + std::min(Part.Size, MaxBytesPerRead)}});
    }
    if (SharesLine && ++Pending.TrapsSprung == MaxReads)
      Pending.untrap();
  }
}

void judgeEarlyReads(Address Task, AddressRange Host, const Allocation &Mapping,
                     const Site &Construct) {
  std::vector<EarlyRead> Reads;
  if (!TaskCount)
    return;
  if (const auto All = tasks().lock(); All->contains(Task))
    Reads = All->at(Task).Reads;
  State &Run = state();
  for (const auto &[Begin, Code, Value] : Reads) {
    if (!Host.contains({Begin, Value.size()}))
      continue;
    const auto *Now = pointerTo<const std::byte>(Begin);
    const std::size_t Same =
        std::mismatch(Value.begin(), Value.end(), Now).first - Value.begin();
    if (Same == Value.size())
      continue;
    const HostRead Read{
        Value.size() <= 16
            ? AddressRange{Begin, Value.size()}
            : AddressRange{Begin + Same / WordSize * WordSize, WordSize},
        Code, Mapping, &Construct};
    Run.Report.report(hashOf(Code, &Construct, Mapping.Name), {Read.Bytes},
                      [&] { return explainEarlyRead(Run.Ctx, Read); });
  }
}

void stopAwaiting(Address Task) {
  if (!TaskCount)
    return;
  const auto All = tasks().lock();
  if (auto Finished = All->extract(Task))
    Finished.mapped().untrap();
  TaskCount = All->size();
}

} // namespace ompxray::access
