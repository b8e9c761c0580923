// Splits free-form Fortran into its statements and directives.
#pragma once

#include "offline/outline/Directive.h"
#include "source/Tokens.h"

namespace ompxray {

/// One statement or directive, whatever lines it takes.
struct FortranLine {
  /// Whether it starts with one of those keywords, and is no assignment.
  bool startsWith(std::initializer_list<std::string_view> Keywords) const;
  /// Whether it is `end do` or `enddo`, for "do".
  bool ends(std::string_view Construct) const;
  /// The index of the `=` or `=>` of an assignment; 0 for anything else.
  std::size_t assignmentAt() const;
  /// The index of the name that it gives a procedure or a program, or 0.
  std::size_t procedureNameAt() const;
  /// Whether it ends a procedure, a program or a module.
  bool endsUnit() const;

  Span Where;
  /// In lower case. Without comments, its label and a construct's name. Empty
  /// for a directive.
  Tokens Words;
  std::string_view Label, ConstructName;
  Directive Omp;
};

class FortranLines {
public:
  explicit FortranLines(const SourceFile &File);
  FortranLines(const FortranLines &) = delete;

  std::size_t offsetOf(std::string_view Word) const {
    return Word.data() - Lowercase.data();
  }
  /// As the user wrote it, on one line.
  std::string written(TokenSpan Words) const;

  std::vector<FortranLine> All;
  /// Of the lines that start with #if, #ifdef or #ifndef.
  std::vector<std::size_t> Conditionals;
  /// Of those that start with #include.
  std::vector<std::size_t> Includes;

private:
  /// Returns whether the statement goes on in the next line.
  bool addCode(Span Part, bool IsContinued);

  const SourceFile &File;
  /// All tokens are views of this.
  const std::string Lowercase;
};

} // namespace ompxray
