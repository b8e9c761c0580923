#include "offline/fixes/Lengths.h"

#include "offline/fixes/Scopes.h"
#include "source/Tokens.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace ompxray {
namespace {

using Traced = std::optional<TracedAllocation>;

class AllocationTracer {
public:
  explicit AllocationTracer(unsigned AllocatorLine)
      : AllocatorLine(AllocatorLine) {}

  Traced trace(const SourcePoint &Where, const std::string &Name,
               int StepsLeft) {
    if (Name.empty())
      return std::nullopt;
    if (const auto Position = parameterAt(Where, Name))
      return StepsLeft ? throughCalls(Where, *Position, StepsLeft - 1)
                       : std::nullopt;
    if (Traced Own = in(*Where.Function, Where, Name, StepsLeft))
      return Own;
    for (const FunctionOutline &Other : Where.File->Functions)
      if (Traced Found = &Other == Where.Function
                             ? std::nullopt
                             : in(Other, Where, Name, StepsLeft))
        return Found;
    return std::nullopt;
  }

  /// Whether one of the allocations found can be the one of this run.
  bool MatchesRun = false;

private:
  Traced in(const FunctionOutline &Function, const SourcePoint &Where,
            const std::string &Name, int StepsLeft) {
    for (const FunctionOutline::Allocation &Made : Function.Allocations) {
      const SourcePoint From = Where.in(Function, Made.Where.End);
      const bool IsOwn = &Function == Where.Function;
      if (Made.Name != Name || (IsOwn && From.At > Where.At) ||
          spellAt(Name, From, Where) != Name)
        continue;
      if (!Made.CopyOf.empty())
        return StepsLeft ? throughCopy(Made, From, Where, StepsLeft - 1)
                         : std::nullopt;
      MatchesRun |= !AllocatorLine || !Made.IsOwnCall ||
                    (AllocatorLine >= From.at(Made.Where.Begin).line() &&
                     AllocatorLine <= From.line());
      TracedAllocation Found{.ElementSize = Made.ElementSize,
                             .MayBeSet = !IsOwn || Made.SetAt < Where.At};
      for (const std::string &Count : Made.Counts) {
        if (auto Here = spellAt(Count, From, Where))
          Found.Counts.push_back(std::move(*Here));
        if (const auto Constant = parseInteger(Count))
          Found.Bytes = *Constant * Made.ElementSize;
      }
      return Found;
    }
    return std::nullopt;
  }

  Traced throughCopy(const FunctionOutline::Allocation &Copy,
                     const SourcePoint &From, const SourcePoint &Where,
                     int StepsLeft) {
    const SourcePoint Before = From.at(Copy.Where.Begin);
    Traced Found = trace(Before, Copy.CopyOf, StepsLeft);
    if (!Found)
      return std::nullopt;
    for (const std::string &Count : std::exchange(Found->Counts, {}))
      if (auto Here = spellAt(Count, Before, Where))
        Found->Counts.push_back(std::move(*Here));
    // Either name may have been used to set it.
    Found->MayBeSet = true;
    return Found;
  }

  /// Keeps the counts on which all calls agree.
  Traced throughCalls(const SourcePoint &Where, std::size_t Position,
                      int StepsLeft) {
    const bool IsStored =
        std::ranges::any_of(Where.Function->Stores, [&](const auto &Store) {
          return Store.At < Where.At &&
                 (Store.Name.empty() ||
                  Store.Name == Where.Function->Locals[Position].Name);
        });
    Traced Agreed;
    for (const auto &[Caller, Call] : Where.calls()) {
      Traced Next =
          trace(Caller, normalized(Call->Arguments[Position]), StepsLeft);
      if (!Next)
        return std::nullopt;
      std::vector<std::string> Counts;
      for (const std::string &Count : Next->Counts)
        if (auto Here = spellInCallee(Count, *Call, Caller, Where);
            Here && (!Agreed || std::ranges::count(Agreed->Counts, *Here)))
          Counts.push_back(std::move(*Here));
      Agreed = {std::move(Counts), Next->ElementSize,
                !Agreed || Agreed->Bytes == Next->Bytes ? Next->Bytes : 0,
                Next->MayBeSet || IsStored || (Agreed && Agreed->MayBeSet)};
    }
    return Agreed;
  }

  /// 0 if it is unknown.
  unsigned AllocatorLine;
};

/// Of a number, or of an integer that the kernel was given; 0 if it is unknown.
std::uint64_t valueIn(const remedy::Launch &InRun, const std::string &Text) {
  const auto Given = InRun.Integers.find(normalized(Text));
  return Given != InRun.Integers.end() ? Given->second
                                       : parseInteger(Text).value_or(0);
}

} // namespace

std::optional<TracedAllocation>
traceAllocation(const SourcePoint &Where, const std::string &Name,
                const remedy::HeapArray &InRun) {
  constexpr int MaxSteps = 4;
  AllocationTracer Tracer(InRun.Allocator.Line);
  Traced Found = Tracer.trace(Where, normalized(Name), MaxSteps);
  if (!Found || !Tracer.MatchesRun || !Found->ElementSize)
    return std::nullopt;
  if (InRun.Size && (InRun.Offset || InRun.Size % Found->ElementSize != 0 ||
                     (Found->Bytes && Found->Bytes != InRun.Size)))
    return std::nullopt;
  return Found;
}

std::optional<std::string> loopBoundOf(const SourceDirective &Kernel,
                                       const remedy::Launch &InRun,
                                       const std::string &Name,
                                       std::uint64_t Count) {
  const FunctionOutline::ArrayUse *Use = Kernel.arrayUse(Name);
  std::vector<std::string> Factors;
  // 0 once it is unknown.
  std::uint64_t Iterations = 1;
  for (const auto &[Bound, BoundAsFactor] : Kernel.Region->Loops) {
    Factors.push_back(BoundAsFactor);
    Iterations =
        Factors.size() == Kernel.Region->LoopsInTripCount && InRun.TripCount
            ? InRun.TripCount
            : Iterations * valueIn(InRun, Bound);
    if (Count && Iterations == Count && Use &&
        Factors.size() <= Use->LoopsInSubscript)
      return Factors.size() == 1 ? Bound
                                 : fmt::to_string(fmt::join(Factors, " * "));
  }
  return std::nullopt;
}

} // namespace ompxray
