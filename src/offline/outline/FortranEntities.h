// What the names of a whole Fortran program mean, across its files and modules.
#pragma once

#include "offline/outline/FortranLines.h"
#include "offline/outline/Term.h"

#include <deque>
#include <map>

namespace ompxray {

struct FortranScoping;

/// A variable, a component, a derived type or a procedure.
struct FortranEntity {
  enum class Kind : std::uint8_t {
    Data,
    /// A constant, or what may share its storage with other names.
    Untracked,
    Namelist,
    Type,
    Procedure,
    /// A generic name, or a binding of a type.
    Generic,
  };

  /// Whether terms reach its elements through a pointer that it holds.
  bool hasDescriptor() const { return IsDeferred || (IsArray && !IsComponent); }

  std::string Name, Key;
  /// Where it is declared.
  const FortranScoping *In = nullptr;
  Kind What = Kind::Data;
  /// Of its derived type; for a type, of the one that it extends.
  std::string TypeName;
  /// Allocatable, or a pointer.
  bool IsDeferred = false, IsAllocatable = false;
  bool IsArray = false, IsComponent = false, IsDummy = false, IsSaved = false;
  bool IsDeclaredTarget = false;
  VariableOutline::Kind Shape = VariableOutline::Kind::Array;
  /// Empty if it follows its scope.
  std::optional<bool> IsPrivate;
  /// Of a type or a procedure.
  const FortranScoping *Inner = nullptr;
  /// What a generic name or a namelist stands for.
  std::vector<std::string> Specifics;
};

/// A module, a procedure or a type definition.
struct FortranScoping {
  struct Use {
    std::string Module;
    bool IsOnly = false;
    /// The local name, and that in the module.
    std::vector<std::pair<std::string, std::string>> Listed;
  };

  FortranEntity &add(std::string_view Name);

  std::string Key;
  FortranScoping *Host = nullptr;
  bool IsModule = false, IsType = false, IsPrivate = false, SavesAll = false;
  std::map<std::string, FortranEntity, std::less<>> Entities;
  std::vector<std::string> Dummies;
  std::vector<Use> Uses;
};

class FortranEntities {
public:
  using Names = std::map<std::string, const FortranEntity *, std::less<>>;

  /// Returns the scope of each procedure, by the offset of its first line.
  std::map<std::size_t, const FortranScoping *> read(const FortranLines &Lines);

  /// The rest is for after all files are read. Those that a scope declares or
  /// takes from modules, without its host's.
  const Names &namesIn(const FortranScoping &Scope) const;
  /// Null if the program does not declare it.
  const FortranEntity *find(const FortranScoping &In,
                            std::string_view Name) const;
  /// A component or a binding of that variable's type; null if it has none.
  const FortranEntity *memberOf(const FortranEntity &Data,
                                std::string_view Name) const;
  const std::deque<FortranScoping> &scopes() const { return Scopes; }

private:
  FortranScoping *open(const FortranLine &Line, FortranScoping *Host);

  std::deque<FortranScoping> Scopes;
  /// It has the external procedures.
  FortranScoping Global;
  std::map<std::string, FortranScoping *, std::less<>> Modules;
  mutable std::map<const FortranScoping *, Names> Visible;
};

} // namespace ompxray
