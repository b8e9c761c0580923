// How each event changes the model. Only the dispatcher includes this.
#pragma once

#include "events/Events.h"
#include "findings/CheckContext.h"
#include "model/HostHeap.h"

#include <cassert>

namespace ompxray {

/// An update that returns false has changed nothing, and no subscriber gets its
/// event.
void updateModelFirst(CheckContext &, const auto &) {}
void updateModelLast(CheckContext &, const auto &) {}

inline void updateModelFirst(CheckContext &Ctx, const DeviceInit &Event) {
  Ctx.Tables.lock()->addDevice(Event.DeviceNumber, Event.Name,
                               Event.Properties);
}

inline void updateModelFirst(CheckContext &Ctx, const BinaryRegister &Event) {
  const auto Tables = Ctx.Tables.lock();
  for (int Number = 0; Number < Tables->deviceCount(); ++Number) {
    Device &Each = Tables->device(Number);
    Each.SkipsMaps |= Event.RequiresSharedMemory;
    Each.KernelsAllocate = Event.KernelsAllocate;
  }
}

inline bool updateModelFirst(CheckContext &Ctx, const CpuImageLoad &Event) {
  TheHostHeap.findLibomp();
  const auto Tables = Ctx.Tables.lock();
  const int Number = Event.DeviceNumber;
  if (!Tables->hasDevice(Number) || !Tables->device(Number).IsCpu)
    return false;
  Tables->addCpuImage(Event.Path, Number);
  // A kernel that never calls malloc may still have libomp allocate for it.
  TheHostHeap.addKernelCode(Event.Code);
  return true;
}

inline bool updateModelFirst(CheckContext &Ctx, const Allocate &Event) {
  const Allocation &New = Event.New;
  if (New.From == Origin::Association)
    TheHostHeap.watchObjectAround(New.Host);
  const auto Tables = Ctx.Tables.lock();
  // Threads can announce the same global, and a program can repeat an
  // association.
  if (New.isPermanent() || !Tables->hasDevice(New.Device))
    return Tables->addUnlessPresent(New);
  Tables->add(New);
  return true;
}

inline void updateModelFirst(CheckContext &, const ArgumentsReady &Event) {
  Event.C.HasArguments = true;
}

inline void updateModelFirst(CheckContext &, const AbortExpected &Event) {
  Event.C.WillAbort = true;
}

inline void updateModelFirst(CheckContext &, const LaunchBegin &Event) {
  assert(Event.C.HasArguments);
  if (Event.C.L.On.IsCpu)
    TheHostHeap.countRunningKernel(1);
}

inline void updateModelLast(CheckContext &, const LaunchEnd &Event) {
  if (Event.L.On.IsCpu)
    TheHostHeap.countRunningKernel(-1);
}

inline void updateModelFirst(CheckContext &Ctx, const CopyToDevice &Event) {
  Ctx.Tables.lock()->received(Event.Copy, Event.At);
}

inline void updateModelFirst(CheckContext &Ctx, const Attach &Event) {
  assert(!Event.Holder.isBlock() &&
         Event.Holder.targetRange().contains(Event.Copy.Target.Begin));
  Ctx.Tables.lock()->received(Event.Copy, nullptr);
}

inline void updateModelFirst(CheckContext &Ctx, const CopyFromDevice &Event) {
  Ctx.Tables.lock()->sent(Event.Copy, Event.At);
}

inline void updateModelFirst(CheckContext &Ctx,
                             const DevicePointerEscape &Event) {
  Ctx.Tables.lock()->markEscaped(Event.Target);
}

inline void updateModelFirst(CheckContext &Ctx, const NativeAllocate &Event) {
  Ctx.Tables.lock()->addNative(Event.New);
}

inline void updateModelFirst(CheckContext &Ctx, const ArgumentCopy &Event) {
  Ctx.ArgumentCopies.lock()->insert(Event.Code);
}

inline void updateModelLast(CheckContext &Ctx, const Release &Event) {
  const Allocation &Gone = Event.Gone;
  Ctx.Names.forget(Gone.targetRange());
  Ctx.Tables.lock()->release(Gone.Target - Gone.Padding, Event.At,
                             Event.Identity);
}

inline void updateModelLast(CheckContext &Ctx, const Disassociate &Event) {
  if (const auto Tables = Ctx.Tables.lock();
      Tables->hasDevice(Event.DeviceNumber))
    Tables->disassociate(Event.DeviceNumber, Event.Host, Event.At);
}

inline void updateModelLast(CheckContext &Ctx, const NativeFree &Event) {
  Ctx.Names.forget(Event.Block.Range);
  Ctx.Tables.lock()->releaseNative(Event.Range, Event.At);
}

inline void updateModelLast(CheckContext &Ctx, const HostFree &Event) {
  Ctx.Ignored.forget(Event.Freed);
  Ctx.Explained.forget(Event.Freed);
  Ctx.Names.forget(Event.Freed);
}

inline void updateModelLast(CheckContext &Ctx, const ThreadEnd &Event) {
  Ctx.Stacks.remove(Event.Stack);
  Ctx.Tables.lock()->threadEnded(Event.Stack);
}

inline void updateModelLast(CheckContext &Ctx, const DeviceFinalize &Event) {
  const auto Tables = Ctx.Tables.lock();
  if (!Tables->hasDevice(Event.DeviceNumber))
    return;
  Tables->clearDevice(Event.DeviceNumber);
  // The runtime shuts all its devices down together.
  TheHostHeap.forgetKernelCode();
}

} // namespace ompxray
