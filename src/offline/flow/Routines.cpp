#include "offline/flow/Routines.h"

#include "support/Text.h"

#include <algorithm>
#include <stdexcept>

namespace ompxray::flow {
namespace {

enum class Role : std::uint8_t {
  /// It reads what its arguments reach, and writes what they do not call const.
  ByTypes,
  /// (bytes)
  Allocate,
  /// (alignment, bytes)
  AllocateAligned,
  /// (count, size)
  AllocateZeroed,
  /// (address of the pointer, alignment, bytes)
  AllocateInto,
  /// (pointer, bytes)
  Reallocate,
  Free,
  /// (to, from, bytes)
  CopyBytes,
  /// (to, ..., bytes)
  SetBytes,
  /// (first, last, ...)
  SetRange,
  /// (first, last, to)
  CopyRange,
  Swap,
  /// As ByTypes, and its first argument may keep the pointers that the others
  /// lead to.
  Keep,
  /// (object of a class that has memory of its own)
  Own,
  /// (pointer to a section with gaps)
  Stride,
  LongJump,
  Stop,
  /// As ByTypes, but it writes through no argument, only the first, or all but
  /// the first.
  ReadAll,
  WriteFirst,
  ReadFirst,
  /// A wait for its seventh argument writes through its first.
  ReceiveLater,
  ReadClock,
  /// It deals with the device.
  Offload,
};

Role roleOf(const std::string &Name) {
  static const auto Roles = [] {
    std::map<std::string_view, Role> All;
#define OMPXRAY_ROUTINE(Enumerator, Names)                                     \
  for (const std::string_view Next : split(Names, ' '))                        \
    All[Next] = Role::Enumerator;
#include "offline/flow/Routines.def"
#undef OMPXRAY_ROUTINE
    return All;
  }();
  const std::string Lower = lowercase(Name);
  for (const char *Prefix :
       {"omp_target_", "omp_get_mapped_ptr", "acc_", "cuda", "hip"})
    if (Lower.starts_with(Prefix))
      return Role::Offload;
  const auto Found = Roles.find(Lower);
  return Found == Roles.end() ? Role::ByTypes : Found->second;
}

class RoutineCall {
public:
  RoutineCall(Cursor &Run, const Term &Made, const Arguments &Given)
      : Run(Run), Pool(Run.Pool), Made(Made), Given(Given) {}

  const Value *perform(Role Does);
  const Value *useAll(std::int64_t Written);

private:
  const Value *at(std::size_t Index) const {
    return Index < Given.size() ? Given[Index] : Pool.anything();
  }
  const Value *allocate(const Value *Bytes);
  const Value *reallocate();
  void write(const Value *Pointer, const Value *Bytes);
  void swap();
  void keep(const Value *Holder, const Value *Pointer);
  const Value *bytesOfRange() const;

  Cursor &Run;
  Values &Pool;
  const Term &Made;
  const Arguments &Given;
};

const Value *RoutineCall::allocate(const Value *Bytes) {
  Object &Block = Run.objectFor(&Made, "block", Object::Kind::Allocated);
  Run.Store.beginLife(Block);
  const Value *Start = Pool.pointer(Block.Whole, Bytes);
  Run.note(Access::Kind::Allocate, Start, Bytes);
  return Start;
}

// The block stays the same object, so that growing it in a loop makes no more.
const Value *RoutineCall::reallocate() {
  if (!at(0)->isPointer())
    return allocate(at(1));
  Value Moved = *at(0);
  Moved.Length = at(1);
  Moved.Origin = nullptr;
  Moved.MayBeNull = false;
  const Value *Start = Pool.pointer(std::move(Moved));
  Run.note(Access::Kind::Read, at(0));
  Run.note(Access::Kind::Allocate, Start, at(1));
  Run.note(Access::Kind::Write, Start);
  return Start;
}

void RoutineCall::write(const Value *Pointer, const Value *Bytes) {
  Run.note(Access::Kind::Write, Pointer, Bytes);
  for (Cell *Target : Pointer->Targets)
    Run.Store.scramble(*Target);
}

void RoutineCall::swap() {
  Object &Spare = Run.objectFor(&Made, "spare", Object::Kind::Temporary);
  Spare.IsOnDevice = true;
  const Value *Between = Pool.pointer(Spare.Whole, Pool.anything());
  for (const auto &[To, From] :
       {std::pair(Between, at(0)), {at(0), at(1)}, {at(1), Between}})
    Run.copy(To, From, nullptr);
}

void RoutineCall::keep(const Value *Holder, const Value *Pointer) {
  if (!Pointer->isPointer())
    return;
  for (Cell *Target : Holder->Targets) {
    Target->IsIndexed = true;
    Run.Store.store(*Target, Pointer, false);
  }
}

const Value *RoutineCall::bytesOfRange() const {
  return at(0)->isPointer() && at(1)->isPointer() &&
                 at(0)->Targets == at(1)->Targets
             ? Pool.operation("-", at(1)->Offset, at(0)->Offset)
             : Pool.anything();
}

const Value *RoutineCall::useAll(std::int64_t Written) {
  constexpr std::size_t MaxBits = 62;
  const Value *Result = nullptr;
  for (std::size_t Index = 0; Index != Given.size(); ++Index) {
    if (!Given[Index]->isPointer())
      continue;
    for (const Value *Pointer : Run.reachOf(Given[Index])) {
      const Value *Anywhere = Pool.shifted(Pointer, Pool.anything());
      Run.note(Access::Kind::Read, Anywhere);
      if (Written >> std::min(Index, MaxBits) & 1)
        write(Anywhere, nullptr);
    }
    const Value *Inside = Pool.shifted(Given[Index], Pool.anything());
    Result = Result ? Pool.join(Result, Inside) : Inside;
  }
  if (Result)
    return Result;
  Object &Own = Run.objectFor(&Made, "result", Object::Kind::Foreign);
  Own.Whole.IsIndexed = true;
  return Pool.pointer(Own.Whole, Pool.anything());
}

const Value *RoutineCall::perform(Role Does) {
  constexpr std::size_t Request = 6;
  switch (Does) {
  case Role::Allocate:
    return allocate(at(0));
  case Role::AllocateAligned:
    return allocate(at(1));
  case Role::AllocateZeroed: {
    const Value *Start = allocate(Pool.operation("*", at(0), at(1)));
    Run.note(Access::Kind::Write, Start, Start->Length);
    return Start;
  }
  case Role::AllocateInto:
    Run.note(Access::Kind::Write, at(0));
    Run.store(at(0), allocate(at(2)));
    break;
  case Role::Reallocate:
    return reallocate();
  case Role::Free:
    Run.note(Access::Kind::Free, at(0));
    break;
  case Role::CopyBytes:
    Run.copy(at(0), at(1), at(2));
    return at(0);
  case Role::SetBytes:
    write(at(0), at(Given.size() - 1));
    return at(0);
  case Role::SetRange:
    if (Given.size() != 3)
      return useAll(Made.Number);
    write(at(0), bytesOfRange());
    break;
  case Role::CopyRange:
    // The elements on the two sides may differ in size.
    Run.note(Access::Kind::Read, at(0), bytesOfRange());
    Run.copy(Pool.shifted(at(2), Pool.anything()),
             Pool.shifted(at(0), Pool.anything()), nullptr);
    return Pool.shifted(at(2), Pool.anything());
  case Role::Swap:
    swap();
    break;
  case Role::Keep:
    for (std::size_t Index = 1; Index < Given.size(); ++Index)
      for (const Value *Pointer : Run.reachOf(Given[Index]))
        if (Pointer != Given[Index])
          keep(at(0), Pointer);
    useAll(Made.Number);
    return Pool.shifted(at(0), Pool.anything());
  case Role::Own:
    for (Cell *Target : at(0)->Targets)
      Target->IsOwner = true;
    return at(0);
  case Role::Stride: {
    Value Section = *at(0);
    Section.IsStrided = true;
    return Section.isPointer() ? Pool.pointer(std::move(Section)) : at(0);
  }
  case Role::LongJump:
    throw std::runtime_error(
        "it calls longjmp, which may pass any directive by");
  case Role::Stop:
    if (!Run.IsOptional)
      Run.stop();
    break;
  case Role::ReadAll:
    return useAll(0);
  case Role::WriteFirst:
    return useAll(1);
  case Role::ReadFirst:
    return useAll(Made.Number & ~std::int64_t{1});
  case Role::ReceiveLater:
    useAll(Made.Number);
    keep(at(Request), at(0));
    break;
  case Role::ReadClock:
    for (Step *Outer = Run.At; Outer; Outer = Outer->Parent)
      Outer->ReadsClock = true;
    return useAll(Made.Number);
  case Role::Offload: {
    Run.noteWait();
    for (const Value *Argument : Given)
      Run.note(Access::Kind::Escape, Argument);
    useAll(Made.Number);
    Object &Own = Run.objectFor(&Made, "device", Object::Kind::Foreign);
    Own.IsOnDevice = true;
    return Pool.pointer(Own.Whole, Pool.anything());
  }
  case Role::ByTypes:
    return useAll(Made.Number);
  }
  return Pool.anything();
}

} // namespace

const Value *runRoutine(Cursor &Run, const Term &Made, const std::string &Name,
                        const Arguments &Given) {
  return RoutineCall(Run, Made, Given).perform(roleOf(Name));
}

const Value *runAnything(Cursor &Run, const Term &Made,
                         const Arguments &Given) {
  RoutineCall(Run, Made, Given).useAll(-1);
  return Run.Pool.anything();
}

} // namespace ompxray::flow
