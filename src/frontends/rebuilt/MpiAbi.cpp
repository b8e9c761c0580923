#include "frontends/rebuilt/MpiAbi.h"

#include "support/NextSymbol.h"

#include <dlfcn.h>
#include <optional>

namespace ompxray::mpi {
namespace {

/// The program's own copy of a variable comes first, since MPI uses that too.
Address symbolOfMpi(const char *Name) {
  void *Global = dlsym(RTLD_DEFAULT, Name);
  return addressOf(Global ? Global : findNextSymbol(Name));
}

Abi::FromFortran converter(const char *Name) {
  return reinterpret_cast<Abi::FromFortran>(findNextSymbol(Name));
}

Abi openMpiAbi() {
  return {.HandleSize = 8,
          .StatusSize = 24,
          .Byte = symbolOfMpi("ompi_mpi_byte"),
          .DatatypeNull = symbolOfMpi("ompi_mpi_datatype_null"),
          .CommNull = symbolOfMpi("ompi_mpi_comm_null"),
          .InPlace = 1,
          .ProcNull = -2,
          .Root = -4,
          .Cart = 1,
          .Graph = 2,
          .DistGraph = 3,
          .OrderC = 0,
          .DistributeCyclic = 1,
          .DistributeNone = 2,
          .DistributeDefault = -1,
          .CombinerNamed = 0,
          .Combiners = {1, 2, 3, 5, 6, 8, 9, 18, 11, 12, 13, 17},
          .TypeF2c = converter("PMPI_Type_f2c"),
          .CommF2c = converter("PMPI_Comm_f2c"),
          .RequestF2c = converter("PMPI_Request_f2c")};
}

Abi mpichAbi() {
  return {.HandleSize = 4,
          .StatusSize = 20,
          .Byte = 0x4c00010d,
          .DatatypeNull = 0x0c000000,
          .CommNull = 0x04000000,
          .InPlace = ~Address{0},
          .ProcNull = -1,
          .Root = -3,
          .Cart = 2,
          .Graph = 1,
          .DistGraph = 3,
          .OrderC = 56,
          .DistributeCyclic = 122,
          .DistributeNone = 123,
          .DistributeDefault = -49767,
          .CombinerNamed = 1,
          .Combiners = {2, 3, 4, 6, 7, 9, 10, 19, 12, 13, 14, 18}};
}

Abi standardAbi() {
  return {
      .HandleSize = 8,
      .StatusSize = 32,
      .Byte = 0x247,
      .DatatypeNull = 0x200,
      .CommNull = 0x100,
      .InPlace = 1,
      .ProcNull = -3,
      .Root = -4,
      .Cart = 211,
      .Graph = 212,
      .DistGraph = 213,
      .OrderC = 12,
      .DistributeCyclic = 18,
      .DistributeNone = 16,
      .DistributeDefault = 19,
      .CombinerNamed = 101,
      .Combiners = {102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 116},
      .TypeF2c = converter("PMPI_Type_fromint"),
      .CommF2c = converter("PMPI_Comm_fromint"),
      .RequestF2c = converter("PMPI_Request_fromint")};
}

std::optional<Abi> findAbi() {
  NextSymbol<int(int *, int *)> AbiGetVersion("PMPI_Abi_get_version");
  if (int Major = 0, Minor = 0; AbiGetVersion.get() &&
                                AbiGetVersion.get()(&Major, &Minor) == 0 &&
                                Major > 0)
    return Major == 1 ? std::optional(standardAbi()) : std::nullopt;
  if (symbolOfMpi("ompi_mpi_byte"))
    return openMpiAbi();
  // MPICH's mpi.h defines MPI_DUP_FN as this, so all of its kin export it.
  if (symbolOfMpi("MPIR_Dup_fn"))
    return mpichAbi();
  return std::nullopt;
}

struct SentinelSymbol {
  Sentinel Kind;
  Address Variable;
  /// The variable is not the sentinel, but points to it once Fortran has
  /// started MPI.
  bool IsPointer = false;
};

} // namespace

const Abi *loadedAbi() {
  static const std::optional<Abi> Found = findAbi();
  return Found ? &*Found : nullptr;
}

bool isFortranSentinel(Address Given, Sentinel Kind) {
  using enum Sentinel;
  static const auto Symbols = std::to_array<SentinelSymbol>(
      {{Bottom, symbolOfMpi("mpi_fortran_bottom_")},
       {Bottom, symbolOfMpi("MPIR_F_MPI_BOTTOM"), true},
       {Bottom, symbolOfMpi("MPIR_F08_MPI_BOTTOM")},
       {InPlace, symbolOfMpi("mpi_fortran_in_place_")},
       {InPlace, symbolOfMpi("MPIR_F_MPI_IN_PLACE"), true},
       {InPlace, symbolOfMpi("MPIR_F08_MPI_IN_PLACE")},
       {StatusIgnore, symbolOfMpi("MPI_F_STATUS_IGNORE"), true},
       {StatusIgnore, symbolOfMpi("MPI_F_STATUSES_IGNORE"), true},
       {StatusIgnore, symbolOfMpi("MPIR_F08_MPI_STATUS_IGNORE_OBJ")},
       {StatusIgnore, symbolOfMpi("MPIR_F08_MPI_STATUSES_IGNORE_OBJ")}});
  return Given && std::ranges::any_of(Symbols, [=](const SentinelSymbol &Next) {
           return Next.Kind == Kind && Next.Variable &&
                  Given == (Next.IsPointer ? *pointerTo<Address>(Next.Variable)
                                           : Next.Variable);
         });
}

} // namespace ompxray::mpi
