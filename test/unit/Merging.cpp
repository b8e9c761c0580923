// Reports are read back as they were written, and as released versions wrote
// them.
#include "Catch.h"
#include "offline/merge/MergedReport.h"

#include <set>
#include <sstream>

using namespace ompxray;

namespace {

std::string ranksText(const std::vector<std::uint8_t> &Ranks) {
  RankSet Set;
  for (const int Rank : Ranks)
    Set.add(Rank);
  return Set.text();
}

/// Schema 1, as release 1.0 writes it. It must stay readable.
constexpr std::string_view Stored =
    R"({"schema":1,"type":"finding","kind":"wrong-device","severity":"error","variable":"p","device":1,"address":"0x10",)"
    R"("location":{"file":"a.c","line":7,"function":null},"related":[{"file":"a.c","line":3,"function":"f","role":"mapped"}],)"
    R"("message":"title\ndetail","fix":"mend it","id":1,"pid":5,"rank":640,"caller":null})"
    "\n"
    R"({"schema":1,"type":"summary","launches":9,"errors":1,"warnings":0,"notes":2,"suppressed":0,)"
    R"("checks_off":[{"check":"c","reason":"r"}],"unchecked_launches":0,"repeats":[{"id":1,"count":4}],"pid":5,"rank":640})"
    "\n";

ReadOutcome addText(MergedReport &Report, std::string_view Text) {
  std::istringstream Lines{std::string(Text)};
  return Report.addFile(Lines);
}

} // namespace

TEST_CASE("ranks are joined into runs, in whatever order they come") {
  CHECK(ranksText({7, 7}) == "rank 7");
  CHECK(ranksText({2, 0, 64, 1, 3, 66, 65, 9}) == "ranks 0-3, 9, 64-66");
  REQUIRE(rc::check([](const std::vector<std::uint8_t> &Ranks) {
    const std::set Sorted(Ranks.begin(), Ranks.end());
    RC_ASSERT(ranksText(Ranks) == ranksText({Sorted.begin(), Sorted.end()}));
  }));
}

TEST_CASE("a stored report is read whole, past what a later release may add") {
  MergedReport Report({}, {});
  const ReadOutcome Outcome =
      addText(Report, "\xEF\xBB\xBF{\"schema\":1,\"type\":\"later\"}\r\n\r\n" +
                          std::string(Stored));
  CHECK(Outcome.Refusal + Outcome.Notice == "");
  const MergedFinding &Merged = *Report.findings(Severity::Note).at(0);
  CHECK(identityOf(Merged.First) ==
        "wrong-device error p at a.c:7 at an unknown place");
  CHECK(Merged.First.Details == std::vector<std::string>{"detail"});
  CHECK(Merged.First.Related.at(0).Where == Place{"a.c", 3, "f"});
  CHECK(Merged.Count == 4);
  const Summary Totals = Report.totals();
  CHECK(Totals.Launches == 9);
  CHECK(Totals.Found == std::array<std::uint64_t, 3>{2, 0, 1});
  CHECK(Totals.SkippedChecks.at(0).Reason == "r (rank 640)");
}

TEST_CASE("a report that is cut off anywhere keeps its whole lines") {
  for (std::size_t Length = 0; Length + 1 < Stored.size(); ++Length) {
    MergedReport Report({}, {});
    const ReadOutcome Outcome = addText(Report, Stored.substr(0, Length));
    REQUIRE((Outcome.Refusal.empty() && !Outcome.Notice.empty()));
    REQUIRE(Report.findings(Severity::Note).size() ==
            (Length >= Stored.find('\n')));
  }
}
