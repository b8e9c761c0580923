#include "source/Macros.h"

#include "source/SourceFile.h"
#include "source/Tokens.h"

#include <set>

namespace ompxray {
namespace {

/// Also searches the headers that are included in quotes, and lie beside the
/// file or in the folder of the compilation.
bool definesMacro(const Place &Where, std::string_view Name,
                  std::set<std::string> &Searched) {
  const auto File =
      Searched.insert(Where.File).second ? SourceFile::of(Where) : std::nullopt;
  const Tokens All = File ? tokensOf(File->Text) : Tokens();
  const std::filesystem::path Folder =
      std::filesystem::path(Where.File).parent_path();
  for (std::size_t At = 0; At + 2 < All.size(); ++At) {
    const std::string_view Keyword = All[At] == "#" ? All[At + 1] : "",
                           Operand = All[At + 2];
    if (Keyword == "define" && Operand == Name)
      return true;
    if (Keyword != "include" || !Operand.starts_with('"'))
      continue;
    const std::filesystem::path Header = Operand.substr(1, Operand.size() - 2);
    for (const auto &Path : {Folder / Header, Header})
      if (definesMacro(
              {.File = Path.lexically_normal(), .Folder = Where.Folder}, Name,
              Searched))
        return true;
  }
  return false;
}

/// Whether the token is in a #define, an #if or the like.
bool isForPreprocessor(const SourceFile &File, std::string_view Token) {
  unsigned Line = File.lineAt(Token.data() - File.Text.data());
  while (Line > 1 && File.textOf(File.line(Line - 1)).ends_with('\\'))
    --Line;
  const Tokens Words = tokensOf(File.textOf(File.line(Line)));
  return Words.size() > 1 && Words[0] == "#" && Words[1] != "pragma";
}

/// A macro with parameters is never used without them, nor declared after a
/// type.
bool showsObject(const SourceFile &File, std::string_view Name) {
  const Tokens All = tokensOf(File.Text);
  for (std::size_t At = 1; At + 1 < All.size(); ++At) {
    if (All[At] != Name || isForPreprocessor(File, All[At]))
      continue;
    const std::string_view Before = All[At - 1];
    // The '>' that closes template arguments has no blank before it.
    const bool FollowsType =
        textOf(std::span(All).subspan(At - 1, 2)).find('\n') ==
            std::string_view::npos &&
        ((Before == ">" && At > 1 && All[At - 2].end() == Before.begin()) ||
         (isName(Before) && Before != "return" && Before != "else" &&
          Before != "do"));
    if (All[At + 1] != "(" || FollowsType)
      return true;
  }
  return false;
}

} // namespace

bool mayBeMacro(const WrittenAccess &Access, const Place &Where) {
  const std::string_view Root = rootOf(Access.Name);
  if (std::set<std::string> Searched; definesMacro(Where, Root, Searched))
    return true;
  const auto File = Access.IsCalled ? SourceFile::of(Where) : std::nullopt;
  return Access.IsCalled && !(File && showsObject(*File, Root));
}

} // namespace ompxray
