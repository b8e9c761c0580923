#include "checks/pointers/Members.h"

#include "checks/Downgrades.h"
#include "checks/pointers/ObjectWalk.h"
#include "support/Hash.h"
#include "support/ThreadLocal.h"

#include <algorithm>

namespace ompxray {
namespace {

void walkObject(ObjectWalk &Walk, const Launch &L, const Argument &Item,
                Trail Here) {
  const Type *Of = Here.Object.Of;
  const std::uint64_t Size = Of ? Of->Size : 0;
  Here.Host = Item.Attached ? *pointerTo<Address>(Item.Base) : Item.Base;
  if (!Of)
    Here.Host = Item.Value;
  Here.Object.Offset = static_cast<std::int64_t>(Item.Value - Here.Host);
  // A variable-length array is declared as a reference to its first element.
  Here.Object.IsArray =
      Size && !Of->IsFortran &&
      !AddressRange{Here.Host, Size}.contains({Item.Value, Item.Size});
  const ArgumentParts Parts(L, Item, Item.Size < Size);
  Here.Parts = &Parts;
  if (Item.PassedAs == Route::PrivateCopy) {
    Here.Object.Bytes = {pointerTo<const std::byte>(Item.Value), Item.Size};
    Walk.inspectPrivateCopy(Here);
  } else if (Item.Target) {
    Walk.inspectOnDevice(Here, {Item.Target, Item.Size});
  }
}

void walkArgument(CheckContext &Ctx, ObjectWalk &Walk, const Launch &L,
                  const Argument &Item) {
  if ((Item.Position == Argument::None && !isCapture(Item.PassedAs)) ||
      Item.PassedAs == Route::Scalar || !Item.Value)
    return;
  const Type *Of = Ctx.Program.referentOf(Item);
  if (Of ? !Of->HasPointers
         : isCapture(Item.PassedAs) || Item.PassedAs == Route::Word)
    return;
  Walk.setRoot(&Item);
  const Trail Here{.ThroughPointer =
                       Of && Of != Item.Declared->Of &&
                       (Item.Declared->Of->Kind == TypeKind::Pointer ||
                        Of != &Ctx.Program.pointeeOf(*Item.Declared->Of)),
                   .Object = {Of},
                   .Fingerprint = hashOf(Item.Ordinal + 1)};
  if (isPointer(Item.PassedAs))
    Walk.follow(Here, Item.Target ? Item.Target : Item.Value);
  else
    walkObject(Walk, L, Item, Here);
}

bool knowsGlobals(const WalkCache &Cache, const Launch &L) {
  return Cache.GlobalsEpoch == L.Epoch && Cache.GlobalsDevice == L.DeviceNumber;
}

/// Any kernel can name a global. Only one that the host has updated can hold a
/// host pointer.
void walkGlobals(CheckContext &Ctx, ObjectWalk &Walk, const Launch &L,
                 WalkCache &Cache) {
  if (!knowsGlobals(Cache, L)) {
    Cache.Globals.clear();
    const auto Updated = Ctx.Tables.lock()->updatedGlobals(L.DeviceNumber);
    for (const Allocation &Global : Updated) {
      const auto Declared =
          Ctx.Program.globalAt(Global.Host, L.Where->ReturnAddress);
      if (Declared && Declared->Of->HasPointers) {
        Cache.Globals.emplace_back(Global, Declared->Of);
        continue;
      }
      const auto Tables = Ctx.Tables.lock();
      if (Allocation *Live = Tables->findHolder(Global.Target))
        Live->Watched = Watch::Nothing;
    }
    Cache.GlobalsEpoch = L.Epoch;
    Cache.GlobalsDevice = L.DeviceNumber;
  }
  Walk.setRoot(nullptr);
  for (const auto &[Global, Of] : Cache.Globals)
    Walk.inspectOnDevice({.RootName = Global.Name->Name,
                          .Object = {Of},
                          .Host = Global.Host,
                          .Fingerprint = hashOf(Global.Name)},
                         Global.targetRange());
}

} // namespace

void findBadMembers(CheckContext &Ctx, const Launch &L,
                    std::vector<BadPointer> &Found) {
  WalkCache &Cache = ThreadLocal<WalkCache>::get();
  const bool HasGlobals =
      !L.isNative() && (!Cache.Globals.empty() || !knowsGlobals(Cache, L));
  if (L.On.SkipsMaps ||
      (!HasGlobals &&
       std::ranges::none_of(L.Arguments, &Argument::MayLeadToPointers)))
    return;
  std::vector<BadPointer> Members;
  ObjectWalk Walk(Ctx, L, Cache, Members);
  for (const Argument &Item : L.Arguments)
    if (Item.MayLeadToPointers)
      walkArgument(Ctx, Walk, L, Item);
  if (L.isKernel() && !L.isNative())
    walkGlobals(Ctx, Walk, L, Cache);

  for (BadPointer &Pointer : Members) {
    // s.p[:0] has been checked as a section.
    const auto IsItsSection = [&](const Argument &Item) {
      return Item.PassedAs == Route::ExplicitSection && !Item.Target &&
             Item.Value == Pointer.Facts.Value;
    };
    if (std::ranges::any_of(L.Arguments, IsItsSection))
      continue;
    Pointer.Reason = downgradeAtLaunch(Ctx, L, Pointer);
    Found.push_back(std::move(Pointer));
  }
  for (const Skip &Omitted : Walk.omissions())
    Ctx.noteSkippedCheck(Omitted);
}

} // namespace ompxray
