#include "checks/pointers/PointerScan.h"

#include "Descriptor.h"
#include "support/Hash.h"
#include "support/platform/Linux.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

namespace ompxray {
namespace {

std::int64_t floorDivide(std::int64_t Value, std::int64_t By) {
  return Value / By - (Value % By < 0 ? 1 : 0);
}

class Scanner {
public:
  Scanner(const Window &Object, std::vector<Slot> &Found)
      : Begin(Object.Offset),
        End(Object.Offset + static_cast<std::int64_t>(Object.Bytes.size())),
        Bytes(Object.Bytes), Found(Found) {}

  /// At carries the offset, and all that the enclosing objects contribute.
  void visit(const Type &Of, std::uint64_t Size, Slot At);
  void visitElements(const Type &Element, std::int64_t From, std::int64_t To,
                     Slot At);
  void guess(std::uint64_t Size, Slot At);

  const std::int64_t Begin, End;
  bool Complete = true;

private:
  template <class T> T load(std::int64_t Offset) const {
    T Value{};
    if (Offset >= Begin &&
        Offset + static_cast<std::int64_t>(sizeof Value) <= End)
      std::memcpy(&Value, Bytes.data() + (Offset - Begin), sizeof Value);
    return Value;
  }
  void emit(Slot At) {
    At.Value = load<Address>(At.Offset);
    if (couldBeAddress(At.Value))
      Found.push_back(At);
  }
  void joinGroup(Slot &At) {
    if (At.Group == Slot::NoGroup)
      At.Group = Groups++;
  }
  void visitFields(const Type &Of, Slot At);
  void visitContainer(const Type &Of, Slot At);

  std::span<const std::byte> Bytes;
  std::vector<Slot> &Found;
  int Groups = 0;
};

void Scanner::visit(const Type &Of, std::uint64_t Size, Slot At) {
  const std::int64_t Stop =
      Size ? At.Offset + static_cast<std::int64_t>(Size) : End;
  if (!Of.HasPointers || At.Offset >= End || Stop <= Begin)
    return;
  if (Of.isPointer()) {
    At.Of = &Of;
    emit(At);
  } else if (Of.Kind == TypeKind::Array) {
    visitElements(*Of.Element, At.Offset, Stop, At);
  } else if (Of.Kind == TypeKind::Container) {
    visitContainer(Of, At);
  } else if (Of.Kind == TypeKind::Opaque) {
    guess(Stop - At.Offset, At);
  } else {
    visitFields(Of, At);
  }
}

void Scanner::visitElements(const Type &Element, std::int64_t From,
                            std::int64_t To, Slot At) {
  const auto Stride = static_cast<std::int64_t>(Element.Size);
  if (Stride <= 0)
    return visit(Element, 0, At);
  if (Element.isPointer()) {
    joinGroup(At);
    At.Shape = SlotShape::Element;
  }
  const std::int64_t Origin = At.Offset;
  At.Offset += floorDivide(std::max(From, Begin) - Origin, Stride) * Stride;
  for (std::uint64_t Count = 0; At.Offset < std::min(To, End);
       At.Offset += Stride) {
    if (Count++ == MaxElements) {
      Complete = false;
      return;
    }
    visit(Element, Element.Size, At);
  }
}

void Scanner::visitFields(const Type &Of, Slot At) {
  At.Struct = &Of;
  At.InUnion |= Of.Kind == TypeKind::Union;
  At.Shape =
      Of.Kind == TypeKind::Closure ? SlotShape::Capture : SlotShape::Field;
  if (Of.Kind == TypeKind::Closure) {
    At.Closure = &Of;
    At.Group = Slot::NoGroup;
  } else {
    joinGroup(At);
  }
  for (const Field &Part : Of.Fields) {
    if (!Part.Of->HasPointers)
      continue;
    Slot Inner = At;
    Inner.Offset += static_cast<std::int64_t>(Part.Offset);
    Inner.Fingerprint = hashOf(At.Fingerprint, &Part);
    if (!Part.Name.empty())
      Inner.Declared = &Part;
    if (Part.IsVtable)
      Inner.Shape = SlotShape::Vtable;
    visit(*Part.Of, Part.Size, Inner);
  }
}

void Scanner::visitContainer(const Type &Of, Slot At) {
  At.InString = Of.IsString;
  joinGroup(At);
  const std::size_t First = Found.size();
  if (Of.Fields.empty())
    emit(At); // A std::string, which starts with its pointer.
  else
    visitFields(Of, At);
  if (Found.size() == First)
    return;
  Found.resize(First + 1);
  Found.back().Shape = SlotShape::Container;
  Found.back().Declared = At.Declared;
}

void Scanner::guess(std::uint64_t Size, Slot At) {

  joinGroup(At);
  const std::size_t Outer = At.Fingerprint;
  const std::int64_t First = std::max(At.Offset, (Begin + 7) & ~7);
  const std::int64_t Stop =
      std::min({At.Offset + static_cast<std::int64_t>(Size), End,
                First + static_cast<std::int64_t>(MaxGuessedBytes)});
  for (At.Offset = First; At.Offset < Stop; At.Offset += 8) {
    const auto Word = load<Address>(At.Offset);
    // Guess: a word in this range is a pair of small integers, since Linux puts
    // nothing here by itself. A pointer to memory that is here is missed.
    if (Word >= Address{1} << 32 &&
        Word < Address{1} << (std::min(userAddressBits(), 47U) - 3))
      continue;
    const bool IsDescriptor = fortran::isDescriptorVersion(load<std::int32_t>(
        At.Offset + std::int64_t{offsetof(fortran::Descriptor, Version)}));
    At.Shape = IsDescriptor ? SlotShape::Descriptor : SlotShape::Guess;
    At.Fingerprint = hashOf(Outer, IsDescriptor ? At.Offset : 0);
    emit(At);
  }
}

std::string indexed(const std::string &Name, const Type &Element,
                    std::int64_t Index) {
  return Element.IsFortran ? fmt::format("{}({})", Name, Index + 1)
                           : fmt::format("{}[{}]", Name, Index);
}

const Field *fieldAround(const Type &Of, std::int64_t Offset) {
  const auto Found =
      std::ranges::find_if(Of.Fields, [Offset](const Field &Part) {
        return Part.Of->HasPointers && Offset - Part.Offset < Part.Size;
      });
  return Found == Of.Fields.end() ? nullptr : &*Found;
}

} // namespace

bool scanPointers(const Window &Object, std::vector<Slot> &Found) {
  Scanner Scan(Object, Found);
  if (!Object.Of)
    Scan.guess(Object.Bytes.size(), {.Offset = (Object.Offset + 7) & ~7});
  else if (Object.IsArray)
    Scan.visitElements(*Object.Of, Scan.Begin, Scan.End, {});
  else
    Scan.visit(*Object.Of, Object.Of->Size, {});
  return Scan.Complete;
}

MemberPath pathAt(const Window &Object, std::int64_t Offset, std::string Name,
                  bool ThroughPointer) {
  const Type *Of = Object.Of;
  std::string Array;
  const auto EnterElement = [&](const Type &Element) {
    const auto Stride =
        static_cast<std::int64_t>(std::max<std::uint64_t>(Element.Size, 1));
    const std::int64_t Index = floorDivide(Offset, Stride);
    const auto Subscripts = Of->Kind == TypeKind::Array
                                ? subscriptsOf(Of->Bounds, Offset)
                                : std::nullopt;
    Array = std::exchange(Name, Subscripts ? Name + *Subscripts
                                           : indexed(Name, Element, Index));
    if (!Subscripts)
      Offset -= Index * Stride;
    Of = &Element;
    ThroughPointer = false;
  };
  if (Of && Of->Size &&
      (Object.IsArray || (ThroughPointer && Of->Fields.empty())))
    EnterElement(*Of);
  while (Of && Of->Kind != TypeKind::Opaque) {
    if (Of->Kind == TypeKind::Array) {
      EnterElement(*Of->Element);
      continue;
    }
    const Field *Part =
        Of->Kind == TypeKind::Container ? nullptr : fieldAround(*Of, Offset);
    if (!Part)
      return {Name, Array};
    if (!Part->Name.empty()) {
      Name += (Of->IsFortran ? "%" : ThroughPointer ? "->" : ".") + Part->Name;
      ThroughPointer = false;
    }
    Offset -= static_cast<std::int64_t>(Part->Offset);
    Of = Part->Of;
  }
  return {fmt::format("{}, offset {}", Name, Offset), Array};
}

} // namespace ompxray
