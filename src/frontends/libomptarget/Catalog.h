// What is constant about the program's offload code: its kernels, globals,
// directives and names, each parsed once and copied out of the binary, which
// dlclose may take away.
#pragma once

#include "frontends/libomptarget/abi/Abi.h"
#include "frontends/libomptarget/abi/OffloadEntries.h"
#include "support/Guarded.h"
#include "support/Hash.h"
#include "symbols/DeviceImage.h"

#include "model/Launch.h"

#include <set>
#include <unordered_map>

namespace ompxray {

/// What a call of an entry point says about where it comes from.
struct CallSite {
  Operation Kind = Operation::ApiCall;
  Address ReturnAddress = 0;
  const abi::Ident *Location = nullptr;
  /// The host-side identity of the kernel.
  Address Kernel = 0;
  void **Names = nullptr;
  std::uint32_t ItemCount = 0;
  /// As in abi::KernelArgs.
  bool EndsInLaunchEnvironment = false;

  bool operator==(const CallSite &) const = default;
  std::size_t hash() const { return hashOf(ReturnAddress, Location, Kernel); }
};

struct ItemLabel {
  /// Null if it has none.
  const Variable *Name = nullptr;
  Origin From = Origin::Clause;
  /// As in RawMapItem.
  bool IsCompilersOwn = false, IsFortran = false;

  auto operator<=>(const ItemLabel &) const = default;
};

struct DirectiveInfo {
  Site Where;
  std::vector<ItemLabel> Items;

  auto operator<=>(const DirectiveInfo &) const = default;
};

struct Global {
  AddressRange Host;
  const Variable *Name;
  CallTarget Calls;
};

/// Not synchronized. What it returns by pointer or reference lives for good.
class Catalog {
public:
  /// Changes when a binary is unloaded, and call sites may mean something else.
  static inline std::atomic<unsigned> Generation = 1;

  void addBinary(const abi::BinaryDescriptor &Binary);
  void removeBinary(const abi::BinaryDescriptor &Binary);

  /// Null until the directive has been added.
  const DirectiveInfo *find(const CallSite &Call) const;
  /// What the compiler's own strings say.
  DirectiveInfo read(const CallSite &Call, const abi::MapArrays &Arrays);
  const DirectiveInfo &add(const CallSite &Call, DirectiveInfo New);
  const Variable *intern(Variable Name) {
    return &*Variables.insert(std::move(Name)).first;
  }
  /// Null for a null or nameless string.
  const Variable *variable(const void *ItemName);

  std::vector<Global> globals() const;
  bool requiresSharedMemory() const { return SharedMemory; }
  std::vector<DeviceImage> images() const;

private:
  struct Binary {
    std::vector<DeviceImage> Images;
    std::unordered_map<Address, std::string> Kernels;
    std::vector<Global> Globals;
  };

  Site siteOf(const CallSite &Call) const;
  std::vector<ItemLabel> labelsOf(const abi::MapArrays &Arrays,
                                  std::uint32_t Count);

  std::unordered_map<const abi::BinaryDescriptor *, Binary> Binaries;
  bool SharedMemory = false;
  std::set<DirectiveInfo> Directives;
  std::set<Variable> Variables;
  // Keyed by addresses in binaries, so dropped when one is unloaded.
  std::unordered_map<CallSite, const DirectiveInfo *, MemberHash>
      DirectiveCache;
  std::unordered_map<const void *, const Variable *> VariableCache;
};

} // namespace ompxray
