// The requests that rebuilt code has made, from their start to their end. Any
// other request is ignored. Call these with no lock held.
#pragma once

#include "frontends/rebuilt/MpiOperation.h"

namespace ompxray::mpi {

/// A request that is not persistent has been started already.
void addRequest(const Request &New, Operation Its, bool IsPersistent);

// Routine is about to get the request, in a call whose hook returns to Code.
void startRequest(const Request &Given, std::string_view Routine, Address Code);
/// Returns whether its completion will need a status.
bool awaitRequest(const Request &Given, std::string_view Routine, Address Code);

/// Status is 0 if there is none.
void completeRequest(const Request &Given, Address Status);
/// For a request that a failed call may or may not have completed.
void abandonRequest(const Request &Given);
void freeRequest(const Request &Given);

} // namespace ompxray::mpi
