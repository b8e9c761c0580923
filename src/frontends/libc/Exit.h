// What the end of a process has in common with its exec.
#pragma once

#include "verdict/ExitStatus.h"

namespace ompxray {

/// Such a child shares its parent's memory, and must change nothing of ours.
bool isVforkChild();

/// False in a process that has nothing to report, and answers for no other.
bool hasVerdict();

/// Writes the summary, if the process has had a launch or a finding.
Ending finishBeforeExec();

} // namespace ompxray
