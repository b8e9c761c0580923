// Any source file can be searched for directives, and outlined as Fortran.
#include "Fuzz.h"
#include "fixes/Directive.h"
#include "fixes/Outline.h"
#include "fixes/Tokens.h"

static void fuzz(std::string_view Input) {
  using namespace ompxray;
  for (const char *Name : {"a.c", "a.f90"}) {
    const SourceFile File(Name, std::string(Input));
    for (unsigned Line = 1; Line <= File.lineAt(Input.size()); ++Line)
      if (const auto Read = readDirective(File, Line))
        for (const Clause &In : Read->Clauses)
          for (const WrittenItem &Item : In.Items) {
            require(Read->Where.contains(Item.Where.End - 1));
            for (const std::string_view Path : pathsIn(Item.Text))
              require(isName(rootOf(Path)));
          }
  }
  for (const FunctionOutline &Procedure :
       outlineFortran({"a.f90", std::string(Input)}))
    for (const FunctionOutline::Run &Run : Procedure.Runs)
      require(Run.Where.Begin <= Run.Where.End &&
              Run.Where.End <= Input.size());
}
