// Reads the arguments of one call of MPI, as MpiRoles.h describes them.
#pragma once

#include "frontends/rebuilt/MpiAbi.h"

#include <string_view>
#include <vector>

namespace ompxray::mpi {

/// A buffer as the program passes it.
struct Buffer {
  /// 0 for MPI_BOTTOM.
  Address Begin = 0;
  /// The parts of a strided Fortran slice, all of one size. Counts and
  /// datatypes apply as if they lay side by side from Begin on.
  std::vector<AddressRange> Slice;
  bool IsInPlace = false;
};

struct Request {
  Handle Value = 0;
  /// Where the program keeps it; empty if it is passed by value.
  AddressRange Variable;
};

/// A request that the call has completed.
struct Completion {
  /// Among the call's requests.
  std::size_t Index;
  /// 0 if it is ignored.
  Address Status;
};

/// All but name(), roles(), bufferAt() and hasFailed() need loadedAbi().
class Call {
public:
  static constexpr std::size_t Absent = std::string_view::npos;

  Call(std::string_view Description, std::int64_t *Words,
       std::uint32_t Binding);

  std::string_view name() const { return Name; }
  std::string_view roles() const { return Roles; }
  /// The first argument from From on with one of these roles, or Absent.
  std::size_t find(std::string_view AnyOf, std::size_t From = 0) const {
    return Roles.find_first_of(AnyOf, From);
  }
  bool has(std::string_view AnyOf) const { return find(AnyOf) != Absent; }

  Buffer bufferAt(std::size_t Index) const;
  int rankAt(std::size_t Index) const;
  std::int64_t countAt(std::size_t Index) const;
  /// Of an array of counts or displacements, or a position.
  std::int64_t entryAt(std::size_t Index, std::size_t Entry = 0) const;
  /// Entry matters only to an array of datatypes.
  Handle datatypeAt(std::size_t Index, std::size_t Entry) const;
  Handle communicatorAt(std::size_t Index) const;
  /// What the argument with one of these roles holds now.
  std::vector<Request> requests(std::string_view AnyOf) const;

  /// 0 if the call has none, or the program ignores it.
  Address status() const;
  /// Has MPI fill Storage if the program ignores the status. Storage must last
  /// until the call returns.
  void demandStatus(std::vector<std::uint64_t> &Storage);

  // The next functions are for after the call.
  bool hasFailed() const;
  std::vector<Completion> completions() const;

private:
  bool isFortran() const;
  std::int64_t integerAt(std::size_t Index, bool IsWide) const;
  Handle handleAt(Address Variable, Abi::FromFortran Convert) const;
  unsigned handleSize() const;
  std::size_t requestCount() const;

  std::string_view Name, Roles;
  std::int64_t *Words;
  std::uint32_t Binding;
};

} // namespace ompxray::mpi
