#include "offline/outline/FortranOutline.h"

#include "offline/outline/FortranDirective.h"
#include "source/Tokens.h"
#include "support/Text.h"

#include <algorithm>
#include <set>
#include <span>

namespace ompxray {
namespace {

struct Statement {
  enum class Role : std::uint8_t {
    Plain,
    Call,
    Jump,
    /// No directive can go before it, as for a declaration or an `else`.
    Boundary,
    Opens,
    Closes,
  };

  Span Where;
  /// In lower case, without strings, comments and a construct's name.
  std::vector<std::string> Words;
  std::optional<Directive> Omp;
  Role What = Role::Plain;
  /// Of a construct: all up to its end, and the statements inside.
  std::vector<Statement> Inside;

  bool startsWith(std::initializer_list<std::string_view> Any) const {
    return !Words.empty() && std::ranges::count(Any, Words[0]) &&
           assignee().empty();
  }
  bool isLoop() const { return startsWith({"do"}); }
  bool isTarget() const { return Omp && Omp->Words[0] == "target"; }
  bool isKernel() const {
    return isTarget() && !Omp->has("data") && !Omp->has("update");
  }
  /// The scalar or pointer that it assigns as a whole, or "".
  std::string assignee() const {
    return Words.size() > 2 && Words[1] == "=" ? Words[0] : "";
  }
  bool any(auto Test) const {
    return Test(*this) ||
           std::ranges::any_of(
               Inside, [&](const Statement &Part) { return Part.any(Test); });
  }
  void forEach(auto Visit) const {
    any([&Visit](const Statement &Part) { return Visit(Part), false; });
  }
};

using Role = Statement::Role;

/// Returns whether the statement goes on in the next line.
bool addWords(std::string_view Line, Statement &Into, std::size_t Offset) {
  const Tokens All = tokensOf(Line, true);
  for (const std::string_view Token : All) {
    Into.Where.End = Offset + (Token.end() - Line.begin());
    if (Token != "&" && Token[0] != '\'' && Token[0] != '"')
      Into.Words.push_back(lowercase(Token));
  }
  // A quoted text can be continued too.
  return !All.empty() && All.back().ends_with('&');
}

bool isProcedure(const Statement &Next) {
  const auto &All = Next.Words;
  const auto Word = std::ranges::find_if(All, [](const std::string &Token) {
    return Token == "subroutine" || Token == "function" || Token == "program";
  });
  return All.end() - Word > 1 && isName(Word[1]) && All[0] != "end";
}

Role roleOf(const Statement &Next) {
  const auto &All = Next.Words;
  if (Next.Omp)
    return Role::Plain;
  if (Next.startsWith({"end", "enddo", "endif", "endselect", "endblock",
                       "endassociate", "endsubroutine", "endfunction",
                       "endprogram", "endinterface"}))
    return All.size() > 1 && (All[1] == "type" || All[1] == "enum" ||
                              All[1] == "where" || All[1] == "forall")
               ? Role::Boundary
               : Role::Closes;
  if (isProcedure(Next) || All.back() == "then"
          ? !Next.startsWith({"else", "elseif"})
          : Next.startsWith({"do", "select", "block", "associate", "interface",
                             "abstract"}))
    return Role::Opens;
  if (Next.startsWith({"return", "exit", "cycle", "stop"}))
    return Role::Jump;
  if (std::ranges::count(All, "::") || !isName(All[0]) ||
      Next.startsWith({"else",        "elseif",    "case",      "class",
                       "type",        "contains",  "use",       "import",
                       "implicit",    "integer",   "real",      "double",
                       "logical",     "character", "complex",   "parameter",
                       "dimension",   "common",    "save",      "data",
                       "external",    "intrinsic", "include",   "namelist",
                       "equivalence", "where",     "elsewhere", "forall"}))
    return Role::Boundary;
  return std::ranges::count(All, "call") ? Role::Call : Role::Plain;
}

std::vector<Statement> statementsOf(const SourceFile &File) {
  std::vector<Statement> All;
  bool GoesOn = false;
  for (unsigned Line = 1; File.line(Line).Begin < File.Text.size(); ++Line) {
    const Span Whole = File.line(Line);
    const std::size_t Begin = Whole.Begin + File.indentationOf(Line).size();
    if (auto Omp = readFortranDirective(File, Line)) {
      Line = File.lineAt(Omp->InLastLine);
      All.push_back({.Where = Omp->Where, .Omp = std::move(Omp)});
    } else if (Begin != Whole.End && File.Text[Begin] != '!') {
      if (!GoesOn)
        All.push_back({{Begin, Begin}});
      GoesOn = addWords(File.textOf(Whole), All.back(), Whole.Begin);
    }
  }
  std::erase_if(All, [](const Statement &Next) {
    return !Next.Omp && Next.Words.empty();
  });
  for (Statement &Next : All) {
    if (Next.Words.size() > 2 && Next.Words[1] == ":")
      Next.Words.erase(Next.Words.begin(), Next.Words.begin() + 2);
    Next.What = roleOf(Next);
  }
  return All;
}

bool isEndDirective(const Statement &Next) {
  return Next.Omp && Next.Omp->Words[0] == "end";
}

/// Takes one statement off Rest, with all that is inside it.
Statement takeConstruct(std::span<Statement> &Rest, int DepthLeft) {
  Statement Whole = std::move(Rest[0]);
  Rest = Rest.subspan(1);
  const auto Has = [&Whole](auto... Names) {
    return Whole.Omp && !isEndDirective(Whole) &&
           (Whole.Omp->has(Names) || ...);
  };
  const bool HasLoop = Has("do", "distribute", "simd", "loop", "taskloop");
  const bool HasBlock =
      Whole.What == Role::Opens ||
      (Has("target", "teams", "parallel", "task", "single", "master", "masked",
           "critical", "sections", "taskgroup", "workshare") &&
       !Has("enter", "exit", "update", "declare"));
  while (DepthLeft && !Rest.empty() && (HasLoop || HasBlock)) {
    const Statement &Part =
        Whole.Inside.emplace_back(takeConstruct(Rest, DepthLeft - 1));
    Whole.Where.End = Part.Where.End;
    const bool OwnEndFollows = !Rest.empty() && isEndDirective(Rest[0]) &&
                               Whole.Omp && Rest[0].Omp->Words.size() > 1 &&
                               Rest[0].Omp->Words[1] == Whole.Omp->Words[0];
    if (Part.What == Role::Closes ||
        (HasLoop
             ? !OwnEndFollows || Whole.Inside.size() > 1
             : Whole.Omp && isEndDirective(Part) && !Part.Omp->has("atomic")))
      break;
  }
  return Whole;
}

/// The reduction identifier in `x = x + ...` or `x = max(x, ...)`, or "".
std::string operatorOf(const Statement &Step, const std::string &Name) {
  const auto &All = Step.Words;
  if (Step.assignee() != Name || std::ranges::count(All, Name) != 2 ||
      All.size() < 5)
    return {};
  if ((All[2] == "max" || All[2] == "min") && All[4] == Name &&
      All.size() > 5 && All[5] == ",")
    return All.back() == ")" ? All[2] : "";
  if (All[2] == Name && (All[3] == "+" || All[3] == "-"))
    return "+";
  return All[2] == Name && All[3] == "*" && All.size() == 5 ? "*" : "";
}

FunctionOutline::Region regionOf(const Statement &Target) {
  FunctionOutline::Region Region{Target.Where, *Target.Omp};
  if (!Target.Inside.empty() && isEndDirective(Target.Inside.back()))
    Region.EndOfBlock = Target.Inside.back().Where.Begin;
  std::set<std::string> Assigned;
  if (Target.isKernel())
    Target.forEach(
        [&](const Statement &Step) { Assigned.insert(Step.assignee()); });
  Assigned.erase("");
  for (const std::string &Name : Assigned) {
    std::set<std::string> Operators;
    bool IsNested = false;
    Target.forEach([&](const Statement &Step) {
      if (std::ranges::count(Step.Words, Name))
        Operators.insert(operatorOf(Step, Name));
      IsNested |= &Step != &Target && Step.Omp && !isEndDirective(Step) &&
                  !Step.Omp->has("atomic");
    });
    Region.Scalars.push_back(
        {Name, Operators.size() == 1 ? *Operators.begin() : "", IsNested});
  }
  return Region;
}

void addHostCode(std::span<const Statement> Steps, FunctionOutline &Into) {
  if (Steps.empty())
    return;
  const Statement &Last = Steps.back();
  FunctionOutline::HostCode Code{
      .Where = {Steps[0].Where.Begin, Last.Where.End},
      .First = {Steps[0].Where.Begin},
      .Last = {Last.What == Role::Jump ? Last.Where.Begin : Last.Where.End,
               Last.What != Role::Jump},
      .CallsUnknownCode = Last.What == Role::Call};
  std::set<std::string> Names;
  for (const Statement &Step : Steps) {
    Code.Statements.push_back(Step.Where);
    Step.forEach([&Names](const Statement &Part) {
      Names.insert(Part.Words.begin(), Part.Words.end());
    });
  }
  Code.Names = {Names.begin(), Names.end()};
  Into.HostCodes.push_back(std::move(Code));
}

void addHostCodes(const Statement &Block, FunctionOutline &Into) {
  auto First = Block.Inside.begin();
  for (auto Step = First; Step != Block.Inside.end(); ++Step) {
    const bool Interrupts =
        Step->What == Role::Boundary || Step->What == Role::Closes ||
        isEndDirective(*Step) || isProcedure(*Step) ||
        Step->startsWith({"interface", "abstract"}) ||
        Step->any([](const Statement &Part) {
          return Part.isTarget() || Part.What == Role::Call ||
                 (Part.Omp &&
                  (Part.Omp->has("taskwait") || Part.Omp->has("declare") ||
                   Part.Omp->has("requires")));
        });
    if (!Interrupts)
      continue;
    addHostCode({First, Step}, Into);
    First = Step + 1;
    if (Step->What == Role::Call)
      addHostCode({Step, 1}, Into);
    else if (Step->Omp ? Step->Omp->isDataRegion()
                       : Step->startsWith({"do", "if", "select"}))
      addHostCodes(*Step, Into);
  }
}

void addProcedures(const Statement &Unit, std::vector<FunctionOutline> &Into) {
  if (!isProcedure(Unit))
    return;
  FunctionOutline Outline{.Body = Unit.Where};
  Unit.forEach([&Outline](const Statement &Step) {
    if (Step.isLoop())
      Outline.Loops.push_back(Step.Where);
    if (Step.isTarget())
      Outline.Regions.push_back(regionOf(Step));
    if (Step.startsWith({"deallocate"}))
      Outline.Deallocations.push_back(Step.Where);
    Outline.HasTasks |= Step.Omp && Step.Omp->has("task");
    if (Step.Words.size() > 1 && Step.Words[1] == "(" &&
        Step.What == Role::Plain &&
        !Step.startsWith({"if", "write", "print"}) &&
        std::ranges::count(Step.Words, "="))
      Outline.Stores.push_back({Step.Words[0], Step.Where.Begin});
    // A loop's variable follows `do`, and a condition may come first.
    for (std::size_t At = 1; At < Step.Words.size(); ++At)
      if (Step.Words[At] == "=" && isName(Step.Words[At - 1]) &&
          At + 1 < Step.Words.size() && Step.Words[At + 1] != "=")
        Outline.Assignments.push_back({Step.Words[At - 1], Step.Where.Begin});
  });
  Unit.forEach([&Outline](const Statement &Block) {
    for (std::size_t Next = 1; Next < Block.Inside.size(); ++Next)
      if (const Statement &Before = Block.Inside[Next - 1]; Before.isTarget())
        for (FunctionOutline::Region &Region : Outline.Regions)
          if (Region.Where.Begin == Before.Where.Begin)
            Region.NextStatement = Block.Inside[Next].Where.Begin;
  });
  // An array keeps its storage when it is assigned, and a pointer does not.
  std::set<std::string> Scalars;
  Unit.forEach([&Scalars](const Statement &Step) {
    for (std::size_t At = 0; At + 2 < Step.Words.size(); ++At)
      if (Step.Words[At + 1] == "=" && Step.Words[At + 2] == ">")
        Scalars.insert(Step.Words[At]);
    for (const Clause &In :
         Step.Omp ? Step.Omp->Clauses : std::vector<Clause>{})
      for (const WrittenItem &Item : In.Items)
        for (const auto Paths = pathsIn(Item.Text);
             const std::string_view &Name : Paths)
          if (&Name != Paths.data() || In.Name == "device" || In.Name == "if")
            Scalars.insert(lowercase(Name));
  });
  std::erase_if(Outline.Assignments, [&Scalars](const auto &Change) {
    return !Scalars.contains(Change.Name);
  });
  addHostCodes(Unit, Outline);
  Into.push_back(std::move(Outline));
  for (const Statement &Part : Unit.Inside)
    addProcedures(Part, Into);
}

} // namespace

std::vector<FunctionOutline> outlineFortran(const SourceFile &File) {
  constexpr int MaxDepth = 200;
  std::vector<Statement> All = statementsOf(File);
  std::vector<FunctionOutline> Procedures;
  for (std::span<Statement> Rest = All; !Rest.empty();)
    addProcedures(takeConstruct(Rest, MaxDepth), Procedures);
  return Procedures;
}

} // namespace ompxray
