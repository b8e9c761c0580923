#include "runtime/Tracing.h"

#include "checks/Classify.h"
#include "support/Text.h"
#include "symbols/KernelNames.h"

#include <fmt/format.h>

namespace ompxray::trace {
namespace {

Timeline &timeline() { return state().Report.timeline(); }

std::string titleOf(const Allocation &Record) {
  return Record.Name        ? Record.Name->Name
         : Record.isBlock() ? "device block"
                            : "(unnamed)";
}

std::string sizeAndPlace(std::uint64_t Size, const Site *At) {
  return countOf(Size, "byte") +
         (At ? " " + phraseOf(state().Ctx.Program.locate(*At)) : "");
}

/// An association has the device address of its block, and no memory of its
/// own.
bool isAssociation(const Allocation &Record) {
  return Record.From == Origin::Association;
}
Address keyOf(const Allocation &Record) {
  return isAssociation(Record) ? Record.Host : Record.Target;
}

} // namespace

void deviceAdded(int Number, const std::string &Name) {
  if (isOn())
    timeline().nameDevice(publicNumberOf(Number), Name);
}

void added(const Allocation &Record) {
  if (isOn())
    timeline().allocated(
        Record.Device, keyOf(Record), isAssociation(Record) ? 0 : Record.Size,
        {Record.isBlock() ? "block" : "mapping", titleOf(Record),
         sizeAndPlace(Record.Size, Record.CreatedAt)});
}

void releasing(const Allocation &Record) {
  if (isOn())
    timeline().released(Record.Device, keyOf(Record));
}

void added(const NativeAllocation &Block) {
  if (isOn() && Block.Kind != MemoryKind::Pinned)
    timeline().allocated(Block.Ordinal, Block.Range.Begin, Block.Range.Size,
                         {"block", fmt::format("{} memory", nameOf(Block.Api)),
                          sizeAndPlace(Block.Range.Size, Block.AllocatedAt)});
}

void releasing(const NativeAllocation &Block) {
  if (isOn())
    timeline().released(Block.Ordinal, Block.Range.Begin);
}

void kernelStarting(const Launch &L) {
  if (!isOn())
    return;
  const Site &Where = *L.Where;
  timeline().begin(publicNumberOf(L.DeviceNumber),
                   {"kernel",
                    describeDeviceFunction(Where.Kernel, Where.Recorded.File),
                    Where.Kernel});
}

void copying(int DeviceNumber, AddressRange Target, bool ToDevice,
             const Site *At) {
  if (!isOn())
    return;
  const auto Holder = findAllocation(state().Ctx, Target.Begin);
  const bool IsKnown = Holder && Holder->targetRange().contains(Target);
  timeline().begin(
      DeviceNumber,
      {"transfer",
       fmt::format("{} {} device", IsKnown ? titleOf(*Holder) : "private data",
                   ToDevice ? "to" : "from"),
       sizeAndPlace(Target.Size, At)});
}

void spanEnded(int DeviceNumber) {
  if (isOn())
    timeline().end(publicNumberOf(DeviceNumber));
}

} // namespace ompxray::trace
