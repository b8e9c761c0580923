// Users' names stay text in every output.
#include "Catch.h"
#include "report/JsonFormat.h"
#include "report/TextFormat.h"

#include <algorithm>

using namespace ompxray;

TEST_CASE("control characters and bad bytes are escaped") {
  const std::string Name = "é\n\x1b[2J\xff{}";
  const Diagnostic Found{
      .Title = "title", .Variable = Name, .Details = {Name}, .Fix = "fix"};
  CHECK(findingText(Found, false) ==
        "ompxray: note: title [unmapped-zero-length-section]\n"
        "  é\\n\\x1b[2J\\xff{}\n"
        "  fix: fix\n");
  const std::string Line = findingJson({.Id = 1, .First = Found});
  CHECK(std::ranges::count(Line, '\n') == 1);
  CHECK(Line.find("\"variable\":\"é\\n\\u001b[2J\xef\xbf\xbd{}\"") !=
        std::string::npos);
}

TEST_CASE("the summary counts in words") {
  CHECK(summaryText({.Launches = 240, .Found = {0, 1, 0}}, false) ==
        "ompxray: 1 warning in 240 launches\n");
  CHECK(summaryText({.Launches = 1, .UncheckedLaunches = 3, .Found = {2, 0, 2}},
                    false) == "ompxray: 2 errors in 1 launch (2 notes, shown "
                              "with show=note; 3 more NOT CHECKED)\n");
}
