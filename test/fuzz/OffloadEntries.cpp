// A table of either layout. Its names are pointers that the loader has set, so
// each that is not null is replaced by a valid one.
#include "frontends/libomptarget/abi/OffloadEntries.h"
#include "Fuzz.h"
#include "frontends/libomptarget/abi/Abi.h"

#include <cstring>

using namespace ompxray;

template <class Entry>
static void readAs(std::string Table, const Entry &First) {
  Table.insert(0, reinterpret_cast<const char *>(&First), sizeof First);
  for (std::size_t At = 0; At + sizeof(Entry) <= Table.size();
       At += sizeof(Entry)) {
    Entry Next;
    std::memcpy(&Next, &Table[At], sizeof Next);
    Next.Name = Next.Name ? "name" : nullptr;
    std::memcpy(&Table[At], &Next, sizeof Next);
  }
  const auto Found = readOffloadEntries(bytesOf(Table)).Entries;
  require(Found.size() <= Table.size() / sizeof(Entry));
  for (const OffloadEntry &Each : Found)
    require(Each.Host.Begin && Each.LinkerName == "name");
}

static void fuzz(std::string_view Input) {
  readAs(std::string(Input), abi::EntryOfLlvm19{.Name = "first"});
  readAs(std::string(Input), abi::EntryOfLlvm20{.Version = 1, .Language = 1});
}
