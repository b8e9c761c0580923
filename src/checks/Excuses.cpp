#include "checks/Excuses.h"

#include <fmt/format.h>

namespace ompxray {

std::string excuseOf(CheckContext &Ctx, Describer &Words,
                     const BadPointer &Pointer) {
  switch (Pointer.Reason) {
  case Downgrade::None:
    break;
  case Downgrade::WorksOnLlvm:
    return "Runtimes with the rules before OpenMP 5.2, such as IBM XL's, pass "
           "null instead.";
  case Downgrade::WorksOnThisGpu:
    return "This GPU can read host memory, but most cannot.";
  case Downgrade::NotUsed:
    return "No kernel uses the pointer here.";
  case Downgrade::NotAccessed:
    return "The kernel has run with every access checked, and none used it.";
  case Downgrade::DidNotFault:
    return "The kernel has not faulted, so it is unused, or from a kernel's "
           "malloc.";
  case Downgrade::ComputedEmpty:
    return "The length came out as 0, so no element should be used.";
  case Downgrade::MappedEmpty: {
    const Site *Where =
        Ctx.Tables.lock()->findEmptySection(Pointer.Facts.Value);
    return fmt::format("It was mapped with a length of 0 {}, so no element "
                       "should be used.",
                       Words.at("mapped", Where));
  }
  case Downgrade::EmptyLoop:
    return "The kernel's loop has no iterations this time.";
  case Downgrade::EndPointer:
    return "An end pointer is not translated along with its array.";
  case Downgrade::MayBeVendorMemory:
    return "It may be memory from this device's own API, which ompxray cannot "
           "see.";
  case Downgrade::KernelsOwn:
    return "A kernel has allocated it.";
  case Downgrade::MayBeKernelsOwn:
    return "It may be from a kernel's own malloc, which ompxray cannot see on "
           "a GPU.";
  case Downgrade::MayBeShifted:
    return "It lies just below device memory whose address the program has, so "
           "it may be that address less a first index.";
  case Downgrade::EmptyObject:
    return "Its object has no bytes, so no element should be used.";
  case Downgrade::UnnamedReference:
    return "The kernel does not name this reference, so it probably serves the "
           "host.";
  case Downgrade::SetByKernel:
    return "The kernel has replaced it with a valid pointer.";
  case Downgrade::MayHavePeerAccess:
    return "It works if peer access is enabled.";
  case Downgrade::BesideDevicePointers:
    return "Its neighbours are valid on the device, so it is probably meant "
           "for the host only.";
  case Downgrade::BesideInlineData:
    return "Its struct has a lot of data of its own, which may be all that the "
           "kernel wants.";
  case Downgrade::HostMirror:
    return "A neighbour has the device address of the same data, so it is "
           "probably a host mirror.";
  case Downgrade::Bookkeeping:
    return "Kernels seldom use such a pointer.";
  case Downgrade::InUnion:
    return "It is in a union, which may hold something else now.";
  case Downgrade::MayBeAssigned:
    return "This kernel may be the one that sets it.";
  case Downgrade::MayBeLinkedLater:
    return "The nodes may be mapped one by one. It becomes a warning if the "
           "next one is not.";
  case Downgrade::MayBeUnset:
    return "It may never have been set.";
  case Downgrade::Guess:
    return "It may be an integer, a leftover, or meant for the host only.";
  }
  return {};
}

} // namespace ompxray
