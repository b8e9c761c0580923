// What every exported function does where C meets the library: error codes,
// and strings that last.
#pragma once

#include "api/CallerArray.h"
#include "ompxray.h"
#include "report/Dumps.h"
#include "runtime/State.h"

#include <cstring>

namespace ompxray {

/// 0 if the tables are there to be asked and the device exists. It replaces
/// OMPX_DEFAULT_DEVICE with a number.
int prepareQuery(int &Device, bool AllowAll);

/// Returns Run(), or the error code for the device or for a failure of ours.
template <class Work>
int answer(int &Device, bool AllowAll, Work Run) noexcept {
  int Result = OMPX_ERROR_UNAVAILABLE;
  runGuarded([&] {
    const int Refusal = prepareQuery(Device, AllowAll);
    Result = Refusal ? Refusal : Run();
  });
  return Result;
}

/// A copy that lives until the process ends.
const char *lasting(const std::string &Text);
ompx_place_t lasting(const Place &Where);
ompx_place_t lastingPlaceOf(const Site *Where);

std::optional<Format> formatOf(ompx_format_t Requested);

/// Returns 0 or OMPX_ERROR_IO.
int writeTo(FILE *Stream, std::string_view Text);

/// Calls Listener with Found in its C form.
void deliver(const Diagnostic &Found, ompx_finding_callback_t Listener,
             void *UserData);

} // namespace ompxray
