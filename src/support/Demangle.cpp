#include "support/Demangle.h"

#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace ompxray {

namespace {

/// flang writes "_Q", then each scope as a capital tag and a lower-case name.
std::string demangleFortran(std::string_view Name) {
  if (Name == "_QQmain")
    return "main";
  std::string Module, Innermost;
  char Tag = 0;
  for (const char Letter : Name.substr(2)) {
    if (std::isupper(static_cast<unsigned char>(Letter))) {
      Tag = Letter;
      Innermost.clear();
    } else {
      (Tag == 'M' ? Module : Innermost) += Letter;
    }
  }
  return Module.empty() ? Innermost : Module + "::" + Innermost;
}

} // namespace

std::string demangle(const std::string &Name) {
  if (Name.starts_with("_Q"))
    return demangleFortran(Name);
  // gfortran's main program, and its "__module_MOD_name".
  if (Name == "MAIN__")
    return "main";
  if (const std::size_t Tag = Name.find("_MOD_");
      Name.starts_with("__") && Tag != std::string::npos)
    return Name.substr(2, Tag - 2) +
           "::" + Name.substr(Tag + std::string_view("_MOD_").size());
  // The demangler would also read a global named "i" as the type int.
  if (!Name.starts_with("_Z"))
    return Name;
  const std::unique_ptr<char, decltype(&std::free)> Plain(
      abi::__cxa_demangle(Name.c_str(), nullptr, nullptr, nullptr), std::free);
  return Plain ? Plain.get() : Name;
}

std::string shortFunctionName(std::string_view Demangled) {
  Demangled = Demangled.substr(0, Demangled.find(" [clone"));
  std::string Short;
  int Depth = 0;
  for (std::size_t At = 0; At < Demangled.size(); ++At) {
    const char Letter = Demangled[At];
    const std::string_view Rest = Demangled.substr(At);
    if (Depth == 0 && Short.ends_with("operator"))
      return Short.append(Rest.substr(0, Rest.find('(', 1)));
    if (Letter == '<' || Letter == '(') {
      if (Depth++ == 0 && Letter == '<')
        Short += "<...>";
    } else if (Letter == '>' || Letter == ')') {
      --Depth;
    } else if (Depth == 0 && Letter == ' ') {
      if (Rest.starts_with(" const") &&
          (Rest.size() == 6 || Rest.substr(6).starts_with("::")))
        At += 5;
      else
        Short.clear(); // What came before was the return type.
    } else if (Depth == 0 && (Letter != ':' || !Short.empty())) {
      Short += Letter;
    }
  }
  return Short.empty() ? std::string(Demangled) : Short;
}

} // namespace ompxray
