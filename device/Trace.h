// Lists the bytes that a kernel touches, if the host has asked for that.
#pragma once

#include "Lookup.h"

namespace ompxray::device {

/// Null once the trace is too full.
inline Trace::Entry *entryFor(Trace &Into, uint64_t Key) {
  constexpr unsigned MaxProbes = 32;
  const uint64_t First = Key * 0x9e3779b97f4a7c15 >> 40;
#pragma nounroll
  for (unsigned Probe = 0; Probe < MaxProbes; ++Probe) {
    Trace::Entry &Tried = Into.Entries[(First + Probe) % Trace::Capacity];
    uint64_t Found = peek(Tried.Key);
    if (Found == Key || (!Found && (__atomic_compare_exchange_n(
                                        &Tried.Key, &Found, Key, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
                                    Found == Key)))
      return &Tried;
  }
  post(Into.IsPartial, uint64_t{1});
  return nullptr;
}

[[gnu::noinline]] inline void trace(Trace &Into, uint64_t At, uint64_t Size,
                                    uint32_t Flags) {
#pragma nounroll
  for (const uint64_t End = At + Size; At < End;
       At += LineSize - At % LineSize) {
    Trace::Entry *Own = entryFor(Into, Trace::keyOf(At, Flags));
    if (!Own)
      return;
    const uint64_t Bytes =
        (End - At < LineSize ? (uint64_t{1} << (End - At)) - 1 : ~uint64_t{0})
        << At % LineSize;
    if (uint64_t &Known = Own->Bytes[At % Trace::Span / LineSize];
        Bytes & ~peek(Known))
      __atomic_fetch_or(&Known, Bytes, __ATOMIC_RELAXED);
  }
}

} // namespace ompxray::device
