// The part of Narrator that tells a mapping's past.
#include "checks/Narrator.h"

#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

std::string atLeast(unsigned Value, unsigned Limit) {
  return std::to_string(Value) + (Value == Limit ? " or more" : "");
}

} // namespace

std::string Narrator::death(const Allocation &Orphan) {
  const Site *FreedAt = Orphan.Past.last(Happening::HostFreed);
  return FreedAt ? "its host data was freed " + at("freed", FreedAt)
                 : "the life of its host data has ended";
}

std::string Narrator::history(const Allocation &Record) {
  std::vector<std::string> Steps;
  for (const auto &[What, Where, References, Times] : Record.Past.events()) {
    const std::string Count = atLeast(References, History::MaxReferences);
    switch (What) {
    case Happening::Retained:
      Steps.push_back(
          fmt::format("count raised to {} {}", Count, at("mapped", Where)));
      break;
    case Happening::Released:
      Steps.push_back(
          fmt::format("count lowered to {} {}", Count, at("unmapped", Where)));
      break;
    case Happening::CopiedIn:
      Steps.push_back("copied to the device " + at("transferred", Where));
      break;
    case Happening::CopiedOut:
      Steps.push_back("copied to the host " + at("transferred", Where));
      break;
    case Happening::SkippedIn:
      Steps.push_back(
          fmt::format("NOT copied to the device {}, as it was present",
                      at("skipped", Where)));
      break;
    case Happening::SkippedOut:
      Steps.push_back(
          fmt::format("NOT copied to the host {}, as it was still referenced",
                      at("skipped", Where)));
      break;
    case Happening::HostFreed:
      Steps.push_back(death(Record));
      break;
    }
    if (Times > 1)
      Steps.back() +=
          fmt::format(" ({} times)", atLeast(Times, History::MaxTimes));
  }
  return Steps.empty() ? ""
                       : fmt::format("History, oldest first: {}.",
                                     fmt::join(Steps, "; "));
}

} // namespace ompxray
