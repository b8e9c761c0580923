#include "access/HostWrites.h"

#include "access/HostTraps.h"
#include "support/Guarded.h"
#include "support/Hash.h"

#include <atomic>

namespace ompxray::access {
namespace {

constexpr Address PageSize = 1 << 16;

/// The first write of each instruction to each page.
using FirstWrites = std::map<std::pair<Address, Address>, AddressRange>;

Guarded<FirstWrites> &pending() {
  static auto *const All = new Guarded<FirstWrites>;
  return *All;
}

/// Hashes of keys that are in pending(), which spare most writes its lock.
std::array<std::atomic<std::size_t>, 1024> Listed;

std::atomic<std::size_t> &listingOf(std::size_t Hash) {
  return Listed[Hash % Listed.size()];
}

FirstWrites takePending() {
  FirstWrites Taken = std::exchange(*pending().lock(), {});
  for (const auto &[Key, Bytes] : Taken)
    listingOf(hashOf(Key.first, Key.second)) = 0;
  return Taken;
}

/// The pages of the writes, with neighbours joined.
std::vector<AddressRange> pagesOf(const FirstWrites &All) {
  std::vector<AddressRange> Runs;
  for (const auto &[Key, Bytes] : All) {
    const Address End = (Bytes.end() + PageSize - 1) / PageSize * PageSize;
    if (Runs.empty() || Runs.back().end() < Key.first)
      Runs.push_back({Key.first, 0});
    Runs.back().Size = std::max(Runs.back().Size, End - Runs.back().Begin);
  }
  return Runs;
}

} // namespace

void noteHostWrite(AddressRange Bytes, Address Code) {
  const Address Page = Bytes.Begin - Bytes.Begin % PageSize;
  const std::size_t Hash = hashOf(Page, Code);
  if (HoldsOwnLock ||
      (listingOf(Hash).load(std::memory_order_relaxed) == Hash &&
       Bytes.end() <= Page + PageSize))
    return;
  const auto All = pending().lock();
  AddressRange &First = All->try_emplace({Page, Code}, Bytes).first->second;
  First.Size = std::max(First.end(), Bytes.end()) - First.Begin;
  listingOf(Hash) = Hash;
}

void applyHostWrites(Checker &Checks) {
  // How much a library has written is unknown, and an array can be huge.
  constexpr std::uint64_t Compared = 4096;
  for (const Address Begin : std::exchange(Checks.Escaped, {}))
    Checks.atHost({Begin, 1},
                  [Begin](DeviceChecker &Device, TrackedSection &Section) {
                    if (Device.RanUncheckedKernel || Section.HasEscaped)
                      return;
                    Device.change(Section, [&] {
                      Section.hostMayHaveWritten(
                          Section.range().intersection({Begin, Compared}));
                    });
                    Device.HasVerdictsToForget = true;
                  });
  const FirstWrites Taken = takePending();
  for (const AddressRange Run : pagesOf(Taken)) {
    Checks.atHost(Run, [Run](DeviceChecker &Device, TrackedSection &Section) {
      Device.change(Section, [&] {
        Section.hostWrote(Section.range().intersection(Run));
      });
      Device.HasVerdictsToForget = true;
    });
    Checks.atHost(Run, [Run](DeviceChecker &, TrackedSection &Section) {
      traps::trapWrites(Section.range().intersection(Run));
    });
  }
  for (const auto &[Key, Bytes] : Taken)
    Checks.atHost(
        {Bytes.Begin, 1},
        [Code = Key.second](DeviceChecker &, TrackedSection &Section) {
          Section.HostWriter = Code;
        });
}

} // namespace ompxray::access
