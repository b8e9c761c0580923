#include "runtime/State.h"

#include "report/TextFormat.h"

#include <pthread.h>

namespace ompxray {
namespace {

State *start() {
  Options Chosen;
  // Not in a privileged program: the options name files to write.
  if (const char *List = secure_getenv(OptionsVariable))
    for (const std::string &Problem : Chosen.apply(List))
      writeToStderr(noticeText(std::string(OptionsVariable) + ": " + Problem));
  auto *New = new State(Chosen);
  StartedState = New;
  pthread_atfork(nullptr, nullptr, [] { state().Report.restartCounts(); });
  return New;
}

} // namespace

void State::stopTracking(const std::string &Reason) {
  if (!Tracking.exchange(false))
    return;
  Report.noticeOnce("ALL CHECKS ARE OFF: " + Reason);
  Report.checkOff("everything", Reason);
}

State &startState() {
  static State *const Only = start();
  return *Only;
}

} // namespace ompxray
