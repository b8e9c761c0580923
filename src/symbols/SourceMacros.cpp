#include "symbols/SourceMacros.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace ompxray {
namespace {

using Words = std::vector<std::string>;

/// Splits lines into names, quoted texts and single signs, less comments. A
/// line that ends in a backslash goes on in the next.
std::vector<Words> wordsOfLines(const std::vector<std::string> &Lines) {
  std::vector<Words> All(1);
  bool IsInComment = false;
  for (const std::string_view Line : Lines) {
    for (std::size_t At = 0, End = 0; At < Line.size(); At = End) {
      const std::string_view Two = Line.substr(At, 2);
      End = At + 1;
      if (Two == (IsInComment ? "*/" : "/*")) {
        IsInComment = !IsInComment;
        ++End;
        continue;
      }
      if (IsInComment || Line[At] == ' ' || Line[At] == '\\')
        continue;
      if (Two == "//")
        break;
      if (Line[At] == '"')
        End = std::min(Line.find('"', End), Line.size() - 1) + 1;
      while (isNameLetter(Line[At]) && End < Line.size() &&
             isNameLetter(Line[End]))
        ++End;
      // The '>' that closes template arguments has no blank before it.
      const bool IsComparison = Line[At] == '>' && (!At || Line[At - 1] == ' ');
      All.back().emplace_back(IsComparison ? " >" : Line.substr(At, End - At));
    }
    if (!Line.ends_with('\\'))
      All.emplace_back();
  }
  return All;
}

std::vector<Words> wordsOfFile(Place File) {
  File.Line = 1;
  return wordsOfLines(sourceLinesFrom(File, ~0U));
}

bool isDirective(const Words &Line, std::string_view Keyword) {
  return Line.size() > 2 && Line[0] == "#" && Line[1] == Keyword;
}

/// Also searches the headers that are included in quotes, and lie beside the
/// file or in the folder of the compilation.
bool definesMacro(const Place &File, std::string_view Name,
                  std::set<std::string> &Searched) {
  if (!Searched.insert(File.File).second)
    return false;
  const std::filesystem::path Folder =
      std::filesystem::path(File.File).parent_path();
  return std::ranges::any_of(wordsOfFile(File), [&](const Words &Line) {
    if (!isDirective(Line, "include") || !Line[2].starts_with('"'))
      return isDirective(Line, "define") && Line[2] == Name;
    const std::filesystem::path Header = Line[2].substr(1, Line[2].size() - 2);
    return std::ranges::any_of(
        std::array{Folder / Header, Header}, [&](const auto &Path) {
          return definesMacro(
              {.File = Path.lexically_normal(), .Folder = File.Folder}, Name,
              Searched);
        });
  });
}

/// A macro with parameters is never used without them, nor declared after a
/// type.
bool showsObject(const Words &Line, std::string_view Name) {
  if (!Line.empty() && Line[0] == "#" && !isDirective(Line, "pragma"))
    return false;
  for (std::size_t At = 0; At + 1 < Line.size(); ++At) {
    const std::string_view Before = At ? std::string_view(Line[At - 1]) : " ";
    const bool FollowsType =
        Before == ">" || (isNameLetter(Before[0]) && Before != "return" &&
                          Before != "else" && Before != "do");
    if (Line[At] == Name && (Line[At + 1] != "(" || FollowsType))
      return true;
  }
  return false;
}

} // namespace

bool mayBeMacro(const WrittenAccess &Access, const Place &Where) {
  const std::string Root =
      Access.Name.substr(0, Access.Name.find_first_of(".-"));
  std::set<std::string> Searched;
  return definesMacro(Where, Root, Searched) ||
         (Access.IsCalled &&
          std::ranges::none_of(wordsOfFile(Where), [&Root](const Words &Line) {
            return showsObject(Line, Root);
          }));
}

} // namespace ompxray
