// Places in the user's program. Sites and variables are interned and never
// freed, so plain pointers to them stay valid.
#pragma once

#include "model/Vendor.h"
#include "source/ListItem.h"
#include "source/Place.h"
#include "support/Address.h"

#include <compare>
#include <string>
#include <vector>

namespace ompxray {

/// What a map clause or a capture names, as the compiler spelled it.
struct Variable {
  explicit Variable(std::string Spelled = {}, Place Declared = {})
      : Name(std::move(Spelled)), Declared(std::move(Declared)),
        Parts(partsOfItem(Name)) {}

  std::string Name;
  Place Declared;
  ListItem Parts;
  /// For the data of a Fortran component that is mapped with this variable:
  /// where in the variable its descriptor is.
  std::optional<std::uint64_t> DescriptorOffset;
  /// That component is a pointer, whose target OpenMP does not map with it.
  bool IsPointerComponent = false;
  /// The kernel uses only private copies of it.
  bool IsOnlyPrivate = false;
  /// The compiler has said that its data holds no pointer.
  bool HasOnlyNumbers = false;

  auto operator<=>(const Variable &) const = default;
};

enum class Operation : std::uint8_t { Launch, Enter, Exit, Update, ApiCall };

/// A directive, a call of an API, or a native kernel.
struct Site {
  Operation Kind = Operation::ApiCall;
  /// What the compiler recorded; symbols/SourcePlaces.h can add to it.
  Place Recorded;
  Address ReturnAddress = 0;
  /// The linker name of the kernel that is launched here.
  std::string Kernel;
  bool IsFortran = false;
  /// GCC has compiled it, and not clang or flang.
  bool IsOfGcc = false;
  /// Set for CUDA and HIP. Their calls reach us through the vendor's own code,
  /// so the place comes from a whole stack.
  Vendor Api = Vendor::None;
  /// The callers, for a finding that is worded after the call has returned. If
  /// it is empty, they are taken from the calling thread's stack.
  std::vector<Address> Stack;

  auto operator<=>(const Site &) const = default;
};

} // namespace ompxray
