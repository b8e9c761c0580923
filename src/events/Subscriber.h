// The base of all checks, and of whatever else follows events.
#pragma once

#include "events/Events.h"
#include "findings/CheckContext.h"

#include <bitset>

namespace ompxray {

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

  /// The events whose handlers it overrides; no others are sent to it.
  std::bitset<static_cast<std::size_t>(EventKind::Count)> Hears;

protected:
  CheckContext &Ctx;
};

/// Derived's handlers must be public.
template <class Derived, class... Arguments>
std::unique_ptr<Subscriber> makeSubscriber(Arguments &...Given) {
  auto New = std::make_unique<Derived>(Given...);
#define OMPXRAY_EVENT(Name)                                                    \
  New->Hears[static_cast<std::size_t>(EventKind::Name)] =                      \
      !std::is_same_v<decltype(&Derived::on##Name),                            \
                      decltype(&Subscriber::on##Name)>;
#include "events/Events.def"
  return New;
}

} // namespace ompxray
