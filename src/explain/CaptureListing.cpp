// Lists all that a closure or a functor holds.
#include "explain/Listing.h"

#include "checks/Classify.h"
#include "checks/pointers/ArgumentParts.h"
#include "checks/pointers/PointerScan.h"
#include "explain/Describer.h"
#include "support/Text.h"

#include <cstring>
#include <fmt/format.h>

namespace ompxray {
namespace {

template <class T> T load(Address From, std::size_t Size = sizeof(T)) {
  T Value{};
  std::memcpy(&Value, pointerTo(From), Size);
  return Value;
}

std::string scalarAt(Address From, const Type &Of) {
  if (Of.Kind == TypeKind::Floating && Of.Size == sizeof(float))
    return fmt::to_string(load<float>(From));
  if (Of.Kind == TypeKind::Floating && Of.Size == sizeof(double) &&
      Of.Name != "complex")
    return fmt::to_string(load<double>(From));
  const bool IsSigned =
      Of.Kind == TypeKind::Signed || Of.Kind == TypeKind::Character;
  if ((!IsSigned && Of.Kind != TypeKind::Unsigned) || Of.Size == 0 ||
      Of.Size > 8)
    return "{...}";
  const auto Bits = load<std::uint64_t>(From, Of.Size);
  const unsigned Spare = 64 - 8 * Of.Size;
  return IsSigned
             ? fmt::to_string(static_cast<std::int64_t>(Bits << Spare) >> Spare)
             : fmt::to_string(Bits);
}

class Lister {
public:
  Lister(CheckContext &Ctx, const Launch &L, const Argument &Object,
         std::span<const BadPointer> BadPointers)
      : Ctx(Ctx), L(L), Object(Object), Parts(L, Object, false),
        BadPointers(BadPointers) {}

  void listFields(const Type &Of, Address At, const std::string &Path) {
    for (const Field &Part : Of.Fields)
      if (!Part.IsVtable && AddressRange{Object.Value, Object.Size}.contains(
                                {At + Part.Offset, Part.Size}))
        list(*Part.Of, Part.Spelling, At + Part.Offset,
             Part.Name.empty() ? Path : Path + "." + Part.Name);
  }

  /// Without a type: the words that look like addresses.
  void listGuesses(const std::string &Name) {
    const Window Bytes{
        .Bytes = {pointerTo<const std::byte>(Object.Value), Object.Size}};
    std::vector<Slot> Slots;
    scanPointers(Bytes, Slots);
    for (const Slot &At : Slots)
      listPointer("a guess", Object.Value + At.Offset,
                  pathAt(Bytes, At.Offset, Name, false).Text);
  }

  std::vector<std::string> Lines;

private:
  void listPointer(const std::string &Spelling, Address At,
                   const std::string &Path) {
    const Argument *Capture = Parts.captureAt(At);
    const PointerFacts Facts =
        classify(Ctx, load<Address>(At), L.DeviceNumber,
                 Capture && isTranslated(Capture->PassedAs));
    Lines.push_back(fmt::format(
        "{}: {} = {:#x}{} ({}); it is {}", verdictOn(Path, L, BadPointers),
        Path, Facts.Value,
        Capture && Capture->Target ? fmt::format(" -> {:#x}", Capture->Target)
                                   : "",
        Spelling, Describer(Ctx).address(Facts)));
  }

  void list(const Type &Of, const std::string &Spelling, Address At,
            const std::string &Path) {
    constexpr std::uint64_t MaxListedElements = 8;
    if (Of.isPointer()) {
      listPointer(Spelling, At, Path);
    } else if (Of.Kind == TypeKind::Record || Of.Kind == TypeKind::Closure) {
      listFields(Of, At, Path);
    } else if (Of.Kind == TypeKind::Array && Of.Size &&
               Of.Size <= MaxListedElements * Of.Element->Size) {
      const std::string Element = Spelling.substr(0, Spelling.find('['));
      for (std::uint64_t Index = 0; Index < Of.Size / Of.Element->Size; ++Index)
        list(*Of.Element, Element, At + Index * Of.Element->Size,
             fmt::format("{}[{}]", Path, Index));
    } else {
      Lines.push_back(fmt::format("{}: {} = {} ({})",
                                  verdictOn(Path, L, BadPointers), Path,
                                  scalarAt(At, Of), Spelling));
    }
  }

  CheckContext &Ctx;
  const Launch &L;
  const Argument &Object;
  ArgumentParts Parts;
  std::span<const BadPointer> BadPointers;
};

} // namespace

const char *verdictOn(const std::string &Path, const Launch &L,
                      std::span<const BadPointer> BadPointers) {
  for (const BadPointer &Pointer : BadPointers)
    if (Path == Pointer.path(L))
      return nameOf(Pointer.level());
  return "ok";
}

Listing listCaptures(CheckContext &Ctx, const Launch &L, const Argument &Object,
                     std::span<const BadPointer> BadPointers) {
  const Type *Of = Ctx.Program.referentOf(Object);
  const std::string Name = objectNameOf(L, Object);
  Lister Captures(Ctx, L, Object, BadPointers);
  std::string What = "an object with no type information";
  if (Of) {
    Captures.listFields(*Of, Object.Base, Name);
    What = Of->Kind != TypeKind::Closure ? Of->Name
           : Of->Declared == Place{}     ? "a lambda"
                                     : "the lambda " + phraseOf(Of->Declared);
  } else {
    Captures.listGuesses(Name);
  }
  return {fmt::format("{} is {}, {}", Name, What, countOf(Object.Size, "byte")),
          std::move(Captures.Lines)};
}

} // namespace ompxray
