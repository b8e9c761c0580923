#include "events/Dispatcher.h"

#include "events/Lifetimes.h"
#include "events/ModelUpdates.h"

#include <bit>
#include <cassert>

namespace ompxray {

void Dispatcher::add(const char *Subject, std::unique_ptr<Subscriber> New) {
  assert(All.size() < 64);
  New->Subject = Subject;
  New->Events = this;
  for (std::size_t Kind = 0; Kind < Listeners.size(); ++Kind)
    Listeners[Kind] |= std::uint64_t{New->Hears[Kind]} << All.size();
  All.push_back(std::move(New));
}

void Dispatcher::stopAll() {
  for (const auto &Each : All)
    Each->stop();
}

template <class Event>
void Dispatcher::dispatch(EventKind Kind,
                          void (Subscriber::*Handler)(const Event &),
                          const Event &Happened) {
  if constexpr (std::is_void_v<decltype(updateModelFirst(Ctx, Happened))>)
    updateModelFirst(Ctx, Happened);
  else if (!updateModelFirst(Ctx, Happened))
    return;
  updateLifetimes(Ctx, *this, Happened);
  for (std::uint64_t Left = Listeners[static_cast<std::size_t>(Kind)]; Left;
       Left &= Left - 1) {
    Subscriber &Next = *All[std::countr_zero(Left)];
    Next.attempt([&] { (Next.*Handler)(Happened); });
  }
  updateModelLast(Ctx, Happened);
}

#define OMPXRAY_EVENT(Name)                                                    \
  void Dispatcher::publish(const Name &Event) {                                \
    dispatch(EventKind::Name, &Subscriber::on##Name, Event);                   \
  }
#include "events/Events.def"

} // namespace ompxray
