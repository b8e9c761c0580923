#include "symbols/TypeSpelling.h"

#include <fmt/ranges.h>

namespace ompxray {
namespace {

std::string dimensionsOf(Dwarf_Die Array) {
  std::vector<std::string> Extents;
  for (const Dwarf_Die Range : childrenOf(Array)) {
    const auto Count = numberOf(Range, DW_AT_count);
    Extents.push_back(Count              ? std::to_string(*Count)
                      : isFortran(Array) ? ":"
                                         : "");
  }
  return isFortran(Array) ? fmt::format("({})", fmt::join(Extents, ","))
                          : fmt::format("[{}]", fmt::join(Extents, "]["));
}

std::string spell(Dwarf_Die Typed, int Depth) {
  const auto Die = referenceOf(Typed, DW_AT_type);
  if (!Die || Depth > MaxDieDepth)
    return "void";
  const auto Inner = [&] { return spell(*Die, Depth + 1); };
  const auto Suffixed = [&](const char *Suffix) {
    const std::string Text = Inner();
    return Text + (Text.ends_with('*') ? "" : " ") + Suffix;
  };
  switch (tagOf(*Die)) {
  case DW_TAG_pointer_type:
    return isFortran(*Die) ? Inner() + ", pointer" : Suffixed("*");
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    return Suffixed("&");
  case DW_TAG_const_type: {
    const std::string Text = Inner();
    return Text.ends_with('*') ? Text : "const " + Text;
  }
  case DW_TAG_typedef:
    // Inside a template, these say nothing about what the type is.
    return nameOf(*Die).ends_with("type") || nameOf(*Die) == "pointer"
               ? Inner()
               : std::string(nameOf(*Die));
  case DW_TAG_volatile_type:
  case DW_TAG_restrict_type:
  case DW_TAG_atomic_type:
    return Inner();
  case DW_TAG_array_type:
    return Inner() + dimensionsOf(*Die);
  case DW_TAG_subroutine_type:
    return "function";
  default: {
    const std::string_view Name =
        nameOf(referenceOf(*Die, DW_AT_signature).value_or(*Die));
    if (!Name.empty())
      return std::string(Name);
    return tagOf(*Die) == DW_TAG_class_type ? "lambda" : "unnamed type";
  }
  }
}

} // namespace

std::string spellTypeOf(Dwarf_Die Typed) { return spell(Typed, 0); }

} // namespace ompxray
