// The base of all checks, and of whatever else follows events.
#pragma once

#include "events/Events.h"
#include "findings/CheckContext.h"

#include <bitset>

namespace ompxray {

class Dispatcher;

enum class EventKind : std::uint8_t {
#define OMPXRAY_EVENT(Name) Name,
#include "events/Events.def"
  Count
};

/// Handlers are called from any thread. One that throws is never called again.
class Subscriber {
public:
  explicit Subscriber(CheckContext &Ctx) : Ctx(Ctx) {}
  virtual ~Subscriber() = default;

#define OMPXRAY_EVENT(Name)                                                    \
  virtual void on##Name(const Name &) {}
#include "events/Events.def"

  /// No more events will come, so undo whatever could harm the program.
  virtual void stop() {}

  /// Runs Work() as this subscriber's own: if it throws, this one alone is
  /// switched off, and the summary says so. False unless it has run to its end.
  bool attempt(auto Work) {
    if (!IsOn.load(std::memory_order_relaxed))
      return false;
    try {
      Work();
      return true;
    } catch (const std::exception &Failure) {
      switchOff(Failure);
      return false;
    }
  }

  /// The events whose handlers it overrides; no others are sent to it.
  std::bitset<static_cast<std::size_t>(EventKind::Count)> Hears;

protected:
  CheckContext &Ctx;
  /// For publishing conclusions. It is set before any event.
  Dispatcher *Events = nullptr;

private:
  friend class Dispatcher;
  void switchOff(const std::exception &Failure) {
    IsOn = false;
    Ctx.noteSkippedCheck({SkipReason::OwnFailure, Subject, Failure.what()});
    stop();
  }

  const char *Subject = "";
  std::atomic<bool> IsOn = true;
};

/// Derived's handlers must be public.
template <class Derived, class... Arguments>
std::unique_ptr<Derived> makeSubscriber(Arguments &...Given) {
  auto New = std::make_unique<Derived>(Given...);
#define OMPXRAY_EVENT(Name)                                                    \
  New->Hears[static_cast<std::size_t>(EventKind::Name)] =                      \
      !std::is_same_v<decltype(&Derived::on##Name),                            \
                      decltype(&Subscriber::on##Name)>;
#include "events/Events.def"
  return New;
}

} // namespace ompxray
