// Passes each event to the model and to its subscribers.
#pragma once

#include "events/Subscriber.h"

namespace ompxray {

/// Publishing is thread-safe, and allocates nothing. The model hears of what
/// begins before the subscribers do, and of what ends after them.
class Dispatcher {
public:
  explicit Dispatcher(CheckContext &Ctx) : Ctx(Ctx) {}

  /// Before any event. Subscribers are called in this order, and there can
  /// be 64. Subject says in the summary what is not checked if it fails.
  template <class Derived>
  Derived &subscribe(const char *Subject, std::unique_ptr<Derived> New) {
    Derived &Added = *New;
    add(Subject, std::move(New));
    return Added;
  }

  /// A subscriber that throws is switched off alone. A failure of the model
  /// reaches the caller.
#define OMPXRAY_EVENT(Name) void publish(const Name &Event);
#include "events/Events.def"

  /// Calls every subscriber's stop().
  void stopAll();

private:
  template <class Event>
  void dispatch(EventKind Kind, void (Subscriber::*Handler)(const Event &),
                const Event &Happened);
  void add(const char *Subject, std::unique_ptr<Subscriber> New);

  CheckContext &Ctx;
  std::vector<std::unique_ptr<Subscriber>> All;
  /// For each kind of event, a bit for each of All.
  std::array<std::uint64_t, static_cast<std::size_t>(EventKind::Count)>
      Listeners{};
};

} // namespace ompxray
