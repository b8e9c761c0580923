// What a run has seen of an array and of a launch, which both the advice of a
// finding and its remedy are made from.
#pragma once

#include "findings/CheckContext.h"
#include "findings/Remedy.h"

namespace ompxray {

/// The heap object that the host address is in.
remedy::HeapArray heapArrayAt(CheckContext &Ctx, Address Pointer);

/// The scalars, and the members of mapped structs, that can be lengths.
std::map<std::string, std::uint64_t> integersOf(CheckContext &Ctx,
                                                const Launch &L);

/// The argument that leads into the mapping; null if there is none.
const Argument *argumentFor(const Launch &L, const Allocation &Mapping);

struct ElementType {
  /// Null if debug information lacks it.
  const Type *Of = nullptr;
  bool IsConstant = false;
};
ElementType elementTypeOf(CheckContext &Ctx, const Launch &L,
                          const BadPointer &Pointer);

/// The pointer as a clause on the launch would name it; empty if none can.
std::string listItemFor(const Launch &L, const BadPointer &Pointer);

} // namespace ompxray
