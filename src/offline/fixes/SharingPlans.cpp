// Plans the clause or directive for a variable that a kernel's threads assign.
#include "offline/analysis/Sharing.h"
#include "offline/fixes/Plans.h"
#include "source/Tokens.h"
#include "support/Demangle.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

class SharingPlan {
public:
  SharingPlan(Plan &Ways, const SourceDirective &Kernel, std::string Name,
              const SourcePoint &Named, bool IsScalar);

  /// These three return whether they have found a way.
  bool reduce();
  bool privatize(const SourcePoint &Write);
  bool makeAtomic(const std::vector<SourcePoint> &Accesses);
  /// Gives the kernel the host's own variable.
  void mapBack();

private:
  /// Whether a construct makes several threads share the variable.
  bool isSharedBy(const Statement &Step) const {
    return Step.What == Statement::Kind::Construct && Step.Omp.isParallel() &&
           !isDeclaredIn(Step) && !isPrivateAround(Step);
  }
  /// OpenACC's private clause gives each iteration of its own loop a copy.
  bool isPrivateAround(const Statement &Step) const {
    return Step.Omp.IsOpenAcc && hasClause(Step, Storage, "private");
  }
  bool isDeclaredIn(const Statement &Step) const {
    return Declared && Step.Where.contains(Declared->Scope.Begin);
  }
  bool writes(const Statement &Step) const {
    const auto Done = Unit.effectsOf(Step).useOf(Storage);
    return Done && Done->Writes;
  }
  static bool hasClause(const Statement &Step, std::string_view Storage,
                        std::string_view Name) {
    return std::ranges::any_of(Step.Omp.itemsAt(Storage), [Name](auto &Item) {
      return Item.In.Name == Name;
    });
  }
  SourceDirective directiveOf(const Statement &Step) const {
    return {Kernel.At.at(Step.Omp.Where.Begin), &Step};
  }
  /// Takes the variable out of the clauses that a new one contradicts.
  void give(FixBuilder &Way, const Statement &Step, const std::string &Clause);
  void keepValue(FixBuilder &Way);
  /// The statements of the kernel that use the variable.
  std::vector<SourcePoint> uses() const;

  Plan &Ways;
  const SourceDirective &Kernel;
  const OutlinedUnit &Unit;
  const std::string Name;
  /// Null for a global or a member.
  const FunctionOutline::Local *Declared;
  std::string Storage;
  const bool IsScalar;
};

SharingPlan::SharingPlan(Plan &Ways, const SourceDirective &Kernel,
                         std::string Name, const SourcePoint &Named,
                         bool IsScalar)
    : Ways(Ways), Kernel(Kernel), Unit(Kernel.At.unit()), Name(std::move(Name)),
      Declared(Named.local(this->Name)), Storage(storageAt(this->Name, Named)),
      IsScalar(IsScalar) {
  // Of a pointer, it is the elements that threads assign.
  if (!writes(*Kernel.Step))
    Storage = elementsAt(this->Name, Named);
}

void SharingPlan::give(FixBuilder &Way, const Statement &Step,
                       const std::string &Clause) {
  for (const ClauseItem &Other : Step.Omp.itemsAt(Storage))
    if (Other.In.Name == "shared" || Other.In.Name == "firstprivate")
      Way.removeItem(directiveOf(Step), Other);
    else
      Way.noteObstacle(Obstacle::OtherClause,
                       Other.In.Name != "map" || Clause.starts_with("private"));
  Way.addClause(directiveOf(Step), Clause);
}

/// Without a clause, the kernel would work on a copy of a scalar.
void SharingPlan::keepValue(FixBuilder &Way) {
  if (IsScalar && !isIndirect(Storage) && !isDeclaredIn(*Kernel.Step) &&
      !Kernel.Step->any(
          [this](const Statement &Step) { return isPrivateAround(Step); }) &&
      !hasClause(*Kernel.Step, Storage, "map") &&
      !hasClause(*Kernel.Step, Storage, "reduction"))
    give(Way, *Kernel.Step, fmt::format("map(tofrom: {})", Name));
}

std::vector<SourcePoint> SharingPlan::uses() const {
  std::vector<SourcePoint> Found;
  Kernel.Step->forEach([&](const Statement &Step) {
    if (Unit.ownEffectsOf(Step).useOf(Storage))
      Found.push_back(Kernel.At.at(Step.Where.Begin));
  });
  return Found;
}

bool SharingPlan::reduce() {
  std::vector<const Statement *> Sharers;
  Kernel.Step->forEach([&](const Statement &Step) {
    if (isSharedBy(Step) && writes(Step))
      Sharers.push_back(&Step);
  });
  if (Sharers.empty() || !IsScalar || isIndirect(Storage) ||
      std::ranges::any_of(Sharers, [this](const Statement *Step) {
        return reductionIn(Unit, *Step, Storage).empty() ||
               Step->any([this](const Statement &Part) {
                 return Part.Omp.has("atomic") && writes(Part);
               });
      }))
    return false;
  FixBuilder &Way = Ways.way();
  for (const Statement *Step : Sharers)
    if (!hasClause(*Step, Storage, "reduction"))
      give(Way, *Step,
           fmt::format("reduction({}: {})", reductionIn(Unit, *Step, Storage),
                       Name));
  if (Sharers[0] != Kernel.Step)
    keepValue(Way);
  Way.noteObstacle(Obstacle::ConditionalCode,
                   Kernel.At.Function->HasConditionalCode);
  return !Way.Result.Steps.empty();
}

bool SharingPlan::privatize(const SourcePoint &Write) {
  const Statement *Sharer = nullptr;
  if (Write.Function == Kernel.At.Function)
    for (const Statement *Step : Write.statements())
      Sharer =
          isSharedBy(*Step) && Kernel.Step->Where.contains(Step->Where.Begin)
              ? Step
              : Sharer;
  if (!Sharer || isIndirect(Storage) ||
      !isAssignedFirst(Unit, *Sharer, Storage))
    return false;
  const bool IsNeededLater = mayBeReadAfter(directiveOf(*Sharer), Storage);
  // An array whose elements are set first may still be a result.
  if (!IsScalar && IsNeededLater)
    return false;
  if (IsNeededLater && Sharer->Parts.size() == 1 &&
      (Sharer->Omp.has("for") || Sharer->Omp.has("do") ||
       Sharer->Omp.has("simd"))) {
    FixBuilder &Way = Ways.way();
    Way.noteObstacle(Obstacle::ValueIsUsed);
    give(Way, *Sharer, fmt::format("lastprivate({})", Name));
  }
  // A private copy would lose the very value that the finding is about.
  if (std::holds_alternative<remedy::ReturnScalar>(Ways.Facts.Needed))
    return true;
  FixBuilder &Way = IsScalar ? Ways.way() : Ways.guess();
  Way.noteObstacle(Obstacle::ValueIsUsed, IsNeededLater);
  Way.noteObstacle(Obstacle::ConditionalCode,
                   Kernel.At.Function->HasConditionalCode);
  give(Way, *Sharer, fmt::format("private({})", Name));
  return true;
}

bool SharingPlan::makeAtomic(const std::vector<SourcePoint> &Accesses) {
  std::map<const Statement *, SourcePoint> Updates;
  std::set<std::string> Operators;
  const auto Add = [&](const SourcePoint &At, bool IsSeen) {
    const auto Chain = At.statements();
    const Statement &Step = *Chain.back();
    const bool IsUpdate =
        !Step.Atomic.empty() && (IsSeen || overlap(Step.Updated, Storage));
    // What a callee does elsewhere is not known.
    Operators.insert(
        IsUpdate && At.Function == Kernel.At.Function ? Step.Operator : "");
    if (IsUpdate && Chain.size() > 1 && !Chain.end()[-2]->Omp.has("atomic"))
      Updates.emplace(&Step, At.at(Step.Where.Begin));
  };
  for (const SourcePoint &At : uses())
    Add(At, false);
  for (const SourcePoint &At : Accesses)
    Add(At, true);
  if (Updates.empty())
    return false;
  FixBuilder &Way = Ways.way();
  Way.noteObstacle(Obstacle::ValueIsUsed,
                   Operators.size() != 1 || Operators.contains(""));
  Way.noteObstacle(Obstacle::ConditionalCode,
                   Kernel.At.Function->HasConditionalCode);
  for (const auto &[Step, At] : Updates)
    Way.wrap(At, Step->Atomic);
  keepValue(Way);
  return true;
}

void SharingPlan::mapBack() {
  const auto IsUnordered = [this](const SourcePoint &At) {
    const auto Chain = At.statements();
    return writes(*Chain.back()) &&
           std::ranges::any_of(Chain,
                               [this](auto *Step) {
                                 return isSharedBy(*Step) &&
                                        !hasClause(*Step, Storage, "reduction");
                               }) &&
           !Chain.end()[-2]->Omp.has("atomic");
  };
  const bool MayRace = std::ranges::any_of(uses(), IsUnordered);
  // As with a flag, which any iteration may raise.
  Ways.noteObstacle(Obstacle::MayRace, MayRace);
  // A value that the kernel goes on with has its use there.
  const auto IsUsed = [this](const SourcePoint &At) {
    const Statement &Step = *At.statements().back();
    const auto Done = Unit.ownEffectsOf(Step).useOf(Storage);
    return Done && Done->Reads && Step.Updated != Storage;
  };
  Ways.noteObstacle(Obstacle::MayMeanOldValues,
                    std::ranges::any_of(uses(), IsUsed));
  keepValue(Ways.way());
}

} // namespace

void plan(Plan &Ways, const remedy::ReturnScalar &Facts) {
  const auto Kernel = Ways.directiveAt(Facts.At);
  if (!Kernel)
    return;
  SharingPlan Scalar(Ways, *Kernel,
                     normalized(Facts.Item, (*Kernel)->IsFortran), Kernel->At,
                     true);
  if (Scalar.reduce())
    return;
  if (Kernel->Step->any([](auto &Step) { return Step.Omp.isParallel(); })) {
    Scalar.makeAtomic({});
    if (const auto Write = Ways.pointAt(Facts.Assigned))
      Scalar.privatize(*Write);
  }
  Scalar.mapBack();
}

void plan(Plan &Ways, const remedy::SeparateThreads &Facts) {
  const auto Kernel = Ways.directiveAt(Facts.At);
  const SourceStack Write = Ways.stackOf(Facts.Write),
                    Other = Ways.stackOf(Facts.Other);
  if (!Kernel || Write.empty())
    return;
  const auto InKernel =
      std::ranges::find(Write, Kernel->At.Function, &SourcePoint::Function);
  const SourcePoint &Named = InKernel == Write.end() ? Kernel->At : *InKernel;
  const std::string &Element = Ways.Found.Variable;
  const std::string Name = Named.isFortran()
                               ? withoutModule(partsOfItem(Element).Base)
                               : variableNameIn(Ways.Found);
  if (normalized(Name).empty())
    return;
  SharingPlan Shared(Ways, *Kernel, normalized(Name, Named.isFortran()), Named,
                     Element.find_first_of("[(") == std::string::npos &&
                         (!Named.local(Name) || Named.isFortran() ||
                          Named.local(Name)->IsScalar));
  if (Shared.reduce() || Shared.privatize(Named))
    return;
  std::vector<SourcePoint> Accesses{Write[0]};
  if (!Other.empty())
    Accesses.push_back(Other[0]);
  Shared.makeAtomic(Accesses);
}

} // namespace ompxray
