#include "report/Suppressions.h"

#include "explain/EarlierReleases.h"
#include "support/Text.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <fnmatch.h>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace ompxray {
namespace {

constexpr std::string_view ValidForm =
    "a line is KIND or *, then any of variable=GLOB, function=GLOB, file=GLOB "
    "and line=NUMBER, with \"quotes\" around a glob that has spaces";

/// Stands for the variable of a finding that has none.
constexpr const char *Unnamed = "(unnamed)";

/// Brackets are literal: variables are full of them.
std::string toPattern(std::string_view Glob) {
  std::string Pattern;
  for (const char Letter : Glob) {
    if (Letter == '[' || Letter == '\\')
      Pattern += '\\';
    Pattern += Letter;
  }
  return Pattern;
}

/// Quoted. What a line cannot say, or JSON has replaced, becomes a wildcard.
std::string toGlob(std::string Name, bool IsVariable = false) {
  constexpr std::string_view Replacement = "\xEF\xBF\xBD";
  std::ranges::replace_if(
      Name,
      [](unsigned char Letter) {
        return Letter == '*' || std::iscntrl(Letter);
      },
      '?');
  for (std::size_t At = 0; (At = Name.find(Replacement)) != std::string::npos;)
    Name.replace(At, Replacement.size(), "*");
  return (std::ostringstream()
          << std::quoted(IsVariable ? withoutIndices(Name) : Name))
      .str();
}

bool fits(const std::string &Pattern, const std::string &Text) {
  return fnmatch(Pattern.c_str(), Text.c_str(), 0) == 0;
}

/// A pattern that names an element matches any, since only the first is shown.
bool fitsVariable(const std::string &Pattern, const std::string &Variable) {
  const std::string AnyElement = withoutIndices(Pattern);
  return fits(AnyElement, Variable) ||
         (Variable.empty() && Pattern == Unnamed) ||
         (Variable.ends_with(']') &&
          fits(AnyElement, Variable.substr(0, Variable.rfind('['))));
}

bool isLiteral(std::string_view Pattern) {
  return Pattern.find_first_of("*?\\") == std::string_view::npos;
}

/// What comes before any index, in a variable or in a pattern for one.
std::string stemOf(const std::string &Variable) {
  return Variable.substr(0, Variable.find_first_of("[(\\"));
}

} // namespace

std::vector<std::string> Suppressions::load(const std::filesystem::path &File) {
  std::ifstream Stream(File, std::ios::binary);
  std::string Text;
  std::array<char, 1 << 16> Chunk;
  while (Stream && Text.size() <= MaxFileSize)
    Text.append(Chunk.data(), Stream.read(Chunk.data(), Chunk.size()).gcount());
  std::vector<std::string> Problems;
  if (Text.size() > MaxFileSize)
    Problems = {fmt::format("it is larger than {} MiB", MaxFileSize >> 20)};
  else if (!Stream.eof())
    Problems = {fmt::format("cannot read it: {}", std::strerror(errno))};
  else
    Problems = parse(Text);
  for (std::string &Problem : Problems)
    Problem = fmt::format("suppressions file {}: {}", File.string(), Problem);
  return Problems;
}

std::vector<std::string> Suppressions::parse(std::string_view Text) {
  if (Text.find('\0') != std::string_view::npos)
    return {"it is UTF-16 or binary; save it as UTF-8 text"};
  if (Text.starts_with("\xEF\xBB\xBF"))
    Text.remove_prefix(3);

  constexpr std::size_t MaxProblems = 10;
  std::vector<std::string> Problems;
  unsigned Number = 0;
  for (const std::string_view Line : split(Text, lineEndOf(Text))) {
    ++Number;
    if (const auto Problem = parseLine(Line, Number);
        Problem && Problems.size() < MaxProblems)
      Problems.push_back(fmt::format("line {}: {}", Number, *Problem));
  }
  return Problems;
}

Suppressions Suppressions::defaults() {
  Suppressions BuiltIn;
  BuiltIn.parse(
#include "DefaultSuppressions.inc"
  );
  return BuiltIn;
}

std::optional<std::string> Suppressions::parseLine(std::string_view Line,
                                                   unsigned Number) {
  std::istringstream Words{std::string(Line)};
  std::string Kind;
  if (!(Words >> Kind) || Kind.starts_with('#'))
    return std::nullopt;
  Rule New{parseFindingKind(Kind)};
  if (!New.Kind && Kind != "*")
    return fmt::format("{}; {}", unknownKindMessage(Kind), ValidForm);
  for (std::string Field, Glob;
       !(Words >> std::ws).eof() && Words.peek() != '#';) {
    std::getline(Words, Field, '=');
    Field = lowercase(Field.substr(0, Field.find_last_not_of(" \t\r") + 1));
    std::string *Pattern = Field == "variable"   ? &New.Variable
                           : Field == "function" ? &New.Function
                           : Field == "file"     ? &New.File
                                                 : nullptr;
    if (Field == "line" && Words >> New.Line)
      continue;
    if (!Pattern || !(Words >> std::quoted(Glob)))
      return fmt::format("cannot read '{}'; {}", excerpt(Field), ValidForm);
    *Pattern = toPattern(Glob);
  }
  New.Origin =
      fmt::format("line {}: {}", Number,
                  excerpt(Line.substr(0, Line.find_last_not_of(" \t\r") + 1)));
  New.Number = Number;
  const std::string Stem = stemOf(New.Variable);
  if (isLiteral(Stem) && !Stem.empty())
    ByVariable.emplace(Stem + ' ' +
                           (isLiteral(New.Function) ? New.Function : ""),
                       Rules.size());
  else
    ByFunction.emplace(isLiteral(New.Function) ? New.Function : "",
                       Rules.size());
  Rules.push_back(std::move(New));
  return std::nullopt;
}

bool Suppressions::Rule::matches(const Diagnostic &Found) const {
  const auto FitsPlace = [this](const Place &Where) {
    return (!Line || Line == Where.Line) &&
           (fits(Function, Where.Function) ||
            fits(Function, formerFunctionOf(Where))) &&
           (fits(File, Where.File) || fits("*/" + File, Where.File));
  };
  // Where data was mapped or freed is history, not where the finding is.
  const auto FitsCaller = [&](const RelatedPlace &Other) {
    return std::string_view(Other.Role) == "called-from" &&
           FitsPlace(Other.Where);
  };
  const auto FitsNames = [this](FindingKind ItsKind,
                                const std::string &ItsVariable) {
    return Kind.value_or(ItsKind) == ItsKind &&
           fitsVariable(Variable, ItsVariable);
  };
  return (FitsNames(Found.Kind, Found.Variable) ||
          FitsNames(Found.Kind, Found.variableInBinary()) ||
          (Found.Formerly &&
           FitsNames(Found.Formerly->Kind, Found.Formerly->Variable))) &&
         (FitsPlace(Found.Location) ||
          std::ranges::any_of(Found.Related, FitsCaller));
}

bool Suppressions::matches(const Diagnostic &Found) {
  bool Any = false;
  const auto Try = [&](const auto &Index, const std::string &Name) {
    for (auto [Next, End] = Index.equal_range(Name); Next != End; ++Next)
      if (Rule &Entry = Rules[Next->second]; Entry.matches(Found))
        Any = Entry.WasUsed = true;
  };
  std::set<std::string> Functions{"", Found.Location.Function,
                                  formerFunctionOf(Found.Location)};
  for (const RelatedPlace &Other : Found.Related)
    Functions.insert({Other.Where.Function, formerFunctionOf(Other.Where)});
  for (const std::string &Function : Functions) {
    Try(ByFunction, Function);
    Try(ByVariable, stemOf(Found.Variable) + ' ' + Function);
    if (Found.InBinary)
      Try(ByVariable, stemOf(Found.InBinary->Variable) + ' ' + Function);
    if (Found.Formerly)
      Try(ByVariable, stemOf(Found.Formerly->Variable) + ' ' + Function);
  }
  return Any;
}

std::vector<std::string> Suppressions::unused() const {
  std::vector<std::string> Lines;
  for (const Rule &Entry : Rules)
    if (!Entry.WasUsed)
      Lines.push_back(Entry.Origin);
  return Lines;
}

std::set<unsigned> Suppressions::unusedLines() const {
  std::set<unsigned> Numbers;
  for (const Rule &Entry : Rules)
    if (!Entry.WasUsed)
      Numbers.insert(Entry.Number);
  return Numbers;
}

char Suppressions::lineEndOf(std::string_view Text) {
  return Text.find('\n') == std::string_view::npos &&
                 Text.find('\r') != std::string_view::npos
             ? '\r'
             : '\n';
}

std::string Suppressions::ruleFor(const Diagnostic &Found) {
  const Place &Where = placeToBlame(Found);
  const std::string &Name = Found.variableInBinary();
  const bool IsVague =
      Name.empty() || (Found.InBinary && Found.InBinary->IsVague);
  return fmt::format(
      "{} variable={} function={} file={}{}", nameOf(Found.Kind),
      toGlob(Name.empty() ? Unnamed : Name, true), toGlob(Where.Function),
      toGlob(withinWorkingFolder(Where.File)),
      IsVague && Where.Line ? fmt::format(" line={}", Where.Line) : "");
}

} // namespace ompxray
