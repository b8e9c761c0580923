#include "offline/flow/Evaluator.h"

#include <algorithm>
#include <utility>

namespace ompxray::flow {

Slot *Evaluator::slotOf(const std::string &Key) const {
  return const_cast<Slot *>(Run.Result.find(*Run.In, Key));
}

const Value *Evaluator::createStorage(Slot &For, const Value *Bytes) {
  const VariableOutline &Declared = *For.Declared;
  if (Declared.IsStatic && For.Address) {
    Value Sized = *For.Address;
    Sized.Length = Bytes;
    return For.Address = Pool.pointer(std::move(Sized));
  }
  Object &Own = Declared.IsStatic
                    ? Run.Store.create(Object::Kind::Static)
                    : Run.objectFor(&Declared, "", Object::Kind::Automatic);
  Own.Declared = &Declared;
  Own.Whole.PointeeSize = Declared.PointeeSize;
  For.Address = Pool.pointer(Own.Whole, Bytes);
  if (!Declared.IsStatic) {
    Run.Store.beginLife(Own);
    Run.note(Access::Kind::Allocate, For.Address, Bytes);
  }
  return For.Address;
}

const Value *Evaluator::addressOf(const std::string &Key) {
  Slot *Found = slotOf(Key);
  if (!Found)
    return Pool.anything();
  const Value *Address =
      Found->Address ? Found->Address : createStorage(*Found, Pool.anything());
  if (Run.At->Kernel)
    Run.note(Access::Kind::Capture, Address);
  return Address;
}

void Evaluator::declare(const Term &Whole) {
  const Value *Given =
      Whole.Operands.empty() ? nullptr : evaluate(Whole.Operands[0]);
  Slot *Found = slotOf(Whole.Name);
  if (!Found)
    return;
  const VariableOutline &Declared = *Found->Declared;
  if (Declared.What == VariableOutline::Kind::Reference) {
    Found->Address = Given;
    return;
  }
  const Value *Address = createStorage(*Found, Given ? Given : Pool.anything());
  if (!Declared.isFortranArray() || !Given)
    return;
  Object &Elements =
      Run.objectFor(&Declared, "elements", Address->Targets[0]->Of.What);
  Elements.Declared = &Declared;
  const Value *Start = Pool.pointer(Elements.Whole, Given);
  if (!Declared.IsStatic) {
    Run.Store.beginLife(Elements);
    Run.note(Access::Kind::Allocate, Start, Given);
  }
  Run.Store.set(*Address->Targets[0], Start);
}

void Evaluator::bind(const VariableOutline &Parameter, const Value *Given) {
  Slot &Own = *slotOf(Parameter.Key);
  if (Parameter.What == VariableOutline::Kind::Reference) {
    Own.Address = Given;
    return;
  }
  if (!Parameter.isFortranArray()) {
    // A struct of unknown size counts as small.
    const Value *Address = createStorage(Own, Pool.number(0));
    if (Parameter.What == VariableOutline::Kind::Aggregate)
      return Run.copy(Address, Given, nullptr);
    Run.note(Access::Kind::Write, Address);
    return Run.Store.store(*Address->Targets[0], Given, true);
  }
  // The actual argument is a whole array, or else it is among its elements.
  const bool IsWhole = Given->isPointer() && Pool.isZero(Given->Offset);
  if (IsWhole && Parameter.What == VariableOutline::Kind::Array) {
    Own.Address = Given;
    return;
  }
  const Value *Elements = IsWhole ? Run.load(Given) : Given;
  for (Cell *Holder : Given->Targets)
    if (IsWhole && Holder->Parent)
      Run.follow(*Holder, Elements);
  if (Elements->isPointer()) {
    Value Part = *Elements;
    Part.Length = Pool.anything();
    Elements = Pool.pointer(std::move(Part));
  }
  Run.Store.set(*createStorage(Own, Pool.number(0))->Targets[0], Elements);
}

const Value *Evaluator::memberOf(const Value *Struct, const Term &Whole) {
  if (!Struct->isPointer())
    return Pool.anything();
  Value Part = *Struct;
  for (Cell *&Target : Part.Targets) {
    Target = &Target->member(Whole.Name);
    Target->PointeeSize = Whole.Number;
  }
  Part.Offset = Pool.number(0);
  Part.Length = Pool.anything();
  return Pool.pointer(std::move(Part));
}

const Value *Evaluator::access(const Term &Whole) {
  const Term &Place = Whole.Operands[0];
  const bool Stores = Whole.What == Term::Kind::Store;
  const Value *Given = Stores ? evaluate(Whole.Operands[1]) : nullptr;
  const Value *Address = evaluate(Place);
  const Step *Kernel = Run.At->Kernel;
  const bool IsByName = Place.What == Term::Kind::Variable;
  if (Kernel && !IsByName && !Address->isPointer() &&
      Place.What == Term::Kind::Shift)
    Run.Result.Untraced.emplace(Kernel->In->Function, Kernel->Of);
  // A kernel is given its own copy of a scalar that it names.
  const bool IsInMemory =
      Place.What != Term::Kind::Temporary &&
      (!Kernel || !IsByName ||
       std::ranges::any_of(Address->Targets, [](const Cell *Target) {
         return Target->Of.Declared && Target->Of.Declared->IsDeclaredTarget;
       }));
  if (IsInMemory && Address->isPointer())
    Run.note(Stores ? Access::Kind::Write : Access::Kind::Read, Address,
             Whole.Number == Term::WholeArray ? Address->Length
             : Whole.Number
                 ? Pool.constant({Term::Kind::Size, "", Whole.Number}, nullptr)
                 : nullptr);
  if (Stores) {
    if (Place.What == Term::Kind::Temporary)
      Run.Store.set(*Address->Targets[0], Given);
    else
      Run.store(Address, Given);
    return Given;
  }
  const Value *Held = Run.load(Address);
  for (Cell *Holder : Address->Targets)
    if (IsInMemory)
      Run.follow(*Holder, Held);
  return Held;
}

const Value *Evaluator::choose(const Term &Whole) {
  const bool WasOptional = std::exchange(Run.IsOptional, true);
  const Point Fork = Run.advance();
  const bool Starts = Run.isReachable();
  std::vector<Point> Ends;
  const Value *Either = nullptr;
  for (const Term &Way : Whole.Operands) {
    Run.resume(Starts ? std::vector{Fork} : std::vector<Point>());
    const Value *Own = evaluate(Way);
    if (Run.isReachable())
      Either = Either ? Pool.join(Either, Own) : Own;
    Run.jump(Ends);
  }
  Run.resume(Ends);
  Run.IsOptional = WasOptional;
  return Either ? Either : Pool.anything();
}

Arguments Evaluator::evaluateAll(std::span<const Term> Terms) {
  Arguments All;
  All.reserve(Terms.size());
  for (const Term &Next : Terms)
    All.push_back(evaluate(Next));
  return All;
}

const Value *Evaluator::callRoutine(const Term &Whole) {
  const Arguments Given = evaluateAll(Whole.Operands);
  const auto IsFunction = [](const Value *Pointer) {
    return Pointer && Pointer->isPointer() &&
           Pointer->Targets[0]->Of.What == Object::Kind::Function;
  };
  for (const Value *Argument : Given) {
    const Value *Held = Argument->isPointer() && !IsFunction(Argument)
                            ? Argument->Targets[0]->valueAt(Run.Store.now())
                            : Argument;
    if (IsFunction(Held))
      Call(Whole, Held, Given, true);
  }
  return runRoutine(Run, Whole, Whole.Name, Given);
}

const Value *Evaluator::evaluate(const Term &Whole) {
  using enum Term::Kind;
  const std::span<const Term> Operands = Whole.Operands;
  switch (Whole.What) {
  case Constant:
  case Size:
    return Pool.constant(Whole, Run.In->Function);
  case Function: {
    Object &Code = Run.objectFor(&Whole, "", Object::Kind::Function);
    Code.Key = Whole.Name;
    Code.Outer = Run.In;
    return Pool.pointer(Code.Whole, Pool.anything());
  }
  case Variable:
    return addressOf(Whole.Name);
  case Declare:
    declare(Whole);
    return Pool.anything();
  case Temporary:
    return Pool.pointer(
        Run.objectFor(nullptr, Whole.Name, Object::Kind::Temporary).Whole,
        Pool.number(0));
  case Load:
  case Store:
    return access(Whole);
  case Choice:
    return choose(Whole);
  case Routine:
    return callRoutine(Whole);
  default:
    break;
  }
  const Arguments Given = evaluateAll(Operands);
  switch (Whole.What) {
  case Member:
    return memberOf(Given[0], Whole);
  case Shift:
    for (Cell *Target : Given[0]->Targets)
      Target->IsIndexed |= !Pool.isZero(Given[1]);
    return Pool.shifted(Given[0], Given[1]);
  case Bounded: {
    Value Sized = *Given[0];
    Sized.Length = Given[1];
    return Sized.isPointer() ? Pool.pointer(std::move(Sized)) : Given[0];
  }
  case Copy:
    Run.copy(Given[0], Given[1],
             Pool.constant({Size, "", Whole.Number}, nullptr));
    return Given[0];
  case Operation:
    return Pool.operation(Whole.Name, Given[0],
                          Given.size() > 1 ? Given[1] : nullptr);
  case Term::Kind::Call:
    return this->Call(Whole, Given[0], {Given.begin() + 1, Given.end()}, false);
  case Term::Kind::Result:
    this->Result = this->Result ? Pool.join(this->Result, Given[0]) : Given[0];
    return Given[0];
  case Sequence:
  case Item:
    return Given.empty() ? Pool.anything() : Given.back();
  default:
    return Pool.anything();
  }
}

} // namespace ompxray::flow
