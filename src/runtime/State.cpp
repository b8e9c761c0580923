#include "runtime/State.h"

#include "report/ProtectedFiles.h"
#include "report/TextFormat.h"

#include <fstream>
#include <pthread.h>

namespace ompxray {
namespace {

std::vector<std::string> ownCommandLine() {
  std::vector<std::string> Words;
  std::ifstream Line("/proc/self/cmdline");
  for (std::string Word; std::getline(Line, Word, '\0');)
    Words.push_back(Word);
  return Words;
}

State *start() {
  Options Chosen;
  // Not in a privileged program: the options name files to write.
  const char *List = secure_getenv(OptionsVariable);
  std::vector<std::string> Problems = Chosen.apply(List ? List : "");
  std::ranges::move(dropProtectedOutputs(Chosen, ownCommandLine()),
                    std::back_inserter(Problems));
  for (const std::string &Problem : Problems)
    writeToStderr(noticeText(std::string(OptionsVariable) + ": " + Problem));
  auto *New = new State(Chosen);
  if (!Problems.empty())
    New->Report.noteSkippedCheck("what some options ask for",
                                 "they could not be followed; see above");
  StartedState = New;
  pthread_atfork(nullptr, nullptr, [] { state().Report.restartCounts(); });
  return New;
}

} // namespace

void State::stopTracking(const std::string &Reason) {
  if (!Tracking.exchange(false))
    return;
  Report.noticeOnce("ALL CHECKS ARE OFF: " + Reason);
  Report.noteSkippedCheck("everything", Reason);
}

State &startState() {
  static State *const Only = start();
  return *Only;
}

void noteOwnFailure(const std::exception &Failure) noexcept {
  try {
    if (State *Started = stateIfStarted())
      Started->stopTracking(std::string("ompxray failed: ") + Failure.what());
  } catch (const std::exception &) {
    writeToStderr("ompxray: ALL CHECKS ARE OFF: ompxray failed, and cannot use "
                  "its report\n");
  }
}

} // namespace ompxray
