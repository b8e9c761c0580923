// The directives, clauses and routines that advice names. They are OpenMP's, as
// the language of a site spells them. OpenAcc.def has the other model's.
#pragma once

#include "model/Site.h"
#include "source/Suffixes.h"
#include "support/Demangle.h"

namespace ompxray {

class Vocabulary {
public:
  /// Where may be null, for C.
  explicit Vocabulary(const Site *Where)
      : IsFortran(Where && Where->IsFortran) {}
  explicit Vocabulary(const Place &Where)
      : IsFortran(isFortranFile(Where.File)) {}

  /// A variable as a clause names it.
  std::string listItem(const std::string &Name) const {
    return IsFortran ? withoutModule(Name) : Name;
  }

  std::string dataRegion() const { return directive("target data"); }
  std::string enterData() const { return directive("target enter data"); }
  std::string exitData() const { return directive("target exit data"); }
  std::string update() const { return directive("target update"); }
  std::string wait() const { return directive("taskwait"); }

  /// The clause that gives host code a device address.
  const char *useDevice() const {
    return IsFortran ? "use_device_addr" : "use_device_ptr";
  }

  /// An expression for the device address of mapped data.
  std::string mappedPointer(const std::string &Name) const {
    return "omp_get_mapped_ptr(" + (IsFortran ? "c_loc(" + Name + ")" : Name) +
           ", omp_get_default_device())";
  }

  /// Operator is a reduction identifier of C.
  std::string reduction(std::string Operator, const std::string &Name) const {
    if (IsFortran)
      Operator = Operator == "&"   ? "iand"
                 : Operator == "|" ? "ior"
                 : Operator == "^" ? "ieor"
                                   : Operator;
    return "reduction(" + Operator + ": " + Name + ")";
  }

  const bool IsFortran;

private:
  std::string directive(const std::string &Text) const {
    return IsFortran ? "!$omp " + Text : Text;
  }
};

/// "map(tofrom: a[0:n])", for a clause that copies in those directions.
inline std::string mapClause(bool To, bool From, const std::string &Item) {
  const char *Type = To && From ? "tofrom"
                     : To       ? "to"
                     : From     ? "from"
                                : "alloc";
  return std::string("map(") + Type + ": " + Item + ")";
}

/// The clause that ends a mapping whatever its reference count is.
inline std::string deleteClause(const std::string &Item) {
  return "map(delete: " + Item + ")";
}

} // namespace ompxray
