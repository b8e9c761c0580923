// The functions that the pass calls from host code.
#include "access/AwaitedResults.h"
#include "access/HostReads.h"
#include "access/HostWrites.h"
#include "access/Modules.h"
#include "runtime/State.h"

#include <cstring>

using namespace ompxray;
using namespace ompxray::access;

#define OMPXRAY_HOOK extern "C" [[gnu::visibility("default")]]

namespace {

/// False in a run that has mapped nothing, or has lost track.
bool mayHaveTraps() {
  const State *Run = stateIfStarted();
  return Run && keepsState() && Run->isTracking();
}

void read(AddressRange Bytes, bool OnlyCopies, Address Code) {
  if (!mayHaveTraps())
    return;
  const traps::ReadTraps Traps = traps::readTrapsIn(Bytes);
  // A copy of a struct or a grid may take along parts that go unused.
  const bool IsSuspect = OnlyCopies ? 2 * Traps.TrappedWords >= Traps.AllWords
                                    : Traps.TrappedWords != 0;
  if ((!IsSuspect && !Traps.IsAwaited) || !CheckerLock::isAvailable())
    return;
  shielded([&] {
    if (Traps.IsAwaited)
      noteAwaitedRead(Bytes, Code);
    if (IsSuspect)
      judgeHostRead(Bytes, OnlyCopies, Code);
  });
}

bool isRebuilt(Address Function) {
  constexpr Address SmallestPage = 4096;
  return Function % SmallestPage >= sizeof layout::RebuiltMark &&
         std::memcmp(pointerTo(Function - sizeof layout::RebuiltMark),
                     &layout::RebuiltMark, sizeof layout::RebuiltMark) == 0;
}

} // namespace

OMPXRAY_HOOK void ompxray_register_module(const layout::Module *Loaded) {
  shielded([Loaded] { addModule(*Loaded); });
}

OMPXRAY_HOOK void ompxray_host_read(const void *Begin, std::uint64_t Size) {
  read({addressOf(Begin), Size}, false, addressOf(__builtin_return_address(0)));
}

OMPXRAY_HOOK void ompxray_host_copy(const void *Begin, std::uint64_t Size) {
  read({addressOf(Begin), Size}, true, addressOf(__builtin_return_address(0)));
}

OMPXRAY_HOOK void ompxray_host_write(const void *Begin, std::uint64_t Size) {
  const AddressRange Bytes{addressOf(Begin), Size};
  const Address Code = addressOf(__builtin_return_address(0));
  if (mayHaveTraps() && traps::noteWrite(Bytes))
    shielded([&] { noteHostWrite(Bytes, Code); });
}

OMPXRAY_HOOK void ompxray_host_lend(const void *Pointer, const void *Callee) {
  const Address Begin = addressOf(Pointer);
  if (mayHaveTraps() && !isRebuilt(addressOf(Callee)) &&
      CheckerLock::isAvailable())
    shielded([Begin] { hostDataLent(Begin); });
}

OMPXRAY_HOOK void ompxray_task_maps(std::uint64_t Count, const Address *Begins,
                                    const std::uint64_t *Sizes,
                                    const std::uint64_t *Types) {
  constexpr std::uint64_t From = 2, NonContiguous = 1ULL << 44;
  if (!mayHaveTraps())
    return;
  shielded([&] {
    std::vector<AddressRange> Sections;
    for (std::uint64_t Index = 0; Index < Count; ++Index)
      if ((Types[Index] & (From | NonContiguous)) == From &&
          couldBeAddress(Begins[Index]) &&
          Sizes[Index] < std::uint64_t{1} << 40)
        Sections.push_back({Begins[Index], Sizes[Index]});
    awaitResults(addressOf(Begins), std::move(Sections));
  });
}
