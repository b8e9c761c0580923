#include "frontends/libgomp/Declared.h"

#include "frontends/libgomp/Abi.h"
#include "frontends/libgomp/Directives.h"
#include "frontends/libgomp/Libgomp.h"
#include "runtime/State.h"
#include "support/Demangle.h"
#include "support/LoadedObjects.h"
#include "support/RangeMap.h"

#include <link.h>

namespace ompxray::gomp {
namespace {

/// A variable in a host's table. The top bit of Size marks `declare target
/// link`.
struct TableEntry {
  Address Host;
  std::uint64_t Size;

  bool isLink() const { return Size >> 63 != 0; }
};

/// The functions and variables that an image has versions of.
struct HostTable {
  const Address *FunctionsBegin = nullptr, *FunctionsEnd = nullptr;
  const TableEntry *VariablesBegin = nullptr, *VariablesEnd = nullptr;
  /// Of indirect functions, from GCC 14 on.
  const Address *IndirectBegin = nullptr, *IndirectEnd = nullptr;

  std::size_t functionCount() const { return FunctionsEnd - FunctionsBegin; }
  std::span<const TableEntry> variables() const {
    return {VariablesBegin, VariablesEnd};
  }
};

struct DeclaredVariables {
  std::map<const void *, const HostTable *> ByImage;
  /// Those of rebuilt units, by their host addresses.
  std::map<Address, const Variable *> Names;
  /// A device starts with these, whatever the host has stored since.
  std::map<Address, std::vector<std::byte>> InitialValues;
  std::map<int, RangeMap<Address>> Distances;
};

constinit std::atomic<Address> FirstDeclared = ~Address{0}, EndOfDeclared = 0;
constinit std::atomic<bool> SawRebuiltUnit = false, SawByteAccess = false;

constinit Original<void(unsigned, const void *, int, const void *)>
    RegisterImage{"GOMP_offload_register_ver"};

const HostTable *hostTableOf(const void *Image) {
  const auto All = lockTheOnly<DeclaredVariables>();
  const auto Found = All->ByImage.find(Image);
  return Found == All->ByImage.end() ? nullptr : Found->second;
}

const Variable *nameOfVariable(Address Host) {
  if (const auto All = lockTheOnly<DeclaredVariables>();
      All->Names.contains(Host))
    return All->Names[Host];
  const auto Symbol = state().Program.symbolAt(Host);
  return variableNamed(Symbol ? demangle(Symbol->LinkerName) : "");
}

} // namespace

void addRebuiltUnit(std::span<const gcc::DeclaredVariable> Variables,
                    bool AccessesBytes) {
  SawRebuiltUnit = true;
  if (AccessesBytes)
    SawByteAccess = true;
  // libgomp keeps these for good. A common block comes with each of its units.
  auto &Entries = *new std::vector<TableEntry>;
  for (const auto &[Host, Size, Name] : Variables)
    if (const Variable *Named = variableNamed(Name);
        lockTheOnly<DeclaredVariables>()
            ->Names.try_emplace(addressOf(Host), Named)
            .second) {
      Entries.push_back({addressOf(Host), Size});
      const auto *Bytes = static_cast<const std::byte *>(Host);
      lockTheOnly<DeclaredVariables>()->InitialValues[addressOf(Host)] = {
          Bytes, Bytes + Size};
    }
  if (Entries.empty() || !symbolOfLibgomp("GOMP_offload_register_ver"))
    return;
  const auto *Table =
      new HostTable{.VariablesBegin = Entries.data(),
                    .VariablesEnd = Entries.data() + Entries.size()};
  addImage(Table, Table);
  // The version is that of GCC 12's images, which need no more than this.
  RegisterImage(1U << 16, Table, NvidiaType, Table);
}

bool hasRebuiltUnits() { return SawRebuiltUnit; }
bool hasByteAccesses() { return SawByteAccess; }

bool hasUnknownDeclaredVariables() {
  std::vector<Address> Objects;
  dl_iterate_phdr(
      [](dl_phdr_info *Object, std::size_t, void *Into) {
        for (const auto &Header :
             std::span(Object->dlpi_phdr, Object->dlpi_phnum))
          if (Header.p_type == PT_LOAD && (Header.p_flags & PF_X))
            static_cast<std::vector<Address> *>(Into)->push_back(
                Object->dlpi_addr + Header.p_vaddr);
        return 0;
      },
      &Objects);
  // The plugin keeps the variables of rebuilt units out of this section.
  return std::ranges::any_of(Objects, [](Address Code) {
    return !isInSystemLibrary(Code) &&
           !state().Program.sectionNamed(".gnu.offload_vars", Code).empty();
  });
}

void addImage(const void *Table, const void *Image) {
  const auto All = lockTheOnly<DeclaredVariables>();
  All->ByImage[Image] = static_cast<const HostTable *>(Table);
  // From GCC 13 on, a word of requirements comes first, which the plugin does
  // not get.
  All->ByImage[static_cast<const Address *>(Image) + 1] = All->ByImage[Image];
}

std::size_t loadDeclaredVariables(int DeviceNumber, const void *Image,
                                  AddressPair *&Table,
                                  void *(*Allocate)(std::size_t)) {
  const HostTable *Host = hostTableOf(Image);
  // The last pair is for the device's own settings, and stays empty.
  const std::size_t Count =
      Host ? Host->functionCount() + Host->variables().size() + 1 : 1;
  // NOLINTNEXTLINE(*-no-malloc)
  AddressPair *Next = Table =
      static_cast<AddressPair *>(std::calloc(Count, sizeof(AddressPair)));
  if (!Host)
    return Count;
  for (const Address Function :
       std::span(Host->FunctionsBegin, Host->FunctionsEnd))
    *Next++ = {Function, Function + 1};
  for (const auto [Begin, Size] : Host->variables()) {
    // The copy is aligned as the original is, up to a line.
    const Address Block = addressOf(Allocate(Size + layout::LineSize)),
                  Copy = Block + (Begin - Block) % layout::LineSize;
    *Next++ = {Copy, Copy + Size};
    const auto All = lockTheOnly<DeclaredVariables>();
    std::ranges::copy(All->InitialValues[Begin], pointerTo<std::byte>(Copy));
    All->Distances[DeviceNumber].assign({Begin, Size}, Copy - Begin);
    FirstDeclared = std::min(FirstDeclared.load(), Begin);
    EndOfDeclared = std::max(EndOfDeclared.load(), Begin + Size);
  }
  return Count;
}

void announceDeclaredVariables(int DeviceNumber, const void *Image,
                               const AddressPair *Table) {
  const HostTable *Host = hostTableOf(Image);
  if (!Host)
    return;
  Table += Host->functionCount();
  for (const TableEntry &Entry : Host->variables())
    if (const Address Target = Table++->Begin; !Entry.isLink())
      publish(Allocate{{.Host = Entry.Host,
                        .HostBase = Entry.Host,
                        .Target = Target,
                        .Size = Entry.Size,
                        .Name = nameOfVariable(Entry.Host),
                        .Device = static_cast<std::int16_t>(DeviceNumber),
                        .From = Origin::DeclareTarget,
                        .Watched = Watch::Contents}});
}

bool mayBeDeclared(Address Host) {
  return Host < EndOfDeclared.load(std::memory_order_relaxed) &&
         Host >= FirstDeclared.load(std::memory_order_relaxed);
}

Address distanceToCopyOf(int DeviceNumber, Address Host) {
  const auto All = lockTheOnly<DeclaredVariables>();
  const Address *Found = All->Distances[DeviceNumber].find(Host);
  return Found ? *Found : 0;
}

} // namespace ompxray::gomp
