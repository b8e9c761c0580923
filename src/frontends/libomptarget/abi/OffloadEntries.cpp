#include "frontends/libomptarget/abi/OffloadEntries.h"

#include "frontends/libomptarget/abi/Abi.h"

#include <cstring>

namespace ompxray {
namespace {

template <class Entry>
Entry entryAt(std::span<const std::byte> Table, std::size_t Offset) {
  Entry Result;
  std::memcpy(&Result, Table.data() + Offset, sizeof Result);
  return Result;
}

/// The old layout can start with a null too, but then a name's address follows,
/// which is far above any version and language.
bool hasNewLayout(std::span<const std::byte> Table) {
  if (Table.size() < sizeof(abi::EntryOfLlvm20))
    return false;
  const auto First = entryAt<abi::EntryOfLlvm20>(Table, 0);
  return First.Zero == 0 && First.Version == 1 && First.Language <= 8 &&
         First.Flags <= 0xff;
}

template <class Entry> OffloadEntries read(std::span<const std::byte> Table) {
  OffloadEntries Result;
  for (std::size_t Offset = 0; Offset + sizeof(Entry) <= Table.size();
       Offset += sizeof(Entry)) {
    const auto Next = entryAt<Entry>(Table, Offset);
    if constexpr (requires { Next.Language; }) {
      if (Next.Language != Entry::OpenMP)
        continue;
    }
    if (Next.Flags == abi::RequiresEntry)
      Result.RequiresSharedMemory |=
          (Next.Data & abi::RequiresSharedMemory) != 0;
    else if (Next.Host && Next.Name)
      Result.Entries.push_back(
          {{addressOf(Next.Host), Next.Size},
           Next.Name,
           Next.Flags & abi::VtableEntry     ? CallTarget::Vtable
           : Next.Flags & abi::IndirectEntry ? CallTarget::Function
                                             : CallTarget::None});
  }
  return Result;
}

} // namespace

OffloadEntries readOffloadEntries(std::span<const std::byte> Table) {
  return hasNewLayout(Table) ? read<abi::EntryOfLlvm20>(Table)
                             : read<abi::EntryOfLlvm19>(Table);
}

} // namespace ompxray
