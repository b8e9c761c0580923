// Whatever was accepted survives being passed on to a child process.
#include "options/Options.h"
#include "Fuzz.h"
#include "options/ReportPath.h"

static void fuzz(std::string_view Input) {
  ompxray::Options Parent, Child;
  Parent.apply(Input);
  require(Child.apply(Parent.toList()).empty() &&
          Child.toList() == Parent.toList());
  require(Input.find('%') != std::string_view::npos ||
          ompxray::expandReportPath(Input) == Input);
}
