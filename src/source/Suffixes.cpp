#include "source/Suffixes.h"

#include "support/Text.h"

#include <algorithm>
#include <array>

namespace ompxray {

FileKind kindOfFile(std::string_view Path) {
  using enum FileKind;
  static constexpr std::array<std::pair<FileKind, std::string_view>, 5> Table{
      {{Unit, "c cc cpp cxx c++ cu hip"},
       {Header, "h hh hp hpp hxx h++ cuh"},
       {Fragment, "inc inl ipp tpp tcc"},
       {FreeFormFortran, "f90 f95 f03 f08 f18"},
       {FixedFormFortran, "f for ftn fpp f77"}}};
  const std::size_t Dot = Path.rfind('.');
  if (Dot == std::string_view::npos)
    return NoSource;
  const std::string Suffix = lowercase(Path.substr(Dot + 1));
  for (const auto &[Kind, Suffixes] : Table)
    if (std::ranges::count(split(Suffixes, ' '), Suffix))
      return Kind;
  return NoSource;
}

} // namespace ompxray
