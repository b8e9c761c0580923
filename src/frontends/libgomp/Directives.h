// What is constant about a directive that GCC has compiled. libgomp is told no
// names and no places, so those come from the plugin or from debug information.
#pragma once

#include "frontends/libgomp/Abi.h"
#include "frontends/libgomp/Libgomp.h"
#include "model/Site.h"

#include <span>

namespace ompxray::gomp {

struct ItemDescription {
  /// Null if it has none.
  const Variable *Name = nullptr;
  /// Letters of gcc::ItemTrait.
  std::string Traits;
  std::uint64_t Bias = 0;
  /// The item whose value is the bias, or -1.
  int BiasItem = -1;

  bool has(char Trait) const { return Traits.find(Trait) != std::string::npos; }
};

struct Directive {
  Site Where;
  /// Unless it was rebuilt, they say only what addresses can show.
  std::vector<ItemDescription> Items;
  bool IsRebuilt = false;
  /// One thread runs all of the kernel.
  bool IsSerial = false;
};

/// The text of device/GccHooks.h, for the next call of this thread.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local const char
    *AnnouncedDirective = nullptr;

/// A scalar that the next launch of a thread assigns. The thread has a vector
/// of these.
struct AssignedScalar {
  AddressRange Host;
  const char *Name;
  unsigned Line;
  /// As PrivateWrite::Operator.
  const char *Operator;
};

/// Text may be null. Kernel is the function that a launch runs. The result
/// lives for good.
const Directive &directiveAt(Address Caller, Operation Kind, const char *Text,
                             Address Kernel, const MapArrays &Arrays,
                             int DeviceNumber,
                             std::span<const AssignedScalar> Scalars);

/// The same place as a data region's start, for the call that ends it.
const Site &endOf(const Directive &Region, Address Caller);

const Variable *variableNamed(std::string Name);

} // namespace ompxray::gomp
