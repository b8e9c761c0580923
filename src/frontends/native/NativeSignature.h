// Turns the raw arguments of a CUDA or HIP kernel into a launch's.
#pragma once

#include "findings/Skip.h"
#include "model/Launch.h"
#include "model/ParameterLayout.h"
#include "symbols/Symbols.h"

namespace ompxray {

/// What CUDA or HIP says about a kernel.
struct NativeKernel {
  Vendor Api = Vendor::None;
  std::string LinkerName;
  std::optional<ParameterLayout> Layout;
  /// For the summary, if Layout is missing.
  Skip WhyNoLayout;
  /// A lasting copy of its device image, if that has debug information.
  std::span<const std::byte> TypedImage;
};

/// What the arguments have in common in every launch of one kernel.
class NativeSignature {
public:
  /// Call it while the thread launches the kernel: the stack leads to its
  /// types.
  NativeSignature(Symbols &Program, NativeKernel Kernel);
  NativeSignature(const NativeSignature &) = delete;

  /// False when not even the number of parameters is known.
  bool isKnown() const { return Layout.has_value(); }
  bool hasUntypedObjects() const { return Untyped; }
  bool lacksNames() const { return Nameless; }

  /// Sets L's site and arguments; false if Raw does not fit the kernel.
  /// The signature and Raw's memory must outlive that use of L.
  bool decode(NativeArguments Raw, Launch &L) const;

private:
  bool adoptTypes(Symbols &Program, std::vector<Declaration> Candidates);

  Site Where;
  std::optional<ParameterLayout> Layout;
  bool HasOffsets;
  std::vector<Declaration> Parameters;
  /// The parameters that can hold a pointer, without their values.
  std::vector<Argument> Blanks;
  bool Untyped = false;
  bool Nameless = false;
};

} // namespace ompxray
