// The executable and the shared libraries that are loaded now.
#pragma once

#include "support/Address.h"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ompxray {

/// A loaded segment of an ELF object.
struct LoadedSegment {
  /// Valid until the object is unloaded.
  const char *Path;
  /// What the loader added to the addresses in the file.
  Address Bias;
  AddressRange Range;
  bool Executable;
};

std::optional<LoadedSegment> findLoadedSegment(Address Inside);

/// Whether the code is the C library's or the OpenMP runtime's.
bool isInSystemLibrary(Address Code);

/// The paths of all shared libraries, in load order.
std::vector<std::string> loadedLibraries();

/// The executable segment of the library that was last loaded from a file with
/// these contents, whatever its name.
std::optional<LoadedSegment>
codeOfNewestCopyOf(std::span<const std::byte> File);

/// Whether a library is loaded whose file name starts with Prefix.
bool isLibraryLoaded(std::string_view Prefix);

/// The path of the object that holds ompxray itself.
std::string ownObjectPath();

/// The absolute path of a file that is installed with that object.
std::string fileBesideLibrary(const char *RelativePath);

} // namespace ompxray
