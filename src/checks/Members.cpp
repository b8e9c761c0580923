#include "checks/Members.h"

#include "checks/Classify.h"
#include "checks/DeviceCopy.h"
#include "checks/Signature.h"
#include "support/Hash.h"

#include <algorithm>

namespace ompxray {
namespace {

void walkObject(ObjectWalk &Walk, const Launch &Within, const Argument &Item,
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
  const ArgumentParts Parts(Within, Item, Item.Size < Size);
  Here.Parts = &Parts;
  if (Item.How == Route::PrivateCopy) {
    Here.Object.Bytes = {pointerTo<const std::byte>(Item.Value), Item.Size};
    Walk.inspectPrivateCopy(Here);
  } else if (Item.Target) {
    Walk.inspectOnDevice(Here, {Item.Target, Item.Size});
  }
}

void walkArgument(Evidence &Known, ObjectWalk &Walk, const Launch &Within,
                  const Argument &Item) {
  if ((Item.Position == Argument::None && !isCapture(Item.How)) ||
      Item.How == Route::Scalar || !Item.Value)
    return;
  const Type *Of = referentOf(Known.Program, Item);
  if (Of ? !Of->HasPointers : isCapture(Item.How) || Item.How == Route::Word)
    return;
  Walk.setRoot(&Item);
  const Trail Here{.ThroughPointer =
                       Of && Of != Item.Declared->Of &&
                       (Item.Declared->Of->Is == Type::Kind::Pointer ||
                        Of != &Known.Program.pointeeOf(*Item.Declared->Of)),
                   .Object = {Of},
                   .Fingerprint = hashOf(Item.Ordinal + 1)};
  if (isPointer(Item.How))
    Walk.follow(Here, Item.Target ? Item.Target : Item.Value);
  else
    walkObject(Walk, Within, Item, Here);
}

bool knowsGlobals(const WalkMemory &Remembered, const Launch &Within) {
  return Remembered.GlobalsEpoch == Within.Epoch &&
         Remembered.GlobalsDevice == Within.DeviceNumber;
}

/// Any kernel can name a global. Only one that the host has updated can hold a
/// host pointer.
void walkGlobals(Evidence &Known, ObjectWalk &Walk, const Launch &Within,
                 WalkMemory &Remembered) {
  if (!knowsGlobals(Remembered, Within)) {
    Remembered.Globals.clear();
    const auto Updated =
        Known.Tables.lock()->updatedGlobals(Within.DeviceNumber);
    for (const Allocation &Global : Updated) {
      const auto Declared =
          Known.Program.globalAt(Global.Host, Within.Where->ReturnAddress);
      if (Declared && Declared->Of->HasPointers) {
        Remembered.Globals.emplace_back(Global, Declared->Of);
        continue;
      }
      const auto Tables = Known.Tables.lock();
      if (Allocation *Live = Tables->findHolder(Global.Target))
        Live->Watched = Watch::Nothing;
    }
    Remembered.GlobalsEpoch = Within.Epoch;
    Remembered.GlobalsDevice = Within.DeviceNumber;
  }
  Walk.setRoot(nullptr);
  for (const auto &[Global, Of] : Remembered.Globals)
    Walk.inspectOnDevice({.RootName = Global.Name->Name,
                          .Object = {Of},
                          .Host = Global.Host,
                          .Fingerprint = hashOf(Global.Name)},
                         Global.targetRange());
}

} // namespace

std::set<std::string> judgeMembers(Evidence &Known, const Launch &Within,
                                   WalkMemory &Remembered,
                                   std::vector<Suspect> &Suspects) {
  const bool HasGlobals =
      !Within.isNative() &&
      (!Remembered.Globals.empty() || !knowsGlobals(Remembered, Within));
  if (Within.On.SkipsMaps ||
      (!HasGlobals &&
       std::ranges::none_of(Within.Arguments, &Argument::MayLeadToPointers)))
    return {};
  std::vector<Suspect> Members;
  ObjectWalk Walk(Known, Within, Remembered, Members);
  for (const Argument &Item : Within.Arguments)
    if (Item.MayLeadToPointers)
      walkArgument(Known, Walk, Within, Item);
  if (Within.isKernel() && !Within.isNative())
    walkGlobals(Known, Walk, Within, Remembered);

  for (Suspect &Pointer : Members) {
    // s.p[:0] has been judged as a section.
    const auto IsItsSection = [&](const Argument &Item) {
      return Item.How == Route::ExplicitSection && !Item.Target &&
             Item.Value == Pointer.Facts.Value;
    };
    if (std::ranges::any_of(Within.Arguments, IsItsSection))
      continue;
    Pointer.Because = excuseInLaunch(Known, Within, Pointer);
    Suspects.push_back(std::move(Pointer));
  }
  return Walk.omissions();
}

bool mayBeSetByKernel(const Launch &Within, const Suspect &Pointer) {
  const Member *In = Pointer.Inside.get();
  return Within.isKernel() && In && In->OnDevice && !In->Closure &&
         !In->InGlobal;
}

bool wasSetByKernel(Evidence &Known, const Launch &Within,
                    const Suspect &Pointer) {
  Address Now = 0;
  return readFromDevice(Within.On, Pointer.Inside->OnDevice,
                        as_writable_bytes(std::span(&Now, 1))) &&
         Now != Pointer.Facts.Value &&
         classify(Known, Now, Within.DeviceNumber, false).isUsable(false);
}

} // namespace ompxray
