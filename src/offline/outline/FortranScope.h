// The names that a Fortran module or procedure declares, and their storage.
#pragma once

#include "offline/outline/FortranLines.h"

#include <map>
#include <set>

namespace ompxray {

class FortranScope {
public:
  struct Variable {
    std::string Storage;
    bool IsArray = false, IsPointer = false, IsTarget = false;
    /// A derived type, an allocatable or a text, which a kernel maps.
    bool IsAggregate = false;

    bool isScalar() const { return !IsArray && !IsPointer && !IsAggregate; }
  };

  /// Host may be null. Suffix marks the storage of a procedure's own variables.
  FortranScope(const FortranScope *Host, std::string Suffix)
      : Host(Host), Suffix(std::move(Suffix)) {}

  /// Returns false, and does nothing, if Line is an executable statement.
  bool declare(const FortranLine &Line);
  Variable &add(std::string_view Name);
  /// Takes in the variables of a module in the same file.
  void use(const FortranScope &Module);

  /// Null for a name that comes from another file, or has no declaration.
  const Variable *find(std::string_view Name) const;
  /// Of what Path names, as in "a", "a(1:n)" or "grid%cells(i)".
  std::string storageOf(TokenSpan Path) const;
  bool isModule() const { return Suffix.empty(); }
  bool seesOtherNames() const {
    return SeesOtherNames || (Host && Host->seesOtherNames());
  }

  const FortranScope *const Host;
  std::map<std::string, Variable, std::less<>> Variables;
  /// Those that it has from modules.
  std::set<std::string, std::less<>> Imported;
  /// Of all derived types that it sees. A component that is not here may be a
  /// pointer.
  std::set<std::string, std::less<>> PlainComponents;
  /// Its variables may share storage, as after `equivalence`.
  bool HasAliases = false;
  bool SeesOtherNames = false;

private:
  void declareEntities(const FortranLine &Line);
  bool isPlainComponent(std::string_view Name) const;

  std::string Suffix;
};

} // namespace ompxray
