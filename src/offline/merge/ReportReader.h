// Reads JSON Lines reports back, a line at a time.
#pragma once

#include "offline/fixes/Edit.h"
#include "report/Summary.h"

#include <istream>
#include <optional>

namespace ompxray {

/// Tells the processes of one file apart.
struct Process {
  std::int64_t Id = 0;
  std::optional<std::int64_t> Rank;
  auto operator<=>(const Process &) const = default;
};

class RecordSink {
public:
  virtual ~RecordSink() = default;
  /// Ids count within the process. The other members are unset. Stored are the
  /// edits of a record that has them in place of a remedy.
  virtual void add(const Process &From, Occurrences Found,
                   PlannedEdits Stored) = 0;
  /// Totals.Repeated has only ids and counts.
  virtual void add(const Process &From, const Summary &Totals) = 0;
};

struct ReadOutcome {
  /// Why the rest of the file could not be read; empty if it could.
  std::string Refusal;
  /// About what was passed over.
  std::string Notice;
  bool HasRecords = false;
};

inline constexpr std::size_t MaxReportLine = 16 << 20;

ReadOutcome readReport(std::istream &Lines, RecordSink &Into);

} // namespace ompxray
