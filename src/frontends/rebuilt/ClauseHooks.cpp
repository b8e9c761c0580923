// The hooks for what a clause does without a call of the runtime.
#include "checks/access/Announcements.h"
#include "frontends/libomptarget/abi/Abi.h"
#include "frontends/libomptarget/abi/SourceStrings.h"
#include "frontends/rebuilt/HostAccess.h"
#include "support/SafeRead.h"

namespace {

/// A lasting copy.
template <class T> const T *interned(T Value) {
  return &*ompxray::lockTheOnly<std::set<T>>()->insert(std::move(Value)).first;
}

} // namespace

/// A kernel has left a result in its copy of a part of Original. ReadLine is 0
/// unless the kernel itself reads the original, whose address is then unknown.
OMPXRAY_HOOK void
ompxray_private_result(const void *Original, std::uint64_t Offset,
                       std::uint64_t Size, const char *Name, const char *File,
                       std::uint64_t ClauseLine, std::uint64_t IsFirstprivate,
                       std::uint64_t WriteLine, std::uint64_t ReadLine) {
  using namespace ompxray;
  if (!rebuilt::mayHaveTraps())
    return;
  const Address Code = addressOf(__builtin_return_address(0));
  runGuarded([&] {
    const auto At = [File](std::uint64_t Line) {
      return Place{File, static_cast<unsigned>(Line)};
    };
    LostPrivateWrite Lost{
        {.Launched =
             interned(Site{.Kind = Operation::Launch, .ReturnAddress = Code}),
         .Assigned = At(WriteLine),
         .Name = interned(Variable(Name)),
         .Clause = PrivateClause{At(ClauseLine), IsFirstprivate != 0}}};
    if (ReadLine)
      Lost.KernelRead = At(ReadLine);
    else
      Lost.Bytes = {addressOf(Original) + Offset, Size};
    access::announcePrivateResult(std::move(Lost));
  });
}

/// For one item of an update whose if clause is false, or whose MapType has no
/// direction. Its bounds may be anything, so only the mapping that holds Begin
/// is concerned.
OMPXRAY_HOOK void ompxray_skipped_update(const ompxray::abi::Ident *Where,
                                         const void *Begin, std::uint64_t Size,
                                         std::uint64_t MapType) {
  using namespace ompxray;
  const bool IsDropped = !(MapType & (abi::To | abi::From));
  if (!rebuilt::mayHaveTraps() || (MapType & abi::NonContiguous) ||
      (IsDropped && !(MapType & abi::PointerAndObject)) ||
      !couldBeAddress(addressOf(Begin)) || !Size)
    return;
  const Address Code = addressOf(__builtin_return_address(0));
  runGuarded([&] {
    access::announceSkippedUpdate(
        {interned(Site{.Kind = Operation::Update,
                       .Recorded = parseLocation(Where->Location),
                       .ReturnAddress = Code,
                       .IsFortran = isFortranLocation(Where->Location)}),
         {addressOf(Begin), std::min(Size, ~addressOf(Begin))},
         (MapType & abi::To) != 0,
         IsDropped});
  });
}

/// A load of up to 8 bytes that the program has not made, and that so must not
/// fault. Gives 0 where it would.
OMPXRAY_HOOK std::uint64_t ompxray_peek(const void *Source,
                                        std::uint64_t Size) {
  using namespace ompxray;
  std::uint64_t Value = 0;
  if (rebuilt::mayHaveTraps())
    runGuarded([&] {
      if (!safeRead(addressOf(Source),
                    std::as_writable_bytes(std::span(&Value, 1)).first(Size)))
        Value = 0;
    });
  return Value;
}
