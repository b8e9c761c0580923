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

/// Returns the token of a load that may only be copied.
std::uint64_t read(const HostLoad &Load) {
  if (!mayHaveTraps())
    return 0;
  const AddressRange Bytes = Load.Bytes;
  const traps::ReadTraps Traps = traps::readTrapsIn(Bytes);
  // A copy of a struct or a grid may take along parts that go unused.
  const bool IsSuspect =
      Traps.TrappedWords &&
      (!Load.MayOnlyCopy || 2 * Traps.TrappedWords >= Traps.AllWords);
  if ((!IsSuspect && !Traps.IsAwaited) || !CheckerLock::isAvailable())
    return 0;
  std::uint64_t Token = 0;
  runGuarded([&] {
    if (Traps.IsAwaited)
      noteAwaitedRead(Bytes, Load.Code);
    if (IsSuspect && Load.MayOnlyCopy && Bytes.Size <= LineSize &&
        isUnsetOnHost(Bytes))
      Token = layout::unsetToken(Bytes.Begin, Bytes.Size);
    else if (IsSuspect)
      judgeHostRead(Load);
  });
  return Token;
}

bool isRebuilt(Address Function) {
  constexpr Address SmallestPage = 4096;
  return Function % SmallestPage >= sizeof layout::RebuiltMark &&
         std::memcmp(pointerTo(Function - sizeof layout::RebuiltMark),
                     &layout::RebuiltMark, sizeof layout::RebuiltMark) == 0;
}

} // namespace

OMPXRAY_HOOK void ompxray_register_module(const layout::Module *Loaded) {
  runGuarded([Loaded] { addModule(*Loaded); });
}

OMPXRAY_HOOK void ompxray_host_read(const void *Begin, std::uint64_t Size) {
  read({{addressOf(Begin), Size},
        Size,
        false,
        addressOf(__builtin_return_address(0))});
}

OMPXRAY_HOOK void ompxray_host_sweep(const void *Begin, std::uint64_t Size,
                                     std::uint64_t ElementSize) {
  read({{addressOf(Begin), Size},
        ElementSize,
        false,
        addressOf(__builtin_return_address(0))});
}

OMPXRAY_HOOK std::uint64_t ompxray_host_copy(const void *Begin,
                                             std::uint64_t Size) {
  return read({{addressOf(Begin), Size},
               Size,
               true,
               addressOf(__builtin_return_address(0))});
}

OMPXRAY_HOOK void ompxray_host_use(std::uint64_t Token) {
  const Address Code = addressOf(__builtin_return_address(0));
  if (CheckerLock::isAvailable())
    runGuarded([=] {
      reportUnsetUse({layout::addressIn(Token), layout::sizeIn(Token)}, Code);
    });
}

OMPXRAY_HOOK void ompxray_host_write(const void *Begin, std::uint64_t Size) {
  const AddressRange Bytes{addressOf(Begin), Size};
  const Address Code = addressOf(__builtin_return_address(0));
  if (mayHaveTraps() && traps::noteWrite(Bytes))
    runGuarded([&] { noteHostWrite(Bytes, Code); });
}

OMPXRAY_HOOK void ompxray_host_lend(const void *Pointer, const void *Callee) {
  const Address Begin = addressOf(Pointer);
  if (mayHaveTraps() && !isRebuilt(addressOf(Callee)) &&
      CheckerLock::isAvailable())
    runGuarded([Begin] { hostPointerEscaped(Begin); });
}

OMPXRAY_HOOK void ompxray_task_maps(std::uint64_t Count, const Address *Begins,
                                    const std::uint64_t *Sizes,
                                    const std::uint64_t *Types) {
  constexpr std::uint64_t From = 2, NonContiguous = 1ULL << 44;
  if (!mayHaveTraps())
    return;
  runGuarded([&] {
    std::vector<AddressRange> Sections;
    for (std::uint64_t Index = 0; Index < Count; ++Index)
      if ((Types[Index] & (From | NonContiguous)) == From &&
          couldBeAddress(Begins[Index]) &&
          Sizes[Index] < std::uint64_t{1} << 40)
        Sections.push_back({Begins[Index], Sizes[Index]});
    awaitResults(addressOf(Begins), std::move(Sections));
  });
}
