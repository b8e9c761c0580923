// Proves the planned data directives, and keeps as many of them as hold.
#pragma once

#include "offline/port/Porter.h"
#include "offline/proof/Search.h"

namespace ompxray {

struct PortResult {
  /// Of the directives that were kept, with the reasons for the rest.
  std::vector<port::PortPlan::Subject> Subjects;
  std::vector<std::string> UntracedKernels;
  std::size_t Directives = 0;
  bool NeedsSharedMemory = false;
};

/// Call it before Work.run().
PortResult portProgram(Search &Work, Bench &Program,
                       const port::Porter &Planner,
                       const std::function<void(const std::string &)> &Tell);

/// "app.c:12", for each kernel and each new update that a stage has not run.
std::vector<std::string> neverRunIn(const Stage &Last);

} // namespace ompxray
