// Everything that a check may consult, and where it hands in what it finds.
#pragma once

#include "findings/Finding.h"
#include "findings/Skip.h"
#include "model/DeviceTables.h"
#include "model/RangeNames.h"
#include "model/UnmappedSections.h"
#include "support/ThreadLocal.h"
#include "symbols/Symbols.h"
#include "symbols/ThreadStacks.h"
#include <set>

namespace ompxray {

/// Thread-safe. Call its functions with no lock held.
struct CheckContext {
  explicit CheckContext(Options Chosen) : Chosen(std::move(Chosen)) {}
  virtual ~CheckContext() = default;

  /// Reporting may call the program's callback, or end the process.
  virtual void report(const Finding &Found) = 0;
  /// For a process that is crashing or exiting: it does neither.
  virtual void reportLate(const Finding &Found) = 0;
  /// Lists it in the summary. This one may be called under access::CheckerLock.
  virtual void noteSkippedCheck(const Skip &Skipped) = 0;
  /// Whether a warning must come before its kernel starts, since halt-on or a
  /// callback may stop that kernel.
  virtual bool mayStopKernels() = 0;

  // For the waste check.
  virtual void noteTransferTotals(const TransferTotals &) {}
  virtual void markWastedCopy(const WastedCopy &) {}
  /// The first comes with the first device, and the second at the end.
  virtual void beginRecord() {}
  virtual void finishRecord(const AccessRecord &) {}

  /// The program's own line that led to a call, past the standard library's.
  /// Caller is a return address on this thread's stack.
  const Site &siteOf(Address Caller);

  /// A copy of what a search of the tables finds, as in
  /// copyOf(&DeviceTables::findHolder, Target).
  std::optional<Allocation> copyOf(Allocation *(DeviceTables::*Find)(Address),
                                   Address Target) {
    const auto Locked = Tables.lock();
    const Allocation *Live = (*Locked.*Find)(Target);
    return Live ? std::optional(*Live) : std::nullopt;
  }

  /// Whether flang copies a strided argument at the check that returns to Code.
  bool copiesArgumentAt(Address Code) {
    return ArgumentCopies.lock()->contains(Code);
  }

  /// With the history that it has by now, even if it has been released.
  Allocation currentFormOf(const Allocation &Mapping);

  /// Tables for a listing, in which a name that the program gave replaces the
  /// clause's.
  std::vector<DeviceSnapshot> namedSnapshot(int NumberOrAll);

  /// The label that Kokkos has given the kernel which this thread is launching,
  /// or "".
  static std::string &kernelLabel() {
    return ThreadLocal<KernelLabel>::get().Text;
  }

  const Options Chosen;
  /// The latest directive was one of OpenACC, so findings use its words.
  std::atomic<bool> SpeaksOpenAcc = false;
  Guarded<DeviceTables> Tables;
  Guarded<UnmappedSections> Sections;
  IgnoredRanges Ignored;
  /// Findings there only follow from one that has been reported, and are
  /// dropped.
  IgnoredRanges Explained;
  RangeNames Names;
  Symbols Program;
  ThreadStacks Stacks;
  /// The Code of each ArgumentCopy event.
  Guarded<std::set<Address>> ArgumentCopies;

private:
  struct KernelLabel {
    std::string Text;
  };
  /// By a hash of the stack.
  Guarded<std::map<std::size_t, Site>> CallSites;
};

} // namespace ompxray
