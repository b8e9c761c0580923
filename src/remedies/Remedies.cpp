#include "remedies/Remedies.h"

#include "remedies/Changes.h"

namespace ompxray {

std::optional<Remedy> remedyFor(CheckContext &Ctx, const Finding &Found) {
  RemedyBuilder Builder(Ctx);
  ChangeIfAny Needed = std::visit(
      [&Builder](const auto &Facts) -> ChangeIfAny {
        if constexpr (requires { changeFor(Builder, Facts); })
          return changeFor(Builder, Facts);
        return std::nullopt;
      },
      Found.Facts);
  if (!Needed)
    return std::nullopt;
  Remedy Result = std::move(Builder).finish(std::move(*Needed));
  Result.IsDoubtful = Found.DowngradedBy != Downgrade::None &&
                      Found.DowngradedBy != Downgrade::WorksOnLlvm &&
                      Found.DowngradedBy != Downgrade::SharedByValue;
  return Result;
}

} // namespace ompxray
