// The change that each struct of facts calls for. Structs that are not listed
// have none.
#pragma once

#include "remedies/RemedyBuilder.h"

namespace ompxray {

using ChangeIfAny = std::optional<remedy::Change>;

ChangeIfAny changeFor(RemedyBuilder &Builder, const UnusablePointer &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const ForeignAccess &Facts);

ChangeIfAny changeFor(RemedyBuilder &Builder, const SectionOverrun &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const MappingExtended &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const SectionNotMapped &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const OutOfSectionAccess &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const MappedDataFreed &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const MappedLocalReturned &Facts);

ChangeIfAny changeFor(RemedyBuilder &Builder,
                      const UninitializedDeviceRead &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const StaleDeviceRead &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder,
                      const UninitializedHostRead &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const StaleHostRead &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const EarlyHostRead &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const OverwrittenResult &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const LostPrivateWrite &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const WastedWork &Facts);

ChangeIfAny changeFor(RemedyBuilder &Builder, const KernelRace &Facts);
ChangeIfAny changeFor(RemedyBuilder &Builder, const ConstructRace &Facts);

} // namespace ompxray
