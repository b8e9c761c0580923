#include "offline/flow/Values.h"

#include <algorithm>

namespace ompxray::flow {

bool Value::mentions(const Value &Symbol) const {
  return this == &Symbol ||
         (Newest >= Symbol.Serial &&
          std::ranges::any_of(Operands, [&Symbol](const Value *Operand) {
            return Operand->mentions(Symbol);
          }));
}

const Value *Values::add(Value Made) {
  Value &New = All.emplace_back(std::move(Made));
  New.Serial = All.size();
  New.Newest = New.What == Value::Kind::Symbol ? New.Serial : 0;
  New.Weight = New.What == Value::Kind::Operation;
  for (const Value *Operand : New.Operands) {
    New.Newest = std::max(New.Newest, Operand->Newest);
    New.Weight += Operand->Weight;
  }
  if (New.isPointer() && !New.Origin)
    New.Origin = &New;
  return &New;
}

const Value *Values::share(Value Made) {
  const Value *&Known =
      Shared[{Made.What, Made.Text, Made.Number, Made.Operands}];
  if (!Known)
    Known = add(std::move(Made));
  return Known;
}

const Value *Values::number(std::int64_t Known) {
  return share({Value::Kind::Constant, std::to_string(Known), Known});
}

const Value *Values::constant(const Term &Written,
                              const FunctionOutline *Home) {
  const Value *Made =
      share({Written.What == Term::Kind::Size ? Value::Kind::Size
                                              : Value::Kind::Constant,
             Written.Name, Written.Number});
  Made->Homes.insert(Home);
  return Made;
}

const Value *Values::named(const Value *Given) {
  using enum Value::Kind;
  if (!Given->isKnown())
    return symbol();
  return Given->What == Symbol || Given->What == Named || Given->isPointer()
             ? Given
             : add({.What = Named, .Operands = {Given}});
}

const Value *Values::operation(const std::string &Operator, const Value *Left,
                               const Value *Right) {
  constexpr std::size_t MaxWeight = 48;
  // An address that is computed with as an integer.
  for (const Value *Operand : {Left, Right})
    if (Operand && Operand->isPointer())
      return shifted(Operand, anything());
  if (!Left->isKnown() || (Right && !Right->isKnown()) ||
      Left->Weight + (Right ? Right->Weight : 0) > MaxWeight)
    return anything();
  const auto Is = [](const Value *Operand, const char *Literal) {
    return Operand && Operand->What == Value::Kind::Constant &&
           Operand->Text == Literal;
  };
  if (Operator == "*" && (Is(Left, "0") || Is(Right, "1")))
    return Left;
  if ((Operator == "*" && Is(Left, "1")) || (Operator == "+" && Is(Left, "0")))
    return Right;
  if ((Operator == "+" || Operator == "-") && Is(Right, "0"))
    return Left;
  Value Made{Value::Kind::Operation, Operator, 0, {Left}};
  if (Right)
    Made.Operands.push_back(Right);
  return share(std::move(Made));
}

const Value *Values::pointer(Cell &Target, const Value *Length) {
  return add({.What = Value::Kind::Pointer,
              .Targets = {&Target},
              .Offset = number(0),
              .Length = Length});
}

const Value *Values::shifted(const Value *Pointer, const Value *Bytes) {
  if (!Pointer->isPointer())
    return anything();
  Value Made = *Pointer;
  Made.Offset =
      Bytes->isPointer() ? anything() : operation("+", Made.Offset, Bytes);
  return add(std::move(Made));
}

const Value *Values::join(const Value *Left, const Value *Right) {
  if (Left == Right)
    return Left;
  if (!Left || (Right && Right->isPointer() && !Left->isPointer()))
    std::swap(Left, Right);
  if (!Left->isPointer())
    return Right ? symbol() : Left;
  Value Made = *Left;
  if (!Right || !Right->isPointer()) {
    Made.MayBeNull = true;
    Made.Origin = nullptr;
    if (Right && !isZero(Right))
      Made.Length = anything();
    return add(std::move(Made));
  }
  for (Cell *Target : Right->Targets)
    if (!std::ranges::count(Made.Targets, Target))
      Made.Targets.push_back(Target);
  for (const auto Part : {&Value::Offset, &Value::Length})
    if (!areEqual(Left->*Part, Right->*Part))
      Made.*Part = anything();
  if (Left->Origin != Right->Origin)
    Made.Origin = nullptr;
  Made.MayBeNull |= Right->MayBeNull;
  Made.IsOld |= Right->IsOld;
  Made.IsStrided |= Right->IsStrided;
  return add(std::move(Made));
}

const Value *Values::substitute(const Value *In, const Value &Symbol,
                                const Value *By) {
  if (In == &Symbol || !In->mentions(Symbol))
    return In == &Symbol ? By : In;
  const Value *Left = substitute(In->Operands[0], Symbol, By);
  return In->What == Value::Kind::Named
             ? Left
             : operation(In->Text, Left,
                         In->Operands.size() > 1
                             ? substitute(In->Operands[1], Symbol, By)
                             : nullptr);
}

std::optional<Values::Polynomial> Values::expand(const Value &Made) {
  constexpr std::size_t MaxProducts = 64;
  if (Made.What == Value::Kind::Constant || Made.What == Value::Kind::Size)
    return Polynomial{{{}, static_cast<std::uint64_t>(Made.Number)}};
  if (Made.Operands.size() != 2)
    return Made.Operands.empty()
               ? std::nullopt
               : std::optional(polynomialOf(Made.Operands[0]));
  const Polynomial &Left = polynomialOf(Made.Operands[0]),
                   &Right = polynomialOf(Made.Operands[1]);
  Polynomial Result;
  if (Made.Text == "+" || Made.Text == "-") {
    Result = Left;
    for (const auto &[Factors, Coefficient] : Right)
      Result[Factors] += Made.Text == "+" ? Coefficient : -Coefficient;
    return Result;
  }
  if (Made.Text == "*" && Left.size() * Right.size() <= MaxProducts) {
    for (const auto &[Own, OwnCoefficient] : Left)
      for (const auto &[Other, Coefficient] : Right) {
        std::multiset<std::size_t> Factors = Own;
        Factors.insert(Other.begin(), Other.end());
        Result[Factors] += OwnCoefficient * Coefficient;
      }
    return Result;
  }
  const auto Whole = numberOf(Made.Operands[0]),
             By = numberOf(Made.Operands[1]);
  if (Whole && By > 0 && Made.Text == "/")
    return Polynomial{{{}, static_cast<std::uint64_t>(*Whole / *By)}};
  return std::nullopt;
}

const Values::Polynomial &Values::polynomialOf(const Value *Integer) {
  if (const auto Known = Polynomials.find(Integer); Known != Polynomials.end())
    return Known->second;
  Polynomial Result =
      expand(*Integer).value_or(Polynomial{{{Integer->Serial}, 1}});
  std::erase_if(Result, [](const auto &Product) { return !Product.second; });
  return Polynomials[Integer] = std::move(Result);
}

bool Values::areEqual(const Value *Left, const Value *Right) {
  return Left->isKnown() && Right->isKnown() &&
         (Left == Right || polynomialOf(Left) == polynomialOf(Right));
}

bool Values::subtracts(const Value *Integer) {
  return std::ranges::any_of(polynomialOf(Integer), [](const auto &Product) {
    return static_cast<std::int64_t>(Product.second) < 0;
  });
}

std::optional<std::int64_t> Values::numberOf(const Value *Integer) {
  const Polynomial &Whole = polynomialOf(Integer);
  if (Whole.empty())
    return 0;
  return Whole.size() == 1 && Whole.begin()->first.empty()
             ? std::optional<std::int64_t>(Whole.begin()->second)
             : std::nullopt;
}

} // namespace ompxray::flow
