// Prints what ompxray's bits of LIBOMPTARGET_INFO ask for.
#include "explain/Listing.h"
#include "report/Dumps.h"
#include "report/TextFormat.h"
#include "runtime/State.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

class InfoListings final : public Subscriber {
public:
  explicit InfoListings(State &Run) : Subscriber(Run), Run(Run) {}

  void onPointersFound(const PointersFound &Event) override {
    const Launch &L = Event.L;
    if (wants(InfoFlag::ZeroLengthSections))
      print(listSections(Ctx, L));
    if (wants(InfoFlag::LaunchPointers) && L.isKernel())
      print(listPointers(Ctx, L, Event.BadPointers));
  }

  void onDirectiveEnd(const DirectiveEnd &Event) override {
    const Launch &L = Event.C.L;
    if (!Event.C.HasDevice || !wants(InfoFlag::Tables))
      return;
    const auto Snapshot = Ctx.namedSnapshot(L.DeviceNumber);
    Run.Report.print(
        noticeText(fmt::format(TablesHeading,
                               phraseOf(Ctx.Program.locate(*L.Where)))) +
        dumpTables(Snapshot, Format::Text, Ctx.Program));
  }

private:
  bool wants(InfoFlag Flag) const {
    return (Run.InfoFlags.load(std::memory_order_relaxed) &
            static_cast<std::uint32_t>(Flag)) != 0;
  }
  void print(const Listing &List) {
    if (!List.Lines.empty())
      Run.Report.print(listText(List.Heading, List.Lines));
  }

  State &Run;
};

} // namespace

std::unique_ptr<Subscriber> makeInfoListings(State &Run) {
  return makeSubscriber<InfoListings>(Run);
}

} // namespace ompxray
