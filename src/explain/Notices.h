// What ompxray says about its own work: checks that did not run, and hints.
#pragma once

#include "findings/Skip.h"

namespace ompxray {

enum class Gap : std::uint8_t {
  /// A check that was asked for did not run.
  Unmet,
  /// The user has turned it off, or it ran up to one of its stated limits.
  Expected,
};

struct SkippedCheck {
  std::string Check;
  std::string Reason;
  Gap Kind = Gap::Unmet;

  bool operator==(const SkippedCheck &) const = default;
};

struct CheckContext;

SkippedCheck explain(CheckContext &Ctx, const Skip &Skipped);

// Lines that are printed at once. Each format takes one argument.
inline constexpr const char *AllChecksOffNotice = "ALL CHECKS ARE OFF: {}";
inline constexpr const char *NoDeviceNotice = "no offload device: {}";
inline constexpr const char *MissingRuntimeNotice =
    "no loaded library defines {}; the linker has probably dropped "
    "libomptarget, so link with -Wl,--no-as-needed";
inline constexpr const char *DamagedHeapNotice =
    "the program crashed inside the allocator or ompxray, so its heap is "
    "probably damaged. A kernel on the CPU device can do that with an index "
    "past a section, which a rebuild with ompxray-cc finds; the latest was "
    "launched {}";
inline constexpr const char *NotPreloadedNotice =
    "not checked: {} itself, which is static, privileged or does not use "
    "glibc; the programs that it starts are checked";
inline constexpr const char *TablesHeading = "after the construct {}:";
/// The format takes the check's name, then the reason.
inline constexpr const char *CheckFailedNotice = "no longer checking {}: {}";

inline constexpr const char *NvccNamesHint =
    "hint: nvcc keeps the names of arguments and captures only with -G";
inline constexpr const char *ReportUnusableNotice =
    "ALL CHECKS ARE OFF: ompxray failed, and cannot use its report";
inline constexpr const char *FindingElsewhereNotice =
    "failing, as fail-on asks: another program of this run had a finding";
inline constexpr const char *NothingCheckedNotice =
    "failing, as fail-unchecked asks: no launch was checked";
inline constexpr const char *UnmetCheckNotice =
    "failing, as fail-unchecked asks: a check that was asked for did not run";

/// A whole line, since there may be no memory to make one.
inline constexpr const char *CrashWithoutReportText =
    "ompxray: error: the program crashed, and its memory is too damaged for a "
    "report; look for an index past a section [kernel-fault]\n";

// The gdb script takes an answer that starts with '!' for a refusal.
inline constexpr const char *NotStartedRefusal =
    "!the program has not used a device yet";
inline constexpr const char *LockHeldRefusal =
    "!a stopped thread holds a lock of ompxray; let the program run on a "
    "little, and ask again";
inline constexpr const char *ChecksOffRefusal =
    "!ompxray's checks are off, and it has said why";
inline constexpr const char *FailureRefusal = "!ompxray failed";
inline constexpr const char *NoSuchDeviceRefusal =
    "!device {} does not exist, or has not been used yet";

} // namespace ompxray
