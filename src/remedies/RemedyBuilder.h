// Turns what a finding refers to into the plain data of a remedy.
#pragma once

#include "findings/CheckContext.h"
#include "findings/Remedy.h"

namespace ompxray {

/// Each place that the builder gives out has its source file and its unit
/// listed in the remedy.
class RemedyBuilder {
public:
  explicit RemedyBuilder(CheckContext &Ctx) : Ctx(Ctx) {}

  /// Empty for null, and for a routine.
  Place directive(const Site *Where);
  /// Frames are those of code in the binary of Launch.
  std::vector<Place> frames(std::vector<Place> Frames, const Site &Launch);
  remedy::HeapArray array(Address Pointer);
  remedy::Mapping mapping(const Allocation &Data);
  remedy::Launch launch(const Launch &L);
  remedy::CopyOfMapping copyOf(const Allocation &Data, const Site *At,
                               const CopyState &State);

  /// Both functions set Remedy::Stack.
  void setStack(const Site &Where);
  void setHostStack(Address Code);
  /// Sets Remedy::Residents. L may be null.
  void setResidents(int DeviceNumber, const Launch *L);

  Remedy finish(remedy::Change Needed) &&;

  CheckContext &Ctx;

private:
  /// Code is a return address in the binary that has Places.
  void list(std::span<const Place> Places, Address Code);
  void listUnitAt(Address Code);
  std::vector<Place> stackOf(const Site &Where);
  /// Empty unless the allocation has the callers of its directive.
  std::vector<Place> creatorsOf(const Allocation &Data);

  Remedy Result;
};

} // namespace ompxray
