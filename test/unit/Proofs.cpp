#include "Catch.h"

#include "offline/proof/Output.h"
#include "offline/proof/Revision.h"

using namespace ompxray;

namespace {

/// Of a program that has printed each of those in one run.
Output printed(std::string_view First, std::string_view Second = {}) {
  Output Steady(First, nullptr);
  if (!Second.empty())
    Steady.addEqualRun({Second, nullptr});
  return Steady;
}

bool isExplained(std::string_view New, const Output &Before,
                 std::string_view OnHost = {}) {
  const Output Host = printed(OnHost);
  return printed(New)
      .changeFrom(Before, OnHost.empty() ? nullptr : &Host)
      .empty();
}

bool checksWorse(std::string_view New, std::string_view Before) {
  return !printed(New).worseCheckThan(printed(Before)).empty();
}

bool losesAgreement(std::string_view New, std::string_view Before,
                    bool AcrossLines = false) {
  return !printed(New).lostAgreementWith(printed(Before), AcrossLines).empty();
}

} // namespace

TEST_CASE("only the numbers that differ between equal runs are left out") {
  const Output Before =
      printed("sum 12 in  9.5 ms\n7\n0.1", "sum 12 in 10.1 ms\n7\n0.2");
  CHECK(isExplained("sum 12 in 300.0 ms\n7\n0.9", Before));
  CHECK(!isExplained("sum 13 in 9.5 ms\n7\n0.1", Before));
  CHECK(!isExplained("sum 12 in 9.5 ms\n8\n0.1", Before));
  CHECK(!isExplained("7\n0.1", Before));
  CHECK(isExplained("900 MB/s", printed("1.1 GB/s", "1.2 GB/s")));
  CHECK(!isExplained("sum 12 in 9.5 ms\n7\n0.1\nmore", Before));
  CHECK(isExplained("in /tmp/cc\nsum 1",
                    printed("in /tmp/aa\nsum 1", "in /tmp/bb\nsum 1")));
}

TEST_CASE("a line that changes must agree with the host, within rounding") {
  const Output Before = printed("a = 0.0\nb = 5\nresidual nan");
  CHECK(isExplained("a = 1.234567\nb = 5\nresidual 3e-158", Before,
                    "a = 1.234569\nb = 6\nresidual 1e-160"));
  CHECK(!isExplained("a = 1.3\nb = 5\nresidual nan", Before,
                     "a = 1.2\nb = 5\nresidual 0"));
  CHECK(!isExplained("a = 0.0\nb = 7\nresidual nan", Before,
                     "a = 1.2\nb = 6\nresidual 0"));
  CHECK(!isExplained("residual 186", printed("residual 3e-158"),
                     "residual 3e-158"));
  CHECK(!isExplained("mass 2e-30", printed("mass 1e-30"), "mass 1e-30"));
  CHECK(isExplained("t 1\nt 2\nend", printed("t 1"), "t 1\nt 2\nend"));
}

TEST_CASE("a program's own check must not do worse") {
  CHECK(checksWorse("FAIL", "PASS"));
  CHECK(checksWorse("FAIL\nFAIL", "PASS\nFAIL"));
  CHECK(checksWorse("done\nmismatch at 4 of 9", "done"));
  CHECK(checksWorse("3 tests failed", "0 tests failed"));
  CHECK(!checksWorse("PASS", "FAIL"));
  CHECK(!checksWorse("error 0.5", "error 0.0"));
  CHECK(checksWorse("it is not correct", "it is correct"));
  CHECK(!printed("0 failures\nERROR: 1e-9").reportsFailure());
  CHECK(printed("ERROR: the norm is 0").reportsFailure());
}

TEST_CASE("a check in any words shows that old values were meant") {
  CHECK(losesAgreement("error 0.5", "error 0.0"));
  CHECK(losesAgreement("same: no", "same: yes"));
  CHECK(losesAgreement("0/1 tests passed", "1/1 tests passed"));
  CHECK(losesAgreement("56, expected 112", "56, expected 56"));
  CHECK(losesAgreement("device 56\nhost 112", "device 56\nhost 56", true));
  CHECK(!losesAgreement("first 56\nlast 112", "first 56\nlast 56"));
  CHECK(!losesAgreement("error 0.0\nsum 9", "error 0.5\nsum 0", true));
}

TEST_CASE("a revision knows the first line of each of its lines") {
  Revision Sources;
  const auto Apply = [&Sources](std::string Text, std::set<Edit> Edits) {
    Patch Next;
    Next.Files.emplace("a.c",
                       PatchedFile{{"a.c", std::move(Text)}, std::move(Edits)});
    Sources.apply(Next);
    return Sources.texts().at("a.c");
  };
  const std::string Second =
      Apply("1\n2\n3\n4",
            {{"a.c", {2, 1}, {2, 1}, "x\ny\n"}, {"a.c", {3, 1}, {4, 1}, ""}});
  CHECK(Second == "1\nx\ny\n2\n4");
  const std::string Third = Apply(
      Second, {{"a.c", {1, 2}, {3, 1}, "!\n"}, {"a.c", {5, 2}, {5, 2}, "?"}});
  CHECK(Third == "1!\ny\n2\n4?");
  CHECK(Sources.originalLine("a.c", 3) == 2);
  CHECK(Sources.originalLine("a.c", 4) == 4);
  CHECK(Sources.changes().at(0).newText() == Third);
}
