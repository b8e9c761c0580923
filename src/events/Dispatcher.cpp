#include "events/Dispatcher.h"

#include "events/ModelUpdates.h"

#include <bit>

namespace ompxray {

void Dispatcher::subscribe(const char *Name, std::unique_ptr<Subscriber> New) {
  for (std::size_t Kind = 0; Kind < Listeners.size(); ++Kind)
    Listeners[Kind] |= std::uint64_t{New->Hears[Kind]} << All.size();
  All.emplace_back(Name, std::move(New));
}

void Dispatcher::switchOff(std::size_t Index, const std::exception &Failure) {
  for (auto &Bits : Listeners)
    Bits &= ~(std::uint64_t{1} << Index);
  Ctx.noteSkippedCheck(
      {SkipReason::OwnFailure, All[Index].first, Failure.what()});
  All[Index].second->stop();
}

void Dispatcher::stopAll() {
  for (const auto &[Name, Each] : All)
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
  for (std::uint64_t Left = Listeners[static_cast<std::size_t>(Kind)].load(
           std::memory_order_relaxed);
       Left; Left &= Left - 1) {
    const std::size_t Index = std::countr_zero(Left);
    try {
      (*All[Index].second.*Handler)(Happened);
    } catch (const std::exception &Failure) {
      switchOff(Index, Failure);
    }
  }
  updateModelLast(Ctx, Happened);
}

#define OMPXRAY_EVENT(Name)                                                    \
  void Dispatcher::publish(const Name &Event) {                                \
    dispatch(EventKind::Name, &Subscriber::on##Name, Event);                   \
  }
#include "events/Events.def"

} // namespace ompxray
