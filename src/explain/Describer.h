// Puts places, devices, mappings and addresses into words.
#pragma once

#include "explain/Diagnostic.h"
#include "findings/CallChains.h"

namespace ompxray {

/// Each site that it mentions also becomes a related place.
class Describer {
public:
  explicit Describer(CheckContext &Ctx) : Ctx(Ctx) {}

  /// "at hydro.cpp:71". Role must be a string literal.
  std::string at(const char *Role, const Site *Where);
  std::string at(const char *Role, Place Where);

  /// "device 0 (NVIDIA H100)"
  std::string device(int Number);

  /// "storage[0:n] (512 bytes), mapped at hydro.cpp:71"
  std::string allocation(const Allocation &Alloc);
  /// Its name, down to the Fortran component that it holds; may be empty.
  std::string itemOf(const Allocation &Mapping);

  /// Whether it was made in a header, or by code that does so for several
  /// callers. Its own name and place then say little.
  bool isFromAllocator(const Allocation &Alloc);
  /// The program's own call of that allocator; empty if there is none.
  Place requesterOf(const Allocation &Alloc);

  /// Whether Directive stands in the function of Where, so that the same names
  /// hold at both.
  bool sharesFunction(const Site &Directive, const Place &Where);

  /// What the address is, to follow "It is": "host heap memory".
  std::string address(const PointerFacts &Facts);

  /// For a host address that is not mapped: a sentence on the mapping that used
  /// to cover it, or else on the nearest one. Unless Always is set, that must
  /// be a part of the same object. It may be empty.
  std::string neighbourhood(const PointerFacts &Facts, bool Always = false);
  /// "  called from main at hydro.cpp:26"
  std::string callerLine(const Place &Call);

  /// "it was freed at main.c:9", for a mapping whose host data is gone.
  std::string death(const Allocation &Dangling);

  /// What has happened to a mapping since it was made, oldest first.
  std::vector<std::string> history(const Allocation &Alloc);

  /// All that is known about the address, in whole sentences.
  std::string description(const PointerFacts &Facts);

  CheckContext &Ctx;
  std::vector<RelatedPlace> Related;

private:
  std::string onBehalfOf(const Allocation &Alloc);
  std::string hostSymbol(Address Value, std::string_view Noun,
                         std::string_view Unnamed);
  std::string nativeMemory(const NativeAllocation &Block,
                           const std::string &Position);
  std::string deviceMemory(const PointerFacts &Facts);
};

} // namespace ompxray
