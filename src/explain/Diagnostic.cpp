#include "explain/Diagnostic.h"

#include <fmt/format.h>

namespace ompxray {

std::string withoutIndices(std::string_view Variable) {
  std::string Result;
  for (std::size_t At = 0; At < Variable.size(); ++At) {
    Result += Variable[At];
    if (Variable[At] != '[' && Variable[At] != '(')
      continue;
    const std::size_t End = Variable.find_first_not_of("-0123456789, ", At + 1);
    if (End > At + 1 && End < Variable.size() &&
        (Variable[End] == ']' || Variable[End] == ')')) {
      Result += '*';
      At = End - 1;
    }
  }
  return Result;
}

std::string identityOf(const Diagnostic &Found) {
  return fmt::format(
      "{} {} {} {} {}{}", nameOf(Found.Kind), nameOf(Found.Level),
      withoutIndices(Found.variableInBinary()), phraseOf(Found.Location),
      phraseOf(Found.Caller),
      Found.InBinary ? fmt::format(" {}:{}", phraseOf(Found.InBinary->Origin),
                                   Found.InBinary->Origin.Column)
                     : "");
}

std::string nameFromSource(const Diagnostic &Found) {
  const auto StemOf = [](const std::string &Name) {
    return Name.substr(0, Name.find_first_of("[("));
  };
  const std::string Shown = StemOf(Found.Variable);
  return Shown == StemOf(Found.variableInBinary()) ? "" : Shown;
}

} // namespace ompxray
