// The exported functions that let a program react to findings, expect them, or
// choose their names.
#include "api/Boundary.h"

#include "model/HostHeap.h"

using namespace ompxray;

static_assert(static_cast<int>(Severity::Error) == OMPX_SEVERITY_ERROR);

int ompx_set_finding_callback(ompx_finding_callback_t Callback,
                              void *UserData) {
  int Result = OMPX_ERROR_UNAVAILABLE;
  runGuarded([&] {
    Reporter::Callback Listener;
    if (Callback)
      Listener = [=](const Diagnostic &Found) {
        deliver(Found, Callback, UserData);
      };
    state().Report.setCallback(std::move(Listener));
    Result = 0;
  });
  return Result;
}

int ompx_ignore_range(const void *Begin, size_t Size, const char *Kind) {
  int Result = OMPX_ERROR_INVALID_ARGUMENT;
  runGuarded([&] {
    Options::KindSet Kinds;
    if (!Kind)
      Kinds.set();
    else if (const auto Named = parseFindingKind(Kind))
      Kinds.set(static_cast<std::size_t>(*Named));
    else
      return state().Report.noticeOnce("ompx_ignore_range: " +
                                       unknownKindMessage(Kind));
    TheHostHeap.watchObjectAround(addressOf(Begin));
    state().Ignored.add({addressOf(Begin), Size}, Kinds);
    Result = 0;
  });
  return Result;
}

int ompx_name_range(const void *Begin, size_t Size, const char *Name) {
  if (Size > ~addressOf(Begin))
    return OMPX_ERROR_INVALID_ARGUMENT;
  runGuarded([&] {
    TheHostHeap.watchObjectAround(addressOf(Begin));
    state().Names.add({addressOf(Begin), Size}, Name ? Name : "");
  });
  return 0;
}
