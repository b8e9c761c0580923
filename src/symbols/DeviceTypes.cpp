#include "symbols/DeviceTypes.h"

namespace ompxray {

bool DeviceTypes::arePresentIn(std::span<const std::byte> Image) {
  return ElfImage(Image).hasSection(".debug_info");
}

DeviceTypes::DeviceTypes(std::span<const std::byte> Image)
    : Copy(Image.begin(), Image.end()) {}

void DeviceTypes::listFunctions(Dwarf_Die Scope, int Depth) {
  for (Dwarf_Die Child : childrenOf(Scope)) {
    if (tagOf(Child) == DW_TAG_namespace && Depth < MaxDieDepth)
      listFunctions(Child, Depth + 1);
    if (tagOf(Child) != DW_TAG_subprogram ||
        dwarf_hasattr(&Child, DW_AT_declaration))
      continue;
    for (const unsigned Attribute :
         {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name})
      if (const auto Name = stringOf(Child, Attribute); !Name.empty()) {
        Functions.try_emplace(Name, Child);
        break;
      }
  }
}

std::vector<Declaration> DeviceTypes::parametersOf(std::string_view Kernel) {
  if (!Types) {
    Types.emplace(Index.emplace(File.debugInfo()));
    Dwarf_Die Root;
    for (Dwarf_CU *Unit = nullptr;
         dwarf_get_units(File.debugInfo(), Unit, &Unit, nullptr, nullptr, &Root,
                         nullptr) == 0;)
      listFunctions(Root, 0);
  }
  const auto Found = Functions.find(Kernel);
  return Found == Functions.end() ? std::vector<Declaration>()
                                  : Types->parametersOf(Found->second);
}

} // namespace ompxray
