#include "frontends/rebuilt/MpiCall.h"

#include "Descriptor.h"
#include "MpiRoles.h"

#include <cstring>

namespace ompxray::mpi {

Call::Call(std::string_view Description, std::int64_t *Words,
           std::uint32_t Binding)
    : Name(Description.substr(0, Description.find(':'))),
      Roles(Description.substr(std::min(Name.size() + 1, Description.size()))),
      Words(Words), Binding(Binding) {}

bool Call::isFortran() const { return Binding & ByReference; }

std::int64_t Call::integerAt(std::size_t Index, bool IsWide) const {
  if (!isFortran())
    return Words[Index];
  return IsWide ? *pointerTo<std::int64_t>(Words[Index])
                : *pointerTo<std::int32_t>(Words[Index]);
}

int Call::rankAt(std::size_t Index) const { return integerAt(Index, false); }

std::int64_t Call::countAt(std::size_t Index) const {
  return integerAt(Index, Binding & HasLargeCounts);
}

std::int64_t Call::entryAt(std::size_t Index, std::size_t Entry) const {
  // MPI refuses a null array, unless it has no entries.
  if (!Words[Index])
    return 0;
  return Binding & HasLargeCounts || Roles[Index] == 'D' || Roles[Index] == 'a'
             ? pointerTo<std::int64_t>(Words[Index])[Entry]
             : pointerTo<std::int32_t>(Words[Index])[Entry];
}

Buffer Call::bufferAt(std::size_t Index) const {
  Buffer Found{static_cast<Address>(Words[Index])};
  if (!isFortran()) {
    Found.IsInPlace = loadedAbi() && Found.Begin == loadedAbi()->InPlace;
    return Found;
  }
  if (Binding & HasDescriptors) {
    const auto &Array = *pointerTo<fortran::Descriptor>(Words[Index]);
    Found.Begin = Array.Data;
    fortran::forEachRun(Array, [&Found](Address Begin, std::uint64_t Size) {
      Found.Slice.push_back({Begin, Size});
    });
    if (Found.Slice.size() == 1)
      Found.Slice.clear();
  }
  Found.IsInPlace = isFortranSentinel(Found.Begin, Sentinel::InPlace);
  if (isFortranSentinel(Found.Begin, Sentinel::Bottom))
    Found.Begin = 0;
  return Found;
}

unsigned Call::handleSize() const {
  return isFortran() ? sizeof(std::int32_t) : loadedAbi()->HandleSize;
}

Handle Call::handleAt(Address Variable, Abi::FromFortran Convert) const {
  Handle Given = 0;
  if (Variable)
    std::memcpy(&Given, pointerTo(Variable), handleSize());
  return isFortran() && Convert ? Convert(static_cast<std::int32_t>(Given))
                                : Given;
}

Handle Call::datatypeAt(std::size_t Index, std::size_t Entry) const {
  const bool IsArray = Roles[Index] == 'T' && Words[Index];
  if (!isFortran() && !IsArray)
    return loadedAbi()->handleIn(Words[Index]);
  return handleAt(Words[Index] + (IsArray ? Entry * handleSize() : 0),
                  loadedAbi()->TypeF2c);
}

Handle Call::communicatorAt(std::size_t Index) const {
  return isFortran() ? handleAt(Words[Index], loadedAbi()->CommF2c)
                     : loadedAbi()->handleIn(Words[Index]);
}

std::size_t Call::requestCount() const {
  return has("#") ? std::max<std::int64_t>(integerAt(find("#"), false), 0) : 1;
}

std::vector<Request> Call::requests(std::string_view AnyOf) const {
  const std::size_t Index = find(AnyOf);
  if (Index == Absent || !Words[Index])
    return {};
  if (Roles[Index] == 'w' && !isFortran())
    return {{loadedAbi()->handleIn(Words[Index])}};
  std::vector<Request> Found(requestCount());
  for (Address Variable = Words[Index]; Request & Next : Found) {
    Next = {handleAt(Variable, loadedAbi()->RequestF2c),
            {Variable, handleSize()}};
    Variable += handleSize();
  }
  return Found;
}

Address Call::status() const {
  const Address Given = has("zZ") ? Words[find("zZ")] : 0;
  return couldBeAddress(Given) &&
                 !(isFortran() &&
                   isFortranSentinel(Given, Sentinel::StatusIgnore))
             ? Given
             : 0;
}

void Call::demandStatus(std::vector<std::uint64_t> &Storage) {
  if (!has("zZ") || status())
    return;
  const std::size_t Count = has("Z") ? requestCount() : 1;
  Storage.assign(Count * loadedAbi()->StatusSize / sizeof Storage[0] + 1, 0);
  Words[find("zZ")] = addressOf(Storage.data());
}

bool Call::hasFailed() const {
  const std::int64_t Result = Words[Roles.size()];
  // With mpi_f08, ierror is optional.
  return Result && (!isFortran() || *pointerTo<std::int32_t>(Result));
}

std::vector<Completion> Call::completions() const {
  const auto Output = [this](std::string_view Role, std::size_t Entry = 0) {
    return pointerTo<std::int32_t>(Words[find(Role)])[Entry];
  };
  if (has("f") && !Output("f"))
    return {};
  const std::size_t Requests = requestCount();
  // MPI_UNDEFINED, as a count or an index, is negative.
  const std::size_t Count = has("k")   ? std::max(Output("k"), 0)
                            : has("i") ? 1
                                       : Requests;
  const Address Statuses = status();
  std::vector<Completion> Found;
  for (std::size_t Entry = 0; Entry < Count; ++Entry)
    if (const std::size_t Index =
            has("ij") ? Output("ij", Entry) - isFortran() : Entry;
        Index < Requests)
      Found.push_back(
          {Index, Statuses ? Statuses + Entry * loadedAbi()->StatusSize : 0});
  return Found;
}

} // namespace ompxray::mpi
