#include "frontends/libomptarget/DataOperations.h"

#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/RuntimeCall.h"

namespace ompxray {
namespace {

/// The mapping in which a copy sets a pointer. A directive copies from
/// elsewhere than a mapping's host data only for that.
std::optional<Allocation> attachedInto(const Transfer &Copy, const Site *At) {
  if (!At || At->Kind == Operation::ApiCall)
    return std::nullopt;
  const auto Tables = state().Tables.lock();
  const Allocation *Holder = Tables->findHolder(Copy.Target.Begin);
  return Holder && !Holder->isBlock() &&
                 Holder->targetRange().contains(Copy.Target.Begin) &&
                 Holder->translate(Copy.Source) != Copy.Target.Begin
             ? std::optional(*Holder)
             : std::nullopt;
}

Device propertiesOf(int Number, const RuntimeCall *Open) {
  if (Open && Open->isReplaying())
    return Open->construct().L.On;
  const auto Tables = state().Tables.lock();
  return Tables->hasDevice(Number) ? Tables->device(Number) : Device{};
}

} // namespace

const Site *currentSite() {
  const RuntimeCall *Open = CallScope::current();
  return Open ? Open->site() : nullptr;
}

void publishAllocation(Address Source, AddressRange Range, int Number) {
  TheHostHeap.markOnDevice(Range.Begin);
  RuntimeCall *Open = CallScope::current();
  if (Source && Open)
    Open->allocated(Source, Range);
  if (Source)
    return;
  const Site *Caller = currentSite();
  const bool ByTargetAlloc = Caller && Caller->Kind == Operation::ApiCall;
  publish(Allocate{
      {.Target = Range.Begin,
       .Size = Range.Size,
       .CreatedAt = ByTargetAlloc ? Caller : nullptr,
       .CreatedThrough = ByTargetAlloc ? Open->siteWithCallers() : nullptr,
       .Device = static_cast<std::int16_t>(Number),
       .From = ByTargetAlloc ? Origin::Block : Origin::OtherBlock}});
}

void publishCopyBack(const CopyBack &Copy) {
  RuntimeCall *Open = CallScope::current();
  publish(CopyFromDevice{Copy, currentSite(), Open && Open->queueCopyBack(Copy),
                         comparedTask()});
}

std::optional<CopyBack> stagedAt(Address Host) {
  const Site *Caller = currentSite();
  if (!Caller || Caller->Kind != Operation::ApiCall)
    return std::nullopt;
  const auto &Fetched = CallScope::current()->construct().CopiesBack;
  return !Fetched.empty() && Fetched.back().Destination == Host
             ? std::optional(Fetched.back())
             : std::nullopt;
}

void publishTransfer(const Transfer &Copy, int Number,
                     const std::optional<CopyBack> &FromDevice) {
  const Site *At = currentSite();
  if (const auto Holder = attachedInto(Copy, At))
    publish(Attach{*Holder, Copy, *At});
  else
    publish(CopyToDevice{Number, Copy, At, FromDevice, comparedTask()});
  if (RuntimeCall *Open = CallScope::current())
    Open->transferring(Copy);
}

void publishRelease(Address Target, int Number) {
  RuntimeCall *Open = CallScope::current();
  if (Open)
    Open->waited();
  const auto Gone = state().copyOf(&DeviceTables::findAllocatedAt, Target);
  if (!Gone)
    return;
  const auto Attributes = propertiesOf(Number, Open).attributesOf(Target);
  publish(Release{*Gone, currentSite(), Attributes ? Attributes->Identity : 0,
                  comparedTask()});
}

} // namespace ompxray
