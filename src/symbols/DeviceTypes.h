// The parameters of a GPU image's kernels, from its debug information.
#pragma once

#include "symbols/ElfImage.h"
#include "symbols/TypeReader.h"

namespace ompxray {

/// Not synchronized. The types last as long as this.
class DeviceTypes {
public:
  static bool arePresentIn(std::span<const std::byte> Image);

  explicit DeviceTypes(std::span<const std::byte> Image);
  DeviceTypes(const DeviceTypes &) = delete;

  /// Our copy of it.
  std::span<const std::byte> image() const { return Copy; }

  /// Empty if the image does not describe the kernel.
  std::vector<Declaration> parametersOf(std::string_view Kernel);

private:
  void listFunctions(Dwarf_Die Scope, int Depth);

  std::vector<std::byte> Copy;
  ElfImage File{Copy};
  std::optional<UnitIndex> Index;
  std::optional<TypeReader> Types;
  std::unordered_map<std::string_view, Dwarf_Die> Functions;
};

} // namespace ompxray
