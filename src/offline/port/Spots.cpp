#include "offline/port/Spots.h"

#include "offline/analysis/Anchors.h"
#include "source/Tokens.h"

namespace ompxray::port {
namespace {

using StatementKind = Statement::Kind;

constexpr std::string_view Blanks = " \t\r\n";

/// Past the semicolon, which a statement's span may lack.
std::size_t endOf(const SourceFile &File, const Statement &Whole) {
  const std::size_t Next = File.Text.find_first_not_of(Blanks, Whole.Where.End);
  return Next != std::string::npos && File.Text[Next] == ';' &&
                 File.Text[Whole.Where.End - 1] != ';'
             ? Next + 1
             : Whole.Where.End;
}

bool startsItsLine(const SourceFile &File, std::size_t At) {
  const unsigned Line = File.lineAt(At);
  return File.line(Line).Begin + File.indentationOf(Line).size() == At;
}

/// Whether it is all of a branch or of a loop's body, and no macro hides that.
bool canGetBraces(const SourceFile &File, const Statement &Outer,
                  const Statement &Part) {
  if ((Outer.What != StatementKind::Branch &&
       Outer.What != StatementKind::Loop) ||
      Part.Where.Begin <= Outer.Where.Begin || Part.TakesDirectives)
    return false;
  const Tokens Before =
      tokensOf(File.textOf({Outer.Where.Begin, Part.Where.Begin}));
  const std::string_view Whole =
      File.textOf({Outer.Where.Begin, endOf(File, Part)});
  return !Before.empty() &&
         (Before[0] == "if" || Before[0] == "for" || Before[0] == "while") &&
         (Before.back() == ")" || Before.back() == "else") &&
         (Whole.ends_with(';') || Whole.ends_with('}')) &&
         !std::ranges::count(Before, "#");
}

} // namespace

bool isInHostConstruct(const Step &Run) {
  for (const Step *Outer = Run.Parent; Outer->Of; Outer = Outer->Parent)
    if (Outer->Of->What == StatementKind::Construct && !Outer->Of->isTarget() &&
        !Outer->Kernel)
      return true;
  return false;
}

Spots::Spots(const WholeProgram &Program, const flow::Flow &Run)
    : Program(Program) {
  collect(Run.Whole);
}

void Spots::collect(const Step &Run) {
  if (Run.Of)
    Instances[Written(Run)].push_back(&Run);
  for (const auto &Part : Run.Parts)
    collect(*Part);
}

const Step &Spots::withItsStart(const Step &Run) {
  const Step &Outer = *Run.Parent;
  return Outer.In == Run.In && Run.Of->What == StatementKind::Loop &&
                 !Outer.Of->TakesDirectives &&
                 Outer.Of->Where.Begin == Run.Of->Where.Begin
             ? Outer
             : Run;
}

std::optional<Opening> Spots::openingInText(Spot Where) const {
  const Step &Own = *Where.Beside;
  const auto File = Program.fileOf(*Own.In->Function);
  if (!File || Own.isBody() || !Own.Of->Where.size() ||
      !Program.heedsDirectives(*Own.In->Unit))
    return std::nullopt;
  const SourceFile &Source = File->Source;
  const Statement &Outer = *Own.Parent->Of, &Part = *Own.Of;
  const std::size_t Edge =
      Where.IsAfter ? endOf(Source, Part) : Part.Where.Begin;
  if (!Outer.TakesDirectives)
    return !Source.IsFortran && canGetBraces(Source, Outer, Part)
               ? std::optional(Opening{Opening::Kind::InBraces, Edge})
               : std::nullopt;
  const Anchor Beside{{File, Own.In->Function, Part.Where.Begin},
                      &Outer,
                      static_cast<std::size_t>(&Part - Outer.Parts.data()),
                      Where.IsAfter};
  const Statement *Other = Beside.neighbour();
  // One macro makes them both.
  if (Other && Other->Where.Begin == Part.Where.Begin && Other->Where.size())
    return std::nullopt;
  if (const auto At = Beside.lineStart())
    return Opening{Opening::Kind::BetweenLines, *At};
  const bool SharesLine =
      Where.IsAfter
          ? Source.Text[Edge - 1] == ';' || Source.Text[Edge - 1] == '}'
          : !startsItsLine(Source, Edge) &&
                (!Other || Other->What != StatementKind::Label);
  return SharesLine && !Source.IsFortran
             ? std::optional(Opening{Opening::Kind::InLine, Edge})
             : std::nullopt;
}

std::optional<Opening> Spots::openingAt(Spot Where) const {
  const auto [Entry, IsNew] = Known.try_emplace(Where.written());
  if (IsNew &&
      std::ranges::none_of(instancesOf(*Where.Beside), [](const Step *Run) {
        return Run->Parent->Kernel || isInHostConstruct(*Run);
      }))
    Entry->second = openingInText(Where);
  return Entry->second;
}

bool Spots::takesClauses(const Step &Kernel) const {
  return Program.fileOf(*Kernel.In->Function) && !Kernel.Of->Omp.IsInMacro &&
         !isInHostConstruct(Kernel);
}

} // namespace ompxray::port
