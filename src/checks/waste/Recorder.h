// Keeps the access record.
#pragma once

#include "findings/AccessRecord.h"
#include "findings/WasteFacts.h"

#include <optional>

namespace ompxray::waste {

/// Not synchronized.
class Recorder {
public:
  /// The index of what is in no record.
  static constexpr std::size_t None = ~std::size_t{0};

  /// The allocation that holds the start of those bytes, which may be new.
  std::size_t indexOf(AddressRange Host, const Variable *Name);
  void add(std::size_t Index, RecordedStep::Action What, const Site *At,
           Site Through, std::uint64_t Bytes);
  /// For its latest launch.
  void noteUse(std::size_t Index, const DeviceUse &Use);
  void hostFreed(AddressRange Host);

  /// From now until they next happen, the host's accesses have events. Where it
  /// is mapped, its writes have them anyway.
  void watch(std::size_t Index, bool IsMapped);
  /// Call it before it is mapped.
  void unwatchWrites(std::size_t Index);
  void unwatchAll();
  /// Those for which an access of the host is a new step. None is watched for
  /// that kind of access afterwards.
  std::vector<std::size_t> takeWatched(AddressRange Bytes, bool Writes);

  AccessRecord Result;

private:
  struct State {
    /// Empty once it is freed.
    AddressRange Host;
    std::size_t Last = None, LastLaunch = None;
    bool AwaitsRead = false, AwaitsWrite = false, TrapsWrites = false;
    /// By their kinds and calls.
    std::map<std::pair<RecordedStep::Action, Site>, std::size_t> Steps;
  };

  void unwatchReads(State &Own);

  /// One for each of the result's.
  std::vector<State> States;
  /// By their first addresses.
  std::map<Address, std::size_t> Live;
  /// By their allocators and sizes.
  std::multimap<std::pair<Address, std::uint64_t>, std::size_t> Freed;
};

} // namespace ompxray::waste
