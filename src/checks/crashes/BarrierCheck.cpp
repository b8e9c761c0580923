// Reports a barrier that the CPU device has seen only some threads reach.
#include "checks/Downgrades.h"
#include "events/Subscriber.h"

namespace ompxray {
namespace {

class BarrierCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onBarrierMiss(const BarrierMiss &Event) override {
    Ctx.report(downgraded(
        {FindingKind::DivergentBarrier, Severity::Error, Event.What}));
  }
};

} // namespace

std::unique_ptr<Subscriber> makeBarrierCheck(CheckContext &Ctx) {
  return makeSubscriber<BarrierCheck>(Ctx);
}

} // namespace ompxray
