#include "frontends/rebuilt/MpiLibrary.h"

#include "support/Guarded.h"
#include "support/NextSymbol.h"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <map>

namespace ompxray::mpi {
namespace {

// The profiling names keep our questions out of other tools' counts.
constinit NextSymbol<Handle(std::int32_t)> TypeF2c("PMPI_Type_f2c"),
    CommF2c("PMPI_Comm_f2c");
constinit NextSymbol<int(Handle, int *)> CommRank("PMPI_Comm_rank"),
    CommSize("PMPI_Comm_size"), CommTestInter("PMPI_Comm_test_inter"),
    TypeSize("PMPI_Type_size");
constinit NextSymbol<int(Handle, std::int64_t *, std::int64_t *)>
    TypeGetExtent("PMPI_Type_get_extent"),
    TypeGetTrueExtent("PMPI_Type_get_true_extent");
constinit NextSymbol<int(const void *, int, int *, Address, int, Handle,
                         Handle)>
    Unpack("PMPI_Unpack");

template <class Function, class... Parameters>
bool askMpi(NextSymbol<Function> &Question, Parameters... Values) {
  return Question.get() && Question.get()(Values...) == 0;
}

using Footprints = std::map<Handle, std::shared_ptr<const Footprint>>;

/// How a type was made is told in each implementation's own constants. So we
/// have MPI unpack ones over zeros, and see where they land.
std::optional<std::vector<AddressRange>>
probe(Handle Datatype, Handle Communicator, int Size, AddressRange Hull) {
  constexpr std::uint64_t MaxHull = std::uint64_t{1} << 30;
  const std::unique_ptr<char, decltype(&std::free)> Zeros(
      Hull.Size <= MaxHull ? static_cast<char *>(std::calloc(Hull.Size, 1))
                           : nullptr,
      std::free);
  const std::vector<char> Ones(Zeros ? Size : 0, -1);
  int Position = 0;
  if (!Zeros ||
      !askMpi(Unpack, Ones.data(), Size, &Position,
              addressOf(Zeros.get()) - Hull.Begin, 1, Datatype, Communicator))
    return std::nullopt;
  std::vector<AddressRange> Runs;
  const char *const First = Zeros.get(), *const End = First + Hull.Size;
  for (const char *At = std::find(First, End, -1); At != End;
       At = std::find(At, End, -1)) {
    const char *Stop = std::find(At, End, 0);
    Runs.push_back(
        {Hull.Begin + (At - First), static_cast<std::uint64_t>(Stop - At)});
    At = Stop;
  }
  return Runs;
}

} // namespace

// Where these are only macros, the two bindings have the same handles.
Handle datatypeFromFortran(std::int32_t Given) {
  return TypeF2c.get() ? TypeF2c.get()(Given) : Given;
}
Handle communicatorFromFortran(std::int32_t Given) {
  return CommF2c.get() ? CommF2c.get()(Given) : Given;
}

// The standard has no way to ask, so this knows Open MPI's and MPICH's
// families.
bool isFortranInPlace(Address Buffer) {
  static const auto *Mpich =
      static_cast<const Address *>(dlsym(RTLD_DEFAULT, "MPIR_F_MPI_IN_PLACE"));
  static const Address OpenMpi =
      addressOf(dlsym(RTLD_DEFAULT, "mpi_fortran_in_place_"));
  return Buffer == OpenMpi || (Mpich && Buffer == *Mpich);
}

std::optional<Group> groupOf(Handle Communicator) {
  Group Found;
  int IsInter = 0;
  if (!askMpi(CommTestInter, Communicator, &IsInter) || IsInter ||
      !askMpi(CommRank, Communicator, &Found.Rank) ||
      !askMpi(CommSize, Communicator, &Found.Size))
    return std::nullopt;
  return Found;
}

std::shared_ptr<const Footprint>
footprintOf(Handle Datatype, std::optional<Handle> Communicator) {
  int Size = 0;
  std::int64_t Lower = 0, Extent = 0, TrueLower = 0, TrueExtent = 0;
  if (!askMpi(TypeSize, Datatype, &Size) || Size < 0 ||
      !askMpi(TypeGetExtent, Datatype, &Lower, &Extent) ||
      !askMpi(TypeGetTrueExtent, Datatype, &TrueLower, &TrueExtent))
    return nullptr;
  const AddressRange Hull{static_cast<Address>(TrueLower),
                          static_cast<std::uint64_t>(TrueExtent)};
  if (Size == TrueExtent)
    return std::make_shared<Footprint>(Footprint{{Hull}, Extent});
  if (const auto Known = lockTheOnly<Footprints>(); Known->contains(Datatype))
    return Known->at(Datatype);
  auto Runs =
      Communicator ? probe(Datatype, *Communicator, Size, Hull) : std::nullopt;
  if (!Runs)
    return nullptr;
  const auto New =
      std::make_shared<const Footprint>(Footprint{std::move(*Runs), Extent});
  lockTheOnly<Footprints>()->emplace(Datatype, New);
  return New;
}

void forgetFootprints() { lockTheOnly<Footprints>()->clear(); }

} // namespace ompxray::mpi
