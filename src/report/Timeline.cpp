#include "report/Timeline.h"

#include "options/MpiJob.h"
#include "report/Json.h"
#include "report/TextFormat.h"
#include "support/Clock.h"
#include "support/platform/Linux.h"

#include <fmt/format.h>
#include <unistd.h>

namespace ompxray {
namespace {

constexpr double Microseconds = 1e6;

/// A viewer groups tracks by process, so each device poses as one.
int processOf(int Device) {
  constexpr int MaxDevices = 256;
  return getpid() * MaxDevices + (Device + MaxDevices) % MaxDevices;
}

Json fieldsOf(const Timeline::Label &What) {
  Json Fields{{"cat", What.Category},
              {"name", What.Name},
              {"args", {{"detail", What.Detail}}}};
  if (What.Bytes)
    Fields["args"]["bytes"] = *What.Bytes;
  return Fields;
}

} // namespace

template <class Fields>
void Timeline::Recording::add(int Device, const char *Phase, Fields Event) {
  constexpr std::size_t BufferSize = 1 << 16;
  if (Track &Own = Tracks[Device]; !std::exchange(Own.IsAnnounced, true))
    add(Device, "M",
        Json{{"name", "process_name"},
             {"args",
              {{"name", fmt::format("device {} ({}), {} {}", Device, Own.Name,
                                    mpiRank() ? "rank" : "process",
                                    mpiRank().value_or(getpid()))}}}});
  Event.update({{"ph", Phase}, {"pid", processOf(Device)}});
  // An event that has its own time or thread keeps it.
  Event.emplace("ts", steadySeconds() * Microseconds);
  Event.emplace("tid", threadId());
  Unwritten += (Unwritten.empty() ? "" : ",\n") + textOf(Event);
  if (Unwritten.size() >= BufferSize)
    flush();
}

void Timeline::Recording::changeLife(int Device, Address Target, bool Begins) {
  Track &Own = Tracks[Device];
  const auto Found = Own.Live.find(Target);
  if (Found == Own.Live.end())
    return;
  const auto &[Bytes, What] = Found->second;
  Json Event = fieldsOf(What);
  Event["id2"] = {{"local", fmt::format("{:#x}", Target)}};
  add(Device, Begins ? "b" : "e", Event);
  Own.BytesInUse += Begins ? Bytes : -Bytes;
  add(Device, "C",
      Json{{"name", "memory in use"}, {"args", {{"bytes", Own.BytesInUse}}}});
  if (!Begins)
    Own.Live.erase(Found);
}

void Timeline::Recording::flush() {
  if (const auto Failure = File.extendArray(std::exchange(Unwritten, {})))
    writeToStderr(noticeText(*Failure));
}

Timeline::Timeline(const std::filesystem::path &Pattern)
    : On(!Pattern.empty()) {
  const auto All = Events.lock();
  All->File = ReportFile(Pattern);
  All->flush();
}

void Timeline::nameDevice(int Device, std::string Name) {
  Events.lock()->Tracks[Device].Name = std::move(Name);
}

void Timeline::allocated(int Device, Address Target, std::uint64_t Bytes,
                         const Label &What) {
  const auto All = Events.lock();
  All->changeLife(Device, Target, false);
  All->Tracks[Device].Live[Target] = {Bytes, What};
  All->changeLife(Device, Target, true);
}

void Timeline::released(int Device, Address Target) {
  Events.lock()->changeLife(Device, Target, false);
}

void Timeline::begin(int Device, const Label &What) {
  Events.lock()->add(Device, "B", fieldsOf(What));
}

void Timeline::end(int Device) {
  Events.lock()->add(Device, "E", Json::object());
}

void Timeline::markSpan(int Device, const Label &What, double Start,
                        double Seconds) {
  constexpr int OwnThread = 1;
  Json Event = fieldsOf(What);
  Event.update({{"ts", Start * Microseconds},
                {"dur", Seconds * Microseconds},
                {"tid", OwnThread}});
  const auto All = Events.lock();
  if (!std::exchange(All->Tracks[Device].HasSpans, true))
    All->add(Device, "M",
             Json{{"name", "thread_name"},
                  {"tid", OwnThread},
                  {"args", {{"name", What.Category}}}});
  All->add(Device, "X", Event);
}

void Timeline::markFinding(int Device, const Label &What) {
  Json Event = fieldsOf(What);
  Event["s"] = "p";
  const auto All = Events.lock();
  All->add(Device, "i", Event);
  All->flush();
}

void Timeline::finish() {
  const auto All = Events.lock();
  for (auto &[Device, Own] : All->Tracks)
    while (!Own.Live.empty())
      All->changeLife(Device, Own.Live.begin()->first, false);
  All->flush();
}

void Timeline::restart() {
  const auto All = Events.lock();
  All->Unwritten.clear();
  for (auto &[Device, Own] : All->Tracks)
    Own = {Own.Name};
}

} // namespace ompxray
