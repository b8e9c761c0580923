#include "offline/fixes/FixBuilder.h"

#include "explain/OpenAcc.h"
#include "offline/outline/OpenAccDirective.h"
#include "source/Tokens.h"

#include <fmt/ranges.h>

namespace ompxray {
namespace {

using Action = FixStep::Action;

/// The clause with only one item, and that map type.
std::string clauseWith(const Directive &In, const Clause &Old,
                       const std::string &Type, const std::string &Item) {
  if (In.IsOpenAcc)
    return fmt::format("{}({})", openAccClauseFor(Old, Type), Item);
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

/// Whether a row of data directives, from the anchor away, has that very one.
bool isThereAlready(Anchor Where, const std::string &Text) {
  const SourceFile &File = Where.In.source();
  for (const Statement *Next = Where.neighbour();
       Next && Next->What == Statement::Kind::Construct && Next->Parts.empty();
       Where.Index = Next - Where.Block->Parts.data(), Next = Where.neighbour())
    if (normalized(File.textOf(Next->Omp.Where).substr(1), File.IsFortran) ==
        normalized(Text.substr(1), File.IsFortran))
      return true;
  return false;
}

std::string withSentinel(const SourcePoint &In, const std::string &Text) {
  const std::string Whole =
      In.source().IsOpenAcc ? inOpenAccWords("!$omp " + Text) : "!$omp " + Text;
  return In.isFortran() ? Whole : "#pragma " + Whole.substr(2);
}

bool hasQueues(const SourcePoint &In) {
  return In.source().IsOpenAcc &&
         std::ranges::any_of(In.directivesOfFile(), [](const auto &Other) {
           return Other->has("nowait");
         });
}

bool lacksCounterpart(const SourcePoint &In, std::string_view Text) {
  return In.source().IsOpenAcc &&
         (Text.starts_with("depend(") || Text.starts_with("lastprivate(") ||
          Text.starts_with("device(") || Text == "atomic compare");
}

/// What stands in the source for a map type.
std::string wordFor(const Directive &In, const Clause &Old,
                    const std::string &Type) {
  return In.IsOpenAcc ? openAccClauseFor(Old, Type) : Type;
}

} // namespace

Fix FixBuilder::finish() && {
  if (!IsPossible)
    Result.Edits.clear();
  return std::move(Result);
}

void FixBuilder::giveUp(Obstacle Why) {
  // Why there are no edits says more than why they would need review.
  if (std::exchange(IsPossible, false))
    Result.Why = Why;
}

void FixBuilder::edit(const SourcePoint &In, Span Part, std::string Text,
                      bool ComesFirst) {
  const SourceFile &File = In.source();
  noteObstacle(Obstacle::SharedTemplate, In.Function->IsSharedTemplate);
  noteObstacle(Obstacle::NoCommand,
               !In.unit().HasCommand && In.Function->HasConditionalCode);
  // Such a construct would have to list the names in a new clause.
  for (const Statement *Outer : In.statements())
    noteObstacle(Obstacle::OtherClause,
                 Outer->Omp.has("default") && !Outer->isTarget() &&
                     In.unit().effectsOf(*Outer).Offloads);
  // The order of two clauses can matter, and a patch does not keep that of
  // edits.
  for (Edit &Other : Result.Edits)
    if (!Part.size() && Other.File == File.Path && Other.Begin == Other.End &&
        Other.Begin == File.positionOf(Part.Begin)) {
      Other.Text.insert(ComesFirst ? 0 : Other.Text.size(), Text);
      return;
    }
  if (File.textOf(Part) != Text)
    Result.Edits.push_back({File.Path, File.positionOf(Part.Begin),
                            File.positionOf(Part.End), std::move(Text),
                            In.File->Checksum});
}

void FixBuilder::step(Action What, const SourcePoint &Where, std::string Text,
                      std::string Old) {
  Result.Steps.push_back(
      {What, {Where.Name, Where.line()}, std::move(Text), std::move(Old)});
}

void FixBuilder::addClause(const SourceDirective &To,
                           const std::string &Given) {
  if (lacksCounterpart(To.At, Given))
    return giveUp(Obstacle::NotInOpenAcc);
  const std::string Text = To->IsOpenAcc ? inOpenAccWords(Given) : Given;
  step(Action::AddClause, To.At, Text);
  if (To->IsInMacro)
    return giveUp(Obstacle::InMacro);
  for (const Clause &Other : To->Clauses)
    if (normalized(To.At.source().textOf(Other.Where), To->IsFortran) ==
        normalized(Text, To->IsFortran))
      giveUp(Obstacle::AlreadyThere);
  edit(To.At, {To->Where.End, To->Where.End}, " " + Text);
}

void FixBuilder::addItem(const SourceDirective &To, const std::string &Type,
                         const std::string &Item) {
  const std::string Own = fmt::format("map({}: {})", Type, Item);
  if (!To->itemsOn(partsOfItem(Item).Base).empty())
    giveUp(Obstacle::AlreadyThere);
  for (const Clause &Other : To->Clauses)
    if (Other.Name == "map" && !Other.IsOpaque && !Other.Items.empty() &&
        Other.Modifiers.size() == (Other.writtenMapType() ? 1 : 0) &&
        To->mapTypeOf(Other) == Type && !To.Step->isKernel()) {
      const std::size_t End = Other.Items.back().Where.End;
      edit(To.At, {End, End}, ", " + Item);
      return step(Action::AddClause, To.At,
                  clauseWith(To.Step->Omp, Other, Type, Item));
    }
  addClause(To, Own);
}

void FixBuilder::removeClause(const SourceDirective &In, const Clause &Old) {
  step(Action::RemoveClause, In.At,
       In->IsOpenAcc && Old.Name == "nowait" ? "async" : Old.Name);
  if (Old.IsOpaque)
    return giveUp(Obstacle::InMacro);
  edit(In.At, {Old.PreviousEnd, Old.Where.End}, "");
}

void FixBuilder::cutItem(const SourceDirective &In, ClauseItem Old) {
  const WrittenItem *Item = &Old.Item;
  if (Old.In.IsOpaque)
    giveUp(Obstacle::InMacro);
  else if (Old.In.Items.size() == 1)
    edit(In.At, {Old.In.PreviousEnd, Old.In.Where.End}, "");
  else if (Item == &Old.In.Items.back())
    edit(In.At, {Item[-1].Where.End, Item->Where.End}, "");
  else
    edit(In.At, {Item->Where.Begin, Item[1].Where.Begin}, "");
}

void FixBuilder::removeItem(const SourceDirective &In, ClauseItem Old) {
  std::size_t Items = 0;
  for (const Clause &Other : In->Clauses)
    Items += Other.movesData() ? Other.Items.size() : 0;
  // A data directive needs one.
  if (Items == 1 && Old.In.movesData() && In.Step->Parts.empty())
    return removeDirective(In);
  cutItem(In, Old);
  step(Action::RemoveClause, In.At,
       In->IsOpenAcc && Old.In.movesData()
           ? clauseWith(In.Step->Omp, Old.In, In->mapTypeOf(Old.In),
                        Old.Item.Text)
           : fmt::format("{}({})", Old.In.Name, Old.Item.Text));
}

void FixBuilder::change(const SourceDirective &In, ClauseItem Old,
                        const std::string &Type, const std::string &Text) {
  if (Old.In.IsOpaque)
    return giveUp(Obstacle::InMacro);
  const std::string OldType = In->mapTypeOf(Old.In),
                    New = clauseWith(In.Step->Omp, Old.In, Type, Text);
  if (Type == OldType) {
    if (normalized(Text, In->IsFortran) ==
        normalized(Old.Item.Text, In->IsFortran))
      return;
    edit(In.At, Old.Item.Where, Text);
    return step(Action::Replace, In.At, Text, Old.Item.Text);
  }
  const WrittenItem *Written = Old.In.writtenMapType();
  if (Old.In.Items.size() > 1) {
    cutItem(In, Old);
    edit(In.At, {Old.In.Where.End, Old.In.Where.End}, " " + New);
  } else if (Written && Text == Old.Item.Text) {
    edit(In.At, Written->Where, wordFor(In.Step->Omp, Old.In, Type));
  } else {
    edit(In.At, Old.In.Where, New);
  }
  step(Action::Replace, In.At, New,
       clauseWith(In.Step->Omp, Old.In, OldType, Old.Item.Text));
}

void FixBuilder::retypeAll(const SourceDirective &In, const Clause &Old,
                           const std::string &Type) {
  const WrittenItem *Written = Old.writtenMapType();
  if (Old.IsOpaque || !Written)
    return giveUp(Obstacle::InMacro);
  const std::string New = wordFor(In.Step->Omp, Old, Type);
  edit(In.At, Written->Where, New);
  step(Action::Replace, In.At, New,
       std::string(In.At.source().textOf(Written->Where)));
}

void FixBuilder::insertLines(const SourcePoint &Beside, std::size_t LineStart,
                             Side Of, const std::vector<std::string> &Lines) {
  const SourceFile &File = Beside.source();
  // As the statement is indented, unless the function's directives are not.
  unsigned Model = Beside.line();
  if (const auto Others = Beside.directives();
      !Others.empty() && (File.indentationOf(Others[0].At.line()).empty() ||
                          File.indentationOf(Model).empty()))
    Model = Others[0].At.line();
  std::string Text;
  for (const std::string &Line : Lines)
    Text += fmt::format("{}{}{}", File.indentationOf(Model), Line,
                        File.lineEndOf(Beside.line()));
  // What follows one statement comes before what precedes the next.
  edit(Beside, {LineStart, LineStart}, std::move(Text), Of == Side::After);
}

void FixBuilder::insertDirective(const Anchor &Where, const std::string &Text,
                                 const std::string &Declaration) {
  // A copy has to wait for the queues that may still use its data.
  const std::string Whole =
      withSentinel(Where.In, Text) +
      (Text != "taskwait" && hasQueues(Where.In) ? " wait" : "");
  step(Where.IsAfter ? Action::InsertAfter : Action::InsertBefore,
       Where.point(),
       Declaration.empty() ? Whole : Declaration + " and " + Whole);
  if (isThereAlready(Where, Whole))
    return giveUp(Obstacle::AlreadyThere);
  const auto At = Where.lineStart();
  if (!At)
    return giveUp(Obstacle::SharedLine);
  insertLines(Where.In.at(Where.beside().Where.Begin), *At,
              Where.IsAfter ? Side::After : Side::Before,
              Declaration.empty()
                  ? std::vector{Whole}
                  : std::vector<std::string>{"{", "  " + Declaration,
                                             "  " + Whole, "}"});
}

void FixBuilder::wrap(const SourcePoint &Start, const std::string &Text) {
  if (lacksCounterpart(Start, Text))
    return giveUp(Obstacle::NotInOpenAcc);
  const SourceFile &File = Start.source();
  const std::size_t At = File.line(Start.line()).Begin;
  step(Action::InsertBefore, Start, withSentinel(Start, Text));
  if (At + File.indentationOf(Start.line()).size() != Start.At)
    return giveUp(Obstacle::SharedLine);
  insertLines(Start, At, Side::Before, {withSentinel(Start, Text)});
}

void FixBuilder::removeDirective(const SourceDirective &Old) {
  const SourceFile &File = Old.At.source();
  if (Old->IsInMacro)
    return giveUp(Obstacle::InMacro);
  edit(Old.At,
       {File.line(Old.At.line()).Begin,
        File.line(File.lineAt(Old->InLastLine) + 1).Begin},
       "");
  step(Action::RemoveDirective, Old.At, {});
}

} // namespace ompxray
