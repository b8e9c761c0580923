#include "offline/fixes/FixBuilder.h"

#include "source/Tokens.h"
#include "support/Demangle.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

using Action = FixStep::Action;

/// The clause with only one item, and that map type.
std::string clauseWith(const Clause &Old, const std::string &Type,
                       const std::string &Item) {
  std::vector<std::string> Modifiers;
  for (const WrittenItem &Word : Old.Modifiers)
    if (&Word != Old.writtenMapType())
      Modifiers.push_back(Word.Text);
  if (Old.Name == "map")
    Modifiers.push_back(Type);
  return fmt::format("{}({}{}{})", Old.Name == "map" ? Old.Name : Type,
                     fmt::join(Modifiers, ", "), Modifiers.empty() ? "" : ": ",
                     Item);
}

/// A blank, or a new line where Fortran's 132 columns would not do.
std::string separatorAt(const SourcePoint &In, std::size_t At,
                        std::size_t Added) {
  constexpr std::size_t MaxColumns = 132;
  const SourceFile &File = In.source();
  const unsigned Line = File.lineAt(At);
  return File.IsFortran && File.line(Line).size() + Added >= MaxColumns
             ? fmt::format(" &{}{}!$omp ", File.lineEndOf(Line),
                           File.indentationOf(Line))
             : " ";
}

/// Whether nothing but a semicolon and a comment follows on that line, and the
/// comment ends there.
bool endsLine(const SourceFile &File, std::size_t At) {
  const std::string_view Rest =
      File.textOf({At, File.line(File.lineAt(At)).End});
  const std::string WithNextLine = std::string(Rest) + "\nnext";
  const Tokens Code = tokensOf(WithNextLine, File.IsFortran);
  return !Rest.ends_with('\\') &&
         (Code == Tokens{"next"} || Code == Tokens{";", "next"});
}

} // namespace

std::shared_ptr<const OutlinedFile> FixBuilder::open(const Place &Where) {
  const auto [File, Why] = Sources.open(Facts, Where);
  if (Result.Why == Obstacle::None)
    Result.File = Where.File;
  noteObstacle(Why);
  return File;
}

std::optional<SourcePoint> FixBuilder::pointAt(const Place &Where) {
  const auto File = Where.Line ? Sources.open(Facts, Where).File : nullptr;
  return File ? SourcePoint::of(File, Where) : std::nullopt;
}

std::optional<SourceDirective> FixBuilder::directiveAt(const Place &Where) {
  if (Where == Place{})
    return std::nullopt;
  const auto File = open(Where);
  if (!File)
    return std::nullopt;
  const auto Point = SourcePoint::of(File, Where);
  for (const SourceDirective &Found :
       Point ? Point->directives() : std::vector<SourceDirective>())
    if (Found.At.line() == Where.Line && !Found->IsInMacro)
      return Found;
  noteObstacle(File->FlagsAreGuessed &&
                       (!Point || Point->Function->HasConditionalCode)
                   ? Obstacle::NoCommand
               : Point ? Obstacle::InMacro
                       : Obstacle::NotInOutline);
  return std::nullopt;
}

std::optional<ClauseItem> FixBuilder::itemOf(const SourceDirective &In,
                                             const remedy::Mapping &Mapping) {
  if (Mapping.Item.empty() || !Mapping.IsFromClause)
    return std::nullopt;
  const std::string Base = partsOfItem(Mapping.Item).Base;
  const std::vector<ClauseItem> All =
      In->itemsOn(In->IsFortran ? withoutModule(Base) : Base);
  noteObstacle(Obstacle::OtherClause, All.size() > 1);
  return All.size() == 1 ? std::optional(All[0]) : std::nullopt;
}

std::vector<SourcePoint> FixBuilder::outlinedStack() {
  std::vector<SourcePoint> Found;
  for (const Place &Frame : Facts.Stack)
    if (auto At = pointAt(Frame))
      Found.push_back(std::move(*At));
  if (Found.empty())
    for (const Place &Frame : Facts.Stack)
      open(Frame);
  return Found;
}

void FixBuilder::edit(const SourcePoint &In, Span Part, std::string Text) {
  const SourceFile &File = In.source();
  noteObstacle(Obstacle::SharedTemplate, In.Function->IsSharedTemplate);
  noteObstacle(Obstacle::OtherClause, In.Function->ListsAllVariables);
  noteObstacle(Obstacle::NoCommand,
               In.File->FlagsAreGuessed && In.Function->HasConditionalCode);
  Result.Edits.push_back({File.Path, File.positionOf(Part.Begin),
                          File.positionOf(Part.End), std::move(Text),
                          In.File->Checksum});
}

void FixBuilder::step(Action What, const SourcePoint &Where, std::string Text,
                      std::string Old) {
  Result.Steps.push_back(
      {What, {Where.Name, Where.line()}, std::move(Text), std::move(Old)});
}

void FixBuilder::addClause(const SourceDirective &To, const std::string &Text) {
  const std::size_t End = To->Where.End;
  edit(To.At, {End, End}, separatorAt(To.At, End, Text.size()) + Text);
  step(Action::AddClause, To.At, Text);
}

void FixBuilder::removeItem(const SourceDirective &In, ClauseItem Old) {
  const WrittenItem *Item = &Old.Item;
  if (Old.In.IsOpaque)
    noteObstacle(Obstacle::InMacro);
  else if (Old.In.Items.size() == 1)
    edit(In.At, {Old.In.PreviousEnd, Old.In.Where.End}, "");
  else if (Item == &Old.In.Items.back())
    edit(In.At, {Item[-1].Where.End, Item->Where.End}, "");
  else
    edit(In.At, {Item->Where.Begin, Item[1].Where.Begin}, "");
}

void FixBuilder::change(const SourceDirective &In, ClauseItem Old,
                        const std::string &Type, const std::string &Text) {
  if (Old.In.IsOpaque)
    return noteObstacle(Obstacle::InMacro);
  const std::string OldType = In->mapTypeOf(Old.In),
                    New = clauseWith(Old.In, Type, Text);
  if (Type == OldType) {
    edit(In.At, Old.Item.Where, Text);
    return step(Action::Replace, In.At, Text, Old.Item.Text);
  }
  const WrittenItem *Written = Old.In.writtenMapType();
  if (Old.In.Items.size() > 1) {
    removeItem(In, Old);
    const std::size_t End = Old.In.Where.End;
    edit(In.At, {End, End}, separatorAt(In.At, End, New.size()) + New);
  } else if (Written && Text == Old.Item.Text) {
    edit(In.At, Written->Where, Type);
  } else {
    edit(In.At, Old.In.Where, New);
  }
  step(Action::Replace, In.At, New, clauseWith(Old.In, OldType, Old.Item.Text));
}

void FixBuilder::insertDirective(const SourcePoint &In,
                                 FunctionOutline::Anchor Where,
                                 const std::string &Text) {
  const SourceFile &File = In.source();
  const unsigned Line = File.lineAt(Where.At);
  const std::string Whole = (File.IsFortran ? "!$omp " : "#pragma omp ") + Text;
  step(Where.IsAfter ? Action::InsertAfter : Action::InsertBefore,
       In.at(Where.At), Whole);
  if (Where.IsAfter
          ? !endsLine(File, Where.At)
          : File.line(Line).Begin + File.indentationOf(Line).size() != Where.At)
    return noteObstacle(Obstacle::SharedLine);

  // As the statement is indented, unless the function's directives are not.
  unsigned Model = Line;
  if (const auto *Code = In.at(Where.At - Where.IsAfter).hostCode();
      Code && Where.IsAfter)
    Model = File.lineAt(Code->Where.Begin);
  if (const auto Others = In.directives();
      !Others.empty() && File.indentationOf(Others[0].At.line()).empty())
    Model = Others[0].At.line();
  const std::size_t At = File.line(Line + Where.IsAfter).Begin;
  edit(In, {At, At},
       fmt::format("{}{}{}", File.indentationOf(Model), Whole,
                   File.lineEndOf(Line)));
}

void FixBuilder::removeDirective(const SourceDirective &Old) {
  const SourceFile &File = Old.At.source();
  edit(Old.At,
       {File.line(Old.At.line()).Begin,
        File.line(File.lineAt(Old->InLastLine) + 1).Begin},
       "");
  step(Action::RemoveDirective, Old.At, {});
}

} // namespace ompxray
