// The changes that keep threads or constructs from racing.
#include "remedies/Changes.h"

namespace ompxray {

ChangeIfAny changeFor(RemedyBuilder &Builder, const KernelRace &Facts) {
  const Site &Launch = *Facts.L.Where;
  const KernelParty &Writer = Facts.First.Writes ? Facts.First : Facts.Second,
                    &Other = Facts.First.Writes ? Facts.Second : Facts.First;
  return remedy::SeparateThreads{Builder.directive(&Launch),
                                 Builder.frames(Writer.Where, Launch),
                                 Builder.frames(Other.Where, Launch)};
}

ChangeIfAny changeFor(RemedyBuilder &Builder, const ConstructRace &Facts) {
  return remedy::OrderConstructs{Builder.mapping(Facts.Holder),
                                 Builder.directive(Facts.First.Construct),
                                 Builder.directive(Facts.Second.Construct),
                                 Facts.First.Writes,
                                 Facts.Second.Writes,
                                 Facts.Second.Does == ConstructUse::Unmaps};
}

} // namespace ompxray
