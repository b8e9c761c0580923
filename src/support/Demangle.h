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
  return Name.substr(Name.rfind(':') + 1);
}

} // namespace ompxray
