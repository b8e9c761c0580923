#include "checks/pointers/ObjectWalk.h"

#include "checks/Classify.h"
#include "checks/DeviceCopy.h"
#include "checks/Downgrades.h"
#include "support/Hash.h"
#include "support/SafeRead.h"

#include <algorithm>
#include <utility>

namespace ompxray {
namespace {

/// Guess: in a copy with gaps, a word that differs from the host's is what the
/// allocator left there. If the program stored it, a bad pointer is missed.
bool isLeftover(const Trail &Here, const Allocation *Holder, const Slot &At) {
  if (!Holder || !Holder->HasGaps)
    return false;
  Address OnHost = 0;
  return !Here.Host ||
         !safeRead(Here.Host + At.Offset,
                   as_writable_bytes(std::span(&OnHost, 1))) ||
         OnHost != At.Value;
}

/// The host address of an `indirect` function, or of a declare target vtable.
bool isLookedUpOnDevice(Symbols &Program, const Slot &At,
                        const PointerFacts &Facts) {
  return Facts.On.TranslatesIndirectCalls &&
         Facts.Kind == PointerKind::Mapped && At.Of &&
         (At.Shape == SlotShape::Vtable ||
          Program.pointeeOf(*At.Of).Kind == TypeKind::Function);
}

std::string spellingOf(Symbols &Program, const Trail &Here, const Slot &At) {
  if (At.Shape == SlotShape::Container)
    return At.Declared ? At.Declared->Spelling : Here.Object.Of->Name;
  if (!At.Of || At.Shape == SlotShape::Vtable)
    return {};
  if (At.Declared && At.Declared->Of == At.Of)
    return At.Declared->Spelling;
  const std::string &Pointee = Program.pointeeOf(*At.Of).Name;
  return Pointee.empty() ? "" : Pointee + " *";
}

} // namespace

std::string ObjectWalk::nameOf(const Trail &Here) const {
  if (const Trail *Before = Here.Previous)
    return pathAt(Before->Object, Here.SlotOffset, nameOf(*Before),
                  Before->ThroughPointer)
        .Text;
  return Here.RootName.empty() ? objectNameOf(L, *Root)
                               : std::string(Here.RootName);
}

bool ObjectWalk::isThis(const Trail &Here) const {
  return Root && !Here.Previous && Root->Declared &&
         Root->Declared->Name == "this";
}

void ObjectWalk::omit(const Trail &Here, SkipReason Reason,
                      std::uint64_t Limit) {
  const Trail *First = &Here;
  while (First->Previous)
    First = First->Previous;
  Omissions.insert({.Reason = Reason,
                    .Name = nameOf(*First),
                    .Detail = std::to_string(Limit),
                    .Where = L.Where});
}

void ObjectWalk::watch(Address Target, Watch What) {
  if (!Remembering)
    return;
  const auto Tables = Ctx.Tables.lock();
  if (Allocation *Live = Tables->findTarget(Target))
    Live->Watched = std::max(Live->Watched, What);
}

void ObjectWalk::keep(const BadPointer &New) {
  const auto Alike = std::find_if(Found.begin() + FirstMergeable, Found.end(),
                                  [&New](const BadPointer &Old) {
                                    return Old.Inside &&
                                           Old.Inside->Fingerprint ==
                                               New.Inside->Fingerprint &&
                                           Old.Kind == New.Kind &&
                                           Old.Reason == New.Reason;
                                  });
  if (Alike == Found.end())
    Found.push_back(New);
  else
    Alike->Others += 1 + New.Others;
}

void ObjectWalk::addBadPointer(const Trail &Here, const Allocation *Holder,
                               const Classified &Bad, Surroundings Around) {
  const Slot &At = Bad.At;
  const bool Captured = At.Closure || (Root && isCapture(Root->PassedAs));
  const MemberPath Path =
      pathAt(Here.Object, At.Offset, nameOf(Here), Here.ThroughPointer);
  BadPointer New{
      .Index = Root ? static_cast<std::size_t>(Root - L.Arguments.data()) : 0,
      .Facts = Bad.Facts,
      .Kind = kindFor(Bad.Facts, Captured && !Here.Previous
                                     ? FindingKind::UnmappedCapture
                                     : FindingKind::UnmappedMember),
      .Inside = std::make_shared<const Member>(Member{
          Path, At.Declared ? At.Declared->Name : Path.Text,
          spellingOf(Ctx.Program, Here, At), At.Shape, At.Of, At.Closure,
          Holder ? std::optional(*Holder) : std::nullopt,
          hashOf(Here.Fingerprint, At.Fingerprint), !Root,
          isThis(Here) && !Around.Named, Here.Host ? Here.Host + At.Offset : 0,
          Holder ? Here.Target + At.Offset : 0, Around})};
  New.Reason = downgradeInObject(Ctx.Program, New);
  keep(New);
}

ObjectWalk::Sorted ObjectWalk::sortPointers(const Trail &Here,
                                            const Allocation *Holder) {
  // Guess: four words that point nowhere show an object with no type to be
  // plain data. A bad pointer that comes after them is missed.
  constexpr int MaxMisses = 4;
  std::vector<Slot> Slots;
  if (!scanPointers(Here.Object, Slots))
    omit(Here, SkipReason::TooManyElements, MaxElements);
  Sorted Result;
  int Misses = 0;
  for (const Slot &At : Slots) {
    const Address Host = Here.Host + At.Offset;
    const bool Guessed = At.Shape == SlotShape::Guess;
    if ((Here.Parts && !Here.Parts->includes(Host)) ||
        (Guessed && Misses == MaxMisses))
      continue;
    if (Guessed && Here.Object.Of)
      omit(Here, SkipReason::ClassNotDefined);
    // A capture is checked and followed as an argument of its own.
    if (const Argument *Capture =
            Here.Parts ? Here.Parts->captureAt(Host) : nullptr) {
      if (Capture->Target)
        Result.ValidGroups.emplace(At.Group, 0);
      continue;
    }
    Classified Pointer{At, classify(Ctx, At.Value, L.DeviceNumber, false)};
    const std::optional<Allocation> &Alloc = Pointer.Facts.Alloc;
    if (Alloc && Pointer.Facts.Kind != PointerKind::Freed)
      watch(Alloc->Target, Watch::Release);
    if (Pointer.Facts.isUsable(false)) {
      Result.ValidGroups.emplace(At.Group, Alloc ? Alloc->Target : 0);
      Result.Valid.push_back(At);
    } else if (Guessed && Pointer.Facts.Kind == PointerKind::Unknown) {
      ++Misses;
    } else if (!isLookedUpOnDevice(Ctx.Program, At, Pointer.Facts) &&
               !isLeftover(Here, Holder, At)) {
      Result.Invalid.push_back(Pointer);
    }
  }
  return Result;
}

void ObjectWalk::inspect(const Trail &Here, const Allocation *Holder) {
  const Sorted Pointers = sortPointers(Here, Holder);
  const bool IsArgument = Root && !Here.Previous;
  for (const Classified &Bad : Pointers.Invalid) {
    const int Group = Bad.At.Group;
    const auto Sibling = Pointers.ValidGroups.lower_bound({Group, 0});
    addBadPointer(
        Here, Holder, Bad,
        {.Named = Here.Parts && Here.Parts->names(Here.Host + Bad.At.Offset),
         .BesideValid = Group != Slot::NoGroup &&
                        Sibling != Pointers.ValidGroups.end() &&
                        Sibling->first == Group,
         .BesideTwin = Bad.Facts.Alloc && Pointers.ValidGroups.contains(
                                              {Group, Bad.Facts.Alloc->Target}),
         .IsInput =
             IsArgument && !isPointer(Root->PassedAs) && !Root->CopiesBack,
         .IsRoot = !Here.Previous && !Bad.At.Declared &&
                   Bad.At.Shape != SlotShape::Element,
         .IsLongLived = Holder && !Bad.At.Closure &&
                        (isThis(Here) || Holder->CreatedAt != L.Where),
         .InUnion = Bad.At.InUnion,
         .InString = Bad.At.InString,
         .Struct = Bad.At.Struct});
  }
  if (Holder && !Here.Object.Of &&
      (!Pointers.Valid.empty() || !Pointers.Invalid.empty()))
    watch(Holder->Target, Watch::Contents);
  for (const Slot &At : Pointers.Valid) {
    const Type *Pointee = At.Of ? &Ctx.Program.pointeeOf(*At.Of) : nullptr;
    if (Pointee && Pointee->HasPointers && !At.InUnion)
      follow({.Previous = &Here,
              .SlotOffset = At.Offset,
              .ThroughPointer = At.Of->Kind == TypeKind::Pointer,
              .Object = {Pointee},
              .Fingerprint = hashOf(Here.Fingerprint, At.Fingerprint),
              .Depth = Here.Depth + 1},
             At.Value);
  }
}

void ObjectWalk::follow(Trail Here, Address Pointer) {
  // A copy could disturb a stream capture, or wait for the program's kernels.
  if (L.isNative())
    return omit(Here, SkipReason::BehindNativePointer);
  const std::optional<Allocation> Holder =
      Ctx.copyOf(&DeviceTables::findTarget, Pointer);
  if (!Holder)
    return;
  const Type *Of = Here.Object.Of;
  const std::uint64_t Size = Of ? Of->Size : 0;
  const Address Begin = std::max(Pointer, Holder->Target);
  // Inside a block, which may be a pool, other things can come after an object.
  const bool FillsHolder = Size && Here.ThroughPointer && !Of->IsPolymorphic &&
                           (Begin - Pointer) % Size == 0 &&
                           (Begin - Holder->Target) % Size == 0 &&
                           Holder->Size % Size == 0 &&
                           (!Holder->isBlock() || Pointer == Holder->Target);
  const AddressRange Range = Holder->targetRange().intersection(
      FillsHolder || !Size ? AddressRange{Begin, Holder->Size}
                           : AddressRange{Pointer, Size});
  Here.Object.IsArray = FillsHolder && (Range.Size > Size || Begin != Pointer);
  Here.Object.Offset = static_cast<std::int64_t>(Range.Begin - Pointer);
  Here.Host = Holder->isBlock() ? 0 : Holder->Host + (Pointer - Holder->Target);
  if (Range.Size)
    inspectOnDevice(Here, Range);
}

void ObjectWalk::read(Trail Here, AddressRange Range) {
  const Type *Of = Here.Object.Of;
  const bool Typed = Of && Of->Kind != TypeKind::Opaque;
  if (!Visited.emplace(Range.Begin, Of).second)
    return;
  if (Here.Depth > MaxDepth)
    return omit(Here, SkipReason::TooDeep, MaxDepth);
  if (Visited.size() > MaxObjects)
    return omit(Here, SkipReason::TooManyObjects, MaxObjects);
  const std::optional<Allocation> Holder =
      Ctx.copyOf(&DeviceTables::findTarget, Range.Begin);
  if (!Holder)
    return;
  // One element more than the scan takes lets it notice that there are more.
  std::uint64_t Size =
      std::min(Range.Size, Typed ? Range.Size : MaxGuessedBytes);
  if (Typed && Here.Object.IsArray)
    Size = std::min(Size, (MaxElements + 1) * Of->Size);
  if (Size > MaxObjectBytes)
    omit(Here, SkipReason::ObjectTooLarge, MaxObjectBytes >> 10);
  std::vector<std::byte> Bytes(std::min(Size, MaxObjectBytes));
  if (Typed)
    watch(Holder->Target, Watch::Contents);
  if (!readDeviceCopy(L, *Holder, Range.Begin, Bytes))
    return omit(Here, SkipReason::DeviceUnreadable);
  Here.Object.Bytes = Bytes;
  Here.Target = Range.Begin - Here.Object.Offset;
  inspect(Here, &*Holder);
}

bool ObjectWalk::recall(std::size_t Key) {
  const auto Earlier = Cache.Verdicts.find(Key);
  if (Earlier == Cache.Verdicts.end() || Earlier->second.Epoch != L.Epoch)
    return false;
  WalkCache::Verdict &Old = Earlier->second;
  // A host pointer can be mapped later, which no watch notices.
  const auto Unchanged = [this](const BadPointer &Pointer) {
    return classify(Ctx, Pointer.Facts.Value, L.DeviceNumber, false).Kind ==
           Pointer.Facts.Kind;
  };
  if (Old.Additions != L.Additions &&
      !std::ranges::all_of(Old.BadPointers, Unchanged))
    return false;
  Old.Additions = L.Additions;
  for (const BadPointer &Pointer : Old.BadPointers)
    keep(Pointer);
  return true;
}

template <class Work> void ObjectWalk::remember(std::size_t Key, Work Inspect) {
  constexpr std::size_t MaxVerdicts = 4096;
  const std::size_t OuterMergeable =
      std::exchange(FirstMergeable, Found.size());
  Remembering = true;
  Inspect();
  Remembering = false;
  std::vector<BadPointer> New(Found.begin() + FirstMergeable, Found.end());
  Found.resize(std::exchange(FirstMergeable, OuterMergeable));
  for (const BadPointer &Pointer : New)
    keep(Pointer);
  if (Cache.Verdicts.size() == MaxVerdicts)
    Cache.Verdicts.clear();
  Cache.Verdicts[Key] = {L.Epoch, L.Additions, std::move(New)};
}

void ObjectWalk::inspectOnDevice(const Trail &Here, AddressRange Range) {
  // Guess: a site's first 64 objects with no type stand for the rest. A bad
  // pointer in a later one is missed, and the summary lists the skip.
  constexpr unsigned MaxGuessesPerSite = 64;
  if (Remembering || isTouchedBy(L, Range))
    return read(Here, Range);
  const std::size_t Key = hashOf(Root ? L.Where : nullptr, Range.Begin,
                                 Range.Size, Here.Object.Of, Here.Fingerprint);
  if (recall(Key))
    return;
  if (!Here.Object.Of && Cache.Guesses[L.Where] == MaxGuessesPerSite)
    return omit(Here, SkipReason::TooManyObjects, MaxGuessesPerSite);
  if (!Here.Object.Of)
    ++Cache.Guesses[L.Where];
  remember(Key, [&] { read(Here, Range); });
}

// A private copy is remembered by its pointers alone, since a closure's scalars
// change from step to step.
void ObjectWalk::inspectPrivateCopy(const Trail &Here) {
  Cache.Scratch.clear();
  scanPointers(Here.Object, Cache.Scratch);
  std::size_t Key = hashOf(L.Where, L.DeviceNumber, Here.Fingerprint);
  for (const Slot &At : Cache.Scratch)
    Key = hashOf(Key, At.Offset, At.Value);
  if (!recall(Key))
    remember(Key, [&] { inspect(Here, nullptr); });
}

} // namespace ompxray
