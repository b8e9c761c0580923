// Nests the executable statements of a Fortran procedure.
#pragma once

#include "offline/outline/FortranUses.h"

namespace ompxray {

class FortranBody {
public:
  /// Statements are taken off the front of Rest.
  FortranBody(const FortranLines &Lines, std::span<const FortranLine> &Rest,
              FortranScope &Scope, const std::set<std::string_view> &Procedures)
      : Lines(Lines), Rest(Rest), Scope(Scope), Procedures(Procedures) {}

  /// Takes all up to the `contains` or the `end` of the procedure.
  Statement takeAll() { return takeBlock(); }

  /// Both are as in FunctionOutline.
  bool IsIrregular = false;
  std::vector<FunctionOutline::Definition> Definitions;

private:
  FortranUses usesOf(Statement &Into) const {
    return {Lines, Scope, Procedures, Into};
  }
  const FortranLine &take();
  bool isAtEndOfBlock() const;
  /// Takes the line that closes Whole, if it is the one expected.
  void close(Statement &Whole, std::string_view Construct);

  /// Up to the line that ends a block, or through the one with that label.
  Statement takeBlock(std::string_view LastLabel = {});
  void takeStatement(std::vector<Statement> &Into);
  Statement takeLoop(const FortranLine &First);
  Statement takeBranch(const FortranLine &First);
  Statement takeOther(const FortranLine &First, std::string_view Construct);
  Statement takeDirective(const FortranLine &First);
  Statement simple(const FortranLine &Line);

  const FortranLines &Lines;
  std::span<const FortranLine> &Rest;
  FortranScope &Scope;
  const std::set<std::string_view> &Procedures;
  const FortranLine *Last = nullptr;
  int Depth = 0;
};

} // namespace ompxray
