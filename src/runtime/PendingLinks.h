// Links of lists and trees whose verdict waits: each is a warning unless what
// it points to gets mapped while its own node is.
#pragma once

#include "checks/BadPointer.h"
#include "model/MapItem.h"

namespace ompxray {

/// Only the latest link of each Fingerprint is followed up.
void awaitLink(std::size_t Fingerprint, const Launch &L, BadPointer Link);
/// Call it before a directive releases anything.
void settleLinks(const DirectiveItems &Exiting);
void settleLinksAtExit();

} // namespace ompxray
