// A test double of the library's state, which keeps what the checks hand in.
#pragma once

#include "explain/Explain.h"

namespace ompxray {

struct CollectingContext final : CheckContext {
  /// With one device, number 0. It is never destroyed, like the real one, since
  /// threads cache pointers into it.
  static CollectingContext &make(Device On = {.IsCpu = true},
                                 Options Chosen = {}) {
    auto *New = new CollectingContext(std::move(Chosen));
    New->Tables.lock()->addDevice(0, "double", On);
    return *New;
  }

  void report(const Finding &Found) override {
    Findings.push_back(explain(*this, Found));
  }
  void reportLate(const Finding &Found) override { report(Found); }
  void noteSkippedCheck(const Skip &Skipped) override {
    Skips.push_back(Skipped);
  }
  bool mayStopKernels() override { return false; }

  std::vector<Diagnostic> Findings;
  std::vector<Skip> Skips;

private:
  using CheckContext::CheckContext;
};

} // namespace ompxray
