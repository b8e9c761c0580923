// Holds each access against the records of its words, and keeps the record that
// later accesses are most likely to conflict with.
#pragma once

#include "checks/races/Worker.h"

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
    /// The site's access is of up to two words, and needs nothing but its
    /// record.
    bool IsPlain = false;
    Reported Worst = Reported::Nothing;
  };

  struct Access {
    Worker &By;
    SiteState &State;
    const Window &Around;
    AddressRange Bytes;
    Reach Of;
    /// As the last argument of ompxray_race_access.
    std::uint64_t Value;
    /// The first word's record before the value was compared.
    ShadowWord Seen;
    bool StoresSameValue = false;

    const layout::RaceSite &site() const { return *State.Site; }
    bool storesValue() const {
      return (site().Flags & (layout::RaceHasValue | layout::RaceUpdates)) ==
                 layout::RaceHasValue &&
             !site().ByValue;
    }
    void compareValue(const Cell &First);
    /// No record from a segment below this can race with it.
    std::uint32_t firstLiveSegment() const {
      return Of == Reach::OneTeam ? By.Own->BeforePhase + 1 : By.Run->Number;
    }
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
  void record(const Access &Made, Cell &Word, ShadowWord New);
  void judge(const Access &Made, Cell &Word, ShadowWord Old, ShadowWord New);
  static std::optional<Earlier> relate(const Access &Made, ShadowWord Old);
  static ShadowWord replace(const Access &Made, Cell &Word, ShadowWord Old,
                            ShadowWord New, const Earlier &Then);
  static std::optional<bool> storesSameValue(const Access &Made,
                                             ShadowWord Old);
  static void conflict(const Access &Made, ShadowWord Old, ShadowWord New,
                       const Earlier &Then);
  static void report(const Access &Made, KernelRace Found);

  std::array<SiteState, 256> Sites;
  std::array<std::pair<std::uint64_t, Window>, 16> RecentWindows;
  unsigned NextRecent = 0;
  /// An access of the segment Old has been found to stand for those of New,
  /// which then need no record of their own.
  struct Outlasting {
    std::uint32_t Old = 0;
    std::uint32_t New : ShadowWord::SegmentBits = 0;
    /// New is another thread's, so the word must have spilled as well.
    std::uint32_t NeedsSpill : 1 = 0;
  };
  Outlasting &verdictFor(ShadowWord Old, ShadowWord New) {
    return Verdicts[(Old.segment() ^ New.segment() * 31) % Verdicts.size()];
  }
  std::array<Outlasting, 128> Verdicts{};
  unsigned Generation = 0;
};

} // namespace ompxray::races
