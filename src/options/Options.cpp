#include "options/Options.h"

#include "support/Text.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace ompxray {
namespace {

using Problem = std::optional<std::string>;

constexpr std::array Table{
#define OMPXRAY_OPTION(Type, Field, Name, Values, Default, Help)               \
  OptionInfo{Name, Values, Default, Help},
#include "options/Options.def"
};

Problem parse(std::string_view Text, Severity &Into) {
  Into = parseSeverity(Text).value_or(Into);
  return std::nullopt;
}

constexpr std::array AccessLevelNames{"off", "bounds", "all"};

Problem parse(std::string_view Text, AccessLevel &Into) {
  Into = static_cast<AccessLevel>(
      std::ranges::find(AccessLevelNames, lowercase(Text)) -
      AccessLevelNames.begin());
  return std::nullopt;
}

constexpr std::array ChoiceNames{"auto", "on", "off"};

Problem parse(std::string_view Text, Choice &Into) {
  Into = static_cast<Choice>(std::ranges::find(ChoiceNames, lowercase(Text)) -
                             ChoiceNames.begin());
  return std::nullopt;
}

Problem parse(std::string_view Text, bool &Into) {
  Into = lowercase(Text) == "on";
  return std::nullopt;
}

Problem parse(std::string_view Text, Options::ExitStatus &Into) {
  const auto Status = parseInteger(Text);
  if (!Status || *Status < 1 || *Status > 255)
    return fmt::format("'{}' is not a number from 1 to 255", excerpt(Text));
  Into = static_cast<int>(*Status);
  return std::nullopt;
}

Problem parse(std::string_view Text, Options::Path &Into) {
  Into = Text;
  return std::nullopt;
}

Problem parse(std::string_view Text, Options::KindSet &Into) {
  Options::KindSet Kinds;
  for (const std::string_view Name : split(Text, ',')) {
    if (const auto Kind = parseFindingKind(Name))
      Kinds.set(static_cast<std::size_t>(*Kind));
    else if (!Name.empty())
      return unknownKindMessage(Name);
  }
  Into = Kinds;
  return std::nullopt;
}

std::string spell(Severity Level) { return nameOf(Level); }

std::string spell(AccessLevel Level) {
  return AccessLevelNames[static_cast<std::size_t>(Level)];
}

std::string spell(Choice Chosen) {
  return ChoiceNames[static_cast<std::size_t>(Chosen)];
}

std::string spell(bool Switch) { return Switch ? "on" : "off"; }

std::string spell(Options::ExitStatus Status) { return std::to_string(Status); }

std::string spell(const Options::Path &File) {
  std::error_code Ignored;
  std::string Escaped;
  for (const char Letter : absolute(File, Ignored).string()) {
    if (Letter == ':' || Letter == '=' || Letter == '\\')
      Escaped += '\\';
    Escaped += Letter;
  }
  return Escaped;
}

std::string spell(const Options::KindSet &Kinds) {
  std::vector<const char *> Names;
  for (std::size_t Kind = 0; Kind < Kinds.size(); ++Kind)
    if (Kinds.test(Kind))
      Names.push_back(FindingKindNames[Kind]);
  return fmt::to_string(fmt::join(Names, ","));
}

template <class T>
Problem assign(std::string_view Name, std::string_view Values,
               std::string_view Text, T &Into) {
  const auto Choices = split(Values, '|');
  if (Choices.size() > 1 && !std::ranges::count(Choices, lowercase(Text)))
    return fmt::format("{}: '{}' is not one of {}", Name, excerpt(Text),
                       fmt::join(Choices, ", "));
  if (const Problem Refusal = parse(Text, Into))
    return fmt::format("{}: {}", Name, *Refusal);
  return std::nullopt;
}

/// The length of the commas, semicolons and blanks with which Rest starts, if
/// the name of an option and "=" come after them; or else 0.
std::size_t gapBeforeOption(std::string_view Rest) {
  std::size_t Gap = std::min(Rest.find_first_not_of(",; \t\r\n"), Rest.size());
  if (!Gap)
    return 0;
  Gap += Rest.substr(Gap).starts_with("--") ? 2 : 0;
  // A name that is only misspelt in this way gets refused, as it should.
  std::string Next = lowercase(Rest.substr(Gap, 32));
  std::ranges::replace(Next, '_', '-');
  const auto StartsNext = [&Next](const OptionInfo &Option) {
    return Next.starts_with(std::string(Option.Name) + "=");
  };
  return std::ranges::any_of(Table, StartsNext) ? Gap : 0;
}

std::vector<std::string> splitList(std::string_view List) {
  std::vector<std::string> Parts(1);
  for (std::size_t At = 0; At < List.size(); ++At) {
    const std::string_view Pair = List.substr(At, 2);
    if (Pair == "\\:" || Pair == "\\=" || Pair == "\\\\") {
      Parts.back() += List[++At];
    } else if (const std::size_t Gap =
                   List[At] == ':' ? 1 : gapBeforeOption(List.substr(At, 64))) {
      Parts.emplace_back();
      At += Gap - 1;
    } else {
      Parts.back() += List[At];
    }
  }
  std::erase(Parts, "");
  return Parts;
}

std::string unknownOptionMessage(std::string_view Name) {
  std::vector<const char *> Names;
  Names.reserve(Table.size());
  for (const OptionInfo &Option : Table)
    Names.push_back(Option.Name);
  return fmt::format("unknown option '{}'; the options are {}", excerpt(Name),
                     fmt::join(Names, ", "));
}

} // namespace

std::span<const OptionInfo> optionTable() { return Table; }

Options::Options() {
  for (const OptionInfo &Option : Table)
    set(Option.Name, Option.Default);
  Given.clear();
}

Problem Options::set(std::string_view Wanted, std::string_view Value) {
#define OMPXRAY_OPTION(Type, Field, Name, Values, Default, Help)               \
  if (lowercase(Wanted) == (Name))                                             \
    return noteGiven(Name, assign(Name, Values, Value, Field));
#include "options/Options.def"
  return unknownOptionMessage(Wanted);
}

Problem Options::noteGiven(const char *Name, Problem Refusal) {
  if (!Refusal)
    Given.insert(Name);
  return Refusal;
}

std::vector<std::string> Options::apply(std::string_view List) {
  std::vector<std::string> Problems;
  for (const std::string &Part : splitList(List)) {
    const std::size_t Equals = Part.find('=');
    if (Equals == std::string::npos)
      Problems.push_back(fmt::format("'{}' is not of the form name=value; "
                                     "write a colon in a path as \\:",
                                     excerpt(Part)));
    else if (auto Refusal =
                 set(Part.substr(0, Equals), Part.substr(Equals + 1)))
      Problems.push_back(std::move(*Refusal));
  }
  return Problems;
}

std::string Options::toList() const {
  std::vector<std::string> Parts;
#define OMPXRAY_OPTION(Type, Field, Name, Values, Default, Help)               \
  if (wasGiven(Name) || spell(Field) != (Default))                             \
    Parts.push_back(Name "=" + spell(Field));
#include "options/Options.def"
  return fmt::to_string(fmt::join(Parts, ":"));
}

bool swallowsOption(std::string_view Value) {
  for (std::size_t At = 0; At < Value.size(); ++At)
    if (gapBeforeOption(Value.substr(At, 64)))
      return true;
  return false;
}

Options optionsFromEnvironment() {
  Options Chosen;
  if (const char *List = secure_getenv(OptionsVariable))
    Chosen.apply(List);
  return Chosen;
}

} // namespace ompxray
