// Puts directives into the text of a program, with the line breaks and braces
// that they need. It is given OpenMP's words, and writes those of the file's
// model.
#pragma once

#include "offline/merge/Patch.h"
#include "offline/port/Spots.h"

namespace ompxray::port {

/// The lines that have only `requires unified_shared_memory`.
std::vector<unsigned> requirementsIn(const SourceFile &File);

class Insertions {
public:
  Insertions(const WholeProgram &Program, const Spots &Places)
      : Program(Program), Places(Places) {}

  /// Those at one spot stand in the order of their ranks.
  void insert(Spot Where, int Rank, std::string Directive);
  /// For a part of a kernel's directive.
  void replace(const Step &Kernel, Span Old, const std::string &Clauses);
  /// It also drops `requires unified_shared_memory`.
  Patch finish();

private:
  struct Around {
    const Step *Beside;
    /// Before it, and after it.
    std::array<std::multimap<int, std::string>, 2> Directives;
  };
  /// What follows one statement comes before what precedes the next.
  struct Change {
    std::size_t End = 0;
    std::string After, Before;
    /// What has to stand on both sides, if it splits a line.
    std::pair<std::string, std::string> Around;
  };

  void write(const Around &Own);
  std::string linesOf(const Around &Own, bool IsAfter,
                      std::string_view Indentation) const;
  void addBraces(const Around &Own, const SourceFile &File);
  Change &changeAt(const SourceFile &File, Span Old);

  const WholeProgram &Program;
  const Spots &Places;
  std::map<Written, Around> Statements;
  /// By their files and offsets.
  std::map<std::pair<std::string, std::size_t>, Change> Changes;
};

} // namespace ompxray::port
