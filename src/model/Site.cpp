#include "model/Site.h"
#include "support/Text.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fmt/format.h>

namespace ompxray {

std::string phraseOf(const Place &Where) {
  if (!Where.File.empty())
    return Where.Line ? fmt::format("at {}:{}", Where.File, Where.Line)
                      : "in " + Where.File;
  if (Where.Function.empty())
    return "at an unknown place";
  return Where.Line
             ? fmt::format("at line {} of {}", Where.Line, Where.Function)
             : "in " + Where.Function;
}

std::string phraseWithFunction(const Place &Where) {
  return phraseOf(Where) + (Where.File.empty() || Where.Function.empty()
                                ? ""
                                : " in " + Where.Function);
}

std::string withinWorkingFolder(const std::string &File) {
  std::error_code Removed;
  const std::string Folder = std::filesystem::current_path(Removed) / "";
  return File.starts_with(Folder) ? File.substr(Folder.size()) : File;
}

bool isFortranFile(std::string_view Path) {
  constexpr std::array Suffixes{".f",   ".for", ".ftn", ".fpp", ".f77",
                                ".f90", ".f95", ".f03", ".f08", ".f18"};
  const std::string Lower = lowercase(Path);
  return std::ranges::any_of(Suffixes, [&Lower](const char *Suffix) {
    return Lower.ends_with(Suffix);
  });
}

bool isInHeader(const Place &Where) {
  const std::size_t Dot = Where.File.rfind('.');
  return Dot == std::string::npos || Where.File.substr(Dot) == ".cuh" ||
         (Where.File.substr(Dot).starts_with(".h") &&
          Where.File.substr(Dot) != ".hip");
}

namespace {

/// "p(i)%v" for Fortran's "p(i)%v(1:n(i))".
std::string withoutSubscripts(const std::string &Item) {
  std::size_t At = Item.size() - 1;
  for (int Depth = 1; Depth && At;) {
    --At;
    Depth += (Item[At] == ')') - (Item[At] == '(');
  }
  return Item.substr(0, At);
}

} // namespace

Variable::Variable(std::string Spelled, Place Declared)
    : Name(std::move(Spelled)), Declared(std::move(Declared)),
      Parts{.Root = Name.substr(0, Name.find_first_of("[.-%")),
            .Base = Name,
            .IsSubscripted = Name.ends_with(']')} {
  std::size_t Open = 0, Colon = 0;
  int Depth = 0;
  for (std::size_t At = 0; At < Name.size(); ++At) {
    const char Letter = Name[At];
    if (Letter == '[' && Depth++ == 0)
      Open = At;
    Depth -= Letter == ']';
    Parts.HasMember |=
        Depth == 0 && (Letter == '.' || Letter == '%' || Letter == '>');
    if (Letter == ':' && Depth == 1) {
      Colon = At;
      Parts.Base.resize(std::min(Parts.Base.size(), Open));
    }
  }
  if (Parts.IsSubscripted && Colon > Open) {
    Parts.Lower = Name.substr(Open + 1, Colon - Open - 1);
    Parts.Length = Name.substr(Colon + 1, Name.size() - Colon - 2);
  }
  if (const std::size_t First = Name.find('(');
      First && First < Name.find_first_of("[*")) {
    Parts.Root.resize(std::min(Parts.Root.size(), First));
    if (Name.ends_with(')'))
      Parts.Base = withoutSubscripts(Name);
  }
}

} // namespace ompxray
