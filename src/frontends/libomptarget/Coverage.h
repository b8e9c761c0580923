// Notices when constructs escape the checks, and finds out why.
#pragma once

namespace ompxray {

/// Call it when our OMPT tool has all the callbacks that it needs.
void toolStarted();

/// Call it before the runtime registers a binary. libomptarget reaches OMPT
/// through dlopen("libomp.so"), a name that only development packages provide.
void ensureLibompName();

/// Turns all checks off under a runtime that is too old.
void verifyRuntimeIsSupported();

/// Call it after the runtime has registered a binary.
void verifyEventsArrive();

/// Call it for a launch that ran its host version.
void launchFellBack();

} // namespace ompxray
