// Writes an expression in the names that a caller or a callee has for its
// parts.
#pragma once

#include "offline/analysis/SourcePoint.h"

#include <functional>

namespace ompxray {

class Renaming {
public:
  explicit Renaming(bool IsFortran) : IsFortran(IsFortran) {}
  /// From the call's arguments and object to the callee's parameters and
  /// members.
  Renaming(const Call &Made, const SourcePoint &Callee);

  void add(std::string_view From, std::string_view To);
  Renaming reversed() const;

  /// Empty if Keeps refuses a path that has no new name.
  std::optional<std::string>
  apply(const std::string &Text,
        const std::function<bool(std::string_view)> &Keeps) const;

private:
  bool IsFortran;
  /// One that ends in "." or "->" is the start of a path.
  std::vector<std::pair<std::string, std::string>> Pairs;
};

/// Text as the operand of any operator.
std::string asOperand(const std::string &Text, bool IsFortran = false);

} // namespace ompxray
