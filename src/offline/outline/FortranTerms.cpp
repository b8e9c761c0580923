#include "offline/outline/FortranTerms.h"

#include "offline/outline/FortranUses.h"
#include "support/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ompxray {
namespace {

using TermKind = Term::Kind;

Term loadOf(Term Address, std::int64_t Size = 0) {
  return {TermKind::Load, "", Size, {std::move(Address)}};
}

Term somewhereIn(Term Array) {
  return {TermKind::Shift, "", 0, {std::move(Array), {}}};
}

/// Without the `name =` of a keyword argument.
TokenSpan valueOfArgument(TokenSpan Given) {
  return Given.size() > 2 && Given[1] == "=" && Given[2] != "="
             ? Given.subspan(2)
             : Given;
}

/// Whether the designator is a section whose elements may not be adjacent.
bool hasGaps(TokenSpan Path) {
  if (!std::ranges::count(Path, ":") && !std::ranges::count(Path, "::"))
    return false;
  bool IsPartial = false;
  for (const TokenSpan Subscript : operandsOf(argumentsOf(Path))) {
    const auto Colons = std::ranges::count(Subscript, ":") +
                        2 * std::ranges::count(Subscript, "::");
    if (Colons > 1 || (Colons && IsPartial))
      return true;
    IsPartial |= Subscript.size() > 1 || !Colons;
  }
  return Path.back() != ")";
}

/// For the err= and end= of input and output, and for a computed goto.
void addJumps(const FortranLine &Line, Statement &Step) {
  const TokenSpan All = Line.Words;
  const bool IsComputed =
      Step.What == Statement::Kind::Goto && std::ranges::count(All, "(");
  if (IsComputed)
    Step.What = Statement::Kind::Plain;
  for (std::size_t Next = 2; Next < All.size(); ++Next)
    if (Step.What == Statement::Kind::Plain && !Line.assignmentAt() &&
        parseInteger(All[Next]) &&
        (IsComputed || (All[Next - 1] == "=" &&
                        (All[Next - 2] == "err" || All[Next - 2] == "end" ||
                         All[Next - 2] == "eor"))))
      Step.Jumps.emplace_back(All[Next]);
}

} // namespace

Term FortranTerms::Designator::elements() const {
  return IsDescriptor ? loadOf(Address) : Address;
}

const FortranEntity *FortranTerms::find(std::string_view Name) const {
  for (auto Next = Associated.rbegin(); Next != Associated.rend(); ++Next)
    if (Next->Name == Name)
      return &*Next;
  return Program.find(Scope, Name);
}

std::optional<FortranTerms::Designator>
FortranTerms::designate(TokenSpan Path) {
  const FortranEntity *Named = Path.empty() ? nullptr : find(Path[0]);
  if (!Named || Named->What != FortranEntity::Kind::Data ||
      endOfPath(Path, 0) != Path.size())
    return std::nullopt;
  Designator Own{
      {TermKind::Variable, Named->Key}, Named, Named->hasDescriptor()};
  for (std::size_t Next = 1; Next < Path.size(); ++Next) {
    if (Path[Next] == "(") {
      const std::size_t End = endOfOperand(Path, Next + 1);
      const TokenSpan Subscripts = Path.subspan(Next + 1, End - Next - 1);
      read(Subscripts);
      Next = End;
      if (std::ranges::any_of(Subscripts, [](std::string_view Word) {
            return Word != ":" && Word != ",";
          }))
        Own = {somewhereIn(Own.elements()), Own.Last, false, false};
      continue;
    }
    if (++Next == Path.size())
      return std::nullopt;
    const FortranEntity *Part = Program.memberOf(*Own.Last, Path[Next]);
    if (Part && Part->What == FortranEntity::Kind::Generic) {
      Own.Binding = Path.subspan(Next);
      return Own;
    }
    Term Struct = Own.elements();
    if (!Part)
      return Designator{somewhereIn(std::move(Struct)), Own.Last, false, false};
    if (Own.Last->IsArray && Own.IsWhole)
      Struct = somewhereIn(std::move(Struct));
    Own = {{TermKind::Member, Part->Key, Part->IsDeferred, {std::move(Struct)}},
           Part,
           Part->IsDeferred};
  }
  return Own;
}

Term FortranTerms::argumentOf(TokenSpan Given, bool IsOwn) {
  const FortranEntity *Named = Given.size() == 1 ? find(Given[0]) : nullptr;
  if (Named && Named->What == FortranEntity::Kind::Procedure)
    return {TermKind::Function, Named->Key};
  const auto Own = designate(Given);
  if (!Own || !Own->Binding.empty()) {
    read(Given);
    return {};
  }
  if (hasGaps(Given))
    return {TermKind::Routine, "strided", 0, {somewhereIn(Own->elements())}};
  // Only a descriptor may be taken for a whole array.
  if (Own->Last->IsArray && !Own->IsDescriptor)
    return somewhereIn(Own->Address);
  return IsOwn && Own->Last->IsArray ? Own->Address : Own->elements();
}

Term FortranTerms::callOf(const FortranEntity &Callee, std::vector<Term> First,
                          TokenSpan List) {
  const FortranScoping &Inner = *Callee.Inner;
  Term Made{TermKind::Call, "", -1, {{TermKind::Function, Callee.Key}}};
  Made.Operands.resize(Inner.Dummies.size() + 1);
  std::size_t Position = 0;
  if (!First.empty() && !Inner.Dummies.empty())
    Made.Operands[++Position] = std::move(First[0]);
  for (const TokenSpan Argument : operandsOf(List)) {
    const TokenSpan Given = valueOfArgument(Argument);
    if (Given.size() != Argument.size())
      Position =
          std::ranges::find(Inner.Dummies, Argument[0]) - Inner.Dummies.begin();
    if (Position >= Inner.Dummies.size())
      continue;
    // A scalar pointer is passed as its descriptor only if the dummy has one.
    const FortranEntity &Dummy = Inner.Entities.at(Inner.Dummies[Position]);
    const auto Own = Dummy.IsDeferred ? designate(Given) : std::nullopt;
    Made.Operands[++Position] =
        Own ? Own->Address : argumentOf(Given, Dummy.IsArray);
  }
  return Made;
}

void FortranTerms::call(TokenSpan Path) {
  const TokenSpan List = argumentsOf(Path);
  const FortranEntity *Callee = find(Path[0]);
  std::vector<Term> First;
  if (const auto Object = Path.size() > 2 && std::ranges::count(Path, "%")
                              ? designate(Path)
                              : std::nullopt;
      Object && !Object->Binding.empty()) {
    Callee = Program.memberOf(*Object->Last, Object->Binding[0]);
    First.push_back(Object->elements());
  }
  std::vector<Term> Ways;
  if (Callee && Callee->What == FortranEntity::Kind::Procedure)
    Ways.push_back(callOf(*Callee, {}, List));
  for (const std::string &Name :
       Callee ? Callee->Specifics : std::vector<std::string>())
    if (const FortranEntity *Specific = Program.find(
            Callee->In->IsType ? *Callee->In->Host : *Callee->In, Name);
        Specific && Specific->What == FortranEntity::Kind::Procedure &&
        Specific->Inner->Dummies.size() >=
            First.size() + operandsOf(List).size())
      Ways.push_back(callOf(*Specific, First, List));
  if (!Ways.empty()) {
    Steps.push_back(Ways.size() == 1
                        ? std::move(Ways[0])
                        : Term{TermKind::Choice, "", 0, std::move(Ways)});
    return;
  }
  const bool IsDummy = Callee && Callee->IsDummy;
  Term Made{IsDummy ? TermKind::Call : TermKind::Routine,
            IsDummy ? "" : std::string(Path[0]), -1, std::move(First)};
  if (IsDummy)
    Made.Operands = {{TermKind::Variable, Callee->Key}};
  for (const TokenSpan Argument : operandsOf(List))
    Made.Operands.push_back(argumentOf(valueOfArgument(Argument),
                                       IsDummy || Path[0] == "move_alloc"));
  if (Path[0] == "move_alloc" && Made.Operands.size() > 1)
    Made = {
        TermKind::Sequence,
        "",
        0,
        {{TermKind::Store, "", 0, {Made.Operands[1], loadOf(Made.Operands[0])}},
         {TermKind::Store,
          "",
          0,
          {Made.Operands[0], {TermKind::Constant, "0"}}}}};
  Steps.push_back(std::move(Made));
}

void FortranTerms::read(TokenSpan Words) {
  for (std::size_t Next = 0; Next < Words.size(); ++Next) {
    const auto At = [&](std::size_t Index) {
      return Index < Words.size() ? Words[Index] : "";
    };
    // As in `.and.`, and before the value of a keyword argument.
    if (At(Next) == "." && isName(At(Next + 1)) && At(Next + 2) == ".") {
      Next += 2;
      continue;
    }
    if (!isName(At(Next)) || (At(Next + 1) == "=" && At(Next + 2) != "="))
      continue;
    const TokenSpan Path = Words.subspan(Next, endOfPath(Words, Next) - Next);
    const FortranEntity *Named = find(Path[0]);
    const auto Own = designate(Path);
    if (Own && Own->Binding.empty())
      Steps.push_back(
          Own->Last->TypeName.empty()
              ? loadOf(Own->elements())
              : Term{TermKind::Routine, "write", 0, {Own->elements()}});
    else if (Own || Path[0] == "c_loc" || Path[0] == "omp_get_wtime" ||
             Path[0] == "mpi_wtime" || Path[0] == "omp_get_mapped_ptr" ||
             (Named && Named->What >= FortranEntity::Kind::Procedure))
      call(Path);
    else if (Named || !isInquiry(Path[0]))
      continue;
    Next += Path.size() - 1;
  }
}

void FortranTerms::write(TokenSpan Path, bool SetsAll) {
  const auto Own = designate(Path);
  if (!Own)
    return read(Path.subspan(std::min<std::size_t>(Path.size(), 1)));
  if (!Own->Last->TypeName.empty())
    Steps.push_back({TermKind::Routine, "assign", 1, {Own->elements()}});
  else
    Steps.push_back({TermKind::Store,
                     "",
                     SetsAll && Own->IsWhole ? Term::WholeArray : 0,
                     {Own->elements(), {}}});
}

bool FortranTerms::mayReshape(TokenSpan Target, TokenSpan Given) const {
  static const auto Shapers =
      split("[ pack reshape spread transpose matmul transfer shape", ' ');
  bool HasArray = false, HasOwnShape = false;
  for (std::size_t Next = 0; Next < Given.size(); ++Next) {
    const FortranEntity *Named = find(Given[Next]);
    if (Named ? Named->What >= FortranEntity::Kind::Procedure
              : std::ranges::count(Shapers, Given[Next]) ||
                    (Given[Next] == "/" && Next && Given[Next - 1] == "("))
      return true;
    if (!Named)
      continue;
    const TokenSpan Path = Given.subspan(Next, endOfPath(Given, Next) - Next);
    HasOwnShape |= std::ranges::equal(Path, Target);
    HasArray |= std::ranges::count(Path, ":") ||
                (Path.back() != ")" && (Named->IsArray || Path.size() > 1));
    Next += Path.size() - 1;
  }
  return HasArray && !HasOwnShape;
}

void FortranTerms::useNamelists(const FortranLine &Line) {
  for (const std::string_view Word : Line.Words)
    if (const FortranEntity *Group = find(Word);
        Group && Group->What == FortranEntity::Kind::Namelist)
      for (const std::string &Name : Group->Specifics)
        if (const FortranEntity *Part = Program.find(*Group->In, Name);
            Part && Part->What == FortranEntity::Kind::Data)
          Steps.push_back(
              {TermKind::Routine,
               "namelist",
               Line.Words[0] == "read",
               {Designator{
                   {TermKind::Variable, Part->Key}, Part, Part->hasDescriptor()}
                    .elements()}});
}

void FortranTerms::assign(TokenSpan Target, TokenSpan Given) {
  if (Given.empty() || Given[0] != ">") {
    read(Given);
    if (const auto Own =
            Target.back() == ")" ? std::nullopt : designate(Target);
        Own && Own->Last->IsAllocatable && Own->Last->IsArray && !IsMasked &&
        mayReshape(Target, Given))
      Steps.push_back({TermKind::Store,
                       "",
                       0,
                       {Own->Address,
                        {TermKind::Routine,
                         "realloc",
                         0,
                         {Own->elements(), wholeSize()}}}});
    return write(Target, !IsMasked);
  }
  const auto Pointer = designate(
      Target.back() == ")" ? Target.first(openingOf(Target, Target.size() - 1))
                           : Target);
  const auto Pointee = designate(Given.subspan(1));
  if (Pointer)
    Steps.push_back(
        {TermKind::Store,
         "",
         0,
         {Pointer->Address,
          !Pointee ? Term{TermKind::Constant, "0"}
          : hasGaps(Given)
              ? Term{TermKind::Routine, "strided", 0, {Pointee->elements()}}
              : Pointee->elements()}});
}

void FortranTerms::allocate(TokenSpan List) {
  const bool HasSource = std::ranges::count(List, "source");
  if (const auto Colons = std::ranges::find(List, "::"); Colons != List.end())
    List = {Colons + 1, List.end()};
  for (TokenSpan Item : operandsOf(List)) {
    if (Item.empty() || valueOfArgument(Item).size() != Item.size()) {
      read(Item);
      continue;
    }
    read(argumentsOf(Item));
    if (Item.back() == ")")
      Item = Item.first(openingOf(Item, Item.size() - 1));
    Term Block{
        TermKind::Routine, HasSource ? "calloc" : "malloc", 0, {wholeSize()}};
    Block.Operands.resize(1 + HasSource, {TermKind::Constant, "1", 1});
    if (const auto Own = designate(Item))
      Steps.push_back(
          {TermKind::Store, "", 0, {Own->Address, std::move(Block)}});
  }
}

void FortranTerms::associate(TokenSpan List) {
  for (const TokenSpan Pair : operandsOf(List)) {
    if (Pair.size() < 4)
      continue;
    const auto Own = designate(Pair.subspan(3));
    if (!Own)
      read(Pair.subspan(3));
    FortranEntity Other = Own ? *Own->Last : FortranEntity();
    Other.Name = Pair[0];
    Other.Key = fmt::format("associate {}", Lines.offsetOf(Pair[0]));
    Other.IsDeferred = Own && Own->IsDescriptor;
    Other.IsComponent = true;
    // It has no name in the outline, so no clause gets one that is not in
    // scope.
    Procedure.Variables.push_back(
        {Other.Key, "", VariableOutline::Kind::Reference});
    Steps.push_back(
        {TermKind::Declare, Other.Key, 0, {Own ? Own->Address : Term()}});
    Associated.push_back(std::move(Other));
  }
}

void FortranTerms::perform(const FortranLine &Line) {
  const TokenSpan All = Line.Words;
  if (const std::size_t At = Line.assignmentAt())
    return assign(All.first(At), All.subspan(At + 1));
  if (All.size() < 2)
    return;
  const std::size_t Rest =
      All[1] == "(" ? std::min(endOfOperand(All, 2) + 1, All.size()) : 1;
  const TokenSpan Inside = argumentsOf(All.first(Rest));
  if (All[0] == "call")
    return call(All.subspan(1));
  if (All[0] == "allocate")
    return allocate(Inside);
  if (All[0] == "associate" ||
      (All[0].starts_with("select") && std::ranges::count(All, ">")))
    return associate(argumentsOf(All));
  if (All[0] == "deallocate") {
    for (const TokenSpan Item : operandsOf(Inside))
      if (const auto Own = designate(Item))
        Steps.push_back({TermKind::Routine, "free", 0, {Own->elements()}});
  } else if (All[0] == "read") {
    read(Inside);
    // The items may be in implied loops.
    for (std::size_t Next = Rest; Next < All.size(); ++Next)
      if (isName(All[Next]) && find(All[Next])) {
        const std::size_t End = endOfPath(All, Next);
        write(All.subspan(Next, End - Next), false);
        Next = End - 1;
      }
  } else if (const FortranLine Action{{}, {All.begin() + Rest, All.end()}};
             All[0] == "if" && Action.assignmentAt()) {
    read(Inside);
    const bool WasMasked = std::exchange(IsMasked, true);
    perform(Action);
    IsMasked = WasMasked;
  } else {
    read(All.subspan(1));
  }
}

void FortranTerms::addItems(const Directive &Omp) {
  for (const Clause &In : Omp.Clauses)
    for (const WrittenItem &Item : In.Items) {
      const std::string Text = lowercase(Item.Text);
      const std::size_t Before = Steps.size();
      const auto Own = designate(tokensOf(Text, true));
      Steps.resize(Before);
      if (Own)
        Steps.push_back({TermKind::Item,
                         "",
                         static_cast<std::int64_t>(Item.Where.Begin),
                         {Own->elements()}});
    }
}

std::vector<FortranLine> FortranTerms::ownLinesOf(const Statement &Step) const {
  std::vector<FortranLine> Own;
  std::vector<Span> Gaps{Step.Where};
  for (const Statement &Part : Step.Parts) {
    Gaps.push_back({Part.Where.End, Step.Where.End});
    Gaps.end()[-2].End = Part.Where.Begin;
  }
  for (const Span Gap : Gaps)
    for (auto Line =
             std::ranges::partition_point(Lines.All,
                                          [Gap](const FortranLine &Next) {
                                            return Next.Where.End <= Gap.Begin;
                                          });
         Line != Lines.All.end() && Line->Where.Begin < Gap.End; ++Line)
      std::ranges::copy_if(Line->Words,
                           std::back_inserter(Own.emplace_back().Words),
                           [&](std::string_view Word) {
                             return Gap.contains(Lines.offsetOf(Word));
                           });
  return Own;
}

void FortranTerms::addTo(Statement &Step) {
  using enum Statement::Kind;
  const std::size_t NamesBefore = Associated.size();
  const bool WasMasked = IsMasked;
  if (Step.What == Construct)
    addItems(Step.Omp);
  else if (Step.What == Plain || Step.What == Branch || Step.What == Loop ||
           Step.What == Goto)
    for (const FortranLine &Line : ownLinesOf(Step)) {
      perform(Line);
      if (Line.startsWith({"read", "write", "print"}))
        useNamelists(Line);
      addJumps(Line, Step);
      IsMasked |= Step.What == Plain && Line.startsWith({"where", "forall"});
    }
  Step.Terms = std::exchange(Steps, {});
  if (Step.What == Loop)
    Step.Terms = {{}, {TermKind::Sequence, "", 0, std::move(Step.Terms)}, {}};
  for (Statement &Part : Step.Parts)
    addTo(Part);
  // The first line of such a construct is a part of its block.
  if (Step.What != Plain) {
    Associated.resize(NamesBefore);
    IsMasked = WasMasked;
  }
}

} // namespace ompxray
