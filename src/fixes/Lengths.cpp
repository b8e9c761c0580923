#include "fixes/Lengths.h"

#include "fixes/Scopes.h"
#include "fixes/Tokens.h"
#include "model/HostHeap.h"
#include "support/SafeRead.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray {
namespace {

using Traced = std::optional<TracedAllocation>;

class AllocationTracer {
public:
  explicit AllocationTracer(std::optional<Place> Allocator)
      : Allocator(std::move(Allocator)) {}

  Traced trace(const Spot &Where, const std::string &Name, int StepsLeft) {
    if (!Where.Function || Name.empty())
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
  Traced in(const FunctionOutline &Function, const Spot &Where,
            const std::string &Name, int StepsLeft) {
    for (const FunctionOutline::Allocation &Made : Function.Allocations) {
      const Spot From = Where.in(Function, Made.Where.End);
      const bool IsOwn = &Function == Where.Function;
      if (Made.Name != Name || (IsOwn && From.At > Where.At) ||
          carry(Name, From, Where) != Name)
        continue;
      if (!Made.CopyOf.empty())
        return StepsLeft ? throughCopy(Made, From, Where, StepsLeft - 1)
                         : std::nullopt;
      MatchesRun |= !Allocator || !Made.IsOwnCall ||
                    (Allocator->Line >= From.at(Made.Where.Begin).line() &&
                     Allocator->Line <= From.line());
      TracedAllocation Found{.ElementSize = Made.ElementSize,
                             .MayBeSet = !IsOwn || Made.SetAt < Where.At};
      for (const std::string &Count : Made.Counts) {
        if (auto Here = carry(Count, From, Where))
          Found.Counts.push_back(std::move(*Here));
        if (const auto Constant = parseInteger(Count))
          Found.Bytes = *Constant * Made.ElementSize;
      }
      return Found;
    }
    return std::nullopt;
  }

  Traced throughCopy(const FunctionOutline::Allocation &Copy, const Spot &From,
                     const Spot &Where, int StepsLeft) {
    const Spot Before = From.at(Copy.Where.Begin);
    Traced Found = trace(Before, Copy.CopyOf, StepsLeft);
    if (!Found)
      return std::nullopt;
    for (const std::string &Count : std::exchange(Found->Counts, {}))
      if (auto Here = carry(Count, Before, Where))
        Found->Counts.push_back(std::move(*Here));
    // Either name may have been used to set it.
    Found->MayBeSet = true;
    return Found;
  }

  /// Keeps the counts on which all calls agree.
  Traced throughCalls(const Spot &Where, std::size_t Position, int StepsLeft) {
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
        if (auto Here = carryThrough(Count, *Call, Caller, Where);
            Here && (!Agreed || std::ranges::count(Agreed->Counts, *Here)))
          Counts.push_back(std::move(*Here));
      Agreed = {std::move(Counts), Next->ElementSize,
                !Agreed || Agreed->Bytes == Next->Bytes ? Next->Bytes : 0,
                Next->MayBeSet || IsStored || (Agreed && Agreed->MayBeSet)};
    }
    return Agreed;
  }

  std::optional<Place> Allocator;
};

struct LoopHeader {
  std::string_view Variable;
  /// The number of its iterations.
  std::string Bound;
};

using TokenSpan = std::span<const std::string_view>;

/// Takes `for (int i = 0; i < n; ++i) {` off the front of Rest, if it is there.
std::optional<LoopHeader> takeLoopHeader(TokenSpan &Rest) {
  if (Rest.size() < 2 || Rest[0] != "for")
    return std::nullopt;
  std::vector<TokenSpan> Parts;
  int Depth = 0;
  std::size_t First = 2, Next = 2;
  for (; Next < Rest.size() && Depth >= 0; ++Next)
    if (Depth += depthChangeOf(Rest[Next]); Depth < 0 || Rest[Next] == ";") {
      Parts.push_back(Rest.subspan(First, Next - First));
      First = Next + 1;
    }
  Rest = Rest.subspan(Next + (Next < Rest.size() && Rest[Next] == "{"));
  if (Parts.size() != 3 || Parts[0].size() < 3 || Parts[1].size() < 3)
    return std::nullopt;
  const auto Joined = [](TokenSpan Words) {
    return fmt::to_string(fmt::join(Words, ""));
  };
  const std::string Index(Parts[1][0]), Step = Joined(Parts[2]);
  if (Joined(Parts[0].last(3)) != Index + "=0" || Parts[1][1] != "<" ||
      Parts[1][2] == "=" || (Step != Index + "++" && Step != "++" + Index))
    return std::nullopt;
  std::string Bound(Parts[1][2].begin(), Parts[1].back().end());
  if (Bound.find_first_of("\n\\&|?") != std::string::npos)
    return std::nullopt;
  return LoopHeader{Parts[1][0], std::move(Bound)};
}

std::optional<std::uint64_t> integerAt(Address Where, std::uint64_t Size) {
  std::uint64_t Value = 0;
  return Size <= sizeof Value &&
                 safeRead(
                     Where,
                     std::as_writable_bytes(std::span(&Value, 1)).first(Size))
             ? std::optional(Value)
             : std::nullopt;
}

/// Of a number, or of a scalar or member that the kernel was given.
std::optional<std::uint64_t> valueIn(CheckContext &Ctx, const Launch &L,
                                     const std::string &Text) {
  if (const auto Number = parseInteger(Text))
    return *Number;
  for (const Argument &Item : L.Arguments) {
    if (!Item.Name && !Item.Declared)
      continue;
    const std::string Name = objectNameOf(L, Item);
    if (Name == Text &&
        (Item.PassedAs == Route::Scalar || Item.PassedAs == Route::Word))
      return integerAt(addressOf(&Item.Value), Item.Size);
    if (const Type *Of = Item.PassedAs == Route::Storage
                             ? Ctx.Program.referentOf(Item)
                             : nullptr)
      for (const Field &Part : Of->Fields)
        for (const char *Access : {".", "->"})
          if (normalized(Name + Access + Part.Name) == normalized(Text) &&
              (Part.Of->Kind == TypeKind::Signed ||
               Part.Of->Kind == TypeKind::Unsigned))
            return integerAt(Item.Base + Part.Offset, Part.Size);
  }
  return std::nullopt;
}

/// Whether a subscript of Name has all the loops' variables.
bool isIndexedBy(TokenSpan Body, const std::string &Name,
                 std::span<const LoopHeader> Loops) {
  const std::string_view Last = tokensOf(Name).back();
  for (auto Use = Body.begin(); Use + 1 < Body.end(); ++Use) {
    if (*Use != Last || Use[1] != "[")
      continue;
    const TokenSpan Subscript(Use, std::find(Use, Body.end(), "]"));
    if (std::ranges::all_of(Loops, [Subscript](const LoopHeader &Loop) {
          return std::ranges::count(Subscript, Loop.Variable);
        }))
      return true;
  }
  return false;
}

std::vector<std::string_view> statementOf(const Spot &Kernel,
                                          const Directive &Launched) {
  // Without an outline, brackets must show where it ends.
  constexpr std::size_t MaxSize = 1 << 14;
  const SourceFile &File = Kernel.source();
  std::size_t Begin = File.Text.size();
  for (unsigned Line = Launched.LastLine + 1; File.line(Line).Begin < Begin;
       ++Line)
    if (const auto Words = tokensOf(File.textOf(File.line(Line)));
        !Words.empty() && Words[0] != "#" && Words[0] != "/")
      Begin = File.line(Line).Begin;
  if (const auto *Region = Kernel.region())
    return tokensOf(File.textOf({Begin, std::max(Begin, Region->Where.End)}));
  auto Tokens = tokensOf(File.textOf({Begin, Begin + MaxSize}));
  int Depth = 0;
  Tokens.erase(std::ranges::find_if(Tokens,
                                    [&Depth](std::string_view Token) {
                                      Depth += depthChangeOf(Token);
                                      return Depth <= 0 &&
                                             (Token == ";" || Token == "}");
                                    }),
               Tokens.end());
  return Tokens;
}

} // namespace

std::optional<Place> allocatorOf(CheckContext &Ctx, Address Object) {
  for (Place &Call : Ctx.Program.callsAt(TheHostHeap.allocatorOf(Object)))
    if (Call.Line && !isInHeader(Call))
      return std::move(Call);
  return std::nullopt;
}

std::optional<TracedAllocation> traceAllocation(CheckContext &Ctx,
                                                const Spot &Where,
                                                const std::string &Name,
                                                Address Value) {
  constexpr int MaxSteps = 4;
  const auto Object = TheHostHeap.containing(Value);
  AllocationTracer Tracer(allocatorOf(Ctx, Value));
  Traced Found = Tracer.trace(Where, normalized(Name), MaxSteps);
  if (!Found || !Tracer.MatchesRun || !Found->ElementSize)
    return std::nullopt;
  if (Object && (Object->Range.Begin != Value ||
                 Object->Range.Size % Found->ElementSize != 0 ||
                 (Found->Bytes && Found->Bytes != Object->Range.Size)))
    return std::nullopt;
  return Found;
}

std::optional<std::string> loopBoundTextOf(const Spot &Kernel,
                                           const std::string &Name) {
  const auto Launched = readDirective(Kernel.source(), Kernel.line());
  if (!Launched)
    return std::nullopt;
  const auto Tokens = statementOf(Kernel, *Launched);
  TokenSpan Rest = Tokens;
  const auto Loop = takeLoopHeader(Rest);
  return Loop && isIndexedBy(Rest, Name, {&*Loop, 1})
             ? std::optional(Loop->Bound)
             : std::nullopt;
}

std::optional<std::string> loopBoundOf(CheckContext &Ctx, const Launch &L,
                                       const Spot &Kernel,
                                       const std::string &Name,
                                       std::uint64_t Count) {
  const auto Launched = readDirective(Kernel.source(), Kernel.line());
  if (!Launched || !Count)
    return std::nullopt;
  const auto Tokens = statementOf(Kernel, *Launched);
  const Clause *Collapse = Launched->find("collapse");
  const std::size_t Collapsed =
      Collapse && !Collapse->Items.empty()
          ? parseInteger(Collapse->Items[0].Text).value_or(0)
          : 1;

  TokenSpan Rest = Tokens;
  std::vector<LoopHeader> Loops;
  std::vector<std::string> Factors;
  // 0 once it is unknown.
  std::uint64_t Iterations = 1;
  while (auto Loop = takeLoopHeader(Rest)) {
    const std::string &Bound = Loops.emplace_back(std::move(*Loop)).Bound;
    Factors.push_back(pathsIn(Bound) == std::vector<std::string_view>{Bound} ||
                              parseInteger(Bound)
                          ? Bound
                          : "(" + Bound + ")");
    Iterations = Loops.size() == Collapsed && L.TripCount
                     ? L.TripCount
                     : Iterations * valueIn(Ctx, L, Bound).value_or(0);
    if (Iterations == Count && isIndexedBy(Rest, Name, Loops))
      return Loops.size() == 1 ? Bound
                               : fmt::to_string(fmt::join(Factors, " * "));
  }
  return std::nullopt;
}

} // namespace ompxray
