#include "offline/port/Placement.h"

#include "offline/port/Mapping.h"

#include <fmt/format.h>

#include <algorithm>

namespace ompxray::port {
namespace {

bool takesRanges(const Step &Run) {
  return Run.Of && !Run.Kernel && Run.Of->TakesDirectives;
}

std::size_t countUpdates(const Lifetime &During) {
  return std::ranges::count_if(During.Transfers, &Transfer::isUpdate);
}

class Placer {
public:
  Placer(Ground &On, Arrays Wanted, std::span<const Lifetime> Outer)
      : On(On), Wanted(std::move(Wanted)), Outer(Outer) {}

  Placed place();

private:
  bool isUsedIn(const Step &Run) const;
  /// Whether it launches one kernel once, which maps all of them anyway.
  bool isMappedOnceIn(const Step &Run) const;
  bool keep(Mapped Tried);
  void placeIn(const Step &Run);
  void placeOne(const Step &Run);
  std::optional<Lifetime> fromAllocation();
  /// Whether it is entered more often than its arrays are allocated.
  bool isRepeated(const Lifetime &During) const;
  bool isBest(const Placed &Tried) const {
    return !Tried.HasGaps && Tried.Lifetimes.size() == 1 &&
           !isRepeated(Tried.Lifetimes[0]);
  }

  Ground &On;
  const Arrays Wanted;
  const std::span<const Lifetime> Outer;
  Placed Result;
  std::optional<Refusal> FirstRefusal;
};

bool Placer::isUsedIn(const Step &Run) const {
  return std::ranges::any_of(Wanted, [&](const Array *Data) {
    const auto IsHeld = [&](const Lifetime &Other) {
      return std::ranges::count(Other.Own, Data) != 0;
    };
    return (!within(Data->OnDevice, Run).empty() ||
            !within(Data->Maps, Run).empty()) &&
           (Data->IsHolder ||
            (!Data->IsPermanent && std::ranges::none_of(Outer, IsHeld)));
  });
}

bool Placer::isMappedOnceIn(const Step &Run) const {
  std::set<const Step *> Kernels;
  for (const Array *Data : Wanted)
    for (const Access *Use : within(Data->OnDevice, Run))
      if (Kernels.insert(Use->By->Kernel);
          within(Data->Maps, *Use->By->Kernel).empty() && !Data->IsImplicit)
        return false;
  if (Kernels.size() != 1)
    return false;
  for (const Step *Outer = *Kernels.begin(); Outer != &Run;)
    if (Outer = Outer->Parent; Outer->Repeats)
      return false;
  return true;
}

bool Placer::keep(Mapped Tried) {
  if (auto *Made = std::get_if<Lifetime>(&Tried)) {
    Result.Lifetimes.push_back(std::move(*Made));
    return true;
  }
  // That a call allocates it only says that its place is further in.
  const Step *Loop = FirstRefusal ? FirstRefusal->At : nullptr;
  while (Loop && !Loop->Repeats)
    Loop = Loop->Parent;
  if (!FirstRefusal || (FirstRefusal->What == Refusal::Kind::Changes && !Loop))
    FirstRefusal = std::get<Refusal>(Tried);
  return false;
}

// Inside a call or a branch, a lifetime may do without some updates.
void Placer::placeOne(const Step &Run) {
  if (!Run.Kernel && isMappedOnceIn(Run))
    return placeIn(Run);
  const std::size_t Before = Result.Lifetimes.size();
  Mapped Around = mapAround(On, Wanted, Run, Run, Outer);
  const Lifetime *Made = std::get_if<Lifetime>(&Around);
  if (Run.Kernel || (Made && !countUpdates(*Made))) {
    Result.HasGaps |= !keep(std::move(Around));
    return;
  }
  if (!Made) {
    keep(std::move(Around));
    return placeIn(Run);
  }
  const auto Saved =
      std::pair(std::exchange(Result.HasGaps, false), FirstRefusal);
  placeIn(Run);
  const Lifetime *Inner =
      Result.Lifetimes.size() == Before + 1 && !Result.HasGaps
          ? &Result.Lifetimes.back()
          : nullptr;
  for (const Step *Next = Inner ? Inner->First : nullptr;
       Inner && Next != &Run;)
    if (Next = Next->Parent; Next->Repeats)
      Inner = nullptr;
  std::tie(Result.HasGaps, FirstRefusal) = Saved;
  if (!Inner || countUpdates(*Inner) >= countUpdates(*Made)) {
    Result.Lifetimes.resize(Before);
    keep(std::move(Around));
  }
}

void Placer::placeIn(const Step &Run) {
  constexpr std::size_t MaxTries = 16;
  std::vector<const Step *> Users;
  for (const auto &Part : Run.Parts)
    if (isUsedIn(*Part))
      Users.push_back(Part.get());
  for (std::size_t First = 0; First < Users.size(); ++First) {
    const Step &Start = *Users[First];
    // The parts after a block's last statement are the calls of destructors.
    std::size_t Last = takesRanges(Run) ? Users.size() - 1 : First;
    while (Last > First &&
           (Users[Last]->In != Run.In ||
            !keep(mapAround(On, Wanted, Start, *Users[Last], Outer))))
      Last = First +
             (Last - First > MaxTries ? (Last - First) / 2 : Last - First - 1);
    if (Last > First)
      First = Last;
    else if (Start.Kernel || (takesRanges(Run) && Start.In == Run.In))
      placeOne(Start);
    else
      placeIn(Start);
  }
}

bool Placer::isRepeated(const Lifetime &During) const {
  for (const Step *Run = During.First->Parent; Run; Run = Run->Parent)
    if (Run->Repeats)
      return std::ranges::any_of(During.Own, [Run](const Array *Data) {
        return std::ranges::none_of(
            within(Data->Breaks, *Run), [](const Access *Use) {
              return Use->What == Access::Kind::Allocate;
            });
      });
  return false;
}

std::optional<Lifetime> Placer::fromAllocation() {
  const Access *Latest = nullptr;
  for (const Array *Data : Wanted)
    for (const Access *Use : Data->Breaks)
      if (Use->What == Access::Kind::Allocate &&
          Data->Of->What == flow::Object::Kind::Allocated)
        Latest = std::max(Latest, Use);
  // The later it starts, the more values the host has set by then.
  std::vector<const Step *> Starts;
  for (const Step *Run = Latest ? Latest->By : nullptr;
       Run && Run->Of && !isUsedIn(*Run); Run = Run->Parent)
    for (const auto &Next : Run->Parent->Parts) {
      if (Next->Begin > Run->Begin &&
          (!takesRanges(*Run->Parent) || isUsedIn(*Next)))
        break;
      if (Next->Begin >= Run->Begin)
        Starts.push_back(Next.get());
    }
  for (auto Next = Starts.rbegin(); Next != Starts.rend(); ++Next)
    if (Mapped Tried = mapAfter(On, Wanted, **Next);
        std::holds_alternative<Lifetime>(Tried))
      return std::get<Lifetime>(std::move(Tried));
  return std::nullopt;
}

std::string phraseOf(const Refusal &Why) {
  static constexpr std::array Sentences{
      "no directive can stand at {}",
      "it has no name, or no length that can be written, at {}",
      "a jump passes by the end of what starts at {}",
      "it is allocated or freed, or its pointer is assigned, at {}",
      "the host uses it at {}, where no update can name it or stand"};
  return fmt::format(
      fmt::runtime(Sentences[static_cast<std::size_t>(Why.What)]),
      lineOf(*Why.At));
}

Placed Placer::place() {
  placeIn(On.Run.Whole);
  if (isBest(Result) || !FirstRefusal)
    return std::move(Result);
  if (auto Whole = Outer.empty() ? fromAllocation() : std::nullopt)
    return {{std::move(*Whole)}};
  if (Result.HasGaps ||
      std::ranges::any_of(Result.Lifetimes,
                          std::bind_front(&Placer::isRepeated, this)))
    Result.Obstacle = phraseOf(*FirstRefusal);
  return std::move(Result);
}

/// An item such as s.a[0:n] would map a part of s, which kernels map whole.
bool namesHolder(const Lifetime &During, const Group &Data) {
  return std::ranges::any_of(During.Transfers, [&Data](const Transfer &Copy) {
    const flow::Cell *Pointer = Copy.Named.Holder;
    return !Copy.isUpdate() && Pointer && Pointer->Parent &&
           std::ranges::count(Data.All, &Pointer->Of, &Array::Of);
  });
}

/// Whether it saves anything over the data directives that the program has.
bool outdoesOwnDirectives(const Placed &Tried, const Array &Data) {
  return std::ranges::all_of(Data.Maps, [&](const Access *Item) {
    if (Item->By->Of->isKernel())
      return true;
    const auto Around =
        std::ranges::find_if(Tried.Lifetimes, [&](const Lifetime &Next) {
          return Next.holds(Item->At) && std::ranges::count(Next.Own, &Data);
        });
    if (Around == Tried.Lifetimes.end())
      return false;
    for (const Step *Run = Item->By; Around->holds(Run->Begin);
         Run = Run->Parent)
      if (Run->Repeats)
        return true;
    return false;
  });
}

} // namespace

std::string lineOf(const Step &Run) {
  const std::string &Path = Run.In->Function ? Run.In->Function->Path : "";
  const auto File = SourceFile::read(Path);
  return File ? fmt::format("{}:{}", withinWorkingFolder(Path),
                            File->lineAt(Run.Of->Where.Begin))
              : "code that the compiler or a macro makes";
}

Placed place(Ground &On, const Group &Data) {
  Placed Result;
  for (const Array *Next : Data.All) {
    if (!Next->Obstacle.empty())
      return {.Obstacle = Next->Obstacle, .HasGaps = true};
    if (!Next->IsPermanent || Next->OnHost.empty())
      continue;
    Mapped Always = mapAlways(On, *Next);
    if (const auto *Why = std::get_if<Refusal>(&Always))
      return {.Obstacle = phraseOf(*Why), .HasGaps = true};
    Result.Lifetimes.push_back(std::get<Lifetime>(std::move(Always)));
  }
  Placed Whole = Placer(On, Data.All, {}).place();
  // The arrays may stay although the structs that lead to them cannot.
  if (!Whole.Obstacle.empty() &&
      std::ranges::any_of(Data.All, &Array::IsHolder)) {
    std::vector<Lifetime> Outer;
    for (const Arrays &Part : Data.Swapped) {
      std::deque<Array> Loose;
      Arrays Wanted;
      for (const Array *Next : Part) {
        Wanted.push_back(&Loose.emplace_back(*Next));
        Loose.back().Attachments.clear();
      }
      if (Placed Own = Placer(On, Wanted, {}).place();
          Own.Obstacle.empty() && Own.Lifetimes.size() == 1 &&
          !Own.Lifetimes[0].isClause() &&
          !namesHolder(Own.Lifetimes[0], Data)) {
        Outer.push_back(std::move(Own.Lifetimes[0]));
        Outer.back().Own = Part;
      }
    }
    if (Placed Inner = Placer(On, Data.All, Outer).place();
        !Outer.empty() && !Inner.HasGaps) {
      std::ranges::move(Inner.Lifetimes, std::back_inserter(Outer));
      Whole = {std::move(Outer)};
    }
  }
  if (!std::ranges::all_of(Data.All, [&Whole](const Array *Next) {
        return outdoesOwnDirectives(Whole, *Next);
      }))
    return {};
  std::ranges::move(Result.Lifetimes, std::back_inserter(Whole.Lifetimes));
  return Whole;
}

} // namespace ompxray::port
