#include "offline/outline/FortranUses.h"

#include "support/Text.h"

#include <utility>

namespace ompxray {
namespace {

bool isAmong(std::string_view Name, std::string_view List) {
  return std::ranges::count(split(List, ' '), Name) != 0;
}

/// These run none of the program's code.
bool isIntrinsic(std::string_view Name) {
  return Name.starts_with("omp_get_") || Name.starts_with("omp_set_") ||
         isAmong(
             Name,
             "abs acos adjustl aimag all any asin atan atan2 ceiling cmplx "
             "conjg cos cosh count cpu_time cshift dabs dble dot_product "
             "dsqrt exp float floor flush iand ieor int ior ishft len_trim "
             "log log10 matmul max maxloc maxval merge min minloc minval mod "
             "modulo nint norm2 pack product random_number real reshape sign "
             "sin sinh spread sqrt sum system_clock tan tanh transpose trim");
}

/// The reduction identifier by which Value folds something into Target, or "".
std::string operatorOf(TokenSpan Target, TokenSpan Value) {
  const auto IsTarget = [Target](TokenSpan Part) {
    return std::ranges::equal(Part, Target);
  };
  if (isAmong(Value[0], "max min iand ior ieor") &&
      endOfPath(Value, 0) == Value.size())
    return std::ranges::any_of(operandsOf(argumentsOf(Value)), IsTarget)
               ? std::string(Value[0])
               : "";
  if (const auto Sides = operandsOf(Value, "."); Sides.size() == 3)
    return (IsTarget(Sides[0]) || IsTarget(Sides[2])) && Sides[1].size() == 1 &&
                   isAmong(Sides[1][0], "and or")
               ? "." + std::string(Sides[1][0]) + "."
               : "";
  const auto Terms = operandsOf(Value, "+-");
  for (const TokenSpan Term : Terms)
    if (Terms.size() > 1 && IsTarget(Term))
      return Term.data() == Value.data() || Term.data()[-1] == "+" ? "+" : "";
  const auto Factors = operandsOf(Value, "*");
  return Terms.size() == 1 && Factors.size() > 1 &&
                 operandsOf(Value, "/").size() == 1 &&
                 std::ranges::none_of(Factors, &TokenSpan::empty) &&
                 std::ranges::any_of(Factors, IsTarget)
             ? "*"
             : "";
}

} // namespace

bool isInquiry(std::string_view Name) {
  return isAmong(Name, "size lbound ubound shape allocated associated present "
                       "kind len epsilon huge tiny storage_size");
}

std::size_t endOfPath(TokenSpan All, std::size_t First) {
  std::size_t Next = First + 1;
  while (Next < All.size() && (All[Next] == "(" || All[Next] == "%"))
    Next = All[Next] == "%" ? Next + 2 : endOfOperand(All, Next + 1) + 1;
  return std::min(Next, All.size());
}

TokenSpan argumentsOf(TokenSpan Path) {
  const std::size_t Opening =
      Path.back() == ")" ? openingOf(Path, Path.size() - 1) : Path.size();
  return Opening < Path.size()
             ? Path.subspan(Opening + 1, Path.size() - Opening - 2)
             : TokenSpan();
}

std::vector<TokenSpan> operandsOf(TokenSpan List, std::string_view Separators) {
  std::vector<TokenSpan> Found;
  for (std::size_t First = 0; First < List.size();) {
    const std::size_t End = endOfOperand(List, First, Separators);
    Found.push_back(List.subspan(First, End - First));
    First = End + 1;
  }
  return Found;
}

void FortranUses::readSubscriptsOf(TokenSpan Path) {
  // A component without subscripts of its own is a bound or an index here.
  const bool WasInSubscript = std::exchange(IsInSubscript, true);
  for (std::size_t Next = 1; Next < Path.size(); ++Next)
    if (Path[Next] == "(") {
      const std::size_t End = endOfOperand(Path, Next + 1);
      read(Path.subspan(Next + 1, End - Next - 1));
      Next = End;
    }
  IsInSubscript = WasInSubscript;
}

void FortranUses::name(TokenSpan Path) {
  const FortranScope::Variable *Declared = Scope.find(Path[0]);
  if ((!Declared || !Declared->isScalar()) &&
      (!IsInSubscript || Path.back() == ")"))
    Into.Named.push_back(
        {Lines.written(Path.back() == ")"
                           ? Path.first(openingOf(Path, Path.size() - 1))
                           : Path),
         Lines.offsetOf(Path[0]),
         Path.back() == ")" ? Lines.written(Path) : ""});
}

void FortranUses::readPath(TokenSpan Path) {
  const bool IsDeclared = Scope.find(Path[0]) != nullptr;
  const bool IsApplied = Path.size() > 1 && Path[1] == "(";
  if (IsApplied && Procedures.contains(Path[0]))
    return call(Path);
  if (IsApplied && !IsDeclared && isInquiry(Path[0]))
    return;
  if (IsApplied && !IsDeclared && isIntrinsic(Path[0]))
    return read(Path.subspan(1));
  readSubscriptsOf(Path);
  // It is an array of another file, or a function.
  Into.RunsUnknownCode |=
      IsApplied && (!IsDeclared || !(Scope.find(Path[0])->IsArray ||
                                     Scope.find(Path[0])->IsAggregate));
  Into.Uses.push_back({.Storage = Scope.storageOf(Path), .Reads = true});
  name(Path);
}

void FortranUses::read(TokenSpan Words) {
  constexpr std::size_t MaxWords = 4'000;
  if (Words.size() > MaxWords) {
    Into.RunsUnknownCode = true;
    return;
  }
  for (std::size_t Next = 0; Next < Words.size(); ++Next) {
    const auto At = [&](std::size_t Index) {
      return Index < Words.size() ? Words[Index] : "";
    };
    // As in `.and.`, and before the value of a keyword argument.
    if (At(Next) == "." && isName(At(Next + 1)) && At(Next + 2) == ".")
      Next += 2;
    else if (isName(At(Next)) && (At(Next + 1) != "=" || At(Next + 2) == "=")) {
      const std::size_t End = endOfPath(Words, Next);
      readPath(Words.subspan(Next, End - Next));
      Next = End - 1;
    }
  }
}

void FortranUses::write(TokenSpan Variable) {
  readSubscriptsOf(Variable);
  std::string Storage = Scope.storageOf(Variable);
  if (Storage.empty())
    return read(Variable);
  Into.Uses.push_back({.Storage = std::move(Storage), .Writes = true});
  name(Variable);
}

void FortranUses::call(TokenSpan Path) {
  const bool IsSystems = isIntrinsic(Path[0]) && !Procedures.contains(Path[0]);
  Call Made{.Name = std::string(Path[0])};
  if (Path.size() > 2 && Path[1] == "%") {
    Made.Name = "%";
    Made.Arguments.push_back(
        {Lines.written(Path.first(1)), Scope.storageOf(Path.first(1))});
  }
  for (TokenSpan Argument : operandsOf(argumentsOf(Path))) {
    // The outline matches arguments by their positions.
    if (Argument.size() > 2 && Argument[1] == "=" && Argument[2] != "=") {
      Argument = Argument.subspan(2);
      Into.RunsUnknownCode |= !IsSystems;
    }
    const std::string Storage = Scope.storageOf(Argument);
    const bool IsVariable =
        !Storage.empty() && (Argument.size() == 1 || Scope.find(Argument[0]));
    if (!IsVariable)
      read(Argument);
    else if (IsSystems)
      write(Argument);
    else
      readSubscriptsOf(Argument);
    if (IsVariable)
      name(Argument);
    Made.Arguments.push_back(
        {Lines.written(Argument), IsVariable ? Storage : ""});
  }
  if (!IsSystems)
    Into.Calls.push_back(std::move(Made));
}

void FortranUses::assign(TokenSpan Target, TokenSpan Value) {
  if (Value.empty())
    return;
  const std::string Storage = Scope.storageOf(Target);
  if (Value[0] == ">") {
    Into.Uses.push_back(
        {.Storage = Storage.substr(0, Storage.size() - Storage.ends_with('*')),
         .Writes = true});
    Into.Uses.push_back(
        {.Storage = Scope.storageOf(Value.subspan(1)), .Escapes = true});
    return;
  }
  write(Target);
  read(Value);
  if (const std::string Operator = operatorOf(Target, Value);
      !Operator.empty()) {
    Into.Updated = Storage;
    Into.Atomic = "atomic";
    if (std::ranges::count(Into.Uses, Storage, &Use::Storage) == 2)
      Into.Operator = Operator;
  }
}

bool FortranUses::takesExtreme(TokenSpan Test, const FortranLine &Assignment) {
  const std::size_t At = Assignment.assignmentAt();
  auto Sides = operandsOf(Test, "<>");
  if (!At || Sides.size() != 2 || Sides[1].empty())
    return false;
  const bool IsGreater = Sides[1].data()[-1] == ">";
  Sides[1] = Sides[1].subspan(Sides[1][0] == "=");
  const TokenSpan Target = TokenSpan(Assignment.Words).first(At),
                  Value = TokenSpan(Assignment.Words).subspan(At + 1);
  const bool IsLeft = std::ranges::equal(Sides[0], Target);
  if (!std::ranges::equal(Sides[!IsLeft], Target) ||
      !std::ranges::equal(Sides[IsLeft], Value))
    return false;
  read(Test);
  write(Target);
  Into.Updated = Scope.storageOf(Target);
  if (std::ranges::count(Into.Uses, Into.Updated, &Use::Storage) == 2)
    Into.Operator = IsGreater == IsLeft ? "min" : "max";
  return true;
}

void FortranUses::perform(const FortranLine &Line) {
  const TokenSpan All = Line.Words;
  if (const std::size_t At = Line.assignmentAt())
    return assign(All.first(At), All.subspan(At + 1));
  if (Line.startsWith({"call"}) && All.size() > 1)
    return call(All.subspan(1));
  Into.Deallocates = Line.startsWith({"deallocate"});
  if (Into.Deallocates || Line.startsWith({"allocate"})) {
    for (const TokenSpan Array : operandsOf(argumentsOf(All)))
      readSubscriptsOf(Array);
    return;
  }
  if (!Line.startsWith({"read"}) || All.size() < 2)
    return read(All.subspan(1));
  const std::size_t List = All[1] == "(" ? endOfOperand(All, 2) + 1 : 1;
  for (const TokenSpan Item :
       operandsOf(All.subspan(std::min(List, All.size()))))
    write(Item);
}

} // namespace ompxray
