// What every exported function does where C meets the library: error codes,
// structs that can grow, and strings that last.
#pragma once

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

/// The caller's array, whose elements may be of a newer release than ours.
template <class Struct> class CallerArray {
public:
  CallerArray(Struct *First, std::size_t Capacity)
      : First(First), Capacity(Capacity),
        Stride(First && Capacity ? First->struct_size : 0) {}

  bool isValid() const { return Capacity == 0 || Stride >= sizeof(Struct); }
  bool holds(std::size_t Index) const { return Index < Capacity; }

  void set(std::size_t Index, Struct Value) const {
    Value.struct_size = Stride;
    std::byte *Element = reinterpret_cast<std::byte *>(First) + Index * Stride;
    std::memset(Element, 0, Stride);
    std::memcpy(Element, &Value, sizeof Value);
  }

private:
  Struct *First;
  std::size_t Capacity;
  std::size_t Stride;
};

} // namespace ompxray
