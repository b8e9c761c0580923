#include "frontends/rebuilt/MpiDatatypes.h"

#include "frontends/rebuilt/MpiLibrary.h"
#include "runtime/State.h"

#include <cstring>
#include <span>

namespace ompxray::mpi {
namespace {

using CopyCallback = int(Handle, int, void *, void *, void *, int *);
using DeleteCallback = int(Handle, int, void *, void *);

constinit NextSymbol<int(Handle, std::int64_t *)> TypeSize("PMPI_Type_size_x");
constinit NextSymbol<int(Handle, std::int64_t *, std::int64_t *)>
    TypeGetExtent("PMPI_Type_get_extent"),
    TypeGetTrueExtent("PMPI_Type_get_true_extent");
constinit NextSymbol<int(Handle, int *, int *, int *, int *)>
    TypeGetEnvelope("PMPI_Type_get_envelope");
constinit NextSymbol<int(Handle, std::int64_t *, std::int64_t *, std::int64_t *,
                         std::int64_t *, int *)>
    TypeGetLargeEnvelope("PMPI_Type_get_envelope_c");
constinit NextSymbol<int(Handle, int, int, int, int *, std::int64_t *, void *)>
    TypeGetContents("PMPI_Type_get_contents");
constinit NextSymbol<int(Handle *)> TypeFree("PMPI_Type_free");
constinit NextSymbol<int(CopyCallback *, DeleteCallback *, int *, void *)>
    TypeCreateKeyval("PMPI_Type_create_keyval");
constinit NextSymbol<int(Handle, int, void *)>
    TypeSetAttr("PMPI_Type_set_attr");

struct Envelope {
  /// None also for a large-count constructor, whose arguments are laid out
  /// otherwise.
  Combiner Constructor = Combiner::None;
  int Integers = 0, Addresses = 0, Datatypes = 0;
  bool IsNamed = false, IsDerived = false;
};

std::optional<Envelope> envelopeOf(Handle Datatype) {
  // Where MPI has large counts, the older question is an error for their types.
  static const bool HasLargeTypes = TypeGetLargeEnvelope.get();
  Envelope Found;
  int Code = 0;
  std::array<std::int64_t, 4> Counts{};
  auto &[Integers, Addresses, LargeCounts, Datatypes] = Counts;
  if ((HasLargeTypes && !askMpi(TypeGetLargeEnvelope, Datatype, &Integers,
                                &Addresses, &LargeCounts, &Datatypes, &Code)) ||
      (!LargeCounts && !askMpi(TypeGetEnvelope, Datatype, &Found.Integers,
                               &Found.Addresses, &Found.Datatypes, &Code)))
    return std::nullopt;
  const auto &Codes = loadedAbi()->Combiners;
  const auto Constructor =
      static_cast<Combiner>(std::ranges::find(Codes, Code) - Codes.begin());
  Found.Constructor = LargeCounts ? Combiner::None : Constructor;
  Found.IsDerived = Constructor != Combiner::None;
  Found.IsNamed = Code == loadedAbi()->CombinerNamed;
  return Found;
}

/// Collects the runs of a derived datatype.
class TypeMap {
public:
  /// Adds Count elements in a row.
  void add(const Footprint &Element, std::int64_t Offset, std::int64_t Count) {
    const bool IsDense = Element.isDense();
    for (std::int64_t Index = 0;
         Index < (IsDense ? Count > 0 : Count) && !isTooLong(); ++Index)
      for (const auto &[Begin, Size] : Element.Runs)
        addRun({Offset + Index * Element.Extent + Begin,
                IsDense ? Size * Count : Size});
  }

  /// One dimension of an array, with the first index and the length of each
  /// block that is taken.
  struct Axis {
    std::int64_t Size;
    std::vector<std::pair<std::int64_t, std::int64_t>> Blocks;
  };
  /// The last axis varies fastest. Row counts through the axes before these.
  void addArray(const Footprint &Element, std::span<const Axis> Axes,
                std::int64_t Row = 0) {
    for (const auto &[First, Length] : Axes[0].Blocks) {
      const std::int64_t Start = Row * Axes[0].Size + First;
      if (Axes.size() == 1)
        add(Element, Start * Element.Extent, Length);
      else
        for (std::int64_t Index = 0; Index < Length && !isTooLong(); ++Index)
          addArray(Element, Axes.subspan(1), Start + Index);
    }
  }

  bool isTooLong() const { return Runs.size() > MaxRuns; }

  std::vector<AddressRange> Runs;

private:
  /// This many runs take 256 MiB.
  static constexpr std::size_t MaxRuns = 1 << 24;

  void addRun(AddressRange New) {
    if (!Runs.empty() && Runs.back().end() == New.Begin)
      Runs.back().Size += New.Size;
    else
      Runs.push_back(New);
  }
};

/// The integers are ndims, sizes, subsizes, starts and order.
std::vector<TypeMap::Axis> axesOfSubarray(std::span<const int> Integers) {
  const int Rank = Integers[0];
  std::vector<TypeMap::Axis> Axes;
  Axes.reserve(Rank);
  for (int At = 1; At <= Rank; ++At)
    Axes.push_back(
        {Integers[At], {{Integers[At + 2 * Rank], Integers[At + Rank]}}});
  return Axes;
}

/// The integers are size, rank, ndims, gsizes, distribs, dargs, psizes and
/// order. The grid of processes is in row-major order.
std::vector<TypeMap::Axis> axesOfDarray(std::span<const int> Integers) {
  const Abi &Constants = *loadedAbi();
  const int Rank = Integers[2];
  std::vector<TypeMap::Axis> Axes(Rank);
  for (int Process = Integers[1], Index = Rank; Index-- > 0;) {
    const auto Given = [&](int Array) -> std::int64_t {
      return Integers[3 + Array * Rank + Index];
    };
    const std::int64_t Size = Given(0), Processes = Given(3);
    const std::int64_t Block = Given(1) == Constants.DistributeNone ? Size
                               : Given(2) != Constants.DistributeDefault
                                   ? Given(2)
                               : Given(1) == Constants.DistributeCyclic
                                   ? 1
                                   : (Size + Processes - 1) / Processes;
    Axes[Index].Size = Size;
    for (std::int64_t First = Process % Processes * Block; First < Size;
         First += Processes * Block)
      Axes[Index].Blocks.emplace_back(First, std::min(Block, Size - First));
    Process /= Processes;
  }
  return Axes;
}

/// The arguments of a constructor, as MPI_Type_get_contents lists them.
struct Contents {
  std::vector<int> Integers;
  std::vector<std::int64_t> Addresses;
  std::vector<Footprint> Elements;
};

TypeMap typeMapOf(Combiner Constructor, const Contents &Arguments) {
  using enum Combiner;
  const auto &[Integers, Addresses, Elements] = Arguments;
  TypeMap Map;
  if (Constructor == Dup || Constructor == Resized ||
      Constructor == Contiguous) {
    Map.add(Elements[0], 0, Constructor == Contiguous ? Integers[0] : 1);
    return Map;
  }
  if (Constructor == Subarray || Constructor == Darray) {
    auto Axes = Constructor == Subarray ? axesOfSubarray(Integers)
                                        : axesOfDarray(Integers);
    if (Integers.back() != loadedAbi()->OrderC)
      std::ranges::reverse(Axes);
    if (!Axes.empty())
      Map.addArray(Elements[0], Axes);
    return Map;
  }
  const bool HasLengths = Constructor == Indexed || Constructor == Hindexed ||
                          Constructor == Struct;
  const std::int64_t Count = Integers[0];
  for (std::int64_t Index = 0; Index < Count && !Map.isTooLong(); ++Index) {
    const Footprint &Element = Elements[Constructor == Struct ? Index : 0];
    const std::int64_t Offset =
        Constructor == Vector    ? Index * Integers[2] * Element.Extent
        : Constructor == Hvector ? Index * Addresses[0]
        : Constructor == Indexed ? Integers[1 + Count + Index] * Element.Extent
        : Constructor == IndexedBlock ? Integers[2 + Index] * Element.Extent
                                      : Addresses[Index];
    Map.add(Element, Offset, Integers[1 + (HasLengths ? Index : 0)]);
  }
  return Map;
}

std::optional<Footprint> decode(Handle Datatype, const Envelope &Outside);

std::optional<Contents> contentsOf(Handle Datatype, const Envelope &Outside) {
  const std::size_t HandleSize = loadedAbi()->HandleSize;
  Contents Found{std::vector<int>(Outside.Integers),
                 std::vector<std::int64_t>(Outside.Addresses)};
  // Open MPI refuses a null array, even for no entries.
  Found.Integers.reserve(1);
  Found.Addresses.reserve(1);
  std::vector<Handle> Packed(Outside.Datatypes + 1);
  if (!askMpi(TypeGetContents, Datatype, Outside.Integers, Outside.Addresses,
              Outside.Datatypes, Found.Integers.data(), Found.Addresses.data(),
              Packed.data()))
    return std::nullopt;
  for (int Index = 0; Index < Outside.Datatypes; ++Index) {
    Handle Part = 0;
    std::memcpy(&Part, pointerTo(addressOf(Packed.data()) + Index * HandleSize),
                HandleSize);
    const auto Inside = envelopeOf(Part);
    if (auto Element = Inside ? decode(Part, *Inside) : std::nullopt)
      Found.Elements.push_back(std::move(*Element));
    if (Inside && Inside->IsDerived)
      askMpi(TypeFree, &Part);
  }
  if (std::ssize(Found.Elements) != Outside.Datatypes)
    return std::nullopt;
  return Found;
}

std::optional<Footprint> decode(Handle Datatype, const Envelope &Outside) {
  std::int64_t Size = 0, Lower = 0, Extent = 0, TrueLower = 0, TrueExtent = 0;
  if (!askMpi(TypeSize, Datatype, &Size) || Size < 0 ||
      !askMpi(TypeGetExtent, Datatype, &Lower, &Extent) ||
      !askMpi(TypeGetTrueExtent, Datatype, &TrueLower, &TrueExtent))
    return std::nullopt;
  if (Size == 0)
    return Footprint{.Extent = Extent};
  const AddressRange Hull{static_cast<Address>(TrueLower),
                          static_cast<std::uint64_t>(TrueExtent)};
  if (Outside.Constructor == Combiner::None) {
    if (Size == TrueExtent)
      return Footprint{{Hull}, Hull, Extent};
    if (!Outside.IsNamed)
      return std::nullopt;
    // Only the pairs for MPI_MINLOC have a gap, in front of their int.
    return Footprint{{{Hull.Begin, Size - sizeof(int)},
                      {Hull.end() - sizeof(int), sizeof(int)}},
                     Hull,
                     Extent};
  }
  const auto Arguments = contentsOf(Datatype, Outside);
  if (!Arguments)
    return std::nullopt;
  TypeMap Map = typeMapOf(Outside.Constructor, *Arguments);
  if (Map.isTooLong())
    return std::nullopt;
  return Footprint{std::move(Map.Runs), Hull, Extent};
}

using Footprints = std::map<Handle, std::shared_ptr<const Footprint>>;

/// Has MPI tell us when a datatype is freed, by whatever code, since its handle
/// may then come to mean another.
bool forgetWhenFreed(Handle Datatype) {
  CopyCallback *const CopyNothing = [](Handle, int, void *, void *, void *,
                                       int *IsCopied) { return *IsCopied = 0; };
  DeleteCallback *const Forget = [](Handle Dead, int, void *, void *) {
    runGuarded([Key = loadedAbi()->handleIn(Dead)] {
      lockTheOnly<Footprints>()->erase(Key);
    });
    return 0;
  };
  static int Keyval = 0;
  static const bool HasKeyval =
      askMpi(TypeCreateKeyval, CopyNothing, Forget, &Keyval, nullptr);
  return HasKeyval && askMpi(TypeSetAttr, Datatype, Keyval, nullptr);
}

} // namespace

std::shared_ptr<const Footprint> footprintOf(Handle Datatype) {
  if (!Datatype || Datatype == loadedAbi()->DatatypeNull)
    return nullptr;
  if (const auto Known = lockTheOnly<Footprints>(); Known->contains(Datatype))
    return Known->at(Datatype);
  const auto Outside = envelopeOf(Datatype);
  if (!Outside)
    return nullptr;
  auto Decoded = decode(Datatype, *Outside);
  auto New = Decoded ? std::make_shared<const Footprint>(std::move(*Decoded))
                     : nullptr;
  if (Outside->IsNamed || (Outside->IsDerived && forgetWhenFreed(Datatype)))
    lockTheOnly<Footprints>()->emplace(Datatype, New);
  return New;
}

} // namespace ompxray::mpi
