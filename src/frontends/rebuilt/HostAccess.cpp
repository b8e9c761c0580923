#include "frontends/rebuilt/HostAccess.h"

#include "support/Demangle.h"
#include "support/Hash.h"

namespace ompxray::rebuilt {
namespace {

/// Spares a loop's writes the search for their function.
struct RecentWriters {
  struct Writer {
    Address Code = 0;
    bool IsStandard = false;
  };
  std::array<Writer, 1024> All;
};

} // namespace

Address ownCallerOf(Address Code) {
  if (!access::CheckerLock::isAvailable())
    return Code;
  auto &Recent = ThreadLocal<RecentWriters>::get().All;
  RecentWriters::Writer &Known = Recent[hashOf(Code) % Recent.size()];
  if (Known.Code != Code) {
    const auto Function = state().Program.symbolAt(Code);
    Known = {Code, Function && isInStandardLibrary(
                                   {.Function = shortFunctionName(
                                        demangle(Function->LinkerName))})};
  }
  return Known.IsStandard ? state().siteOf(Code).ReturnAddress : Code;
}

} // namespace ompxray::rebuilt
