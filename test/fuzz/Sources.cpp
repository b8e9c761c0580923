// Any source file can be split into tokens, searched for names and directives,
// and outlined as Fortran.
#include "Fuzz.h"
#include "offline/analysis/Anchors.h"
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
  const auto Outlined = std::make_shared<OutlinedFile>(OutlinedFile{
      File, 0, std::make_shared<OutlinedUnit>(outlineFortran(File))});
  for (const FunctionOutline &Procedure : Outlined->Unit->Functions)
    Procedure.Body.forEach([&](const Statement &Step) {
      require(Step.Where.Begin <= Step.Where.End &&
              Step.Where.End <= Input.size());
      for (const Side Wanted : {Side::Before, Side::After})
        if (const auto At = anchorOfHostCode(
                {Outlined, &Procedure, Step.Where.Begin}, Wanted))
          require(At->lineStart() <= Input.size());
    });
}
