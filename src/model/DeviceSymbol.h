// A function or a variable of a device image, where it is loaded.
#pragma once

#include "model/Site.h"

namespace ompxray {

struct DeviceSymbol {
  bool IsCode = false;
  std::string LinkerName;
  AddressRange Range;
  std::string Image;
  /// Of the instruction that was asked about.
  Place Where;
  /// Where the function starts; inlined code comes from other files.
  std::string FunctionFile;
};

/// Locating a kernel or a variable can make the driver load it, which only an
/// explicit question is worth.
enum class SymbolSearch : std::uint8_t { CallableCode, Everything };

} // namespace ompxray
