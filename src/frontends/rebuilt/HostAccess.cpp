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

void useArray(const fortran::Descriptor &Array, fortran::ArrayUse Use,
              const fortran::Descriptor &Result, Address Code) {
  using fortran::ArrayUse;
  if ((Use == ArrayUse::CopyIn || Use == ArrayUse::CopyOut) &&
      access::CheckerLock::isAvailable())
    runGuarded([Code] { publish(ArgumentCopy{Code}); });
  std::uint64_t Left = Use == ArrayUse::CopyFront ? 0 : ~std::uint64_t{0};
  if (!Left)
    forEachRun(Result, [&Left](Address, std::uint64_t Size) { Left += Size; });
  forEachRun(Array, [&](Address Begin, std::uint64_t Size) {
    Size = std::min(Size, Left);
    Left -= Size;
    if (isWrite(Use))
      write({Begin, Size}, Code);
    else if (Size)
      read({{Begin, Size},
            Array.ElementSize,
            Use != ArrayUse::Read,
            Code,
            true,
            Use != ArrayUse::Output,
            Use == ArrayUse::Assign});
  });
}

} // namespace ompxray::rebuilt
