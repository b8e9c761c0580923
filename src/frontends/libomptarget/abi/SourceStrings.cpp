#include "frontends/libomptarget/abi/SourceStrings.h"

#include "Layout.h"
#include "source/Suffixes.h"
#include "support/Demangle.h"
#include "support/Text.h"

#include <algorithm>
#include <array>
#include <regex>
#include <utility>

namespace ompxray {
namespace {

struct Fields {
  /// The first two fields; either may hold a semicolon of its own.
  std::string_view Text;
  unsigned Line = 0;
};

std::optional<Fields> splitFields(std::string_view Text) {
  const auto Parts = split(Text, ';');
  if (Parts.size() < 7 || !Parts[0].empty())
    return std::nullopt;
  const std::string_view Line = Parts[Parts.size() - 4];
  return Fields{Text.substr(1, Line.data() - Text.data() - 2),
                static_cast<unsigned>(parseInteger(Line).value_or(0))};
}

std::string known(std::string_view Field) {
  return Field == "unknown" ? "" : std::string(Field);
}

// The C expression s.f also looks like a Fortran file; its own file has a dot.
bool isFortranItem(std::string_view Text) {
  const auto Parts = split(Text, ';');
  return Parts.size() > 2 && isFortranFile(Parts[1]) &&
         Parts[2].find('.') == std::string_view::npos;
}

/// flang spells out the kinds in a subscript, as in "q(int(e,kind=8)+1_8)", and
/// writes ubound in terms of size and lbound.
std::string asWritten(const std::string &Item) {
  static const std::regex Kinds(
      R"(\bint\(((?:[^()]|\([^()]*\))*),kind=\d+\)|\b(\d+)_\d+\b)"),
      Inquiry(R"((,)dim=(\d+),kind=\d+)"),
      Upper(R"(\bsize(\([^()]*\))\+lbound\1-1\b)");
  if (Item.find('(') == std::string::npos)
    return Item;
  const std::string Plainer = std::regex_replace(
      std::regex_replace(std::regex_replace(Item, Inquiry, "$1$2"), Kinds,
                         "$1$2"),
      Upper, "ubound$1");
  return Plainer == Item ? Item : asWritten(Plainer);
}

} // namespace

Place parseLocation(std::string_view Text) {
  const auto Parts = splitFields(Text);
  if (!Parts)
    return {};
  const std::size_t Split = Parts->Text.rfind(';');
  const std::string_view File = Parts->Text.substr(0, Split);
  const std::string Function = known(Parts->Text.substr(Split + 1));
  // flang names no file here.
  if (File == "FIRModule")
    return {{}, Parts->Line, lowercase(demangle(Function))};
  if (isFortranFile(File))
    return {std::string(File), Parts->Line, lowercase(demangle(Function))};
  return {known(File), Parts->Line, shortFunctionName(Function)};
}

bool isFortranLocation(std::string_view Text) {
  const auto Parts = split(Text, ';');
  return Parts.size() > 2 &&
         (Parts[1] == "FIRModule" || isFortranFile(Parts[1]));
}

std::optional<Variable> parseItemName(std::string_view Text) {
  const auto Parts = splitFields(Text);
  if (!Parts)
    return std::nullopt;
  const std::size_t Split = Parts->Text.find(';');
  std::string Name = known(Parts->Text.substr(0, Split));
  std::string File = known(Parts->Text.substr(Split + 1));
  if (isFortranItem(Text))
    File = std::exchange(Name, asWritten(File));
  else if (isFortranFile(File))
    Name = asWritten(Name);
  if (Name.empty())
    return std::nullopt;
  Variable Named{std::move(Name), {std::move(File), Parts->Line, {}}};
  Named.IsOnlyPrivate =
      Text.ends_with(std::string(";") + layout::PrivateItemMark + ";");
  return Named;
}

std::string fortranFileIn(std::string_view ItemName) {
  // flang 23 has the fields in clang's order.
  const auto Parts = split(ItemName, ';');
  const std::size_t File = isFortranItem(ItemName) ? 1 : 2;
  return Parts.size() > File && isFortranFile(Parts[File])
             ? std::string(Parts[File])
             : "";
}

std::string outermostObject(std::string_view Member) {
  return std::string(Member.substr(
      0, std::min(Member.find_first_of(".%"), Member.find("->"))));
}

} // namespace ompxray
