// The parts of a fix that name a clause: its map type, its section and its
// directive. They rest on what the run has seen, and not on the source.
#pragma once

#include "explain/Describer.h"

namespace ompxray {

/// "all that p points to (512 doubles, allocated at grid.c:12)". Name is the
/// pointer in a list item, or empty if it has none.
std::string dataOfPointer(Describer &Words, const Launch &L,
                          const BadPointer &Pointer, const std::string &Name);

/// "add map(to: p[0:n]) here". Empty unless a clause on the launch can map the
/// data, and its length is known. Only const data gets the map type to.
/// Access is one through the pointer, if the finding is about that.
std::string newClauseFor(Describer &Words, const Launch &L,
                         const BadPointer &Pointer,
                         const KernelAccess *Access = nullptr);

/// "write a[0:n] in place of a[0:m] at f.c:3", so that the mapping covers its
/// whole heap array. Empty if the array's length is not known.
std::string wholeArrayFor(Describer &Words, const Launch &L,
                          const Allocation &Mapping);

/// "write map(tofrom: a[0:n]) in place of map(from: a[0:n]) at f.c:3", for the
/// clause that made the mapping. Empty if no clause that the user wrote did.
std::string newMapTypeFor(Describer &Words, const Allocation &Mapping, bool To,
                          bool From);

/// Has the directive at ReleasedAt, which may be null, copy the mapping back.
std::string copyBackFor(Describer &Words, const Allocation &Mapping,
                        const CopyState &State, const Site *ReleasedAt);

/// Whether one directive has both made the mapping and ended it at ReleasedAt.
bool endsWithItsRegion(Describer &Words, const Allocation &Mapping,
                       const Site *ReleasedAt);

} // namespace ompxray
