// Any source file can be split into tokens, searched for names and directives,
// and outlined as Fortran.
#include "Fuzz.h"
#include "offline/outline/FortranDirective.h"
#include "offline/outline/FortranOutline.h"
#include "source/Tokens.h"
#include "source/WrittenNames.h"

static void fuzz(std::string_view Input) {
  using namespace ompxray;
  const SourceFile File("a.f90", std::string(Input));
  for (unsigned Line = 1; Line <= File.lineAt(Input.size()); ++Line) {
    const std::string_view Text = File.textOf(File.line(Line));
    if (const auto Access = accessIn(Text, Line))
      require(!Access->Name.empty());
    require(assigneeIn(Text, "f").size() <= Text.size() &&
            partsOfItem(Text).Base.size() <= Text.size());
    if (const auto Read = readFortranDirective(File, Line))
      for (const Clause &In : Read->Clauses)
        for (const WrittenItem &Item : In.Items) {
          require(Read->Where.contains(Item.Where.End - 1));
          for (const std::string_view Path : pathsIn(Item.Text))
            require(isName(rootOf(Path)));
        }
  }
  require(argumentIn(Input, "f", 1).size() <= Input.size());
  for (const FunctionOutline &Procedure : outlineFortran(File))
    for (const FunctionOutline::HostCode &Code : Procedure.HostCodes)
      require(Code.Where.Begin <= Code.Where.End &&
              Code.Where.End <= Input.size());
}
