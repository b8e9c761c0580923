#include "explain/Elements.h"

#include "findings/ItemTypes.h"
#include "support/Demangle.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// Appends the subscript for Offset, which then counts from that element.
void addSubscript(std::string &Path, const Type &Element,
                  std::int64_t &Offset) {
  const auto Size = static_cast<std::int64_t>(Element.Size);
  const std::int64_t Index = Offset / Size - (Offset % Size < 0);
  Path += fmt::format("[{}]", Index);
  Offset -= Index * Size;
}

/// Goes down to the smallest part that has all the bytes. False if Offset is in
/// no part.
bool addParts(std::string &Path, const Type &Of, std::int64_t Offset,
              std::uint64_t Size) {
  if (Of.Kind == TypeKind::Array && Of.Element && Of.Element->Size &&
      (Size < Of.Size || !Of.Size)) {
    if (!Of.IsFortran)
      addSubscript(Path, *Of.Element, Offset);
    else if (const auto Subscripts = subscriptsOf(Of.Bounds, Offset))
      Path += *Subscripts;
    else
      return false;
    return addParts(Path, *Of.Element, Offset, Size);
  }
  if (Of.Kind == TypeKind::Record || Of.Kind == TypeKind::Closure)
    for (const Field &Part : Of.Fields)
      if (AddressRange{Part.Offset, Part.Size}.contains(
              {static_cast<Address>(Offset), Size})) {
        Path += Part.Name.empty() ? "" : (Of.IsFortran ? "%" : ".") + Part.Name;
        return addParts(Path, *Part.Of, Offset - Part.Offset, Size);
      }
  return static_cast<std::uint64_t>(Offset) < Of.Size;
}

} // namespace

const Type *elementTypeOf(CheckContext &Ctx, const Allocation &Mapping) {
  const Type *Of = Mapping.Name && Mapping.Name->Parts.Length
                       ? typeOf(Ctx.Program, Mapping, Mapping.Name->Parts.Base)
                       : nullptr;
  return Of ? elementOf(Ctx.Program, *Of) : nullptr;
}

ElementName nameElement(CheckContext &Ctx, const Allocation &Mapping,
                        AddressRange Target) {
  const std::string Variable = variableOf(Mapping);
  const Type *Of =
      Variable.empty() ? nullptr : typeOf(Ctx.Program, Mapping, Variable);
  auto Offset = static_cast<std::int64_t>(Target.Begin -
                                          Mapping.translate(Mapping.HostBase));
  std::string Path = Of && Of->IsFortran ? withoutModule(Variable) : Variable;
  if (Mapping.Bounds && !Variable.empty()) {
    // A scalar pointer has no dimensions.
    if (const auto Subscripts = Mapping.Bounds->empty()
                                    ? ""
                                    : subscriptsOf(*Mapping.Bounds, Offset)) {
      Path += *Subscripts;
      if (const Type *Element = Of ? elementOf(Ctx.Program, *Of) : nullptr)
        addParts(Path, *Element, Offset, Target.Size);
      return {Path, Path};
    }
  } else if (Of && !Of->IsDescriptor) {
    // The mapping that a struct's members share has its pointer's bare name.
    const bool IsOfMembers =
        Of->Kind == TypeKind::Pointer && Variable == Mapping.Name->Name &&
        (Variable == "this" || Mapping.Size != sizeof(Address));
    if (Of->Kind == TypeKind::Pointer &&
        (Variable != Mapping.Name->Name || IsOfMembers)) {
      Of = elementOf(Ctx.Program, *Of);
      if (Of->Size)
        addSubscript(Path, *Of, Offset);
    }
    if (addParts(Path, *Of, Offset, Target.Size)) {
      if (IsOfMembers && Path.starts_with(Variable + "[0]."))
        Path.replace(Variable.size(), 4, "->");
      return {Path, Path};
    }
  }
  return {Variable,
          fmt::format("byte {} of {}",
                      static_cast<std::int64_t>(Target.Begin - Mapping.Target),
                      Mapping.Name        ? Mapping.Name->Name
                      : Mapping.isBlock() ? "a block"
                                          : "a mapping")};
}

} // namespace ompxray
