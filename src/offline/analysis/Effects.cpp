#include "offline/analysis/Effects.h"

namespace ompxray {

void Effects::add(const Effects &Other) {
  Uses.insert(Other.Uses.begin(), Other.Uses.end());
  Offloads |= Other.Offloads;
  RunsUnknownCode |= Other.RunsUnknownCode;
  IsIncomplete |= Other.IsIncomplete;
}

std::optional<Use> Effects::useOf(std::string_view Storage) const {
  std::optional<Use> All;
  for (const Use &Next : Uses)
    if (overlap(Next.Storage, Storage)) {
      All = All.value_or(Next);
      All->Reads |= Next.Reads;
      All->Writes |= Next.Writes;
      All->Escapes |= Next.Escapes;
    }
  return All;
}

Bindings::Bindings(const Call &Made, const FunctionOutline &Callee,
                   const Bindings &Outer)
    // A lambda, or a procedure inside another, has names of its host.
    : Arguments(Outer.Arguments) {
  Arguments["this*"] = Outer.resolve(Made.Object.Storage);
  for (std::size_t Index = 0;
       Index < std::min(Made.Arguments.size(), Callee.ParameterCount); ++Index)
    if (const std::string &Bound = Callee.Locals[Index].Bound; !Bound.empty())
      Arguments[Bound] = Outer.resolve(Made.Arguments[Index].Storage);
}

std::string Bindings::resolve(const std::string &Storage) const {
  for (const std::size_t Length :
       {variableOf(Storage).size() + 1, variableOf(Storage).size()})
    if (const auto Found = Arguments.find(Storage.substr(0, Length));
        Found != Arguments.end()) {
      const std::string Rest = Storage.substr(Found->first.size());
      // A temporary can hold a pointer to anything.
      return !Found->second.empty() ? Found->second + Rest
             : isIndirect(Rest)     ? "?*"
                                    : "";
    }
  return Storage;
}

Effects Bindings::resolve(const Effects &Inner) const {
  Effects Outer = Inner;
  for (Use Next : std::exchange(Outer.Uses, {}))
    if (Next.Storage = resolve(Next.Storage); !Next.Storage.empty())
      Outer.Uses.insert(std::move(Next));
  return Outer;
}

OutlinedUnit::OutlinedUnit(UnitOutline Parsed)
    : UnitOutline(std::move(Parsed)) {
  std::ranges::sort(Unshared);
  for (const FunctionOutline &Function : Functions) {
    effectsOf(Function);
    Function.Body.forEach([&](const Statement &Step) {
      for (const Call &Made : Step.Calls)
        if (calleeOf(Made))
          Callers[calleeOf(Made)].emplace_back(Site{&Function, &Step}, &Made);
      for (const Use &Own : Step.Uses)
        if (Own.Writes && !startsFromLocal(Own.Storage))
          Writers[std::string(variableOf(Own.Storage))].emplace_back(
              Site{&Function, &Step}, &Own);
    });
  }
}

const FunctionOutline *OutlinedUnit::calleeOf(const Call &Made) const {
  return Made.Callee ? &Functions.at(*Made.Callee) : nullptr;
}

const Effects &OutlinedUnit::effectsOf(const FunctionOutline &Function) const {
  constexpr int MaxDepth = 64;
  static const Effects Recursive{.RunsUnknownCode = true, .IsIncomplete = true};
  if (const auto Known = Summaries.find(&Function); Known != Summaries.end())
    return Known->second ? *Known->second : Recursive;
  return Depth == MaxDepth ? Recursive : summarize(Function);
}

const Effects &OutlinedUnit::summarize(const FunctionOutline &Function) const {
  std::optional<Effects> &Summary = Summaries[&Function];
  ++Depth;
  Effects All = effectsOf(Function.Body);
  --Depth;
  All.IsIncomplete |= Function.HasConditionalCode || Function.IsConditional ||
                      Function.IsIrregular;
  for (const Use &Next : All.Uses)
    if (Next.Escapes)
      Escaped.emplace(variableOf(Next.Storage), Next.Storage);
  // A caller has no names for this function's own variables, so it is told only
  // what they may point to. In Fortran, they start where the procedure does.
  const std::string OwnSuffix = "@" + std::to_string(Function.Body.Where.Begin);
  std::set<std::string_view> Own;
  for (const FunctionOutline::Local &Next : Function.Locals)
    if (Next.Bound.empty() && (Next.Scope.Begin != Function.Body.Where.Begin
                                   ? Next.Storage.starts_with(Next.Name + "@")
                                   : Next.Storage.ends_with(OwnSuffix)))
      Own.insert(variableOf(Next.Storage));
  for (Use Next : std::exchange(All.Uses, {})) {
    const bool IsOwn = Own.contains(variableOf(Next.Storage));
    if (IsOwn && (!isIndirect(Next.Storage) || isUnshared(Next.Storage)))
      continue;
    if (IsOwn || Next.Storage.starts_with('?'))
      Next.Storage = "?*";
    All.Uses.insert(std::move(Next));
  }
  return Summary.emplace(std::move(All));
}

Effects OutlinedUnit::ownEffectsOf(const Statement &Step) const {
  Effects Own{.Uses = {Step.Uses.begin(), Step.Uses.end()},
              .Offloads = Step.isTarget() || Step.Omp.has("taskwait") ||
                          Step.IsConcurrent,
              .RunsUnknownCode = Step.RunsUnknownCode};
  for (const Call &Made : Step.Calls)
    if (const FunctionOutline *Callee = calleeOf(Made))
      Own.add(Bindings(Made, *Callee).resolve(effectsOf(*Callee)));
  return Own;
}

Effects OutlinedUnit::effectsOf(const Statement &Step) const {
  Effects All;
  Step.forEach([&](const Statement &Part) { All.add(ownEffectsOf(Part)); });
  return All;
}

bool OutlinedUnit::isUnshared(std::string_view Storage) const {
  const std::string_view Variable = variableOf(Storage);
  const bool IsPointee = Storage.substr(Variable.size()).starts_with('*');
  if (isIndirect(Storage.substr(Variable.size() + IsPointee)))
    return false;
  for (auto [Next, End] = Escaped.equal_range(Variable); Next != End; ++Next)
    if (leadsTo(Next->second, Storage) || overlap(Next->second, Storage))
      return false;
  return (!IsPointee && startsFromLocal(Storage)) ||
         isListed(Storage.substr(0, Variable.size() + IsPointee));
}

bool OutlinedUnit::isListed(std::string_view Storage) const {
  return std::binary_search(Unshared.begin(), Unshared.end(), Storage);
}

bool OutlinedUnit::mayAlias(const Use &Left, const Use &Right) const {
  if (overlap(Left.Storage, Right.Storage))
    return true;
  if (!Left.Type.empty() && !Right.Type.empty() && Left.Type != Right.Type)
    return false;
  // A global is within reach of a parameter, even if it never escapes.
  const auto IsOutOfReach = [this](const Use &Data, const Use &Other) {
    return (isUnshared(Data.Storage) && startsFromLocal(Data.Storage)) ||
           // What an allocator has made is no variable, and nothing else that
           // it has made.
           (isIndirect(Data.Storage) && isListed(Data.Storage) &&
            (!isIndirect(Other.Storage) || isListed(Other.Storage)));
  };
  return (isIndirect(Left.Storage) || isIndirect(Right.Storage)) &&
         !IsOutOfReach(Left, Right) && !IsOutOfReach(Right, Left);
}

std::span<const std::pair<OutlinedUnit::Site, const Call *>>
OutlinedUnit::callsOf(const FunctionOutline &Callee) const {
  const auto Found = Callers.find(&Callee);
  if (Found == Callers.end())
    return {};
  return Found->second;
}

std::span<const std::pair<OutlinedUnit::Site, const Use *>>
OutlinedUnit::writesOf(std::string_view Global) const {
  const auto Found = Writers.find(Global);
  if (Found == Writers.end())
    return {};
  return Found->second;
}

} // namespace ompxray
