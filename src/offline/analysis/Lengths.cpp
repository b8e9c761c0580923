#include "offline/analysis/Lengths.h"

#include "source/Tokens.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <utility>

namespace ompxray {
namespace {

using Traced = std::optional<TracedAllocation>;

/// Whether every way to To leads through First, which comes before it.
bool isUnconditional(const SourcePoint &First, const SourcePoint &To) {
  return std::ranges::all_of(First.statements(), [&](const Statement *Step) {
    return Step->Parts.empty() || Step->Where.contains(To.At) ||
           Step->What == Statement::Kind::Block ||
           // It is in the condition.
           Step == First.statements().back();
  });
}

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
    if (Where.local(rootOf(Name)))
      return std::nullopt;
    for (const FunctionOutline &Other : Where.unit().Functions)
      if (Traced Found =
              &Other == Where.Function || Other.Path != Where.Function->Path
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
      const auto Pointer = Made.Name == Name && !(IsOwn && From.At > Where.At)
                               ? spellAt(Name, From, Where, Meaning::Item)
                               : std::nullopt;
      if (!Pointer || Pointer->Text != Name)
        continue;
      // Another branch, or another build, may give the pointer another array.
      const bool IsOnly =
          Pointer->IsSure && !Function.HasConditionalCode &&
          !Where.unit()
               .ownEffectsOf(*From.at(Made.Where.Begin).statements().back())
               .IsIncomplete &&
          std::ranges::count(Function.Allocations, Name,
                             &FunctionOutline::Allocation::Name) == 1 &&
          (!IsOwn || isUnconditional(From.at(Made.Where.Begin), Where));
      if (!Made.CopyOf.empty())
        return StepsLeft ? throughCopy(Made, From, Where, IsOnly, StepsLeft - 1)
                         : std::nullopt;
      MatchesRun |= !AllocatorLine || !Made.IsOwnCall ||
                    (AllocatorLine >= From.at(Made.Where.Begin).line() &&
                     AllocatorLine <= From.line());
      TracedAllocation Found{.ElementSize = Made.ElementSize,
                             .MayBeSet = !IsOwn || Made.SetAt < Where.At};
      for (const std::string &Count : Made.Counts) {
        if (auto Here = spellAt(Count, From, Where))
          Found.Counts.push_back({Here->Text, Here->IsSure && IsOnly});
        if (const auto Constant = parseInteger(Count))
          Found.Bytes = *Constant * Made.ElementSize;
      }
      return Found;
    }
    return std::nullopt;
  }

  Traced throughCopy(const FunctionOutline::Allocation &Copy,
                     const SourcePoint &From, const SourcePoint &Where,
                     bool IsSure, int StepsLeft) {
    const SourcePoint Before = From.at(Copy.Where.Begin);
    Traced Found = trace(Before, Copy.CopyOf, StepsLeft);
    if (!Found)
      return std::nullopt;
    for (const Spelling &Count : std::exchange(Found->Counts, {}))
      if (const auto Here = spellAt(Count.Text, Before, Where))
        Found->Counts.push_back(
            {Here->Text, IsSure && Count.IsSure && Here->IsSure});
    // Either name may have been used to set it.
    Found->MayBeSet = true;
    return Found;
  }

  /// Keeps the counts on which all calls agree.
  Traced throughCalls(const SourcePoint &Where, std::size_t Position,
                      int StepsLeft) {
    Traced Agreed;
    for (const auto &[Caller, Made] : Where.calls()) {
      Traced Next =
          trace(Caller, normalized(Made->Arguments[Position].Text), StepsLeft);
      if (!Next)
        return std::nullopt;
      std::vector<Spelling> Counts;
      for (const Spelling &Count : Next->Counts) {
        const auto Here = spellInCallee(Count.Text, *Made, Caller, Where);
        if (!Here)
          continue;
        const bool IsSure = Count.IsSure && Here->IsSure;
        if (!Agreed)
          Counts.push_back({Here->Text, IsSure && Where.seesAllCalls()});
        else if (const auto Same = std::ranges::find(Agreed->Counts, Here->Text,
                                                     &Spelling::Text);
                 Same != Agreed->Counts.end())
          Counts.push_back({Here->Text, IsSure && Same->IsSure});
      }
      Agreed = {std::move(Counts), Next->ElementSize,
                !Agreed || Agreed->Bytes == Next->Bytes ? Next->Bytes : 0,
                true};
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

std::optional<Spelling> loopBoundOf(const SourceDirective &Kernel,
                                    const remedy::Launch &InRun,
                                    const std::string &Name,
                                    std::uint64_t Count) {
  const ArrayUse *Use = Kernel.arrayUse(Name);
  std::vector<std::string> Factors;
  // 0 once it is unknown.
  std::uint64_t Iterations = 1;
  for (const auto &[Bound, BoundAsFactor] : Kernel.Step->Loops) {
    Factors.push_back(BoundAsFactor);
    Iterations =
        Factors.size() == Kernel.Step->LoopsInTripCount && InRun.TripCount
            ? InRun.TripCount
            : Iterations * valueIn(InRun, Bound);
    if (Count && Iterations == Count && Use &&
        Factors.size() <= Use->LoopsInSubscript)
      return Spelling{Factors.size() == 1
                          ? Bound
                          : fmt::to_string(fmt::join(Factors, " * ")),
                      Use->IsSwept && Factors.size() == Use->LoopsInSubscript};
  }
  return std::nullopt;
}

std::vector<std::string> likelyLengths(const SourceDirective &Kernel,
                                       const remedy::Launch &InRun,
                                       const std::string &Name,
                                       std::uint64_t Count) {
  std::vector<std::string> Found, Products;
  for (const auto &[First, Value] : InRun.Integers) {
    if (Count > 1 && Value == Count)
      Found.push_back(First);
    for (const auto &[Second, Factor] : InRun.Integers)
      if (First <= Second && Value > 1 && Factor > 1 && Value * Factor == Count)
        Products.push_back(fmt::format("{} * {}", First, Second));
  }
  Found.insert(Found.end(), Products.begin(), Products.end());
  std::vector<std::string> Bounds;
  if (const ArrayUse *Use = Kernel.arrayUse(Name); Use && Use->IsSwept)
    for (const CountedLoop &Loop :
         std::span(Kernel.Step->Loops).first(Use->LoopsInSubscript))
      Bounds.push_back(Use->LoopsInSubscript == 1 ? Loop.Bound
                                                  : Loop.BoundAsFactor);
  if (!Bounds.empty())
    Found.push_back(fmt::to_string(fmt::join(Bounds, " * ")));
  return Found;
}

} // namespace ompxray
