#include "checks/suite/Checks.h"

#include "checks/suite/LaunchCheck.h"
#include "checks/waste/WasteCheck.h"

namespace ompxray {

void subscribeChecks(CheckContext &Ctx, Dispatcher &Events) {
  std::unique_ptr<AccessCheck> Accesses = makeAccessCheck(Ctx);
  // The access check resets what the waste check asks it about, so it hears
  // each event later.
  if (Ctx.Chosen.Waste) {
    const auto Record = std::make_shared<Guarded<waste::Recorder>>();
    Events.subscribe("the access record", makeRecordSubscriber(Ctx, Record));
    Events.subscribe("waste", makeWasteCheck(Ctx, *Accesses, Record));
  }
  RaceCheck &Races = Events.subscribe("races", makeRaceCheck(Ctx));
  const LaunchCheckParts Parts{
      Events.subscribe("pointers", makeSubscriber<PointerCheck>(Ctx)),
      Events.subscribe("accesses", std::move(Accesses)), Races};
  Events.subscribe("launches", makeLaunchCheck(Ctx, Parts));
#define OMPXRAY_CHECK(Class, Name) Events.subscribe(Name, make##Class(Ctx));
#include "checks/suite/Checks.def"
}

} // namespace ompxray
