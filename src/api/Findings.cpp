// The exported function that lets a program react to findings.
#include "api/Boundary.h"

using namespace ompxray;

static_assert(static_cast<int>(Severity::Error) == OMPX_SEVERITY_ERROR);

int ompx_set_finding_callback(ompx_finding_callback_t Callback,
                              void *UserData) {
  int Result = OMPX_ERROR_UNAVAILABLE;
  shielded([&] {
    Reporter::Callback Listener;
    if (Callback)
      Listener = [=](const Finding &Found) {
        deliver(Found, Callback, UserData);
      };
    state().Report.setCallback(std::move(Listener));
    Result = 0;
  });
  return Result;
}
