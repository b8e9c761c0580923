// The exported functions that look inside a closure before its launch.
#include "api/Boundary.h"
#include "checks/pointers/PointerScan.h"
#include "checks/pointers/Pointers.h"
#include "explain/Explain.h"
#include "explain/Listing.h"
#include "explain/PointerAdvice.h"
#include "report/TextFormat.h"

using namespace ompxray;

namespace {

/// One call of the API in the program, and the type of the object that it
/// passes.
struct Caller {
  Site Where;
  Variable Named;
  /// Of is null without debug information.
  Declaration Declared;
};

Declaration declarationOf(Address ReturnAddress, const std::string &Name,
                          AddressRange Object) {
  Symbols &Program = state().Program;
  auto Found = Program.localAt(ReturnAddress, Name);
  if (!Found)
    Found = Program.globalAt(Object.Begin, ReturnAddress);
  if (Found && Found->Of->isPointer() && !Found->Of->IsFortran)
    Found->Of = &Program.pointeeOf(*Found->Of);
  if (Found && Found->Of->Size == Object.Size && !Found->Of->isPointer())
    return *Found;
  state().noteSkippedCheck({SkipReason::UntypedCaptures});
  return {};
}

const Caller &callerAt(Address ReturnAddress, const std::string &Name,
                       AddressRange Object) {
  using Key = std::tuple<Address, std::string, std::uint64_t>;
  static auto *const Callers = new Guarded<std::map<Key, Caller>>;
  const Key Wanted{ReturnAddress, Name, Object.Size};
  if (const auto Known = Callers->lock(); Known->contains(Wanted))
    return Known->at(Wanted);
  Caller New{{.ReturnAddress = ReturnAddress},
             Variable(Name),
             declarationOf(ReturnAddress, Name, Object)};
  New.Where.Recorded = state().Program.locate(New.Where);
  return Callers->lock()->try_emplace(Wanted, std::move(New)).first->second;
}

/// The items that clang would add for the closure's own pointers. Without a
/// type, any word that is a mapped address is taken for one.
void addCaptures(Launch &Imagined, const Type *Closure, AddressRange Object) {
  const auto Tables = state().Tables.lock();
  MappingTable &Table = Tables->table(Imagined.DeviceNumber);
  const auto Add = [&](Route PassedAs, std::uint64_t Offset,
                       const Field *Declared) {
    Argument Item{.PassedAs = PassedAs,
                  .Used = true,
                  .Ordinal = static_cast<int>(Offset) + 1,
                  .Parent = 0,
                  .Base = Object.Begin + Offset,
                  .Declared = Declared};
    std::memcpy(&Item.Value, pointerTo(Item.Base), sizeof Item.Value);
    const Allocation *Entry =
        Table.find({Item.Value, PassedAs == Route::ReferenceCapture});
    if (Entry && isTranslated(PassedAs))
      Item.Target = Entry->translate(Item.Value);
    if (Declared || Item.Target)
      Imagined.Arguments.push_back(Item);
  };
  if (!Closure) {
    for (std::uint64_t Offset = 0;
         Offset + 8 <= std::min(Object.Size, MaxGuessedBytes); Offset += 8)
      Add(Route::ValueCapture, Offset, nullptr);
  } else if (Closure->Kind == TypeKind::Closure) {
    for (const Field &Capture : Closure->Fields)
      if (Capture.Of->isPointer() && Capture.Offset + 8 <= Object.Size)
        Add(Capture.Name == "this"                    ? Route::ThisCapture
            : Capture.Of->Kind == TypeKind::Reference ? Route::ReferenceCapture
                                                      : Route::ValueCapture,
            Capture.Offset, &Capture);
  }
}

struct ImaginedLaunch {
  Launch L;
  std::vector<BadPointer> BadPointers;
};

/// Checks a launch that would take Object as a firstprivate argument.
ImaginedLaunch imagineLaunch(Address ReturnAddress, AddressRange Object,
                             const char *Name, int Device) {
  registerThisThread();
  const Caller &From = callerAt(ReturnAddress, Name ? Name : "object", Object);
  ImaginedLaunch Imagined{
      {.Where = &From.Where,
       .DeviceNumber = Device,
       .Arguments = {
           {.PassedAs = Route::PrivateCopy,
            .Used = true,
            .Position = 0,
            .Name = &From.Named,
            .Base = Object.Begin,
            .Value = Object.Begin,
            .Size = Object.Size,
            .Declared = From.Declared.Of ? &From.Declared : nullptr}}}};
  if (!Imagined.L.isNative())
    addCaptures(Imagined.L, From.Declared.Of, Object);
  state().Tables.lock()->stamp(Imagined.L);
  findBadPointers(state(), Imagined.L, Imagined.BadPointers);
  return Imagined;
}

} // namespace

int ompx_validate_captures(const void *Object, size_t Size, const char *Name,
                           int Device, ompx_finding_callback_t Visit,
                           void *UserData) {
  const Address ReturnAddress = addressOf(__builtin_return_address(0));
  if (!Object)
    return OMPX_ERROR_INVALID_ARGUMENT;
  return answer(Device, false, [&] {
    const ImaginedLaunch Imagined =
        imagineLaunch(ReturnAddress, {addressOf(Object), Size}, Name, Device);
    reportBadPointers(state(), Imagined.L, Imagined.BadPointers);
    int Count = 0;
    for (const BadPointer &Pointer : Imagined.BadPointers) {
      if (Pointer.level() == Severity::Note)
        continue;
      ++Count;
      if (Visit)
        deliver(explain(state(), findingFor(Imagined.L, Pointer)), Visit,
                UserData);
    }
    return Count;
  });
}

int ompx_print_captures(FILE *Stream, const void *Object, size_t Size,
                        const char *Name, int Device) {
  const Address ReturnAddress = addressOf(__builtin_return_address(0));
  if (!Stream || !Object)
    return OMPX_ERROR_INVALID_ARGUMENT;
  return answer(Device, false, [&] {
    const ImaginedLaunch Imagined =
        imagineLaunch(ReturnAddress, {addressOf(Object), Size}, Name, Device);
    const Listing List = listCaptures(
        state(), Imagined.L, Imagined.L.Arguments[0], Imagined.BadPointers);
    return writeTo(Stream, listText(List.Heading, List.Lines));
  });
}
