#include "runtime/PendingLinks.h"

#include "checks/PointerAdvice.h"
#include "runtime/State.h"

namespace ompxray {
namespace {

struct PendingLink {
  int DeviceNumber = 0;
  Address Node = 0, Next = 0;
  /// Worded at the launch, while its callers are known.
  std::shared_ptr<const Diagnostic> Warning;
  bool IsOpen = false;
};

Guarded<std::map<std::size_t, PendingLink>> &links() {
  static auto *const All = new Guarded<std::map<std::size_t, PendingLink>>;
  return *All;
}

/// False spares every directive the lock.
std::atomic<bool> AnyLinkIsOpen = false;

/// Closes those that are mapped by now, and those that IsDue. Returns the
/// warnings of the latter.
template <class Predicate> std::vector<Diagnostic> closeLinks(Predicate IsDue) {
  std::vector<Diagnostic> Warnings;
  if (!AnyLinkIsOpen.load(std::memory_order_relaxed) ||
      !AnyLinkIsOpen.exchange(false))
    return Warnings;
  const auto Copy = *links().lock();
  for (const auto &[Fingerprint, Link] : Copy) {
    if (!Link.IsOpen)
      continue;
    const bool IsMapped = state()
                              .Ctx.Tables.lock()
                              ->table(Link.DeviceNumber)
                              .find({Link.Next, 1});
    if (!IsMapped && !IsDue(Link)) {
      AnyLinkIsOpen = true;
      continue;
    }
    links().lock()->at(Fingerprint).IsOpen = false;
    if (!IsMapped)
      Warnings.push_back(*Link.Warning);
  }
  return Warnings;
}

} // namespace

void awaitLink(std::size_t Fingerprint, const Launch &L, BadPointer Link) {
  auto Warning = (*links().lock())[Fingerprint].Warning;
  Link.Reason = Downgrade::None;
  if (!Warning)
    Warning = std::make_shared<const Diagnostic>(explain(state().Ctx, L, Link));
  (*links().lock())[Fingerprint] = {L.DeviceNumber, Link.Inside->Holder->Host,
                                    Link.Facts.Value, Warning, true};
  AnyLinkIsOpen = true;
}

void settleLinks(const DirectiveItems &Exiting) {
  const auto IsReleased = [&Exiting](const PendingLink &Link) {
    return Link.DeviceNumber == Exiting.DeviceNumber &&
           std::ranges::any_of(Exiting.All, [&Link](const MapItem &Item) {
             return Item.Section.contains(Link.Node);
           });
  };
  for (const Diagnostic &Warning : closeLinks(IsReleased))
    state().Report.report(Warning);
}

void settleLinksAtExit() {
  for (const Diagnostic &Warning :
       closeLinks([](const PendingLink &) { return true; }))
    state().Report.reportLate(Warning);
}

} // namespace ompxray
