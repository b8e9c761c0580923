#include "offline/port/Insertions.h"

#include "explain/OpenAcc.h"
#include "source/Tokens.h"
#include "support/Text.h"

#include <fmt/format.h>

#include <regex>

namespace ompxray::port {
namespace {

std::string inWordsOf(const SourceFile &File, const std::string &Directive) {
  if (!File.IsOpenAcc)
    return "!$omp " + Directive;
  if (Directive == "end target data")
    return "!$acc end data";
  return inOpenAccWords("!$omp " + Directive);
}

/// Breaks a pragma between its clauses or items, so that it fits a screen.
std::string wrapped(std::string Rest, std::size_t Column,
                    std::string_view Indentation, std::string_view LineEnd) {
  constexpr std::size_t Width = 100, Hanging = 4;
  std::string Text;
  for (int Depth = Rest.starts_with(')'); Column + Rest.size() > Width;
       Column = Indentation.size() + Hanging) {
    std::size_t Break = 0;
    int DepthThere = 0;
    for (std::size_t At = 1; At < Rest.size(); ++At) {
      Depth += depthChangeOf(std::string_view(Rest).substr(At - 1, 1));
      if (Rest[At] != ' ' ||
          (Depth ? Depth > 1 || Rest[At - 1] != ',' : Rest[At - 1] != ')'))
        continue;
      if (Break && Column + At + 2 > Width)
        break;
      // A whole clause on the next line reads better.
      if (!Break || !Depth || DepthThere || At - Break > Width / 3)
        std::tie(Break, DepthThere) = std::pair(At, Depth);
    }
    if (!Break)
      break;
    Text += fmt::format("{} \\{}{}{:{}}", Rest.substr(0, Break), LineEnd,
                        Indentation, "", Hanging);
    Rest.erase(0, Break + 1);
    Depth = DepthThere;
  }
  return Text + Rest;
}

/// Whether most directives of the file start in its first column.
bool hasFlushDirectives(const SourceFile &File) {
  static const std::regex Sentinel(R"((#\s*pragma\s+|!\$)(omp|acc)\b)",
                                   std::regex::icase);
  int Balance = 0;
  for (unsigned Line = 1; Line <= File.lineAt(File.Text.size()); ++Line) {
    const std::size_t Indented = File.indentationOf(Line).size();
    const std::string_view Code = File.textOf(File.line(Line)).substr(Indented);
    if (std::regex_search(Code.begin(), Code.end(), Sentinel,
                          std::regex_constants::match_continuous) &&
        !File.indentationOf(Line + 1).empty())
      Balance += Indented ? -1 : 1;
  }
  return Balance > 0;
}

/// The blanks around an offset, on its line.
Span blanksAt(const SourceFile &File, std::size_t At) {
  return {File.Text.find_last_not_of(" \t", At - 1) + 1,
          std::min(File.Text.find_first_not_of(" \t", At), File.Text.size())};
}

} // namespace

void Insertions::insert(Spot Where, int Rank, std::string Directive) {
  Statements.try_emplace(Written(*Where.Beside), Where.Beside)
      .first->second.Directives[Where.IsAfter]
      .emplace(Rank, std::move(Directive));
}

Insertions::Change &Insertions::changeAt(const SourceFile &File, Span Old) {
  Change &Own = Changes[{File.Path, Old.Begin}];
  Own.End = std::max(Own.End, Old.End);
  return Own;
}

void Insertions::replace(const Step &Kernel, Span Old,
                         const std::string &Clauses) {
  const SourceFile &File = Program.fileOf(*Kernel.In->Function)->Source;
  const unsigned First = File.lineAt(Kernel.Of->Where.Begin);
  std::string Text = File.IsOpenAcc ? inOpenAccWords(Clauses) : Clauses;
  // The bracket lets the first clause go to the next line too.
  if (!File.IsFortran && !Old.size())
    Text =
        wrapped(")" + Text, Old.Begin - File.line(File.lineAt(Old.Begin)).Begin,
                File.indentationOf(First), File.lineEndOf(First))
            .substr(1);
  changeAt(File, Old).After += Text;
}

std::string Insertions::linesOf(const Around &Own, bool IsAfter,
                                std::string_view Indentation) const {
  const SourceFile &File = Program.fileOf(*Own.Beside->In->Function)->Source;
  const std::string_view LineEnd =
      File.lineEndOf(File.lineAt(Own.Beside->Of->Where.Begin));
  if (hasFlushDirectives(File))
    Indentation = "";
  std::string Text;
  for (const auto &[Rank, Directive] : Own.Directives[IsAfter]) {
    std::string Line = inWordsOf(File, Directive);
    // OpenACC's update fails for data that another caller has not mapped.
    if (File.IsOpenAcc && Directive.starts_with("target update") &&
        Places.instancesOf(*Own.Beside).size() > 1)
      Line += " if_present";
    Text += fmt::format("{}{}{}", Indentation,
                        File.IsFortran
                            ? Line
                            : wrapped("#pragma " + Line.substr(2),
                                      Indentation.size(), Indentation, LineEnd),
                        LineEnd);
  }
  return Text;
}

void Insertions::addBraces(const Around &Own, const SourceFile &File) {
  const std::size_t Begin = Places.openingAt({Own.Beside, false})->At,
                    End = Places.openingAt({Own.Beside, true})->At;
  const Span Gap = blanksAt(File, Begin);
  const unsigned Line = File.lineAt(Begin);
  const std::string_view LineEnd = File.lineEndOf(Line);
  const bool IsAlone = Gap.Begin == File.line(Line).Begin;
  const std::string Outer(File.indentationOf(
      IsAlone ? File.lineAt(Own.Beside->Parent->Of->Where.Begin) : Line));
  const std::string Inner = IsAlone
                                ? std::string(File.indentationOf(Line))
                                : Outer + (Outer.ends_with('\t') ? "\t" : "  ");
  const std::size_t Head = File.Text.find_last_not_of(" \t\r\n", Begin - 1) + 1;
  // A comment may stand between the head and the statement.
  const bool FollowsHead =
      !IsAlone || File.textOf(File.line(File.lineAt(Head - 1))).find("//") ==
                      std::string::npos;
  changeAt(File, {FollowsHead ? Head : Gap.Begin, Begin}).Before +=
      fmt::format("{}{{{}{}{}", FollowsHead ? " " : Outer, LineEnd,
                  linesOf(Own, false, Inner), Inner);
  changeAt(File, {End, End})
      .After.insert(0, fmt::format("{}{}{}}}", LineEnd,
                                   linesOf(Own, true, Inner), Outer));
}

void Insertions::write(const Around &Own) {
  const SourceFile &File = Program.fileOf(*Own.Beside->In->Function)->Source;
  // A kernel's directive may stand further left than its code.
  const Statement *Model = Own.Beside->Of;
  while (Model->What == Statement::Kind::Construct && !Model->Parts.empty() &&
         File.indentationOf(File.lineAt(Model->Where.Begin)).empty())
    Model = Model->Parts.data();
  const unsigned Line = File.lineAt(Model->Where.Begin);
  const std::string_view Indentation = File.indentationOf(Line),
                         LineEnd = File.lineEndOf(Line);
  for (const bool IsAfter : {false, true}) {
    if (Own.Directives[IsAfter].empty())
      continue;
    const auto [What, At] = *Places.openingAt({Own.Beside, IsAfter});
    if (What == Opening::Kind::InBraces)
      return addBraces(Own, File);
    const std::string Lines = linesOf(Own, IsAfter, Indentation);
    const bool Splits = What == Opening::Kind::InLine;
    Change &Made = changeAt(File, Splits ? blanksAt(File, At) : Span{At, At});
    (IsAfter ? Made.After : Made.Before) += Lines;
    if (Splits)
      Made.Around = {std::string(LineEnd), std::string(Indentation)};
  }
}

std::vector<unsigned> requirementsIn(const SourceFile &File) {
  std::vector<unsigned> Lines;
  constexpr std::size_t MaxRequirement = 200;
  static const std::regex Requirement(
      R"(\s*(#\s*pragma\s+|!\$)omp\s+requires\s+unified_shared_memory\s*)",
      std::regex::icase);
  for (unsigned Line = 1; Line <= File.lineAt(File.Text.size()); ++Line)
    if (const std::string_view Code = File.textOf(File.line(Line));
        Code.size() < MaxRequirement &&
        std::regex_match(Code.begin(), Code.end(), Requirement))
      Lines.push_back(Line);
  return Lines;
}

Patch Insertions::finish() {
  for (const auto &[Key, Own] : Statements)
    write(Own);
  for (const auto &[Path, File] : Program.Files)
    for (const SourceFile &Source = File->Source;
         const unsigned Line : requirementsIn(Source))
      changeAt(Source, {Source.line(Line).Begin, Source.line(Line + 1).Begin});
  std::vector<Edit> Edits;
  for (const auto &[Start, Made] : Changes) {
    const OutlinedFile &File = *Program.Files.at(Start.first);
    Edits.push_back(
        {Start.first, File.Source.positionOf(Start.second),
         File.Source.positionOf(Made.End),
         Made.Around.first + Made.After + Made.Before + Made.Around.second,
         File.Checksum});
  }
  Patch Whole;
  if (const std::string Refusal = Whole.admit(Edits); !Refusal.empty())
    throw std::runtime_error(Refusal);
  Whole.add(Edits);
  for (auto &[Path, File] : Whole.Files)
    File.wrapLines();
  return Whole;
}

} // namespace ompxray::port
