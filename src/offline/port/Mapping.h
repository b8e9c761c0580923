// Makes one lifetime at given places, if those will do.
#pragma once

#include "offline/port/Updates.h"

#include <variant>

namespace ompxray::port {

/// Why a lifetime cannot be there.
struct Refusal {
  enum class Kind : std::uint8_t { NoRoom, NoName, Jumps, Changes, NoUpdate };

  Kind What;
  const Step *At;
};

using Mapped = std::variant<Lifetime, Refusal>;

/// Around the steps from First to Last of one block, or on a kernel if both are
/// that. It has those of Wanted that kernels use there. Outer has lifetimes
/// that may hold some of them already.
Mapped mapAround(Ground &On, const Arrays &Wanted, const Step &First,
                 const Step &Last, std::span<const Lifetime> Outer);

/// From after a step, until they are freed.
Mapped mapAfter(Ground &On, const Arrays &Wanted, const Step &Allocating);

/// For what `declare target` has on the device.
Mapped mapAlways(Ground &On, const Array &Data);

} // namespace ompxray::port
