// Any file gives a report whose suppressions can be read back.
#include "Fuzz.h"
#include "offline/merge/Sarif.h"
#include "report/TextFormat.h"

#include <sstream>

static void fuzz(std::string_view Input) {
  using namespace ompxray;
  MergedReport Report({}, {});
  std::istringstream Lines{std::string(Input)};
  Report.addFile(Lines);
  const auto Findings = Report.causes(Severity::Note);
  require(sarifText(Findings, Report.totals(), "1").ends_with("}\n"));
  require(summaryText(Report.totals(), false).find('\x1b') ==
          std::string::npos);
  for (const MergedFinding *Merged : Report.findings(Severity::Note)) {
    Suppressions Rules;
    require(Rules.parse(Suppressions::ruleFor(Merged->First) + "\n").empty());
  }
}
