#include "symbols/TypeReader.h"

#include "support/Demangle.h"
#include "symbols/SourcePlaces.h"
#include "symbols/TypeSpelling.h"

#include <algorithm>
#include <array>

namespace ompxray {
namespace {

TypeKind scalarKind(Dwarf_Die Die) {
  switch (numberOf(Die, DW_AT_encoding).value_or(DW_ATE_signed)) {
  case DW_ATE_float:
  case DW_ATE_complex_float:
    return TypeKind::Floating;
  case DW_ATE_signed_char:
    return TypeKind::Character;
  case DW_ATE_signed:
    return TypeKind::Signed;
  default:
    return TypeKind::Unsigned;
  }
}

bool hasContainerName(std::string_view Name) {
  constexpr std::array Templates{
      "vector<",     "basic_string",  "valarray<",  "deque<",
      "list<",       "forward_list<", "map<",       "multimap<",
      "set<",        "multiset<",     "unordered_", "unique_ptr<",
      "shared_ptr<", "weak_ptr<",     "span<",      "function<"};
  return std::ranges::any_of(
      Templates, [Name](const char *Start) { return Name.starts_with(Start); });
}

Place placeOf(Dwarf_Die Die) {
  const auto File = numberOf(Die, DW_AT_decl_file);
  return {File ? sourceFile(unitOf(Die), *File) : "",
          static_cast<unsigned>(numberOf(Die, DW_AT_decl_line).value_or(0)),
          {},
          std::string(stringOf(unitOf(Die), DW_AT_comp_dir))};
}

/// Leaves out static members, bit fields and virtual bases, which have no
/// plain offset.
std::optional<std::uint64_t> offsetOf(Dwarf_Die Member, TypeKind Holder) {
  const int Tag = tagOf(Member);
  if ((Tag != DW_TAG_member && Tag != DW_TAG_inheritance) ||
      dwarf_hasattr(&Member, DW_AT_declaration) ||
      dwarf_hasattr(&Member, DW_AT_bit_size))
    return std::nullopt;
  if (Holder == TypeKind::Union)
    return 0;
  if (const auto Offset = numberOf(Member, DW_AT_data_member_location))
    return Offset;
  // Cubins have DWARF 2, where an offset is an expression.
  Dwarf_Attribute Location;
  Dwarf_Op *Steps = nullptr;
  std::size_t Count = 0;
  dwarf_getlocation(dwarf_attr(&Member, DW_AT_data_member_location, &Location),
                    &Steps, &Count);
  return Count == 1 && Steps->atom == DW_OP_plus_uconst
             ? std::optional(Steps->number)
             : std::nullopt;
}

/// What nvcc puts in a lambda's place on the host: the captures as f1, f2 and
/// so on, and perhaps a pointer to the real closure, which no kernel gets.
bool isNvccWrapper(std::string_view Name) {
  return Name.starts_with("__nv_dl_wrapper_t<") ||
         Name.starts_with("__nv_hdl_wrapper_t<");
}

/// Returns false for that pointer. In a cubin it has no name, and nor has
/// `this`.
bool nameNvccCapture(std::string_view Closure, std::string &Name,
                     std::string_view Spelling) {
  if (isNvccWrapper(Closure)) {
    if (!Name.starts_with('f'))
      return false;
    Name.replace(0, 1, "capture");
  } else if (Closure.starts_with("_ZZ") && Name.empty()) {
    Name = "this";
    return Spelling != "void *";
  }
  return true;
}

bool isClosure(Dwarf_Die Record) {
  const std::string_view Name = nameOf(Record);
  // GCC's is a struct, with two underscores in front of each capture's name.
  if (Name.empty() || Name.starts_with("<lambda"))
    return tagOf(Record) == DW_TAG_class_type ||
           std::ranges::any_of(childrenOf(Record), [](Dwarf_Die Member) {
             return tagOf(Member) == DW_TAG_subprogram &&
                    nameOf(Member).starts_with("operator()");
           });
  // In a cubin, a local type goes by its mangled name.
  return isNvccWrapper(Name) || (Name.starts_with("_ZZ") &&
                                 demangle(std::string(Name)).ends_with('}'));
}

ArrayBounds constantBoundsOf(std::span<const Dwarf_Die> Ranges,
                             std::uint64_t ElementSize) {
  ArrayBounds Bounds;
  auto Stride = static_cast<std::int64_t>(ElementSize);
  for (Dwarf_Die Range : Ranges) {
    Dwarf_Attribute Given;
    Dwarf_Sword Lower = 1;
    if (!Stride || (dwarf_attr(&Range, DW_AT_lower_bound, &Given) &&
                    dwarf_formsdata(&Given, &Lower) != 0))
      return {};
    const auto Extent =
        static_cast<std::int64_t>(numberOf(Range, DW_AT_count).value_or(0));
    Bounds.push_back({Lower, Extent, Stride});
    if (__builtin_mul_overflow(Stride, Extent, &Stride))
      return {};
  }
  return Bounds;
}

void sizeOpaqueFields(Type &Record) {
  for (Field &Unsized : Record.Fields) {
    if (Unsized.Size || !Unsized.Of->HasPointers)
      continue;
    Unsized.Size = Record.Size - Unsized.Offset;
    for (const Field &Other : Record.Fields)
      if (Other.Offset > Unsized.Offset)
        Unsized.Size = std::min(Unsized.Size, Other.Offset - Unsized.Offset);
  }
}

} // namespace

Declaration TypeReader::declarationOf(Dwarf_Die Typed) {
  return {std::string(nameOf(Typed)), typeOf(Typed), spellTypeOf(Typed)};
}

std::vector<Declaration>
TypeReader::parametersOf(std::optional<Dwarf_Die> Function) {
  std::vector<Declaration> Parameters;
  if (!Function)
    return Parameters;
  for (const Dwarf_Die Child : childrenOf(*Function))
    if (tagOf(Child) == DW_TAG_formal_parameter)
      Parameters.push_back(declarationOf(Child));
    else if (tagOf(Child) == DW_TAG_GNU_formal_parameter_pack)
      for (const Dwarf_Die Element : childrenOf(Child))
        Parameters.push_back(declarationOf(Element));
  return Parameters;
}

const Type *TypeReader::typeOf(Dwarf_Die Typed) {
  auto Die = referenceOf(Typed, DW_AT_type);
  if (!Die || dwarf_peel_type(&*Die, &*Die) != 0 || Depth > MaxDieDepth)
    return &Unknown;
  Die = referenceOf(*Die, DW_AT_signature).value_or(*Die);
  // The placeholder ends a type that, through damage, contains itself.
  if (const auto [Entry, IsNew] = Known.try_emplace(Die->addr, &Unknown);
      !IsNew)
    return Entry->second;
  Type &New = Types.emplace_back();
  ++Depth;
  read(*Die, New);
  --Depth;
  return Known[Die->addr] = &New;
}

void TypeReader::read(Dwarf_Die Die, Type &Into) {
  Into.Name = nameOf(Die);
  Into.Size = numberOf(Die, DW_AT_byte_size).value_or(0);
  Into.IsFortran = isFortran(Die);
  Into.IsString =
      Into.Name.starts_with("basic_string<") && Index.isInNamespaceStd(Die);
  switch (tagOf(Die)) {
  case DW_TAG_base_type:
  case DW_TAG_enumeration_type:
    Into.Kind = scalarKind(Die);
    break;
  case DW_TAG_subroutine_type:
    Into.Kind = TypeKind::Function;
    break;
  case DW_TAG_pointer_type:
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    readPointer(Die, Into);
    break;
  case DW_TAG_array_type:
    readArray(Die, Into);
    break;
  case DW_TAG_structure_type:
  case DW_TAG_class_type:
  case DW_TAG_union_type:
    if (!dwarf_hasattr(&Die, DW_AT_declaration))
      readRecord(Die, Into);
    // The library keeps std::string's definition to itself; never search.
    else if (Into.IsString)
      Into.Kind = TypeKind::Container;
    else if (const auto Definition = Index.definitionOf(Die))
      read(*Definition, Into);
    Into.HasPointers |=
        Into.Size == 0 && Into.Fields.empty() && !Into.IsFortran;
    break;
  default:
    break;
  }
}

void TypeReader::readPointer(Dwarf_Die Die, Type &Into) {
  const bool IsReference = tagOf(Die) == DW_TAG_reference_type ||
                           tagOf(Die) == DW_TAG_rvalue_reference_type;
  Into.Kind = IsReference ? TypeKind::Reference : TypeKind::Pointer;
  Into.Size = sizeof(void *);
  Into.HasPointers = true;
  Into.IsDescriptor = Into.IsFortran;
  Into.ReadPointee = [this, Die] { return typeOf(Die); };
}

void TypeReader::readArray(Dwarf_Die Die, Type &Into) {
  if (dwarf_hasattr(&Die, DW_AT_data_location))
    return readPointer(Die, Into);
  Into.Kind = TypeKind::Array;
  const Type *Element = typeOf(Die);
  const std::vector<Dwarf_Die> Ranges = childrenOf(Die);
  // C's inner dimensions become arrays of their own, so that paths have an
  // index for each.
  std::uint64_t Size = Element->Size;
  for (std::size_t Inner = Ranges.size(); Inner-- > 0;) {
    const auto Last = numberOf(Ranges[Inner], DW_AT_upper_bound);
    Size *= numberOf(Ranges[Inner], DW_AT_count).value_or(Last ? *Last + 1 : 0);
    if (Inner == 0 || Into.IsFortran)
      continue;
    Type &Row = Types.emplace_back();
    Row.Kind = TypeKind::Array;
    Row.Size = Size;
    Row.Element = Element;
    Row.HasPointers = Element->HasPointers;
    Element = &Row;
  }
  if (Into.IsFortran)
    Into.Bounds = constantBoundsOf(Ranges, Element->Size);
  Into.Size = Size;
  Into.Element = Element;
  Into.HasPointers = Element->HasPointers;
}

void TypeReader::readRecord(Dwarf_Die Die, Type &Into) {
  Into.Declared = isNvccWrapper(Into.Name) ? Place{} : placeOf(Die);
  const bool InStandardLibrary = Index.isInNamespaceStd(Die);
  if (tagOf(Die) == DW_TAG_union_type)
    Into.Kind = TypeKind::Union;
  else if (isClosure(Die))
    Into.Kind = TypeKind::Closure;
  else
    Into.Kind = InStandardLibrary && hasContainerName(Into.Name)
                    ? TypeKind::Container
                    : TypeKind::Record;
  for (const Dwarf_Die Member : childrenOf(Die)) {
    const auto Offset = offsetOf(Member, Into.Kind);
    if (!Offset || *Offset > Into.Size)
      continue;
    auto [Name, Of, Spelling] = declarationOf(Member);
    if (Into.Kind == TypeKind::Closure &&
        !nameNvccCapture(Into.Name, Name, Spelling))
      continue;
    if (Into.Kind == TypeKind::Closure && tagOf(Die) == DW_TAG_structure_type &&
        Name.starts_with("__"))
      Name.erase(0, 2);
    const bool IsVtable = Name.starts_with("_vptr");
    if (IsVtable || (InStandardLibrary && Name.starts_with('_')))
      Name.clear();
    Into.HasPointers |= Of->HasPointers;
    Into.IsPolymorphic |=
        IsVtable || (tagOf(Member) == DW_TAG_inheritance && Of->IsPolymorphic);
    Into.Fields.push_back({{std::move(Name), Of, std::move(Spelling)},
                           *Offset,
                           Of->Size,
                           IsVtable});
  }
  sizeOpaqueFields(Into);
}

} // namespace ompxray
