// One map item of a construct, or one component that a mapper pushed.
#pragma once

#include "frontends/libomptarget/abi/Abi.h"
#include "model/Launch.h"

namespace ompxray {

struct RawMapItem {
  Address Base = 0;
  AddressRange Section;
  std::uint64_t Type = 0;
  const Variable *Name = nullptr;
  bool HasMapper = false;
  /// As Argument::Ordinal.
  int Ordinal = 0;
  /// Of the mapping that it would make.
  Origin From = Origin::Clause;
  /// The compiler passes it for its own use, so it is none of the program's
  /// pointers.
  bool IsCompilersOwn = false;
  bool IsFortran = false;

  bool hasAny(std::uint64_t Bits) const { return (Type & Bits) != 0; }

  /// Whether the runtime looks it up in the table, and may add it.
  bool usesTable() const {
    return !hasAny(abi::Literal | abi::Private | abi::Attach);
  }

  bool isCapture() const {
    constexpr auto Bits = abi::PointerAndObject | abi::Literal | abi::Implicit;
    return (Type & Bits) == Bits;
  }

  /// The index of the item that it is a member of, or Argument::None.
  int parent() const { return static_cast<int>(Type >> 48) - 1; }

  /// The pointer that the section is written against.
  Address sectionBase() const {
    return hasAny(abi::PointerAndObject) ? *pointerTo<Address>(Base) : Base;
  }
};

} // namespace ompxray
