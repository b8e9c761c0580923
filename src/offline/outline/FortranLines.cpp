#include "offline/outline/FortranLines.h"

#include "offline/outline/FortranDirective.h"
#include "support/Text.h"

#include <algorithm>
#include <array>

#include <utility>

namespace ompxray {

std::size_t FortranLine::assignmentAt() const {
  if (Words.empty() || !isName(Words[0]))
    return 0;
  for (std::size_t Next = 1; Next < Words.size(); ++Next) {
    if (Words[Next] == "=")
      return Next;
    if (Words[Next] == "(")
      Next = endOfOperand(Words, Next + 1);
    else if (Words[Next] == "%")
      ++Next;
    else
      break;
  }
  return 0;
}

bool FortranLine::startsWith(
    std::initializer_list<std::string_view> Keywords) const {
  return !Words.empty() && std::ranges::count(Keywords, Words[0]) &&
         !assignmentAt();
}

bool FortranLine::ends(std::string_view Construct) const {
  if (Words.empty() || !Words[0].starts_with("end") || assignmentAt())
    return false;
  return (Words[0] == "end" && Words.size() > 1
              ? Words[1]
              : Words[0].substr(3)) == Construct;
}

std::size_t FortranLine::procedureNameAt() const {
  const Tokens &All = Words;
  const auto Word = std::ranges::find_if(All, [](std::string_view Token) {
    return Token == "subroutine" || Token == "function" || Token == "program";
  });
  return All.end() - Word > 1 && isName(Word[1]) && All[0] != "end" &&
                 !assignmentAt()
             ? Word - All.begin() + 1
             : 0;
}

bool FortranLine::endsUnit() const {
  return std::ranges::any_of(std::array{"", "subroutine", "function", "program",
                                        "module", "submodule"},
                             [this](const char *Unit) { return ends(Unit); });
}

FortranLines::FortranLines(const SourceFile &File)
    : File(File), Lowercase(lowercase(File.Text)) {
  bool GoesOn = false;
  for (unsigned Line = 1; File.line(Line).Begin < File.Text.size(); ++Line) {
    const Span Code{File.line(Line).Begin + File.indentationOf(Line).size(),
                    File.line(Line).End};
    const std::string_view Text = File.textOf(Code);
    if (auto Omp = readFortranDirective(File, Line)) {
      Line = File.lineAt(Omp->InLastLine);
      All.push_back({.Where = Omp->Where, .Omp = std::move(*Omp)});
      GoesOn = false;
    } else if (Text.starts_with('#')) {
      const Tokens Words = tokensOf(Text);
      if (Words.size() > 1 && Words[1].starts_with("if"))
        Conditionals.push_back(Code.Begin);
      if (Words.size() > 1 && Words[1] == "include")
        Includes.push_back(Code.Begin);
    } else if (Text.starts_with("!$ ")) {
      GoesOn = addCode({Code.Begin + 2, Code.End}, GoesOn);
    } else if (!Text.empty() && Text[0] != '!') {
      GoesOn = addCode(Code, GoesOn);
    }
  }
  for (FortranLine &Next : All) {
    Tokens &Words = Next.Words;
    if (Words.size() > 1 && parseInteger(Words[0])) {
      Next.Label = Words[0];
      Words.erase(Words.begin());
    }
    if (Words.size() > 2 && Words[1] == ":") {
      Next.ConstructName = Words[0];
      Words.erase(Words.begin(), Words.begin() + 2);
    }
  }
}

bool FortranLines::addCode(Span Part, bool IsContinued) {
  const Tokens Words = tokensOf(
      std::string_view(Lowercase).substr(Part.Begin, Part.size()), true);
  for (const std::string_view Word : Words) {
    const std::size_t At = offsetOf(Word);
    if (Word == ";")
      IsContinued = false;
    if (Word == ";" || Word == "&")
      continue;
    if (!std::exchange(IsContinued, true) || All.empty())
      All.push_back({.Where = {At}});
    All.back().Words.push_back(Word);
    All.back().Where.End = At + Word.size();
  }
  // A quoted text can be continued too.
  return !Words.empty() && Words.back().ends_with('&');
}

std::string FortranLines::written(TokenSpan Words) const {
  Tokens Original;
  for (const std::string_view Word : Words)
    Original.push_back(
        std::string_view(File.Text).substr(offsetOf(Word), Word.size()));
  return Original.empty() ? "" : onOneLine(Original);
}

} // namespace ompxray
