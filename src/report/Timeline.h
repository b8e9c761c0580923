// Writes what happens on each device as a Chrome trace.
#pragma once

#include "report/ReportFile.h"
#include "support/Address.h"
#include "support/Guarded.h"

#include <map>

namespace ompxray {

/// Thread-safe. Events take the time and the thread of the call.
class Timeline {
public:
  explicit Timeline(const std::filesystem::path &Pattern);
  /// If not, the other calls are a waste of time.
  bool isOn() const { return On; }

  struct Label {
    const char *Category;
    std::string Name;
    /// Shown when the event is selected.
    std::string Detail;
    std::optional<std::uint64_t> Bytes;
  };

  void nameDevice(int Device, std::string Name);
  /// Bytes count as memory in use. Target identifies it until it is released.
  void allocated(int Device, Address Target, std::uint64_t Bytes,
                 const Label &What);
  void released(int Device, Address Target);
  /// Spans of one thread nest.
  void begin(int Device, const Label &What);
  void end(int Device);
  /// For what has ended already, on a track of its own. Start is on the steady
  /// clock.
  void markSpan(int Device, const Label &What, double Start, double Seconds);
  /// Written out at once, with all that came before.
  void markFinding(int Device, const Label &What);
  /// Ends what is still allocated, and writes the rest.
  void finish();
  /// In the child of a fork: the parent writes what came before.
  void restart();

private:
  struct Track {
    std::string Name;
    bool IsAnnounced = false, HasSpans = false;
    std::uint64_t BytesInUse = 0;
    std::map<Address, std::pair<std::uint64_t, Label>> Live;
  };
  struct Recording {
    ReportFile File{{}};
    std::string Unwritten;
    std::map<int, Track> Tracks;

    template <class Fields>
    void add(int Device, const char *Phase, Fields Event);
    void changeLife(int Device, Address Target, bool Begins);
    void flush();
  };

  const bool On;
  Guarded<Recording> Events;
};

} // namespace ompxray
