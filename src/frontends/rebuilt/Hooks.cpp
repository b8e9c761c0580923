// The functions that the pass calls from host code.
#include "checks/access/Checker.h"
#include "checks/access/Modules.h"
#include "frontends/libomptarget/Libomptarget.h"
#include "frontends/libomptarget/abi/Abi.h"
#include "frontends/libomptarget/abi/FortranArrays.h"
#include "frontends/rebuilt/HostAccess.h"
#include "model/HostHeap.h"
#include "model/HostTraps.h"
#include "runtime/State.h"

using namespace ompxray;
using namespace ompxray::access;
using namespace ompxray::rebuilt;

OMPXRAY_HOOK void ompxray_register_module(const layout::Module *Loaded) {
  runGuarded([Loaded] { addModule(*Loaded); });
}

/// Returns the token of a load.
OMPXRAY_HOOK std::uint64_t ompxray_host_read(const void *Begin,
                                             std::uint64_t Size) {
  const Address Code = addressOf(__builtin_return_address(0));
  read({{addressOf(Begin), Size}, Size, false, Code});
  return tokenOf({addressOf(Begin), Size}, Code);
}

OMPXRAY_HOOK void ompxray_host_sweep(const void *Begin, std::uint64_t Size,
                                     std::uint64_t ElementSize) {
  read({{addressOf(Begin), Size},
        ElementSize,
        false,
        addressOf(__builtin_return_address(0))});
}

/// Before a nest of loops: whether its accesses to the object at Base would
/// spring no trap. Size is 0 unless the object is a variable. A pointer into
/// the heap that is not the start of an object may have been shifted from
/// another.
OMPXRAY_HOOK std::uint32_t ompxray_host_is_quiet(const void *Base,
                                                 std::uint64_t Size,
                                                 std::uint32_t Writes) {
  if (!traps::haveBeenSet())
    return true;
  // Asking for the stack's extent is not safe in a signal handler.
  // Guess: a caller's variable that begins so near ends within that reach. A
  // trap in a larger one is missed.
  constexpr std::uint64_t Near = 1 << 20, Reach = 1 << 30;
  const Address Frame = lineOf(addressOf(__builtin_frame_address(0)));
  AddressRange Object{addressOf(Base), Size};
  if (const auto OnHeap =
          Size ? std::nullopt : TheHostHeap.startingAt(Object.Begin))
    Object = OnHeap->Range;
  else if (!Size && Object.Begin - Frame < Near)
    Object = {Frame, Reach};
  return Object.Size && !traps::mayHaveAny(Object, Writes);
}

/// As ompxray_host_read, for bytes that are only copied.
OMPXRAY_HOOK std::uint64_t ompxray_host_copy(const void *Begin,
                                             std::uint64_t Size) {
  const Address Code = addressOf(__builtin_return_address(0));
  read({{addressOf(Begin), Size}, Size, true, Code});
  return Size <= LineSize ? tokenOf({addressOf(Begin), Size}, Code) : 0;
}

OMPXRAY_HOOK void ompxray_host_write(const void *Begin, std::uint64_t Size) {
  write({addressOf(Begin), Size}, addressOf(__builtin_return_address(0)));
}

/// Result is read only for ArrayUse::CopyFront.
OMPXRAY_HOOK void ompxray_host_array(const fortran::Descriptor *Array,
                                     fortran::ArrayUse Use,
                                     const fortran::Descriptor *Result) {
  if (Array && mayHaveTraps())
    useArray(*Array, Use, *Result, addressOf(__builtin_return_address(0)));
}

/// flang's NamelistGroup.
struct OmpxrayNamelist {
  struct Item {
    const char *Name;
    const fortran::Descriptor *Variable;
  };
  const char *Name;
  std::size_t Count;
  const Item *Items;
};

OMPXRAY_HOOK void ompxray_host_namelist(const OmpxrayNamelist *Group,
                                        int IsInput) {
  using enum fortran::ArrayUse;
  if (mayHaveTraps())
    for (const auto &[Name, Each] : std::span(Group->Items, Group->Count))
      useArray(*Each, IsInput ? Write : Output, *Each,
               addressOf(__builtin_return_address(0)));
}

/// Size is negative for a call that has failed.
OMPXRAY_HOOK void ompxray_host_library(const void *Begin, std::int64_t Size,
                                       int Reads, int Writes) {
  const AddressRange Bytes{
      addressOf(Begin),
      static_cast<std::uint64_t>(std::max<std::int64_t>(Size, 0))};
  const Address Code = addressOf(__builtin_return_address(0));
  if (Reads && Bytes.Size)
    read({Bytes, layout::WordSize, true, Code, true, Writes != 0});
  if (Writes)
    write(Bytes, Code);
}

/// The result depends on nothing after the first difference.
OMPXRAY_HOOK void ompxray_host_compare(const std::byte *Left,
                                       const std::byte *Right,
                                       std::uint64_t Size) {
  const auto HasTraps = [Size](const std::byte *Side) {
    const traps::ReadTraps Found = traps::readTrapsIn({addressOf(Side), Size});
    return Found.TrappedWords || Found.IsAwaited;
  };
  if (!Size || !mayHaveTraps() || !(HasTraps(Left) || HasTraps(Right)))
    return;
  const std::uint64_t Same =
      std::mismatch(Left, Left + Size, Right).first - Left;
  const std::uint64_t Used =
      std::min(Size, (Same / layout::WordSize + 1) * layout::WordSize);
  for (const std::byte *Side : {Left, Right})
    read({{addressOf(Side), Used},
          std::min(Used, layout::WordSize),
          false,
          addressOf(__builtin_return_address(0)),
          true});
}

OMPXRAY_HOOK void ompxray_private_write(const char *Kernel, const char *Name,
                                        const void *Scalar,
                                        std::uint64_t Size) {
  if (mayHaveTraps())
    runGuarded([&] {
      publish(PrivateScalar{Kernel, Name, {addressOf(Scalar), Size}});
    });
}

OMPXRAY_HOOK void ompxray_array_bounds(const void *Data,
                                       const fortran::Dimension *Dimensions,
                                       std::uint64_t Rank) {
  runGuarded([&] { announceBounds(addressOf(Data), {Dimensions, Rank}); });
}

OMPXRAY_HOOK void ompxray_host_escape(const void *Pointer, const void *Callee) {
  const Address Begin = addressOf(Pointer);
  if (mayHaveTraps() && !isRebuilt(addressOf(Callee)) &&
      CheckerLock::isAvailable())
    runGuarded([Begin] {
      publish(HostPointerShown{Begin});
      publish(HostPointerEscape{Begin});
    });
}

/// The callee only reads there.
OMPXRAY_HOOK void ompxray_host_escape_const(const void *Pointer,
                                            const void *Callee) {
  if (mayHaveTraps() && !isRebuilt(addressOf(Callee)) &&
      CheckerLock::isAvailable())
    runGuarded([Pointer] { publish(HostPointerShown{addressOf(Pointer)}); });
}

OMPXRAY_HOOK void ompxray_task_maps(std::uint64_t Count, const Address *Begins,
                                    const std::uint64_t *Sizes,
                                    const std::uint64_t *Types) {

  if (!mayHaveTraps())
    return;
  runGuarded([&] {
    std::vector<AddressRange> Sections;
    for (std::uint64_t Index = 0; Index < Count; ++Index)
      if ((Types[Index] & (abi::From | abi::NonContiguous)) == abi::From &&
          couldBeAddress(Begins[Index]) &&
          Sizes[Index] < std::uint64_t{1} << 40)
        Sections.push_back({Begins[Index], Sizes[Index]});
    publish(TaskMaps{addressOf(Begins), Sections, currentTask()});
  });
}
