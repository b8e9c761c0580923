#include "offline/port/Extents.h"

#include <algorithm>

namespace ompxray::port {
namespace {

using flow::Step;

/// Makes Part that of all rounds of the loop. False if it has gaps then.
bool sweep(flow::Values &Pool, const Step &Loop, Extent &Part) {
  const Value *Counter = Loop.Counter;
  if (!Counter || Part.Size->Newest >= Loop.FirstSerial ||
      Pool.substitute(Part.First, *Counter, Pool.number(0))->Newest >=
          Loop.FirstSerial)
    return false;
  if (!Part.First->mentions(*Counter)) {
    // The loop may have no round.
    Part.IsFilled = false;
    return true;
  }
  const Value *Next = Pool.substitute(
      Part.First, *Counter, Pool.operation("+", Counter, Pool.number(1)));
  // From any other start, the length could be negative.
  if (!Pool.isZero(Loop.Lower) ||
      !Pool.areEqual(Next, Pool.operation("+", Part.First, Part.Size)))
    return false;
  Part.First = Pool.substitute(Part.First, *Counter, Pool.number(0));
  Part.Size = Pool.operation("*", Loop.Upper, Part.Size);
  return true;
}

std::optional<Extent> extentOfOne(flow::Values &Pool, const Access &Own,
                                  const Step &Run) {
  Extent Part{Own.Through->Offset, Own.Size, false,
              Own.What == Access::Kind::Write};
  if (Own.To->Parent || !Part.First->isKnown() || !Part.Size->isKnown() ||
      !Own.IsCertain)
    return std::nullopt;
  for (const Step *Inner = nullptr, *Outer = Own.By; Inner != &Run;
       Inner = Outer, Outer = Outer->Parent) {
    const Statement::Kind What = Outer->Of->What;
    const bool Chooses =
        What == Statement::Kind::Branch || What == Statement::Kind::Switch;
    if (Inner && (Inner->IsOptional || Outer->HasJump ||
                  (Chooses && Inner->In == Outer->In)))
      return std::nullopt;
    if (Outer->Repeats &&
        ((Own.Through->Targets.size() > 1 && !originIn(Own, *Outer)) ||
         !sweep(Pool, *Outer, Part)))
      return std::nullopt;
  }
  Part.IsWhole =
      Pool.isZero(Part.First) && Pool.areEqual(Part.Size, Own.Through->Length);
  return Part;
}

} // namespace

const Value *originIn(const Access &Use, const Step &Run) {
  const Value *Origin = Use.Through->Origin;
  for (const Step *Outer = Use.By; Outer != Run.Parent; Outer = Outer->Parent)
    if (Outer->Repeats && Origin->Serial >= Outer->FirstSerial)
      return nullptr;
  return Origin;
}

Accesses within(Accesses All, const Step &Run) {
  const auto At = [](const Access *Next) { return Next->At; };
  return {std::ranges::lower_bound(All, Run.Begin, {}, At),
          std::ranges::upper_bound(All, Run.End, {}, At)};
}

std::optional<Extent> extentOf(flow::Values &Pool, Accesses All,
                               const Step &Run) {
  const Access &First = *All.front();
  std::optional<Extent> Common = extentOfOne(Pool, First, Run);
  for (const Access *Other : All.subspan(1)) {
    // The same element again, as in `a[i] = 0; if (c) a[i] += x`.
    if (!Common ||
        (Other->To == First.To &&
         Other->Through->Origin == First.Through->Origin &&
         Pool.areEqual(Other->Through->Offset, First.Through->Offset) &&
         Pool.areEqual(Other->Size, First.Size)))
      continue;
    if (Other->Through->Origin != First.Through->Origin &&
        (Other->Through->Targets.size() > 1 ||
         First.Through->Targets.size() > 1))
      return std::nullopt;
    if (Common->IsWhole && Other->What == Access::Kind::Write)
      continue;
    const auto Own = extentOfOne(Pool, *Other, Run);
    if (!Common->IsWhole &&
        (!Own || !Pool.areEqual(Own->First, Common->First) ||
         !Pool.areEqual(Own->Size, Common->Size)))
      return std::nullopt;
    Common->IsFilled &= Other->What == Access::Kind::Write;
  }
  return Common;
}

} // namespace ompxray::port
