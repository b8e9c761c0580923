#include "offline/flow/Cursor.h"

#include <algorithm>

namespace ompxray::flow {

Point Cursor::advance() {
  Result.Points.push_back(
      {Store.now(), IsReachable ? std::vector{Now} : std::vector<Point>()});
  return Now = Result.Points.size() - 1;
}

void Cursor::resume(const std::vector<Point> &Ways) {
  std::vector<Time> Times;
  Times.reserve(Ways.size());
  for (const Point Way : Ways)
    Times.push_back(Result.Points[Way].When);
  IsReachable = !Ways.empty();
  if (IsReachable)
    Store.merge(Times);
  Result.Points.push_back({Store.now(), Ways});
  Now = Result.Points.size() - 1;
}

void Cursor::jump(std::vector<Point> &Ways) {
  if (IsReachable)
    Ways.push_back(advance());
  stop();
}

void Cursor::rewind(Point To) {
  Store.rewind(Result.Points[To].When);
  Result.Points.resize(To + 1);
  while (!Result.Accesses.empty() && Result.Accesses.back().At >= To)
    Result.Accesses.pop_back();
  Now = To;
  IsReachable = true;
}

Object &Cursor::objectFor(const void *Key, const std::string &Name,
                          Object::Kind What) {
  Object *&Known = In->Objects[{Key, Name}];
  if (!Known) {
    Known = &Store.create(What);
    Known->IsOnDevice = At->Kernel && What != Object::Kind::Static;
  }
  return *Known;
}

bool Cursor::isOwnOfKernel(const Object &Used) const {
  return Used.IsOnDevice || std::ranges::count(Private, &Used);
}

void Cursor::note(Access::Kind What, const Value *Pointer, const Value *Size,
                  const Clause *Of) {
  for (Cell *Target : Pointer->Targets)
    if (IsReachable && !isOwnOfKernel(Target->Of) &&
        Target->Of.What != Object::Kind::Function)
      Result.Accesses.push_back({What, Target, Pointer,
                                 Size ? Size : Pool.anything(), At, Now,
                                 At->Kernel != nullptr, !IsOptional, Of});
}

void Cursor::follow(Cell &Holder, const Value *Held) {
  if (At->Kernel && IsReachable && Held->isPointer() &&
      !isOwnOfKernel(Holder.Of))
    Result.Accesses.push_back({Access::Kind::Follow, &Holder, Held,
                               Pool.anything(), At, Now, true, false});
}

void Cursor::noteWait() {
  for (Step *Outer = At; Outer; Outer = Outer->Parent)
    Outer->Waits = true;
}

const Value *Cursor::load(const Value *Address) {
  const Value *Any = nullptr;
  for (Cell *Target : Address->Targets) {
    const Value *Held = Store.load(*Target);
    Any = Any ? Pool.join(Any, Held) : Held;
  }
  if (!Any)
    return Pool.anything();
  if (!Address->IsOld)
    return Any;
  if (!Any->isPointer())
    return Pool.anything();
  Value Older = *Any;
  Older.IsOld = true;
  return Pool.pointer(std::move(Older));
}

void Cursor::store(const Value *Address, const Value *Given) {
  for (Cell *Target : Address->Targets)
    Store.store(*Target, Given,
                !IsOptional && !Address->IsOld && Address->Targets.size() == 1);
}

void Cursor::copy(const Value *To, const Value *From, const Value *Size) {
  note(Access::Kind::Read, From, Size);
  note(Access::Kind::Write, To, Size);
  for (Cell *Target : To->Targets) {
    if (From->Targets.empty())
      Store.scramble(*Target);
    for (Cell *Source : From->Targets)
      Store.copy(*Target, *Source,
                 !IsOptional && To->Targets.size() == 1 &&
                     Source == From->Targets[0]);
  }
  for (Cell *Source : From->Targets)
    Source->forEach([this](Cell &Part) {
      if (const Value *Held = Part.valueAt(Store.now()))
        follow(Part, Held);
    });
}

std::vector<const Value *> Cursor::reachOf(const Value *Pointer) {
  std::vector<const Value *> Reached{Pointer};
  std::set<const Cell *> Seen;
  for (std::size_t Next = 0; Next != Reached.size(); ++Next)
    for (Cell *Target : std::vector(Reached[Next]->Targets))
      Target->forEach([&](Cell &Part) {
        if (const Value *Held = Part.valueAt(Store.now());
            Held && Held->isPointer() && Seen.insert(&Part).second)
          Reached.push_back(Held);
      });
  return Reached;
}

} // namespace ompxray::flow
