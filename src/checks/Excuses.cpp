#include "checks/Excuses.h"

#include <fmt/format.h>

namespace ompxray {

std::string excuseOf(Evidence &Known, Narrator &Words, const Suspect &Pointer) {
  switch (Pointer.Because) {
  case Excuse::None:
    break;
  case Excuse::WorksOnLlvm:
    return "Runtimes with the rules before OpenMP 5.2, such as IBM XL's, pass "
           "null instead.";
  case Excuse::WorksOnThisGpu:
    return "This GPU can read host memory, but most cannot.";
  case Excuse::NotUsed:
    return "No kernel uses the pointer here.";
  case Excuse::NotAccessed:
    return "The kernel has run with every access checked, and none used it.";
  case Excuse::DidNotFault:
    return "The kernel has not faulted, so it is unused, or from a kernel's "
           "malloc.";
  case Excuse::ComputedEmpty:
    return "The length came out as 0, so no element should be used.";
  case Excuse::MappedEmpty: {
    const Site *Where =
        Known.Tables.lock()->findEmptySection(Pointer.Facts.Value);
    return fmt::format("It was mapped with a length of 0 {}, so no element "
                       "should be used.",
                       Words.at("mapped", Where));
  }
  case Excuse::EmptyLoop:
    return "The kernel's loop has no iterations this time.";
  case Excuse::EndPointer:
    return "An end pointer is not translated along with its array.";
  case Excuse::MayBeVendorMemory:
    return "It may be memory from this device's own API, which ompxray cannot "
           "see.";
  case Excuse::KernelsOwn:
    return "A kernel has allocated it.";
  case Excuse::MayBeKernelsOwn:
    return "It may be from a kernel's own malloc, which ompxray cannot see on "
           "a GPU.";
  case Excuse::MayBeShifted:
    return "It lies just below device memory whose address the program has, so "
           "it may be that address less a first index.";
  case Excuse::EmptyObject:
    return "Its object has no bytes, so no element should be used.";
  case Excuse::UnnamedReference:
    return "The kernel does not name this reference, so it probably serves the "
           "host.";
  case Excuse::SetByKernel:
    return "The kernel has replaced it with a valid pointer.";
  case Excuse::MayHavePeerAccess:
    return "It works if peer access is enabled.";
  case Excuse::BesideDevicePointers:
    return "Its neighbours are valid on the device, so it is probably meant "
           "for the host only.";
  case Excuse::BesideInlineData:
    return "Its struct has a lot of data of its own, which may be all that the "
           "kernel wants.";
  case Excuse::HostMirror:
    return "A neighbour has the device address of the same data, so it is "
           "probably a host mirror.";
  case Excuse::Bookkeeping:
    return "Kernels seldom use such a pointer.";
  case Excuse::InUnion:
    return "It is in a union, which may hold something else now.";
  case Excuse::MayBeAssigned:
    return "This kernel may be the one that sets it.";
  case Excuse::MayBeLinkedLater:
    return "The nodes may be mapped one by one. It becomes a warning if the "
           "next one is not.";
  case Excuse::MayBeUnset:
    return "It may never have been set.";
  case Excuse::Guess:
    return "It may be an integer, a leftover, or meant for the host only.";
  }
  return {};
}

} // namespace ompxray
