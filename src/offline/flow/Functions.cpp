#include "offline/flow/Functions.h"

#include <algorithm>

namespace ompxray::flow {

/// Calls Visit(Key, IsCalled) for each function that Whole names.
static void forEachFunction(const Term &Whole, bool IsCalled,
                            const auto &Visit) {
  if (Whole.What == Term::Kind::Function)
    Visit(Whole.Name, IsCalled);
  for (const Term &Operand : Whole.Operands)
    forEachFunction(Operand,
                    Whole.What == Term::Kind::Call &&
                        &Operand == Whole.Operands.data(),
                    Visit);
}

static bool registersFinalizer(const Term &Whole) {
  return (Whole.What == Term::Kind::Routine && Whole.Name == "atexit") ||
         std::ranges::any_of(Whole.Operands, registersFinalizer);
}

Functions::Functions(std::span<const UnitOutline *const> Units) {
  std::multimap<std::string, std::string> Callers;
  std::vector<std::string> Found;
  for (const UnitOutline *Unit : Units) {
    const auto AddUses = [&](std::span<const Term> All, const std::string &In) {
      HasFinalizers |= std::ranges::any_of(All, registersFinalizer);
      for (const Term &Next : All)
        forEachFunction(Next, false,
                        [&](const std::string &Key, bool IsCalled) {
                          Callers.emplace(Key, In);
                          if (!IsCalled)
                            Escaped.insert(Key);
                        });
    };
    AddUses(Unit->Start, "");
    for (const FunctionOutline &Function : Unit->Functions) {
      if (!ByKey.try_emplace(Function.Key, &Function, Unit).second)
        continue;
      if (Function.IsMain)
        Main = {&Function, Unit};
      if (Function.IsVirtual)
        Virtual.emplace(Function.Name, Definition{&Function, Unit});
      Function.Body.forEach([&](const Statement &Step) {
        AddUses(Step.Terms, Function.Key);
        if (Step.isTarget())
          Found.push_back(Function.Key);
      });
    }
  }
  while (!Found.empty()) {
    const std::string Key = std::move(Found.back());
    Found.pop_back();
    if (Offloading.insert(Key).second)
      for (auto [Next, End] = Callers.equal_range(Key); Next != End; ++Next)
        Found.push_back(Next->second);
  }
}

std::vector<Definition> Functions::calleesOf(const Term &Made,
                                             const Value &Callee,
                                             std::size_t ArgumentCount) const {
  std::vector<Definition> All;
  if (Made.What == Term::Kind::Call && !Made.Name.empty()) {
    for (auto [Next, End] = Virtual.equal_range(Made.Name); Next != End; ++Next)
      if (Next->second.Function->ArgumentCount == ArgumentCount)
        All.push_back(Next->second);
    return All;
  }
  const bool IsDirect = Made.What == Term::Kind::Call &&
                        Made.Operands[0].What == Term::Kind::Function;
  bool IsTraced = false;
  for (const Cell *Target : Callee.Targets) {
    IsTraced |= Target->Of.What == Object::Kind::Function;
    if (const auto Found = ByKey.find(Target->Of.Key); Found != ByKey.end())
      All.emplace_back(Found->second).Outer =
          IsDirect ? nullptr : Target->Of.Outer;
  }
  for (const std::string &Key : IsTraced ? std::set<std::string>() : Escaped)
    if (const auto Found = ByKey.find(Key);
        Found != ByKey.end() && !Found->second.Function->IsNested &&
        Found->second.Function->ArgumentCount == ArgumentCount)
      All.push_back(Found->second);
  return All;
}

} // namespace ompxray::flow
