// Options and suppressions, as people type them.
#include "options/Options.h"
#include "Catch.h"
#include "report/Suppressions.h"

using namespace ompxray;

TEST_CASE("options have the documented defaults") {
  const Options Chosen;
  CHECK(Chosen.Show == Severity::Warning);
  CHECK(Chosen.FailOn == Severity::Error);
  CHECK(Chosen.HaltOn == Severity::Never);
  CHECK(Chosen.ExitCode == 66);
  CHECK(Chosen.toList().empty());
}

TEST_CASE("a bad option is skipped and the rest apply") {
  Options Chosen;
  CHECK(Chosen.apply("exit-code=0:Show=NOTE::junk:color=1").size() == 3);
  CHECK(Chosen.ExitCode == 66);
  CHECK(Chosen.Show == Severity::Note);
}

TEST_CASE("any path survives the trip through the environment") {
  Options Sent, Received;
  Sent.set("json", "/a:b\\:c\\/d=e \"f\"");
  Sent.set("disable", "wrong-device,kernel-fault");
  CHECK(Received.apply(Sent.toList()).empty());
  CHECK(Received.Json == Sent.Json);
  CHECK(Received.Disable == Sent.Disable);
}

TEST_CASE("suppressions match by kind, variable, function and file") {
  const Diagnostic Found{
      .Kind = FindingKind::UnmappedCapture,
      .Variable = "body.rows[0:n + 1]",
      .Location = {"lib/forall.h", 3, "forall"},
      .Related = {{"called-from", {"src/hydro.cpp", 9, "advance"}},
                  {"mapped", {"src/setup.cpp", 5, "setup"}}}};
  const auto Matches = [&Found](std::string_view Line) {
    Suppressions List;
    REQUIRE(List.parse(Line).empty());
    return List.matches(Found);
  };
  CHECK(Matches("unmapped-capture"));
  CHECK(Matches("* variable=\"body.rows[0:n + 1]\""));
  CHECK(Matches("* variable=body.rows"));
  CHECK(Matches("  *\tFILE = forall.h  # ours\r\n"));
  CHECK(Matches("wrong-device\r* function=adv* file=hydro.cpp\r"));
  CHECK(Matches("* file=hydro.cpp line=9"));
  CHECK_FALSE(Matches("* file=hydro.cpp line=3"));
  CHECK_FALSE(Matches("wrong-device"));
  CHECK_FALSE(Matches("* function=setup"));
  CHECK_FALSE(Matches("* function=advance file=forall.h"));
}

TEST_CASE("a wrong suppression gets its line number and the cause") {
  const auto Problems =
      Suppressions().parse("\n# fine\ntypo\n* column=3\n* file=\n* line=x");
  REQUIRE(Problems.size() == 4);
  CHECK(Problems[0].starts_with("line 3: unknown finding kind 'typo'"));
  CHECK(Problems[1].starts_with("line 4: cannot read 'column'"));
  CHECK(Problems[2].starts_with("line 5: "));
  CHECK(Problems[3].starts_with("line 6: cannot read 'line'"));
  CHECK(
      Suppressions().parse({"\xff\xfe*\0", 4})[0].starts_with("it is UTF-16"));
  CHECK(Suppressions().load("/dev/zero")[0].ends_with("larger than 16 MiB"));
}
