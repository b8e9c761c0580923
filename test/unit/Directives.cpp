#include "Catch.h"

#include "offline/analysis/Anchors.h"
#include "offline/analysis/Scopes.h"
#include "offline/analysis/Sharing.h"
#include "offline/merge/Patch.h"
#include "offline/outline/FortranDirective.h"
#include "offline/outline/FortranOutline.h"
#include "source/Tokens.h"

using namespace ompxray;

TEST_CASE(
    "a Fortran directive is read across comments and continuation lines") {
  const SourceFile File("a.f90",
                        "  !$OMP target & ! map(to: x)\r\n"
                        "  !$omp& map(always, from : a(1:f(2, n)), &\r\n"
                        "  !$omp B) ! nowait\r\nx = 1");
  const auto Read = readFortranDirective(File, 1);
  REQUIRE(Read);
  CHECK(File.lineAt(Read->InLastLine) == 3);
  CHECK(!Read->has("nowait"));
  CHECK(Read->itemsOn("x").empty());
  const Clause &Map = *Read->find("map");
  CHECK(Read->mapTypeOf(Map) == "from");
  CHECK(Map.Items.at(0).Text == "a(1:f(2, n))");
  CHECK(File.textOf(Read->itemsOn("b").at(0).Item.Where) == "B");
  CHECK(File.positionOf(Read->Where.End) == Position{3, 11});
}

TEST_CASE("what is not a whole directive is not read") {
  for (const char *Text : {"! $omp target", "!$omp target map(to: a", "!$omp",
                           "", "!$omp target &\nx = 1\n"})
    CHECK(!readFortranDirective({"a.f90", Text}, 1));
}

TEST_CASE("a map type that is left out depends on the directive") {
  for (const auto &[Words, Type] : {std::pair{"data", "tofrom"},
                                    {"enter data", "to"},
                                    {"exit data", "from"}}) {
    const auto Read = readFortranDirective(
        {"a.f90", std::string("!$omp target ") + Words + " map(a)"}, 1);
    CHECK(Read->mapTypeOf(*Read->find("map")) == Type);
  }
}

TEST_CASE("columns count code points") {
  const SourceFile File("a.c", "x\n\xc3\xa9y\n");
  CHECK(File.positionOf(4) == Position{2, 2});
  CHECK(File.offsetOf({2, 2}) == 4U);
  CHECK(File.offsetOf({3, 1}) == 6U);
  for (const Position Outside : {Position{0, 1}, {2, 0}, {2, 4}, {4, 1}})
    CHECK(!File.offsetOf(Outside));
}

TEST_CASE("an expression's variables keep their members") {
  CHECK(pathsIn("this->s.rows[n + 1].size * 2e3") ==
        std::vector<std::string_view>{"s.rows", "n"});
}

TEST_CASE("a Fortran outline takes directives only between whole statements") {
  const SourceFile Source("a.f90", R"(module m
contains
  subroutine s(a)
    real a(9), top
    print *, 'do ! end', &
      a
    outer: do j = 1, 2
      !$omp target parallel do
      do i = 1, 9
        if (a(i) > top) top = a(i)
      enddo
      where (a > 0)
        a = 0
      end where
      if (j > 1) then
        a = 0; top = 1
      end if
      do 10 i = 1, 9
10      a(i) = 2
    end do outer
  end
end module
)");
  const auto File = std::make_shared<OutlinedFile>(OutlinedFile{
      Source, 0, std::make_shared<OutlinedUnit>(outlineFortran(Source))});
  const auto PlacesAround = [&](unsigned Line, Side Wanted) {
    std::vector<unsigned> Lines;
    for (const Anchor &At :
         anchorsAround(*SourcePoint::of(File, {"a.f90", Line}), Wanted))
      if (const auto Start = At.lineStart())
        Lines.push_back(Source.lineAt(*Start));
    return Lines;
  };
  using Lines = std::vector<unsigned>;
  CHECK(PlacesAround(4, Side::Before).empty());
  CHECK(PlacesAround(6, Side::After) == Lines{7});
  CHECK(PlacesAround(10, Side::After) == Lines{21, 12});
  CHECK(PlacesAround(13, Side::Before) == Lines{7, 12});
  CHECK(PlacesAround(16, Side::After) == Lines{21, 18});
  CHECK(PlacesAround(19, Side::After) == Lines{21, 20});
  const SourcePoint InKernel = *SourcePoint::of(File, {"a.f90", 10});
  CHECK(!InKernel.Function->IsIrregular);
  CHECK(reductionIn(*File->Unit, *InKernel.directives().at(0).Step,
                    storageAt("TOP", InKernel)) == "max");
}

TEST_CASE("a diff joins near changes, and marks a missing line end") {
  PatchedFile File{{"a.c", "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\nend"}};
  File.Edits = {{"a.c", {1, 1}, {1, 1}, "0\n"},
                {"a.c", {3, 1}, {4, 1}, ""},
                {"a.c", {12, 4}, {12, 4}, "!"}};
  CHECK(File.newText() == "0\n1\n2\n4\n5\n6\n7\n8\n9\n10\n11\nend!");
  CHECK(File.diff() == "--- a/a.c\n+++ b/a.c\n"
                       "@@ -1,6 +1,6 @@\n+0\n 1\n 2\n-3\n 4\n 5\n 6\n"
                       "@@ -9,4 +9,4 @@\n 9\n 10\n 11\n"
                       "-end\n\\ No newline at end of file\n"
                       "+end!\n\\ No newline at end of file\n");
}
