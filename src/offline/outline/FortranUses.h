// What the expressions of a Fortran statement read, write and call.
#pragma once

#include "offline/outline/FortranScope.h"
#include "offline/outline/Outline.h"

namespace ompxray {

class FortranUses {
public:
  /// Procedures are the names of those in the file.
  FortranUses(const FortranLines &Lines, const FortranScope &Scope,
              const std::set<std::string_view> &Procedures, Statement &Into)
      : Lines(Lines), Scope(Scope), Procedures(Procedures), Into(Into) {}

  /// Takes in expressions, or a list of them.
  void read(TokenSpan Words);
  void write(TokenSpan Variable);
  /// Takes in a statement that is no construct and no jump.
  void perform(const FortranLine &Line);
  /// Makes the statement an update, if it has the form of `if (y > x) x = y`.
  bool takesExtreme(TokenSpan Test, const FortranLine &Assignment);

private:
  void readSubscriptsOf(TokenSpan Path);
  void name(TokenSpan Path);
  void readPath(TokenSpan Path);
  void call(TokenSpan Path);
  void assign(TokenSpan Target, TokenSpan Value);

  const FortranLines &Lines;
  const FortranScope &Scope;
  const std::set<std::string_view> &Procedures;
  Statement &Into;
  bool IsInSubscript = false;
};

/// Whether it is an intrinsic that uses no element of its argument.
bool isInquiry(std::string_view Name);
/// Past the name at First, its subscripts and its components.
std::size_t endOfPath(TokenSpan All, std::size_t First);
/// What stands in the brackets that Path ends with.
TokenSpan argumentsOf(TokenSpan Path);
/// The operands of a list, between its commas.
std::vector<TokenSpan> operandsOf(TokenSpan List,
                                  std::string_view Separators = ",");

} // namespace ompxray
