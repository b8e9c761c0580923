#include "offline/port/Arrays.h"

#include "offline/port/Spots.h"
#include "source/Suffixes.h"

#include <algorithm>

namespace ompxray::port {
namespace {

using AccessKind = Access::Kind;
using flow::Cell;

bool isWrite(const Access *Next) { return Next->What == AccessKind::Write; }

/// Terms give one also to a Fortran array that has none in the program.
bool isDescriptorOf(const flow::Object &Holder, const flow::Object &Elements) {
  return Holder.Declared && Holder.Declared == Elements.Declared;
}

/// Whether the directive may use the host, or another device.
bool choosesDevice(const Directive &Omp) {
  return Omp.has("device") ||
         std::ranges::any_of(Omp.Clauses, [](const Clause &In) {
           return In.Name == "if" &&
                  (In.Modifiers.empty() || In.Modifiers[0].Text == "target");
         });
}

const char *obstacleInClause(const Array &Data, const Access &Item) {
  const Directive &Omp = Item.By->Of->Omp;
  if (Omp.has("update") || Data.IsPermanent)
    return "it has update directives of its own";
  for (const WrittenItem &Word : Item.In->Modifiers)
    if (&Word != Item.In->writtenMapType() ? Word.Text != "present"
                                           : Word.Text == "delete")
      return "a clause has a modifier or a mapper for it";
  const std::string Type = Omp.mapTypeOf(*Item.In);
  const bool Returns = std::ranges::any_of(Data.Maps, [](const Access *Other) {
    return Other->By->Of->Omp.has("exit") &&
           Other->By->Of->Omp.mapTypeOf(*Other->In) == "from";
  });
  if ((Type == "to" || Type == "alloc") && Item.In->Modifiers.size() < 2 &&
      std::ranges::any_of(Data.OnHost, isWrite) &&
      (Item.By->Parts.empty()
           ? !Returns && std::ranges::any_of(Data.OnDevice, isWrite)
           : std::ranges::any_of(within(Data.OnDevice, *Item.By), isWrite)))
    return "its clauses drop what kernels write, which may be meant";
  return nullptr;
}

const char *obstacleOf(const Array &Data) {
  if (Data.Of->What == flow::Object::Kind::Foreign)
    return "a library has allocated it";
  for (const Access *Use : Data.OnDevice) {
    if (Use->Through->IsOld && Use->What != AccessKind::Follow)
      return "a loop allocates several of it, which have no one name";
    for (const Cell *Part = Use->To; Part; Part = Part->Parent)
      if (Part->IsOwner)
        return "a class of the library has allocated it";
    if (Use->Through->IsStrided)
      return "a kernel is given a section of it that has gaps";
    if (choosesDevice(Use->By->Kernel->Of->Omp))
      return "a kernel that uses it has an if or a device clause";
  }
  for (const Access *Use : Data.Attachments)
    if (Use->To->isShared())
      return "kernels reach it through an array or a container of pointers";
  for (const Access *Item : Data.Maps)
    if (const char *Why = obstacleInClause(Data, *Item))
      return Why;
  return nullptr;
}

/// Drops the host's accesses that no copy can ever serve.
void dropHarmless(Array &Data) {
  std::set<const Cell *> Used, Written, Followed;
  for (const Access *Use : Data.OnDevice)
    (Use->What == AccessKind::Follow ? Followed
     : isWrite(Use)                  ? Written
                                     : Used)
        .insert(Use->To);
  std::erase_if(Data.OnHost, [&](const Access *Use) {
    const auto Meets = [Use](const std::set<const Cell *> &Cells) {
      return std::ranges::any_of(Cells, [Use](const Cell *Other) {
        return Other->overlaps(*Use->To);
      });
    };
    if (isWrite(Use) && Meets(Followed)) {
      Data.Breaks.push_back(Use);
      return true;
    }
    return isWrite(Use) ? Data.IsHolder && Written.empty() && !Meets(Used)
                        : !Meets(Written);
  });
  std::ranges::sort(Data.Breaks);
}

/// The serial that stands for a set of objects.
class Partition {
public:
  std::size_t find(std::size_t Serial) {
    std::size_t &Next = Parents.try_emplace(Serial, Serial).first->second;
    return Next == Serial ? Serial : Next = find(Next);
  }
  void join(std::size_t Left, std::size_t Right) {
    const auto [First, Last] = std::minmax({find(Left), find(Right)});
    Parents[Last] = First;
  }

private:
  std::map<std::size_t, std::size_t> Parents;
};

} // namespace

void DeviceData::collect(const flow::Flow &Run) {
  for (const Access &Use : Run.Accesses)
    if (Use.IsOnDevice && Use.usesValues())
      ByObject[Use.To->Of.Serial].Of = &Use.To->Of;
  // A holder may itself be reached through another.
  for (bool HasGrown = true; std::exchange(HasGrown, false);)
    for (const Access &Use : Run.Accesses)
      for (const Cell *Target : Use.Through->Targets)
        if (Use.What == AccessKind::Follow && find(Target->Of) &&
            !isDescriptorOf(Use.To->Of, Target->Of) &&
            Held.emplace(Use.To->Of.Serial, Target->Of.Serial).second) {
          ByObject[Use.To->Of.Serial].Of = &Use.To->Of;
          HasGrown = true;
        }
  for (const Access &Use : Run.Accesses) {
    const auto Found = ByObject.find(Use.To->Of.Serial);
    if (Found == ByObject.end())
      continue;
    Array &Data = Found->second;
    if (Use.What == AccessKind::Follow) {
      for (const Cell *Target : Use.Through->Targets)
        if (Held.contains({Found->first, Target->Of.Serial})) {
          ByObject.at(Target->Of.Serial).Attachments.push_back(&Use);
          Data.OnDevice.push_back(&Use);
        }
    } else if (Use.usesValues()) {
      (Use.IsOnDevice ? Data.OnDevice : Data.OnHost).push_back(&Use);
    } else if (Use.What == AccessKind::Map) {
      Data.Maps.push_back(&Use);
    } else if (Use.What == AccessKind::Escape) {
      Data.Obstacle = "the program deals with its device address itself, or "
                      "gives it to kernels by ways that cannot be followed";
    } else if (Use.What != AccessKind::Capture) {
      Data.Breaks.push_back(&Use);
    }
  }
}

void DeviceData::findHolders(const flow::Flow &Run) {
  constexpr std::int64_t MaxTrifle = 256;
  // An item such as s.a[0:n] maps a part of s, which kernels that use s would
  // then take for all of it.
  for (auto &[Serial, Data] : ByObject)
    const_cast<Cell &>(Data.Of->Whole).forEach([&](const Cell &Part) {
      for (const auto &[When, Value] : Part.History)
        for (const Cell *Target : Value &&Part.Parent && !Part.isShared()
                                      ? Value->Targets
                                      : std::vector<Cell *>())
          if (find(Target->Of) && !Data.Of->IsOnDevice &&
              Data.Of->What != flow::Object::Kind::Temporary)
            Held.emplace(Serial, Target->Of.Serial);
    });
  for (const auto &[Holder, Target] : Held)
    ByObject.at(Holder).IsHolder = true;
  std::map<std::pair<const flow::Object *, const Step *>, const Value *> Named;
  for (const Access &Use : Run.Accesses)
    if (Use.What == AccessKind::Capture)
      Named[{&Use.To->Of, Use.By->Kernel}] = Use.Through;
  std::erase_if(ByObject, [&](const auto &Entry) {
    Array &Data = ByObject.at(Entry.first);
    const VariableOutline *Declared = Data.Of->Declared;
    const auto Names = [&](const Access *Use) {
      return Named.contains({Data.Of, Use->By->Kernel});
    };
    Data.IsPermanent = Declared && Declared->IsDeclaredTarget;
    const bool IsNamed = std::ranges::all_of(Data.OnDevice, Names);
    Data.IsImplicit =
        Data.Attachments.empty() &&
        (IsNamed || isFortranFile(Data.OnDevice[0]->By->In->Function->Path));
    if (Data.IsPermanent || Data.IsHolder)
      return !Data.IsHolder && Declared->PointeeSize &&
             !Data.Of->Whole.IsIndexed;
    if (Declared && Declared->What == VariableOutline::Kind::Scalar &&
        !IsNamed && std::ranges::any_of(Data.OnDevice, Names))
      Data.Obstacle = "kernels use it both by its name and through a pointer";
    if (!IsNamed)
      return false;
    // The compiler makes a constant that a device function names.
    const bool IsKernelsOwn =
        Data.Of->What == flow::Object::Kind::Static &&
        std::ranges::none_of(Run.Accesses, [&](const Access &Use) {
          return Use.What == AccessKind::Capture && &Use.To->Of == Data.Of &&
                 Use.By->In == Use.By->Kernel->In;
        });
    const auto Size = Run.Pool.numberOf(
        Named.at({Data.Of, Data.OnDevice[0]->By->Kernel})->Length);
    return IsKernelsOwn || (Size && *Size <= MaxTrifle) ||
           (Declared && Declared->What == VariableOutline::Kind::Scalar) ||
           (!Data.Of->Whole.IsIndexed && Data.Of->Whole.Members.empty());
  });
  std::erase_if(Held, [this](const auto &Pair) {
    return !ByObject.contains(Pair.second);
  });
}

void DeviceData::formGroups() {
  Partition Swaps;
  for (const auto &[Serial, Data] : ByObject)
    for (const Access *Use : Data.OnDevice)
      for (const Cell *Target : Use->Through->Targets)
        if (Use->usesValues() && find(Target->Of))
          Swaps.join(Serial, Target->Of.Serial);
  Partition Wholes = Swaps;
  for (const auto &[Holder, Target] : Held)
    Wholes.join(Holder, Target);
  std::map<std::size_t, std::map<std::size_t, Arrays>> Sorted;
  for (const auto &[Serial, Data] : ByObject)
    Sorted[Wholes.find(Serial)][Swaps.find(Serial)].push_back(&Data);
  for (const auto &[Serial, Parts] : Sorted) {
    Group &New = Groups.emplace_back();
    for (const auto &[Own, Part] : Parts) {
      New.All.insert(New.All.end(), Part.begin(), Part.end());
      if (std::ranges::none_of(Part, &Array::IsHolder))
        New.Swapped.push_back(Part);
    }
    // A struct has to be mapped before its pointers can be attached.
    std::ranges::sort(New.All, {}, [](const Array *Data) {
      return std::tuple(!Data->IsHolder, !Data->Attachments.empty(),
                        Data->Of->Serial);
    });
  }
}

DeviceData::DeviceData(const flow::Flow &Run) {
  collect(Run);
  findHolders(Run);
  for (auto &[Serial, Data] : ByObject) {
    if (const char *Why = obstacleOf(Data))
      Data.Obstacle = Why;
    Data.IsDeferred = std::ranges::any_of(Data.OnDevice, [](const Access *Use) {
      return Use->By->Kernel->Of->Omp.has("nowait");
    });
    dropHarmless(Data);
  }
  formGroups();
}

const Array *DeviceData::find(const flow::Object &Used) const {
  const auto Found = ByObject.find(Used.Serial);
  return Found == ByObject.end() ? nullptr : &Found->second;
}

} // namespace ompxray::port
