// The names that are read from a line of source.
#include "source/WrittenNames.h"
#include "Catch.h"

using namespace ompxray;

namespace {

/// '^' stands in front of the column.
std::string accessAtMark(std::string Line) {
  const std::size_t Mark = Line.find('^');
  const auto Found =
      accessIn(Line.erase(Mark, 1), static_cast<unsigned>(Mark + 1));
  return Found ? Found->Name + Found->Brackets : "nothing";
}

} // namespace

TEST_CASE("an access is named as it is written") {
  CHECK(accessAtMark("x = speed[3] + ^density[f(i, j)];") == "density[]");
  CHECK(accessAtMark("x = mesh->side.^flux(i + 1);") == "mesh->side.flux()");
  CHECK(accessAtMark("x = ^view(i, j);") == "view");
  CHECK(accessAtMark("x = ^cells[i].mass;") == "cells");
  CHECK(accessAtMark("x = cells[i].^mass;") == "nothing");
  CHECK(accessAtMark("x = view.^data()[3];") == "view[]");
  CHECK(accessAtMark("if (ok) out[i + 1] ^+= 2;") == "out[]");
  CHECK(accessAtMark("x = ^*p;") == "p");
  CHECK(accessAtMark("x = a ^+ b;") == "nothing");
  CHECK(accessAtMark("x^") == "nothing");
}

TEST_CASE("the arguments and the assignee of a call are found") {
  CHECK(argumentIn("copy(a + f(1, 2),  b[i] , 3);", "copy", 0) ==
        "a + f(1, 2)");
  CHECK(argumentIn("copy(a + f(1, 2),  b[i] , 3);", "copy", 1) == "b[i]");
  CHECK(argumentIn("copy(a); more(b, c)", "copy", 1).empty());
  CHECK(argumentIn("other(a)", "copy", 0).empty());
  CHECK(assigneeIn("int *s.cells = (int *)take(n == 1);", "take") == "s.cells");
  CHECK(assigneeIn("return take(n);", "take").empty());
}
