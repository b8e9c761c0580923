// Reduces the statements of one Fortran procedure to terms. Integers and bounds
// are left out, since a clause names a whole array without them.
#pragma once

#include "offline/outline/FortranEntities.h"
#include "offline/outline/Outline.h"

namespace ompxray {

class FortranTerms {
public:
  FortranTerms(const FortranEntities &Program, const FortranLines &Lines,
               const FortranScoping &Scope, FunctionOutline &Procedure)
      : Program(Program), Lines(Lines), Scope(Scope), Procedure(Procedure) {}

  /// Sets its Terms, and those of its parts.
  void addTo(Statement &Step);

  /// The size that terms give every array.
  static Term wholeSize() { return {Term::Kind::Size, "", 1}; }

private:
  /// A variable, with its subscripts and components.
  struct Designator {
    /// The address of its elements, or of its value.
    Term elements() const;

    Term Address;
    const FortranEntity *Last = nullptr;
    /// Address is that of its descriptor.
    bool IsDescriptor = false;
    /// It has no subscripts but colons.
    bool IsWhole = true;
    /// The rest, if it goes on with the name of a binding.
    TokenSpan Binding;
  };

  const FortranEntity *find(std::string_view Name) const;
  /// Empty unless all of Path is a variable, or a binding of one.
  std::optional<Designator> designate(TokenSpan Path);
  /// These add to Steps.
  void read(TokenSpan Words);
  void write(TokenSpan Path, bool SetsAll);
  void perform(const FortranLine &Line);
  void assign(TokenSpan Target, TokenSpan Given);
  void useNamelists(const FortranLine &Line);
  void allocate(TokenSpan List);
  void associate(TokenSpan List);
  void call(TokenSpan Path);
  Term callOf(const FortranEntity &Callee, std::vector<Term> First,
              TokenSpan List);
  Term argumentOf(TokenSpan Given, bool IsOwn);
  /// Whether assigning that to a whole allocatable may give it another shape.
  bool mayReshape(TokenSpan Target, TokenSpan Given) const;
  void addItems(const Directive &Omp);
  /// The tokens of a statement that lie in none of its parts, by their lines.
  std::vector<FortranLine> ownLinesOf(const Statement &Step) const;

  const FortranEntities &Program;
  const FortranLines &Lines;
  const FortranScoping &Scope;
  FunctionOutline &Procedure;
  std::vector<Term> Steps;
  /// The names of the associate constructs around, the innermost last.
  std::deque<FortranEntity> Associated;
  /// In a where or a forall construct.
  bool IsMasked = false;
};

} // namespace ompxray
