#include "offline/port/Names.h"

#include "source/Suffixes.h"
#include "source/Tokens.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray::port {
namespace {

using flow::Cell;
using flow::Object;
using ValueKind = Value::Kind;

bool isLiteral(const Value &Integer) {
  return Integer.What == ValueKind::Constant &&
         !isName(tokensOf(Integer.Text).at(0)) && Integer.Text[0] != '(';
}

/// So many elements, by taking their size out of the product; else null.
const Value *quotientOf(flow::Values &Pool, const Value *Bytes,
                        std::int64_t Size) {
  constexpr std::int64_t MaxLanes = 16;
  if (Bytes->What == ValueKind::Size || isLiteral(*Bytes))
    return Bytes->Number % Size == 0 &&
                   (isLiteral(*Bytes) || Bytes->Number <= MaxLanes * Size)
               ? Pool.number(Bytes->Number / Size)
               : nullptr;
  if (Bytes->Operands.size() == 1)
    return quotientOf(Pool, Bytes->Operands[0], Size);
  if (Bytes->Operands.empty())
    return nullptr;
  const Value *Left = Bytes->Operands[0], *Right = Bytes->Operands[1];
  const Value *OfLeft = quotientOf(Pool, Left, Size),
              *OfRight = quotientOf(Pool, Right, Size);
  if (Bytes->Text == "+" || Bytes->Text == "-")
    return OfLeft && OfRight ? Pool.operation(Bytes->Text, OfLeft, OfRight)
                             : nullptr;
  // A size that is written as one goes before a number that happens to fit.
  const auto HasSize = [](const auto &Self, const Value *Factor) -> bool {
    return Factor->What == ValueKind::Size ||
           std::ranges::any_of(Factor->Operands, [&Self](const Value *Part) {
             return Self(Self, Part);
           });
  };
  if (Bytes->Text != "*" || (!OfLeft && !OfRight))
    return nullptr;
  return OfRight &&
                 (!OfLeft || !HasSize(HasSize, Left) || HasSize(HasSize, Right))
             ? Pool.operation("*", Left, OfRight)
             : Pool.operation("*", OfLeft, Right);
}

} // namespace

Names::Names(const flow::Flow &Run, Spot Where)
    : Run(Run), In(*Where.Beside->In), When(Run.Points[Where.point()].When),
      IsFortran(isFortranFile(In.Function->Path)) {
  constexpr unsigned MaxDepth = 5;
  constexpr std::size_t MaxPaths = 20'000;
  addVariables(Where.offset());
  for (std::size_t Next = 0; Next < Paths.size() && Next < MaxPaths; ++Next) {
    const Path Own = Paths[Next];
    if (Own.Depth == MaxDepth)
      break;
    addMembers(Own.Text + (IsFortran ? "%" : "."), *Own.To, Own.Depth);
    if (const Value *Pointer = Own.Held;
        Pointer && Own.PointeeSize && Pointer->Targets.size() == 1 &&
        !Pointer->IsOld && Run.Pool.isZero(Pointer->Offset))
      addMembers(Own.Text + (IsFortran ? "%" : "->"), *Pointer->Targets[0],
                 Own.Depth);
  }
}

void Names::addVariables(std::size_t Offset) {
  std::vector<const VariableOutline *> Seen;
  const auto See = [&](const VariableOutline &Next) {
    if (!Next.Name.empty() && Variables.insert(Next.Name).second)
      Seen.push_back(&Next);
  };
  for (const flow::Frame *Own = &In; Own;
       Own = IsFortran ? Own->Outer : nullptr) {
    const std::size_t First = Seen.size();
    const auto &All = Own->Function->Variables;
    // An inner variable hides an outer one.
    for (auto Next = All.rbegin(); Next != All.rend(); ++Next)
      if (Next->Scope.Begin < Offset && Offset < Next->Scope.End)
        See(*Next);
    std::reverse(Seen.begin() + static_cast<std::ptrdiff_t>(First), Seen.end());
  }
  for (const VariableOutline &Next :
       std::span(In.Unit->Statics).first(In.Function->VisibleStatics))
    if (!std::ranges::count(In.Function->Members, Next.Name))
      See(Next);
  for (const VariableOutline *Next : Seen) {
    const flow::Slot *Own = Run.find(In, Next->Key);
    const Value *Address = Own ? Own->Address : nullptr;
    if (!Address || Address->Targets.size() != 1 || Address->IsOld ||
        !Run.Pool.isZero(Address->Offset) ||
        Next->What == VariableOutline::Kind::AssumedSize)
      continue;
    const Cell &To = *Address->Targets[0];
    const bool IsOwn = Next->What != VariableOutline::Kind::Reference;
    // A reference may be to the first of several elements.
    if (IsOwn || !To.isShared())
      add(Next->Name, To, Next->PointeeSize, !To.Parent, 0);
  }
}

void Names::add(std::string Text, const Cell &To, std::int64_t PointeeSize,
                bool IsObject, unsigned Depth) {
  const Value *Held = To.valueAt(When);
  Paths.push_back({std::move(Text), &To,
                   To.isShared() ? nullptr
                   : Held        ? Held
                                 : To.Initial,
                   PointeeSize, IsObject, Depth});
}

void Names::addMembers(const std::string &Prefix, const Cell &Struct,
                       unsigned Depth) {
  for (const auto &[Key, Member] : Struct.Members) {
    const std::size_t Colons = Key.rfind("::");
    const std::string Name = Key.substr(Colons + 2);
    const bool IsOwn =
        !In.Function->Class.empty() &&
        (IsFortran ? Key.starts_with(In.Function->Class + "::")
                   : Key.substr(0, Colons) == In.Function->Class);
    if (Key == "vector::size")
      add(Prefix + "size()", *Member, 0, false, Depth + 1);
    if (Struct.isShared() ||
        (!IsOwn && !std::ranges::count(In.Unit->PublicMembers, Key)))
      continue;
    // An anonymous struct lends its members to the one around it.
    if (Name.empty())
      addMembers(Prefix, *Member, Depth);
    else
      add(Prefix == "this->" && !Variables.contains(Name) ? Name
                                                          : Prefix + Name,
          *Member, Member->PointeeSize, false, Depth + 1);
  }
}

bool Names::canWrite(const Value &Constant) const {
  static const auto Words = split(
      "sizeof char short int long float double signed unsigned size_t", ' ');
  return !Constant.Text.empty() &&
         std::ranges::all_of(
             tokensOf(Constant.Text), [&](std::string_view Word) {
               return !isName(Word) || std::ranges::count(Words, Word) ||
                      std::ranges::count(In.Unit->Constants, Word) ||
                      Constant.Homes.contains(In.Function);
             });
}

std::optional<Names::Spelling> Names::spell(const Value *Integer) const {
  using enum Spelling::Binding;
  if (!Integer->isKnown())
    return std::nullopt;
  if (Integer->What == ValueKind::Constant || Integer->What == ValueKind::Size)
    return canWrite(*Integer)
               ? std::optional(Spelling{Integer->Text,
                                        Integer->Number < 0 ? AsSum : Whole,
                                        isLiteral(*Integer)})
               : std::nullopt;
  for (const Path &Next : Paths)
    if (Next.Held == Integer)
      return Spelling{Next.Text};
  // Two constants that are equal in this build need not be in the next.
  const bool Varies = !Run.Pool.numberOf(Integer);
  for (const Path &Next : Paths)
    if (Next.Held && Next.Held->What == ValueKind::Named &&
        (Next.Held->Operands[0] == Integer ||
         (Varies && Run.Pool.areEqual(Next.Held, Integer))))
      return Spelling{Next.Text};
  if (Integer->Operands.empty())
    return std::nullopt;
  const auto Left = spell(Integer->Operands[0]);
  // Nor does a copy of a variable's number change along with it.
  if (!Left || Integer->What == ValueKind::Named)
    return Left && !Left->IsLiteral ? Left : std::nullopt;
  if (Integer->Operands.size() == 1)
    return Spelling{Integer->Text + Left->operand(Whole), Whole,
                    Left->IsLiteral};
  const auto Right = spell(Integer->Operands[1]);
  if (!Right)
    return std::nullopt;
  const std::string &Sign = Integer->Text;
  const Spelling::Binding Binds = Sign == "+" || Sign == "-" ? AsSum
                                  : Sign == "*" || Sign == "/" || Sign == "%"
                                      ? AsProduct
                                      : Loosely;
  const bool IsAssociative =
      (Sign == "+" || Sign == "*") &&
      Right->Text.find_first_of("/%") == std::string::npos;
  return Spelling{fmt::format("{} {} {}",
                              Left->operand(Binds == Loosely ? Whole : Binds),
                              Sign,
                              Right->operand(IsAssociative    ? Binds
                                             : Binds == AsSum ? AsProduct
                                                              : Whole)),
                  Binds, Left->IsLiteral && Right->IsLiteral};
}

std::optional<std::string> Names::countOf(const Value *Bytes,
                                          const std::string &Array,
                                          std::int64_t ElementSize) const {
  if (const Value *Count = quotientOf(Run.Pool, Bytes, ElementSize))
    if (const auto Known = spell(Count))
      return Known->Text;
  const auto Known = spell(Bytes);
  if (!Known)
    return std::nullopt;
  return ElementSize == 1
             ? Known->Text
             : fmt::format("{} / sizeof({}[0])",
                           Known->operand(Spelling::Binding::AsProduct), Array);
}

std::vector<Item> Names::pointersTo(const Object &Data, auto Finish) const {
  std::vector<Item> All;
  for (const Path &Next : Paths) {
    const Value *Pointer = Next.Held;
    if (!Pointer || !Next.PointeeSize || Pointer->IsOld ||
        !std::ranges::count(Pointer->Targets, &Data.Whole) ||
        !Run.Pool.isZero(Pointer->Offset))
      continue;
    Item Own{Next.Text, Next.Text, {}, Pointer, Next.To};
    for (const Cell *Target : Pointer->Targets)
      Own.Objects.push_back(&Target->Of);
    if (Finish(Next, Own))
      All.push_back(std::move(Own));
  }
  return All;
}

std::vector<Item> Names::itemsFor(const Object &Data) const {
  std::vector<Item> All = pointersTo(Data, [&](const Path &From, Item &Own) {
    const Value *Bytes = Own.Pointer->Length;
    Own.IsWhole = Bytes->isKnown();
    if (IsFortran)
      return true;
    // Nothing past its first element is ever used.
    const auto Count = std::ranges::none_of(Own.Objects,
                                            [](const Object *Next) {
                                              return Next->Whole.IsIndexed;
                                            }) &&
                               !Data.Whole.Members.empty()
                           ? "1"
                           : countOf(Bytes, Own.Base, From.PointeeSize);
    Own.Text += fmt::format("[0:{}]", Count.value_or(""));
    return Own.IsWhole = Count.has_value();
  });
  for (const Path &Next : Paths)
    if (Next.IsObject && Next.To == &Data.Whole)
      All.insert(All.begin(), {.Text = Next.Text,
                               .Base = Next.Text,
                               .Objects = {&Data},
                               .IsWhole = true});
  return All;
}

std::vector<Item> Names::emptyItemsFor(const Object &Data) const {
  return pointersTo(Data, [this](const Path &, Item &Own) {
    Own.Text += "[0:0]";
    return !IsFortran;
  });
}

std::vector<Item> Names::itemsFor(const Object &Data,
                                  const Extent &Part) const {
  return pointersTo(Data, [&](const Path &From, Item &Own) {
    const auto First = Run.Pool.isZero(Part.First)
                           ? "0"
                           : countOf(Part.First, Own.Base, From.PointeeSize),
               Count = countOf(Part.Size, Own.Base, From.PointeeSize);
    // A loop with a negative bound does nothing, unlike such a section.
    if (IsFortran || !First || !Count || Run.Pool.subtracts(Part.Size))
      return false;
    Own.Text += fmt::format("[{}:{}]", *First, *Count);
    Own.IsWhole = Part.IsWhole;
    // Bytes that are no whole elements would be cut off.
    return Own.Text.find("sizeof") == std::string::npos;
  });
}

std::optional<Item> Names::itemFor(const Cell &Member) const {
  for (const Cell *Outer = &Member; Outer->Parent; Outer = Outer->Parent)
    for (const Path &Next : Paths)
      if (Next.To == Outer)
        return Item{Next.Text, Next.Text, {&Member.Of}};
  return std::nullopt;
}

std::string Names::baseOf(const Object &Data) const {
  for (const Path &Next : Paths)
    if (Next.Held && std::ranges::count(Next.Held->Targets, &Data.Whole))
      return Next.Text;
  return {};
}

std::vector<const Object *> Names::objectsAt(const std::string &Base) const {
  const auto Found = std::ranges::find(Paths, Base, &Path::Text);
  if (Found == Paths.end())
    return {};
  if (!Found->Held || !Found->Held->isPointer())
    return {&Found->To->Of};
  std::vector<const Object *> All;
  for (const Cell *Target : Found->Held->Targets)
    All.push_back(&Target->Of);
  return All;
}

} // namespace ompxray::port
