// Splits C, C++ or Fortran text into tokens. All results are views into the
// text that was given.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ompxray {

using Tokens = std::vector<std::string_view>;
using TokenSpan = std::span<const std::string_view>;

/// Names, numbers and quoted texts are whole, as are "->" and "::". Any other
/// sign stands alone. Comments and C's line continuations are left out.
Tokens tokensOf(std::string_view Text, bool IsFortran = false);

bool isName(std::string_view Token);
/// 1 for an opening bracket, -1 for a closing one.
int depthChangeOf(std::string_view Token);

/// The index of the first token from First on that is outside all brackets
/// opened since, and is one of Separators or closes an earlier bracket. The
/// size of All if there is none.
std::size_t endOfOperand(TokenSpan All, std::size_t First,
                         std::string_view Separators = {});
/// The index of the bracket that the one at Closing closes; the size of All if
/// there is none.
std::size_t openingOf(TokenSpan All, std::size_t Closing);

/// All that lies from the first token to the last, with what is between them.
std::string_view textOf(TokenSpan Part);
/// The same with one blank in place of each gap, and so without comments.
std::string onOneLine(TokenSpan Part);

/// Equal for two spellings of an expression that differ only in blanks, in
/// `this->`, or for Fortran in letter case.
std::string normalized(std::string_view Text, bool IsFortran = false);

/// The variables that Text starts from, each with the members that follow it:
/// "s.rows" and "n" for "s.rows[n + 1].size".
Tokens pathsIn(std::string_view Text, bool IsFortran = false);
/// "s" for "s.rows".
inline std::string_view rootOf(std::string_view Path) {
  return tokensOf(Path).at(0);
}

} // namespace ompxray
