#include "symbols/KernelStubs.h"

#include "support/Demangle.h"

#include <algorithm>

namespace ompxray {
namespace {

/// nvcc puts the prefix before the mangled name, and clang inside it.
std::string kernelOf(Dwarf_Die Stub) {
  const std::string_view Name = nameOf(Stub);
  if (Name.starts_with(std::string(KernelStubPrefix) + "_Z"))
    return demangle(std::string(Name.substr(KernelStubPrefix.size())));
  const std::string_view Linker = stringOf(Stub, DW_AT_linkage_name);
  std::string Text = demangle(std::string(Linker.empty() ? Name : Linker));
  const std::size_t At = Text.find(KernelStubPrefix);
  return At == std::string::npos ? Text
                                 : Text.erase(At, KernelStubPrefix.size() + 1);
}

/// nvcc mangles a lambda differently on each side, but declares the stub's
/// parameter through a typedef with the device's mangling.
bool takesLambdaOf(Dwarf_Die Stub, const std::string &Kernel) {
  const std::string Short = shortFunctionName(Kernel);
  const std::string Qualified = Short.substr(0, Short.rfind('<'));
  const std::string Identifier = Qualified.substr(Qualified.rfind(':') + 1);
  if (nameOf(Stub).find(std::to_string(Identifier.size()) + Identifier) ==
      std::string_view::npos)
    return false;
  return std::ranges::any_of(childrenOf(Stub), [&](Dwarf_Die Parameter) {
    auto Of = referenceOf(Parameter, DW_AT_type);
    for (int Depth = 0; Of && nameOf(*Of).empty() && Depth < MaxDieDepth;
         ++Depth)
      Of = referenceOf(*Of, DW_AT_type);
    if (!Of || tagOf(Parameter) != DW_TAG_formal_parameter)
      return false;
    const std::string Type = demangle(std::string(nameOf(*Of)));
    return Type.find("{lambda") != std::string::npos &&
           Kernel.find(Type) != std::string::npos;
  });
}

} // namespace

std::optional<Dwarf_Die> findKernelStub(UnitIndex &Index, Dwarf_Die Unit,
                                        const Scopes &Around,
                                        const std::string &LinkerName) {
  // A launch with <<< >>> goes through the stub itself.
  for (const Dwarf_Die Scope : Around)
    if (isKernelStub(Scope))
      return referenceOf(Scope, DW_AT_abstract_origin).value_or(Scope);

  const std::string Kernel =
      demangle(LinkerName.substr(0, LinkerName.find('.')));
  return Index.stub(Unit, [&Kernel](Dwarf_Die Stub) {
    const std::string Its = kernelOf(Stub);
    // nvcc mangles the stub of an extern "C" kernel too.
    return Its == Kernel || Its.starts_with(Kernel + "(") ||
           takesLambdaOf(Stub, Kernel);
  });
}

} // namespace ompxray
