// Holds each access against the records of its words, and keeps the record that
// later accesses are most likely to conflict with.
#pragma once

#include "races/Worker.h"

namespace ompxray::races {

/// Each thread has its own.
class Detector {
public:
  /// The arguments are those of ompxray_race_access.
  void access(Worker &By, layout::RaceSite &Site, Address Target,
              std::uint64_t Last);

private:
  /// The worst that a site has reported in a kernel. It reports no other.
  enum class Reported : std::uint8_t { Nothing, Harmless, Race };

  /// What this thread knows about a site in the running kernel.
  struct SiteState {
    const layout::RaceSite *Site = nullptr;
    std::uint64_t Run = 0;
    Window Around;
    /// The site's part of a record; 0 if it has no number.
    std::uint64_t Kind = 0;
    /// The accesses until it may become quiet.
    std::uint32_t Countdown = QuietInputs::FirstPatience;
    bool HasBeenQuiet = false;
    /// It is of one or two words, and needs nothing but its record.
    bool IsPlain = false;
    Reported So = Reported::Nothing;
  };

  struct Access {
    Worker &By;
    SiteState &State;
    const Window &Around;
    AddressRange Bytes;
    /// The first word's record before the value was compared.
    Record Seen;
    bool StoresSameValue = false;

    const layout::RaceSite &site() const { return *State.Site; }
    bool storesValue() const {
      return (site().Flags & (layout::RaceHasValue | layout::RaceUpdates)) ==
                 layout::RaceHasValue &&
             !site().ByValue;
    }
    void compareValue(const Cell &First, std::uint64_t Value);
    /// Compilers differ in whether teams share a scalar that came by value.
    bool isOfOneTeam() const { return &Around == &By.Stack || site().ByValue; }
  };

  /// The strand of a record, and how it stands to that of an access.
  struct Earlier {
    Segment Work;
    Strand By;
    Concurrency With;
  };

  void accessSlowly(SiteState &State, Worker &By, layout::RaceSite &Site,
                    Address Target, std::uint64_t Last);
  static void trySilence(SiteState &State, KernelRun &Run,
                         layout::RaceSite &Site);
  void findWindow(SiteState &State, KernelRun &Run, layout::RaceSite &Site,
                  Address Target);
  void record(const Access &Made, Cell &Word, Record New, bool IsInShare);
  void judge(const Access &Made, Cell &Word, Record Old, Record New);
  static std::optional<Earlier> relate(const Access &Made, Record Old);
  static Record replace(const Access &Made, Cell &Word, Record Old, Record New,
                        const Earlier &Then);
  static void conflict(const Access &Made, Record Old, Record New,
                       const Earlier &Then, bool IsSameValue);
  static void checkReplicas(const Access &Made);
  static void report(const Access &Made, KernelRace Found);

  std::array<SiteState, 256> Sites;
  std::array<std::pair<std::uint64_t, Window>, 16> RecentWindows;
  unsigned NextRecent = 0;
  /// Pairs of segments, in which a record of the first stands for the second.
  /// The lowest bit says that the second belongs in the Spill.
  std::array<std::uint64_t, 128> Outlasting{};
  unsigned Generation = 0;
};

} // namespace ompxray::races
