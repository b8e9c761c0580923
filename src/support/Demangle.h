// Turns linker names into the names in the source.
#pragma once

#include <string>
#include <string_view>

namespace ompxray {

/// Takes C++ and flang names. Name itself when it is not mangled.
std::string demangle(const std::string &Name);

/// A demangled function without return type, parameters and template
/// arguments: "void ns::forall<F>(int, F)" gives "ns::forall<...>".
std::string shortFunctionName(std::string_view Demangled);

/// "heat" for Fortran's "physics::heat".
inline std::string withoutModule(const std::string &Name) {
  const std::size_t Colons = Name.substr(0, Name.find('(')).rfind("::");
  return Colons == std::string::npos ? Name : Name.substr(Colons + 2);
}

/// "solve" for "solve_", the linker's name of an external procedure.
inline std::string fortranProcedureOf(std::string Name) {
  if (Name.ends_with('_') && Name.find("::") == std::string::npos)
    Name.pop_back();
  return Name;
}

} // namespace ompxray
