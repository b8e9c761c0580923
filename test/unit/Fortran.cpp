// The elements and names of Fortran arrays.
#include "Catch.h"
#include "model/ArrayBounds.h"
#include "model/Site.h"

using namespace ompxray;

namespace {

using Runs = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

Runs runsOf(const ArrayBounds &Bounds) {
  fortran::Descriptor Array{1000, 4, 20240719,
                            static_cast<std::uint8_t>(Bounds.size())};
  std::ranges::copy(Bounds, Array.Dimensions);
  Runs Found;
  forEachRun(Array, [&Found](auto Begin, auto Size) {
    Found.emplace_back(Begin, Size);
  });
  return Found;
}

std::string elementAt(const ArrayBounds &Bounds, std::int64_t Offset) {
  const auto Subscripts = subscriptsOf(Bounds, Offset);
  return Subscripts ? *Subscripts + "+" + std::to_string(Offset) : "unknown";
}

} // namespace

TEST_CASE("a descriptor's elements come in runs") {
  CHECK(runsOf({}) == Runs{{1000, 4}});
  CHECK(runsOf({{1, 3, 4}, {1, 2, 12}}) == Runs{{1000, 24}});
  CHECK(runsOf({{1, 2, 4}, {1, 2, 12}}) == Runs{{1000, 8}, {1012, 8}});
  CHECK(runsOf({{1, 2, -4}, {1, 1, 4}}) == Runs{{1000, 4}, {996, 4}});
  CHECK(runsOf({{1, 3, 4}, {1, 0, 12}}).empty());
}

TEST_CASE("subscripts count from the declared bounds") {
  const ArrayBounds Grid{{0, 5, 8}, {-2, 3, 40}};
  CHECK(elementAt(Grid, 0) == "(0, -2)+0");
  CHECK(elementAt(Grid, 68) == "(3, -1)+4");
  CHECK(elementAt(Grid, 120) == "(0, 1)+0");
  CHECK(elementAt(Grid, -8) == "(4, -3)+0");
  CHECK(elementAt({{1, 4, -8}}, 8) == "unknown");
}

TEST_CASE("a Fortran list item has a root and a base") {
  const ListItem Parts = Variable("p(i)%v(1:n(i),:)").Parts;
  CHECK(Parts.Root == "p");
  CHECK(Parts.Base == "p(i)%v");
  CHECK(Variable("(*rows)[0:n]").Parts.Base == "(*rows)");
  CHECK(Variable("a[f(i)]").Parts.Base == "a[f(i)]");
}
