#include "offline/analysis/Sharing.h"

namespace ompxray {
namespace {

/// What some statements do first with a scalar, from worst to best.
enum class FirstUse : std::uint8_t { MayRead, MayLeave, Assigns };

FirstUse firstUseIn(const OutlinedUnit &Unit, const Statement &Step,
                    std::string_view Storage);

FirstUse firstUseIn(const OutlinedUnit &Unit, std::span<const Statement> Steps,
                    std::string_view Storage) {
  FirstUse Best = FirstUse::Assigns;
  for (const Statement &Step : Steps) {
    if (const FirstUse Own = firstUseIn(Unit, Step, Storage);
        Own != FirstUse::MayLeave)
      return std::min(Own, Best);
    // What comes after a jump may not be reached.
    if (Step.any([](const Statement &Part) {
          return Part.What == Statement::Kind::Break ||
                 Part.What == Statement::Kind::Continue;
        }))
      Best = FirstUse::MayLeave;
  }
  return FirstUse::MayLeave;
}

FirstUse firstUseIn(const OutlinedUnit &Unit, const Statement &Step,
                    std::string_view Storage) {
  using enum Statement::Kind;
  const Effects Own = Unit.ownEffectsOf(Step);
  const auto Mention = Own.useOf(Storage);
  if (Step.What == Goto ||
      (Step.What == Switch && Unit.effectsOf(Step).useOf(Storage)) ||
      (Mention && (Mention->Reads || Mention->Escapes)))
    return FirstUse::MayRead;
  // A callee may assign it on only some paths.
  if (Mention && Step.Calls.empty())
    return FirstUse::Assigns;
  if (Step.What != Branch) {
    const FirstUse Inner = firstUseIn(Unit, Step.Parts, Storage);
    return Step.What == Block ? Inner : std::min(Inner, FirstUse::MayLeave);
  }
  FirstUse Worst = Step.AlwaysEnters ? FirstUse::Assigns : FirstUse::MayLeave;
  for (const Statement &Part : Step.Parts)
    Worst = std::min(Worst, firstUseIn(Unit, Part, Storage));
  return Worst;
}

} // namespace

std::string reductionIn(const OutlinedUnit &Unit, const Statement &Whole,
                        std::string_view Storage) {
  std::set<std::string> Operators;
  Whole.forEach([&](const Statement &Step) {
    const Effects Own = Unit.ownEffectsOf(Step);
    if (Own.useOf(Storage))
      Operators.insert(Step.Updated == Storage ? Step.Operator : "");
  });
  return Operators.size() == 1 ? *Operators.begin() : "";
}

bool isAssignedFirst(const OutlinedUnit &Unit, const Statement &Whole,
                     std::string_view Storage) {
  return firstUseIn(Unit, Whole, Storage) != FirstUse::MayRead;
}

bool mayBeReadAfter(const SourceDirective &Construct,
                    std::string_view Storage) {
  const OutlinedUnit &Unit = Construct.At.unit();
  const FunctionOutline &Function = *Construct.At.Function;
  const auto Own = std::ranges::find(Function.Locals, Storage,
                                     &FunctionOutline::Local::Storage);
  if (Own == Function.Locals.end() || !Own->Bound.empty() ||
      !startsFromLocal(Storage) || !Unit.isUnshared(Storage))
    return true;
  std::vector<const Statement *> Chain = Construct.At.statements();
  Chain.erase(std::ranges::find(Chain, Construct.Step) + 1, Chain.end());
  for (std::size_t Level = Chain.size() - 1; Level; --Level) {
    const Statement &Outer = *Chain[Level - 1];
    if (Outer.What == Statement::Kind::Loop &&
        !isAssignedFirst(Unit, Outer, Storage))
      return true;
    if (Outer.What != Statement::Kind::Block)
      continue;
    const FirstUse Later = firstUseIn(
        Unit, {Chain[Level] + 1, Outer.Parts.data() + Outer.Parts.size()},
        Storage);
    if (Later != FirstUse::MayLeave)
      return Later == FirstUse::MayRead;
  }
  // A procedure inside another leaves the variable to its host.
  return !Storage.ends_with("@" + std::to_string(Function.Body.Where.Begin)) &&
         Construct.At.isFortran();
}

} // namespace ompxray
