// Any text gives rules that can be matched, and a bounded list of problems.
#include "report/Suppressions.h"
#include "Fuzz.h"

static void fuzz(std::string_view Input) {
  ompxray::Suppressions Rules;
  require(Rules.parse(Input).size() <= 10);
  const bool Matches =
      Rules.matches({.Variable = "grid.cells[0:n]",
                     .Location = {"src/grid.cpp", 7, "advance"}});
  require(!Matches || !Input.empty());
}
