// The parts of a fix that C and Fortran spell differently.
#pragma once

#include "model/Site.h"

namespace ompxray {

class Syntax {
public:
  /// That of the language of Where, which may be null.
  explicit Syntax(const Site *Where) : IsFortran(Where && Where->IsFortran) {}

  /// Text is such as "target update".
  std::string directive(const std::string &Text) const {
    return IsFortran ? "!$omp " + Text : Text;
  }

  /// An expression for the device address of mapped data.
  std::string mappedPointer(const std::string &Name) const {
    return "omp_get_mapped_ptr(" + (IsFortran ? "c_loc(" + Name + ")" : Name) +
           ", omp_get_default_device())";
  }

  const bool IsFortran;
};

} // namespace ompxray
