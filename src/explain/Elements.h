// Names an element of mapped data as the user would write it.
#pragma once

#include "explain/Diagnostic.h"
#include "findings/CheckContext.h"

namespace ompxray {

inline bool isFortran(const Allocation &Mapping) {
  return Mapping.CreatedAt && Mapping.CreatedAt->IsFortran;
}

/// "temp" for the mapping temp[1:n]; empty if it has no name.
inline std::string variableOf(const Allocation &Mapping) {
  return Mapping.Name ? Mapping.Name->Parts.Base : "";
}

/// As its clause names it.
inline std::string clauseNameOf(const Allocation &Mapping) {
  return Mapping.Name ? Mapping.Name->Name : "the data";
}

struct ElementName {
  /// "grid[3].flux", or only the variable if the types are not known.
  std::string Path;
  /// The same, or else with a position in bytes.
  std::string Phrase;
  /// As Diagnostic::InBinary.
  std::optional<BinaryName> InBinary;
};

/// Of the elements of a mapped section in C or C++; null if it is unknown.
const Type *elementTypeOf(CheckContext &Ctx, const Allocation &Mapping);

/// Target is a device address, and may lie outside the mapping.
ElementName nameElement(CheckContext &Ctx, const Allocation &Mapping,
                        AddressRange Target);

} // namespace ompxray
