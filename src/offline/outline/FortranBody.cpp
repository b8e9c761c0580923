#include "offline/outline/FortranBody.h"

#include "support/Text.h"

#include <fmt/ranges.h>

namespace ompxray {
namespace {

using StatementKind = Statement::Kind;

constexpr int MaxDepth = 200;

Statement labelAt(std::size_t At, std::string Name) {
  return {.What = StatementKind::Label,
          .Where = {At, At},
          .Label = std::move(Name)};
}

bool isEndDirective(const FortranLine &Line) {
  return !Line.Omp.Words.empty() && Line.Omp.Words[0].starts_with("end");
}

/// The bracket that follows the first word, and what comes after it.
std::pair<TokenSpan, TokenSpan> splitAfterTest(TokenSpan All) {
  const std::size_t Opening = std::ranges::find(All, "(") - All.begin();
  if (Opening == All.size())
    return {};
  const std::size_t Closing = endOfOperand(All, Opening + 1);
  return {All.subspan(Opening + 1, Closing - Opening - 1),
          All.subspan(std::min(Closing + 1, All.size()))};
}

} // namespace

const FortranLine &FortranBody::take() {
  Last = Rest.data();
  Rest = Rest.subspan(1);
  return *Last;
}

bool FortranBody::isAtEndOfBlock() const {
  if (Rest.empty())
    return true;
  const FortranLine &Next = Rest[0];
  return isEndDirective(Next) ||
         (!Next.Words.empty() && Next.Words[0].starts_with("end") &&
          !Next.assignmentAt() && !Next.ends("file")) ||
         Next.startsWith({"contains", "else", "elseif", "elsewhere", "case"}) ||
         (Next.startsWith({"type", "class"}) && Next.Words.size() > 1 &&
          (Next.Words[1] == "is" || Next.Words[1] == "default"));
}

void FortranBody::close(Statement &Whole, std::string_view Construct) {
  if (!Rest.empty() && Rest[0].ends(Construct))
    take();
  else
    IsIrregular = true;
  Whole.Where.End = Last->Where.End;
}

Statement FortranBody::takeBlock(std::string_view LastLabel) {
  const std::size_t Begin = Rest.empty() ? 0 : Rest[0].Where.Begin;
  Statement Block{.What = StatementKind::Block,
                  .Where = {Begin, Begin},
                  .TakesDirectives = true};
  IsIrregular |= ++Depth > MaxDepth;
  while (Depth <= MaxDepth && !isAtEndOfBlock()) {
    takeStatement(Block.Parts);
    Block.Where.End = Last->Where.End;
    if (!LastLabel.empty() && Last->Label == LastLabel)
      break;
  }
  --Depth;
  if (!Rest.empty() && !Rest[0].Label.empty() && isAtEndOfBlock())
    Block.Parts.push_back(
        labelAt(Rest[0].Where.Begin, std::string(Rest[0].Label)));
  return Block;
}

void FortranBody::takeStatement(std::vector<Statement> &Into) {
  const FortranLine &Line = take();
  if (!Line.Label.empty())
    Into.push_back(labelAt(Line.Where.Begin, std::string(Line.Label)));
  const bool OnlyOpens = splitAfterTest(Line.Words).second.empty();
  if (Line.Words.empty())
    Into.push_back(takeDirective(Line));
  else if (Line.startsWith({"do"}))
    Into.push_back(takeLoop(Line));
  else if (Line.startsWith({"select", "selectcase", "selecttype"}) ||
           (Line.startsWith({"if"}) && Line.Words.back() == "then"))
    Into.push_back(takeBranch(Line));
  else if (OnlyOpens &&
           Line.startsWith({"where", "forall", "associate", "block"}))
    Into.push_back(takeOther(Line, Line.Words[0]));
  else if (Line.startsWith({"include", "entry"}))
    IsIrregular = true;
  else if (!Scope.declare(Line))
    Into.push_back(simple(Line));
  if (!Line.ConstructName.empty())
    Into.push_back(
        labelAt(Last->Where.End, fmt::format("exit {}", Line.ConstructName)));
}

Statement FortranBody::takeLoop(const FortranLine &First) {
  TokenSpan Control = TokenSpan(First.Words).subspan(1);
  std::string_view LastLabel;
  if (!Control.empty() && parseInteger(Control[0])) {
    LastLabel = Control[0];
    Control = Control.subspan(1);
  }
  Statement Loop{.What = StatementKind::Loop,
                 .Where = First.Where,
                 .IsConcurrent =
                     !Control.empty() && Control[0] == "concurrent"};
  if (Control.size() > 1 && Control[1] == "=")
    usesOf(Loop).write(Control.first(1));
  if (!Control.empty())
    usesOf(Loop).read(Control.subspan(1));
  Statement &Body = Loop.Parts.emplace_back(takeBlock(LastLabel));
  if (!First.ConstructName.empty())
    Body.Parts.push_back(
        labelAt(Body.Where.End, fmt::format("cycle {}", First.ConstructName)));
  // What follows the labelled statement is outside the loop.
  Body.TakesDirectives = LastLabel.empty() && !Loop.IsConcurrent;
  if (LastLabel.empty() || Last->Label != LastLabel)
    close(Loop, "do");
  Loop.Where.End = Last->Where.End;
  return Loop;
}

Statement FortranBody::takeBranch(const FortranLine &First) {
  Statement Branch{.What = StatementKind::Branch, .Where = First.Where};
  const bool IsIf = First.Words[0] == "if";
  // The name that `select type` brings in is another for its selector.
  IsIrregular |= std::ranges::count(First.Words, ">") && !IsIf;
  for (const FortranLine *Head = &First; Head;) {
    const TokenSpan Test = splitAfterTest(Head->Words).first;
    usesOf(Branch).read(Test);
    Branch.AlwaysEnters |= Test.empty();
    Branch.Parts.push_back(takeBlock());
    Head = !Rest.empty() && Rest[0].startsWith(
                                {"else", "elseif", "case", "type", "class"})
               ? &take()
               : nullptr;
  }
  close(Branch, IsIf ? "if" : "select");
  return Branch;
}

Statement FortranBody::takeOther(const FortranLine &First,
                                 std::string_view Construct) {
  Statement Whole{.What = StatementKind::Block, .Where = First.Where};
  Statement &Head = Whole.Parts.emplace_back(Statement{.Where = First.Where});
  const TokenSpan Test = splitAfterTest(First.Words).first;
  if (Construct != "associate")
    usesOf(Head).read(Test);
  for (const TokenSpan Pair : operandsOf(Test))
    if (Construct == "associate" && Pair.size() > 3) {
      Head.Uses.push_back(
          {.Storage = Scope.storageOf(Pair.subspan(3)), .Escapes = true});
      FortranScope::Variable &Other = Scope.add(Pair[0]);
      Other.IsPointer = Other.IsArray = true;
    }
  // The outline gives a block's own variables to the whole procedure.
  IsIrregular |= Construct == "block";
  do
    Whole.Parts.emplace_back(takeBlock()).TakesDirectives =
        Construct == "associate" || Construct == "block";
  while (
      !Rest.empty() && Rest[0].startsWith({"else", "elsewhere"}) &&
      (usesOf(Whole.Parts[0]).read(splitAfterTest(take().Words).first), true));
  close(Whole, Construct);
  return Whole;
}

Statement FortranBody::takeDirective(const FortranLine &First) {
  Statement Whole{
      .What = StatementKind::Construct, .Where = First.Where, .Omp = First.Omp};
  for (Clause &In : Whole.Omp.Clauses)
    for (WrittenItem &Item : In.Items) {
      const std::string Text = lowercase(Item.Text);
      const Tokens Path = tokensOf(Text, true);
      const auto *Declared = Path.size() == 1 ? Scope.find(Path[0]) : nullptr;
      Item.Storage = Scope.storageOf(Path);
      Item.IsScalar = Declared && Declared->isScalar();
    }
  const auto Has = [&First](auto... Names) {
    return (std::ranges::count(First.Omp.Words, Names) || ...);
  };
  if (Has("enter", "exit", "update", "declare", "routine") && !Has("atomic"))
    return Whole;
  ++Depth;
  if (Has("do", "distribute", "simd", "loop", "taskloop", "atomic")) {
    for (int Left = Has("capture") ? 2 : 1;
         Left && Depth <= MaxDepth && !isAtEndOfBlock(); --Left)
      takeStatement(Whole.Parts);
  } else if (Has("target", "teams", "parallel", "task", "single", "master",
                 "masked", "critical", "sections", "taskgroup", "workshare",
                 "ordered", "kernels", "serial", "data", "host_data")) {
    Whole.Parts.push_back(takeBlock());
  }
  --Depth;
  // Where the end directive may be left out, the next one can be another's. The
  // first may have more words, since a clause without a list counts as one.
  const auto Joined = [](const Directive &Omp) {
    return fmt::to_string(fmt::join(Omp.Words, ""));
  };
  if (!Whole.Parts.empty() && !Rest.empty() && isEndDirective(Rest[0]) &&
      ("end" + Joined(First.Omp)).starts_with(Joined(Rest[0].Omp)) &&
      take().Omp.has("nowait"))
    Whole.Omp.Words.emplace_back("nowait");
  Whole.Where.End = Last->Where.End;
  return Whole;
}

Statement FortranBody::simple(const FortranLine &Line) {
  Statement Own{.Where = Line.Where};
  const TokenSpan All = Line.Words;
  if (Line.startsWith({"if", "where", "forall"})) {
    const auto [Test, Action] = splitAfterTest(All);
    const FortranLine Inner{
        {Action.empty() ? Line.Where.End : Lines.offsetOf(Action[0]),
         Line.Where.End},
        {Action.begin(), Action.end()}};
    if (usesOf(Own).takesExtreme(Test, Inner))
      return Own;
    usesOf(Own).read(Test);
    Own.What = StatementKind::Branch;
    // Only an `if` can have one of the other two as its action.
    if (Action.empty() || Inner.startsWith({"if"}) ||
        (All[0] != "if" && !Inner.assignmentAt()))
      IsIrregular = true;
    else
      Own.Parts.push_back(simple(Inner));
  } else if (Line.startsWith({"exit", "cycle"})) {
    Own.What = All.size() > 1     ? StatementKind::Goto
               : All[0] == "exit" ? StatementKind::Break
                                  : StatementKind::Continue;
    Own.Label = fmt::format("{} {}", All[0], All.back());
  } else if (Line.startsWith({"go", "goto"})) {
    Own.What = StatementKind::Goto;
    Own.Label = All.back();
    IsIrregular |= All.size() > 3;
  } else {
    if (Line.startsWith({"return", "stop", "error"}))
      Own.What =
          All[0] == "return" ? StatementKind::Return : StatementKind::Stop;
    // Input and output can jump, by end= and err=.
    for (std::size_t Next = 1; Next + 1 < All.size(); ++Next)
      IsIrregular |= (All[Next] == "end" || All[Next] == "err") &&
                     All[Next + 1] == "=" && !Line.assignmentAt();
    usesOf(Own).perform(Line);
    if (const std::size_t At = Line.assignmentAt();
        At && At + 2 < All.size() && All[At + 1] == ">" && All.back() != ")")
      Definitions.push_back(
          {Lines.written(All.first(At)), Lines.written(All.subspan(At + 2))});
  }
  return Own;
}

} // namespace ompxray
