#include "fixes/FixBuilder.h"

#include "fixes/Tokens.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "symbols/KernelNames.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

using Action = FixStep::Action;

bool isFixedForm(const SourceFile &File) {
  const std::string Suffix =
      lowercase(std::filesystem::path(File.Path).extension().string());
  return Suffix == ".f" || Suffix == ".for" || Suffix == ".ftn" ||
         Suffix == ".fpp" || Suffix == ".f77";
}

/// The clause with only one item, and that map type.
std::string clauseWith(const Clause &Old, const std::string &Type,
                       const std::string &Item) {
  std::vector<std::string> Modifiers;
  for (const WrittenItem &Word : Old.Modifiers)
    if (&Word != Directive::writtenMapTypeOf(Old))
      Modifiers.push_back(Word.Text);
  if (Old.Name == "map")
    Modifiers.push_back(Type);
  return fmt::format("{}({}{}{})", Old.Name == "map" ? Old.Name : Type,
                     fmt::join(Modifiers, ", "), Modifiers.empty() ? "" : ": ",
                     Item);
}

/// A blank, or a new line where Fortran's 132 columns would not do.
std::string separatorAt(const Spot &In, std::size_t At, std::size_t Added) {
  constexpr std::size_t MaxColumns = 132;
  const SourceFile &File = In.source();
  const unsigned Line = File.lineAt(At);
  return File.IsFortran && File.line(Line).size() + Added >= MaxColumns
             ? fmt::format(" &{}{}!$omp ", File.lineEndOf(Line),
                           File.indentationOf(Line))
             : " ";
}

/// Whether nothing but a semicolon and a comment follows on that line.
bool endsLine(const SourceFile &File, std::size_t At) {
  const std::string Rest =
      normalized(File.textOf({At, File.line(File.lineAt(At)).End}));
  const std::string_view Comment =
      std::string_view(Rest).substr(Rest.starts_with(';'));
  return !Comment.ends_with('\\') &&
         (Comment.empty() || Comment.starts_with(File.IsFortran ? "!" : "//") ||
          (Comment.starts_with("/*") &&
           Comment.find("*/") == Comment.size() - 2));
}

} // namespace

std::optional<SourceDirective> FixBuilder::directiveAt(const Site *Where) {
  if (!Where || Where->Kind == Operation::ApiCall)
    return std::nullopt;
  const Place Located = Ctx.Program.locate(*Where);
  auto At = spotOf(Ctx.Program, Located, Where->ReturnAddress);
  auto Read = At && !At->File->IsNewer && !isFixedForm(At->source())
                  ? readDirective(At->source(), Located.Line)
                  : std::nullopt;
  if (!Read || Read->Clauses[0].Name != "target") {
    doubt(!At                         ? Obstacle::NoSource
          : At->File->IsNewer         ? Obstacle::SourceIsNewer
          : isFixedForm(At->source()) ? Obstacle::FixedForm
                                      : Obstacle::InMacro);
    return std::nullopt;
  }
  // Without an outline, any template or header may have other callers.
  if (!At->Function) {
    const std::vector<Place> Calls = Ctx.Program.callsAt(Where->ReturnAddress);
    doubt(Obstacle::SharedTemplate,
          isInHeader(Located) ||
              parseKernelName(Where->Kernel).Function.find('<') !=
                  std::string::npos ||
              (!Calls.empty() &&
               Calls[0].Function.find('<') != std::string::npos));
  }
  At->At = Read->Where.Begin;
  return SourceDirective{std::move(*Read), std::move(*At)};
}

std::optional<ClauseItem> FixBuilder::itemOf(const SourceDirective &In,
                                             const Allocation &Mapping) {
  if (!Mapping.Name || Mapping.From != Origin::Clause)
    return std::nullopt;
  const std::string &Base = Mapping.Name->Parts.Base;
  const std::vector<ClauseItem> All =
      In.itemsOn(In.IsFortran ? withoutModule(Base) : Base);
  doubt(Obstacle::OtherClause, All.size() > 1);
  return All.size() == 1 ? std::optional(All[0]) : std::nullopt;
}

std::vector<Spot> FixBuilder::outlinedStack(Address Code) {
  std::vector<Spot> Found;
  bool IsNewer = false;
  for (const Place &Frame : Stack)
    if (auto At = spotOf(Ctx.Program, Frame, Code)) {
      IsNewer |= At->File->IsNewer;
      if (At->Function && !isFixedForm(At->source()))
        Found.push_back(std::move(*At));
    }
  doubt(IsNewer ? Obstacle::SourceIsNewer : Obstacle::NotRebuilt,
        Found.empty());
  return Found;
}

void FixBuilder::edit(const Spot &In, Span Part, std::string Text) {
  const SourceFile &File = In.source();
  doubt(Obstacle::SharedTemplate, In.Function && In.Function->IsSharedTemplate);
  doubt(Obstacle::OtherClause, In.Function && In.Function->ListsAllVariables);
  Result.Edits.push_back({File.Path, File.positionOf(Part.Begin),
                          File.positionOf(Part.End), std::move(Text),
                          File.Checksum});
}

void FixBuilder::step(Action What, const Spot &Where, std::string Text,
                      std::string Old) {
  Result.Steps.push_back(
      {What, {Where.Name, Where.line()}, std::move(Text), std::move(Old)});
}

void FixBuilder::addClause(const SourceDirective &To, const std::string &Text) {
  const std::size_t End = To.Where.End;
  edit(To.At, {End, End}, separatorAt(To.At, End, Text.size()) + Text);
  step(Action::AddClause, To.At, Text);
}

void FixBuilder::removeItem(const SourceDirective &In, ClauseItem Old) {
  const WrittenItem *Item = &Old.Item;
  if (Old.In.Items.size() == 1)
    edit(In.At, {(&Old.In)[-1].Where.End, Old.In.Where.End}, "");
  else if (Item == &Old.In.Items.back())
    edit(In.At, {Item[-1].Where.End, Item->Where.End}, "");
  else
    edit(In.At, {Item->Where.Begin, Item[1].Where.Begin}, "");
}

void FixBuilder::change(const SourceDirective &In, ClauseItem Old,
                        const std::string &Type, const std::string &Text) {
  const std::string OldType = In.mapTypeOf(Old.In),
                    New = clauseWith(Old.In, Type, Text);
  if (Type == OldType) {
    edit(In.At, Old.Item.Where, Text);
    return step(Action::Replace, In.At, Text, Old.Item.Text);
  }
  const WrittenItem *Written = Directive::writtenMapTypeOf(Old.In);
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

void FixBuilder::insertDirective(const Spot &In, FunctionOutline::Anchor Where,
                                 const std::string &Text) {
  const SourceFile &File = In.source();
  const unsigned Line = File.lineAt(Where.At);
  const std::string Whole = (File.IsFortran ? "!$omp " : "#pragma omp ") + Text;
  step(Where.IsAfter ? Action::InsertAfter : Action::InsertBefore,
       In.at(Where.At), Whole);
  if (Where.IsAfter
          ? !endsLine(File, Where.At)
          : File.line(Line).Begin + File.indentationOf(Line).size() != Where.At)
    return doubt(Obstacle::SharedLine);

  // As the statement is indented, unless the function's directives are not.
  unsigned Model = Line;
  if (const auto *Run = In.at(Where.At - Where.IsAfter).run();
      Run && Where.IsAfter)
    Model = File.lineAt(Run->Where.Begin);
  if (const auto Others = In.directives();
      !Others.empty() && File.indentationOf(Others[0].first.line()).empty())
    Model = Others[0].first.line();
  const std::size_t At = File.line(Line + Where.IsAfter).Begin;
  edit(In, {At, At},
       fmt::format("{}{}{}", File.indentationOf(Model), Whole,
                   File.lineEndOf(Line)));
}

void FixBuilder::removeDirective(const SourceDirective &Old) {
  const SourceFile &File = Old.At.source();
  edit(Old.At,
       {File.line(Old.At.line()).Begin, File.line(Old.LastLine + 1).Begin}, "");
  step(Action::RemoveDirective, Old.At, {});
}

} // namespace ompxray
