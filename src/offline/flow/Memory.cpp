#include "offline/flow/Memory.h"

#include <algorithm>
#include <unordered_set>

namespace ompxray::flow {

Cell &Cell::member(const std::string &Named) {
  // A list that casts its nodes could otherwise nest members without end.
  for (Cell *Outer = this; Outer->Parent; Outer = Outer->Parent)
    if (Outer->Name == Named) {
      Outer->IsIndexed = true;
      return *Outer;
    }
  auto &Part = Members[Named];
  if (!Part)
    Part = std::make_unique<Cell>(Cell{Of, this, Named});
  return *Part;
}

bool Cell::overlaps(const Cell &Other) const {
  const auto LiesIn = [](const Cell *Inner, const Cell &Outer) {
    while (Inner && Inner != &Outer)
      Inner = Inner->Parent;
    return Inner != nullptr;
  };
  return LiesIn(this, Other) || LiesIn(&Other, *this);
}

const Value *Cell::valueAt(Time When) const {
  const auto Later = std::ranges::partition_point(
      History, [When](const auto &Change) { return Change.first < When; });
  return Later == History.begin() ? nullptr : Later[-1].second;
}

void Memory::set(Cell &Into, const Value *Given) {
  Into.History.emplace_back(now(), Given);
  Log.push_back(&Into);
}

void Memory::beginLife(Object &Born) {
  Born.Born = now();
  set(Born.Whole, nullptr);
}

const Value *Memory::load(Cell &From) {
  const Value *Held = From.valueAt(now());
  if (!From.isShared()) {
    if (!Held && !From.Initial)
      From.Initial = Pool.symbol();
    return Held ? Held : From.Initial;
  }
  // A container of the library keeps pointers in no member that has a name.
  const Value *Any = nullptr;
  for (const Cell *Outer = &From; Outer; Outer = Outer->Parent)
    if (const Value *Own = Outer->valueAt(now()); Own && Own->isPointer())
      Any = Any ? Pool.join(Any, Own) : Own;
  return Any ? Any : Pool.anything();
}

void Memory::store(Cell &Into, const Value *Given, bool IsCertain) {
  const Value *Old = Into.valueAt(now());
  if (Into.isShared()) {
    if (Given->isPointer())
      set(Into, Old && Old->isPointer() ? Pool.join(Old, Given) : Given);
    return;
  }
  Given = Pool.named(Given);
  set(Into, IsCertain ? Given : Pool.join(Old, Given));
}

void Memory::copy(Cell &Into, Cell &From, bool IsCertain) {
  if (Into.overlaps(From))
    return;
  if (From.valueAt(now()) || From.Members.empty())
    store(Into, load(From), IsCertain);
  for (const auto &[Name, Part] : Into.Members)
    From.member(Name);
  for (const auto &[Name, Part] : From.Members) {
    Cell &Same = Into.member(Name);
    Same.IsIndexed |= Part->IsIndexed;
    Same.PointeeSize = Part->PointeeSize;
    copy(Same, *Part, IsCertain);
  }
}

void Memory::scramble(Cell &Whole) {
  Whole.forEach([this](Cell &Part) {
    if (const Value *Old = Part.valueAt(now());
        !Part.isShared() && Part.Members.empty() && !(Old && Old->isPointer()))
      set(Part, Pool.symbol());
  });
}

std::vector<Cell *> Memory::changedSince(Time Start) const {
  std::vector<Cell *> Changed;
  std::unordered_set<const Cell *> Seen;
  for (Cell *Next : std::span(Log).subspan(Start))
    if (Next->Of.What != Object::Kind::Temporary &&
        (Next->Of.What != Object::Kind::Automatic || Next->Of.Born < Start) &&
        Seen.insert(Next).second)
      Changed.push_back(Next);
  return Changed;
}

void Memory::merge(std::span<const Time> Times) {
  // Variables that are equal on each way stay equal.
  std::map<std::vector<const Value *>, const Value *> Joined;
  const Time Before = now();
  for (Cell *Changed : changedSince(std::ranges::min(Times))) {
    std::vector<const Value *> Ways;
    for (const Time When : Times)
      if (const Value *Held = Changed->valueAt(When);
          Held || !Changed->isShared())
        Ways.push_back(Held ? Held : Changed->Initial);
    const auto [Entry, IsNew] = Joined.try_emplace(Ways);
    for (std::size_t Next = 0; IsNew && Next < Ways.size(); ++Next)
      Entry->second = Next ? Pool.join(Entry->second, Ways[Next]) : Ways[0];
    if (Entry->second != Changed->valueAt(Before))
      set(*Changed, Entry->second);
  }
}

void Memory::rewind(Time Start) {
  for (; now() > Start; Log.pop_back())
    Log.back()->History.pop_back();
}

} // namespace ompxray::flow
