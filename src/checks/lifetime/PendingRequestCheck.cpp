// Finds device memory that is released while a request of MPI still needs it.
#include "events/Subscriber.h"
#include "support/SafeRead.h"

#include <cstring>

namespace ompxray {
namespace {

class PendingRequestCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onRequestCreate(const RequestCreate &Event) override {
    Hold New{.Made = {std::string(Event.By.Routine), Event.By.Code},
             .Variable = Event.Variable,
             .IsActive = Event.IsActive};
    std::memcpy(&New.Handle, pointerTo(New.Variable.Begin), New.Variable.Size);
    std::map<Address, Allocation> Holders;
    for (const Address Target : Event.Targets)
      if (const auto Holder = Ctx.copyOf(&DeviceTables::findHolder, Target))
        Holders.emplace(Holder->Target, *Holder);
    const auto All = ByRequest.lock();
    for (const auto &[Target, Holder] : Holders)
      All->emplace(Event.By.Request, New)->second.Memory = Holder;
    Count = All->size();
  }

  /// Code that was not rebuilt may have completed a request, which clears its
  /// variable. If the variable has changed, only a later use shows a mistake.
  void onRelease(const Release &Event) override {
    if (!Count)
      return;
    std::vector<Hold> Dangling;
    {
      const auto All = ByRequest.lock();
      for (auto Next = All->begin(); Next != All->end();) {
        Hold &Held = Next->second;
        const bool IsHit =
            !Held.IsReleased && Held.Memory.Target == Event.Gone.Target;
        if (IsHit) {
          Held.IsReleased = true;
          Held.ReleasedAt = Event.At;
        }
        if (IsHit && Held.IsActive && Held.isInVariable())
          Dangling.push_back(std::move(All->extract(Next++).mapped()));
        else
          ++Next;
      }
      Count = All->size();
    }
    for (const Hold &Next : Dangling)
      report(Next, nullptr);
  }

  void onRequestUse(const RequestUse &Event) override {
    std::vector<Hold> Dangling;
    {
      const auto All = ByRequest.lock();
      for (auto [Next, End] = All->equal_range(Event.Request); Next != End;) {
        Next->second.IsActive = true;
        if (Next->second.IsReleased)
          Dangling.push_back(std::move(All->extract(Next++).mapped()));
        else
          ++Next;
      }
      Count = All->size();
    }
    const MpiCallSite Use{std::string(Event.Routine), Event.Code};
    for (const Hold &Next : Dangling)
      report(Next, &Use);
  }

  void onRequestEnd(const RequestEnd &Event) override {
    const auto All = ByRequest.lock();
    if (!Event.MayRestart)
      All->erase(Event.Request);
    for (auto [Next, End] = All->equal_range(Event.Request); Next != End;
         ++Next)
      Next->second.IsActive = false;
    Count = All->size();
  }

private:
  /// One allocation that a request uses.
  struct Hold {
    MpiCallSite Made;
    Allocation Memory;
    /// Where the program got the request, and what it held then.
    AddressRange Variable;
    std::uint64_t Handle = 0;
    bool IsActive = false, IsReleased = false;
    const Site *ReleasedAt = nullptr;

    bool isInVariable() const {
      std::uint64_t Now = 0;
      return safeRead(
                 Variable.Begin,
                 as_writable_bytes(std::span(&Now, 1)).first(Variable.Size)) &&
             Now == Handle;
    }
  };

  void report(const Hold &Dangling, const MpiCallSite *Use) {
    Ctx.report({FindingKind::DanglingDevicePointer, Severity::Warning,
                RequestOutlivedMemory{Dangling.Memory, Dangling.ReleasedAt,
                                      Dangling.Made, Use}});
  }

  Guarded<std::multimap<std::uint64_t, Hold>> ByRequest;
  /// Zero spares most programs the lock.
  std::atomic<std::size_t> Count = 0;
};

} // namespace

std::unique_ptr<Subscriber> makePendingRequestCheck(CheckContext &Ctx) {
  return makeSubscriber<PendingRequestCheck>(Ctx);
}

} // namespace ompxray
