#include "findings/ItemTypes.h"

#include "support/Demangle.h"

namespace ompxray {
namespace {

const Type *memberOf(const Type &Struct, std::string_view Name) {
  for (const Field &Part : Struct.Fields)
    if (const Type *Found = Part.Name == Name   ? Part.Of
                            : Part.Name.empty() ? memberOf(*Part.Of, Name)
                                                : nullptr)
      return Found;
  return nullptr;
}

} // namespace

const Type *elementOf(Symbols &Program, const Type &Of) {
  return Of.Kind == TypeKind::Pointer ? &Program.pointeeOf(Of) : Of.Element;
}

const Type *typeOf(Symbols &Program, const Allocation &Mapping,
                   std::string_view Rest) {
  const auto TakeName = [&Rest] {
    const std::string_view Name = Rest.substr(0, Rest.find_first_of(".-[%("));
    Rest.remove_prefix(Name.size());
    return Name;
  };
  const std::string_view Root = TakeName();
  std::optional<Declaration> Declared;
  if (Mapping.CreatedAt)
    Declared =
        Program.variableOf(*Mapping.CreatedAt, Root,
                           Rest.empty() ? Mapping.Name->Declared.Line : 0);
  if (!Declared && Mapping.CreatedAt)
    Declared = Program.globalNamed(*Mapping.CreatedAt, std::string(Root),
                                   Mapping.CreatedAt->IsFortran && !Rest.empty()
                                       ? 0
                                       : Mapping.Name->Declared.Line);
  if (!Declared && Mapping.HostBase == Mapping.Host &&
      Root == Mapping.Name->Name)
    Declared = Program.globalAt(
        Mapping.HostBase,
        Mapping.CreatedAt ? Mapping.CreatedAt->ReturnAddress : 0);
  for (const Type *Of = Declared ? Declared->Of : nullptr; Of;) {
    if (Of->Kind == TypeKind::Reference)
      Of = &Program.pointeeOf(*Of);
    if (Rest.empty())
      return Of;
    if (Rest.starts_with('.') || Rest.starts_with('%')) {
      Rest.remove_prefix(1);
      Of = memberOf(*Of, TakeName());
    } else if (Rest.starts_with("->")) {
      Rest.remove_prefix(2);
      Of = elementOf(Program, *Of);
      Of = Of ? memberOf(*Of, TakeName()) : nullptr;
    } else {
      Rest.remove_prefix(std::min(Rest.find_first_of("])"), Rest.size() - 1) +
                         1);
      Of = elementOf(Program, *Of);
    }
  }
  return nullptr;
}

std::string itemThatCopies(Symbols &Program, const Allocation &Mapping) {
  if (!Mapping.Name || !Mapping.Name->DescriptorOffset)
    return Mapping.Name ? Mapping.Name->Name : "";
  std::string Path = withoutModule(Mapping.Name->Name);
  std::uint64_t Offset = *Mapping.Name->DescriptorOffset;
  const Type *Of = typeOf(Program, Mapping, Mapping.Name->Name);
  // The mapping is of the elements, even if a descriptor declares them.
  if (const Type *Element = Of ? elementOf(Program, *Of) : nullptr;
      Element && Element->Kind == TypeKind::Record && Element->Size) {
    Of = Element;
    Offset %= Of->Size;
    Path = Mapping.Name->Parts.Base + "(i)";
  }
  while (Of && Of->Kind == TypeKind::Record) {
    const auto Part =
        std::ranges::find_if(Of->Fields, [Offset](const Field &Next) {
          return Offset - Next.Offset < Next.Size;
        });
    if (Part == Of->Fields.end())
      return {};
    Path += Part->Name.empty() ? "" : "%" + Part->Name;
    Offset -= Part->Offset;
    Of = Part->Of;
  }
  return Of && Of->IsDescriptor && Path.find('%') != std::string::npos ? Path
                                                                       : "";
}

} // namespace ompxray
