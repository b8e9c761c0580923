// The words and signs of a clause or an expression.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ompxray {

/// Names and numbers are whole, as are "->" and "::". Any other sign stands
/// alone. They are views into Text.
std::vector<std::string_view> tokensOf(std::string_view Text);

bool isName(std::string_view Token);
/// 1 for an opening bracket, -1 for a closing one.
int depthChangeOf(std::string_view Token);

/// Equal for two spellings of an expression that differ only in blanks, in
/// `this->`, or for Fortran in letter case.
std::string normalized(std::string_view Text, bool IsFortran = false);

/// The variables that Text starts from, each with the members that follow it:
/// "s.rows" and "n" for "s.rows[n + 1].size". They are views into Text.
std::vector<std::string_view> pathsIn(std::string_view Text);
/// "s" for "s.rows".
inline std::string_view rootOf(std::string_view Path) {
  return tokensOf(Path).at(0);
}

} // namespace ompxray
