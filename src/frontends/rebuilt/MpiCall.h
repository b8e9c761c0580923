// Reads the arguments of one call of MPI, as MpiRoles.h describes them.
#pragma once

#include "frontends/rebuilt/MpiLibrary.h"

#include <span>
#include <string_view>

namespace ompxray::mpi {

/// The host memory that a call sends, or receives into.
struct Message {
  Address Buffer = 0;
  /// Null if the bytes are not known for certain.
  std::shared_ptr<const Footprint> Element;
  /// The first element and the number of elements of each part.
  std::vector<std::pair<std::int64_t, std::int64_t>> Parts;
  bool IsSent = false, IsReceived = false;

  /// Calls Visit(AddressRange, std::uint64_t ElementSize) for each run of
  /// bytes.
  void forEachRun(auto Visit) const {
    const auto &[Runs, Extent] = *Element;
    const bool IsDense =
        Runs.size() == 1 && static_cast<std::int64_t>(Runs[0].Size) == Extent;
    for (const auto &[First, Count] : Parts)
      for (std::int64_t Index = First;
           Index < First + (IsDense ? Count > 0 : Count); ++Index)
        for (const auto &[Begin, Size] : Runs)
          if (Size)
            Visit(AddressRange{Buffer + Index * Extent + Begin,
                               IsDense ? Size * Count : Size},
                  Size <= 16 ? Size : 4);
  }
};

class Call {
public:
  Call(const char *Roles, const std::int64_t *Words, std::uint32_t Binding)
      : Roles(Roles), Words(Words), Binding(Binding) {}

  bool has(char Role) const {
    return Roles.find(Role) != std::string_view::npos;
  }
  /// Only those in buffers that pass IsWatched. MPI is asked nothing about any
  /// other, whose count and datatype may be meaningless.
  std::vector<Message> messages(bool (*IsWatched)(Address)) const;
  /// The requests that the argument with one of these roles points to now. Each
  /// is the low half of its handle.
  std::vector<std::uint32_t> requests(std::string_view AnyOf) const;

private:
  std::int64_t integerAt(std::size_t Index) const;
  Address bufferAt(std::size_t Index) const;
  std::optional<Handle> communicator() const;
  bool reducesInPlace(std::size_t Index) const;
  void addExtent(Message &Into, std::size_t Index,
                 const std::optional<Group> &Ranks) const;

  std::string_view Roles;
  const std::int64_t *Words;
  std::uint32_t Binding;
};

} // namespace ompxray::mpi
