#include "compiler/gcc/Written.h"

#include "compiler/gcc/Paths.h"

namespace ompxray::plugin {
namespace {

/// A line's number is its index.
const std::vector<std::string> &linesOf(const std::string &File) {
  static std::map<std::string, std::vector<std::string>> Known;
  const auto [Entry, IsNew] = Known.try_emplace(File, 1);
  std::ifstream Source(IsNew ? File : "");
  for (std::string Line; std::getline(Source, Line);)
    Entry->second.push_back(Line);
  return Entry->second;
}

/// Without blanks and a comment at its end, and in Fortran in lower case.
std::string codeOf(const std::string &Line) {
  std::string Code;
  for (const char Letter : Line)
    if (!ISSPACE(Letter))
      Code += isFortran() ? TOLOWER(Letter) : Letter;
  return Code.substr(0, isFortran() ? Code.find('!', 1) : Code.find("//"));
}

constexpr std::size_t SentinelSize = 5;

bool hasSentinel(const std::string &Code) {
  return isFortran()
             ? Code.size() >= SentinelSize &&
                   (Code.substr(1, 4) == "$omp" || Code.substr(1, 4) == "$acc")
             : Code.starts_with("#pragma");
}

/// Fixed form marks the later line, in its sixth column.
bool continues(const std::string &Earlier, const std::string &Later) {
  if (!isFortran())
    return codeOf(Earlier).ends_with('\\');
  return hasSentinel(codeOf(Earlier)) && hasSentinel(codeOf(Later)) &&
         (codeOf(Earlier).ends_with('&') ||
          (Later.size() > SentinelSize && Later[1] == '$' &&
           !ISSPACE(Later[SentinelSize]) && Later[SentinelSize] != '0'));
}

/// The parts of Text between the separators that stand outside brackets.
std::vector<std::string> splitOutside(const std::string &Text, char Separator) {
  std::vector<std::string> Parts(1);
  int Depth = 0;
  for (std::size_t Index = 0; Index < Text.size(); ++Index) {
    const char Letter = Text[Index];
    Depth +=
        (Letter == '(' || Letter == '[') - (Letter == ')' || Letter == ']');
    if (Letter == ':' && Text[Index + 1] == ':')
      Parts.back() += Text.substr(Index++, 2);
    else if (Letter == Separator && !Depth)
      Parts.emplace_back();
    else
      Parts.back() += Letter;
  }
  return Parts;
}

std::string pathOfItem(const std::string &Item) {
  std::string Path;
  int Depth = 0;
  for (const char Letter : Item) {
    const bool Opens = Letter == '(' || Letter == '[',
               Closes = Letter == ')' || Letter == ']';
    if (!Depth && (!Opens || !isFortran()))
      Path += Opens ? "[]" : std::string(1, Letter);
    Depth += Opens - Closes;
  }
  return Path.starts_with("this->")
             ? Path.substr(std::string_view("this->").size())
             : Path;
}

bool listsData(const std::string &Before) {
  for (const char *Clause :
       {"map",     "to",        "from",      "copy",   "copyin",
        "copyout", "create",    "present",   "delete", "host",
        "self",    "device",    "deviceptr", "attach", "detach",
        "private", "reduction", "_ptr",      "_addr",  "_resident"})
    if (Before.ends_with(Clause))
      return true;
  return false;
}

} // namespace

WrittenDirective::WrittenDirective(expanded_location Where)
    : FirstLine(Where.line) {
  const std::vector<std::string> &Lines = linesOf(Where.file ? Where.file : "");
  if (Where.line < 1 || Where.line >= std::ssize(Lines))
    return;
  int Line = Where.line;
  while (Line > 1 && continues(Lines[Line - 1], Lines[Line]))
    --Line;
  IsKnown = hasSentinel(codeOf(Lines[Line]));
  if (!IsKnown)
    return;
  FirstLine = Line;
  std::string Text;
  do {
    const bool IsMarked = isFortran() && Line > FirstLine &&
                          !codeOf(Lines[Line - 1]).ends_with('&');
    Text +=
        codeOf(Lines[Line]).substr(isFortran() ? SentinelSize + IsMarked : 0);
    ++Line;
  } while (Line < std::ssize(Lines) && continues(Lines[Line - 1], Lines[Line]));
  std::erase(Text, isFortran() ? '&' : '\\');
  readClauses(Text);
}

void WrittenDirective::readClauses(const std::string &Text) {
  // Each part is a name and its opening parenthesis, with what that holds.
  for (const std::string &Clause : splitOutside(Text, ')')) {
    const std::size_t Opening = Clause.find('(');
    if (Opening == std::string::npos || !listsData(Clause.substr(0, Opening)))
      continue;
    for (const std::string &Item : splitOutside(
             splitOutside(Clause.substr(Opening + 1), ':').back(), ','))
      ByPath.emplace(pathOfItem(Item), Item);
  }
}

std::string WrittenDirective::itemAt(const std::string &Path) const {
  // The section of a pointer can be given as the pointer, and the reverse.
  for (const bool IsExact : {true, false}) {
    std::set<std::string> Items;
    for (const auto &[Own, Item] : ByPath)
      if (IsExact ? Own == Path : bareNameOf(Own) == bareNameOf(Path))
        Items.insert(Item);
    if (!Items.empty())
      return Items.size() == 1 ? *Items.begin() : bareNameOf(Path);
  }
  return "";
}

} // namespace ompxray::plugin
