#include "offline/analysis/Anchors.h"

#include "offline/outline/FortranDirective.h"
#include "source/Tokens.h"

namespace ompxray {
namespace {

/// Whether nothing but a semicolon and a comment follows on that line, and the
/// comment ends there.
bool endsLine(const SourceFile &File, std::size_t At) {
  const std::string_view Rest =
      File.textOf({At, std::max(At, File.line(File.lineAt(At)).End)});
  const std::string WithNextLine = std::string(Rest) + "\nnext";
  const Tokens Code = tokensOf(WithNextLine, File.IsFortran);
  return !Rest.ends_with('\\') &&
         (Code == Tokens{"next"} || Code == Tokens{";", "next"});
}

std::string_view codeOf(const SourceFile &File, unsigned Line) {
  return File.textOf(File.line(Line)).substr(File.indentationOf(Line).size());
}

/// The word after the # of a line for the preprocessor, or "".
std::string_view commandOf(const SourceFile &File, unsigned Line) {
  if (!codeOf(File, Line).starts_with('#'))
    return {};
  const Tokens Words = tokensOf(codeOf(File, Line));
  return Words.size() > 1 ? Words[1] : "";
}

/// The lines of the #if, #elif or #else that the start of a line depends on,
/// from the outermost inwards. Only those from First on count.
std::vector<unsigned> conditionsAt(const SourceFile &File, unsigned First,
                                   unsigned Line) {
  std::vector<unsigned> Open;
  for (unsigned Next = First; Next < Line; ++Next) {
    const std::string_view Command = commandOf(File, Next);
    if ((Command == "endif" || Command.starts_with("el")) && !Open.empty())
      Open.pop_back();
    if (Command.starts_with("if") || Command.starts_with("el"))
      Open.push_back(Next);
  }
  return Open;
}

/// Whether the line has no Fortran statement and no directive of its model.
bool isBetweenStatements(const SourceFile &File, unsigned Line) {
  const std::string_view Code = codeOf(File, Line);
  return Code.empty() || Code[0] == '#' ||
         (Code[0] == '!' && !Code.starts_with("!$ ") &&
          !hasSentinel(File, Line));
}

/// Whether a line between statements is more than a comment, as `!dir$` is.
bool speaksToCompiler(std::string_view Code) {
  constexpr std::size_t MaxSentinel = 6;
  return Code.starts_with('#') ||
         Code.substr(0, MaxSentinel).find('$') != std::string_view::npos;
}

/// The first line of all that belongs in front of a statement: its pragmas,
/// guards and conditions. 0 if other code shares that line.
unsigned firstLineOf(const Anchor &Where) {
  const SourceFile &File = Where.In.source();
  const std::size_t Begin = Where.beside().Where.Begin;
  unsigned Line = File.lineAt(Begin);
  if (File.line(Line).Begin + File.indentationOf(Line).size() != Begin)
    return 0;
  if (File.IsFortran) {
    for (unsigned Above = Line - 1; Above && isBetweenStatements(File, Above);
         --Above)
      if (speaksToCompiler(codeOf(File, Above)))
        Line = Above;
    return Line;
  }
  const Statement *Previous = Where.neighbour();
  const std::size_t End = std::max(Previous ? Previous->Where.End : 0,
                                   Where.Block->Where.Begin + 1);
  if (End > Begin)
    return 0;
  const Tokens Gap = tokensOf(File.textOf({End, Begin}));
  if (std::ranges::count(Gap, ";") == std::ssize(Gap))
    return Line;
  return endsLine(File, End) ? File.lineAt(End) + 1 : 0;
}

bool isJump(const Statement &Step) {
  using enum Statement::Kind;
  return std::ranges::count(std::array{Goto, Break, Continue, Return, Stop},
                            Step.What) != 0;
}

/// Moves an anchor past the other statements of its line. Empty if one of them
/// offloads, or no line can take a directive.
std::optional<Anchor> pastHostCodeOnLine(Anchor At) {
  const SourceFile &File = At.In.source();
  while (!At.In.unit().effectsOf(At.beside()).Offloads) {
    if (At.lineStart())
      return At;
    const Statement *Next = At.neighbour();
    if (!Next || Next->What == Statement::Kind::Label ||
        File.lineAt(At.IsAfter ? Next->Where.Begin : Next->Where.End) !=
            At.point().line())
      break;
    At.Index = Next - At.Block->Parts.data();
  }
  return std::nullopt;
}

} // namespace

const Statement *Anchor::neighbour() const {
  const std::size_t Other = IsAfter ? Index + 1 : Index - 1;
  return Other < Block->Parts.size() ? &Block->Parts[Other] : nullptr;
}

std::optional<std::size_t> Anchor::lineStart() const {
  const SourceFile &File = In.source();
  const Span Whole = beside().Where;
  const unsigned Top = File.lineAt(In.Function->Body.Where.Begin),
                 First = File.lineAt(Whole.Begin),
                 Last = File.lineAt(Whole.End);
  // It must be compiled whenever any part of the statement is.
  std::vector<unsigned> Wanted = conditionsAt(File, Top, First);
  Wanted.erase(std::ranges::mismatch(Wanted, conditionsAt(File, Top, Last)).in1,
               Wanted.end());
  const Statement *Other = neighbour();
  if (IsAfter ? !endsLine(File, Whole.End) || isJump(beside())
              : Other && Other->What == Statement::Kind::Label &&
                    !Other->Label.starts_with("exit "))
    return std::nullopt;
  const unsigned Limit = !IsAfter ? First
                         : Other
                             ? File.lineAt(Other->Where.Begin)
                             : File.lineAt(Block->Where.End) + File.IsFortran;
  for (unsigned Line = IsAfter ? Last + 1 : firstLineOf(*this);
       Line && Line <= std::max(Limit, IsAfter ? Last + 1 : 0); ++Line)
    if (conditionsAt(File, Top, Line) == Wanted)
      return File.line(Line).Begin;
  return std::nullopt;
}

std::vector<Anchor> anchorsAround(const SourcePoint &Where, Side Wanted) {
  std::vector<Anchor> Found;
  const Statement *Outer = nullptr;
  for (const Statement *Step : Where.statements()) {
    if (Outer && Outer->TakesDirectives)
      Found.push_back({Where, Outer,
                       static_cast<std::size_t>(Step - Outer->Parts.data()),
                       Wanted == Side::After});
    if (Step->isKernel() || Step->IsConcurrent ||
        (Step->What == Statement::Kind::Construct &&
         !Where.unit().effectsOf(*Step).Offloads))
      break;
    Outer = Step;
  }
  return Found;
}

std::optional<Anchor> anchorOfHostCode(const SourcePoint &Where, Side Wanted) {
  const auto Chain = Where.statements();
  std::optional<Anchor> Best;
  const Statement *Served = nullptr;
  for (const Anchor &Next : anchorsAround(Where, Wanted)) {
    const std::optional<Anchor> AtEdge = pastHostCodeOnLine(Next);
    if (!AtEdge)
      continue;
    // A loop lies between the two.
    if (Best && !Where.unit().effectsOf(*Served).RunsUnknownCode &&
        std::any_of(std::ranges::find(Chain, Served),
                    std::ranges::find(Chain, &Next.beside()),
                    [](const Statement *Step) {
                      return Step->What == Statement::Kind::Loop;
                    }))
      break;
    Best = AtEdge;
    Served = &Next.beside();
  }
  return Best;
}

std::optional<Anchor> anchorBeside(const SourcePoint &In, const Statement &Step,
                                   Side Wanted) {
  for (const Anchor &Next : anchorsAround(In.at(Step.Where.Begin), Wanted))
    // A for loop lies in a block of its own, with its first part.
    if (Next.beside().Where.Begin == Step.Where.Begin &&
        Next.beside().Where.End == Step.Where.End)
      return Next;
  return std::nullopt;
}

} // namespace ompxray
