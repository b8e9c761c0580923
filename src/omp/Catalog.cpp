#include "omp/Catalog.h"

#include "omp/SourceStrings.h"
#include "support/Demangle.h"

namespace ompxray {
namespace {

std::string globalName(std::string LinkerName) {
  constexpr std::string_view LinkSuffix = "_decl_tgt_ref_ptr";
  if (!LinkerName.ends_with(LinkSuffix))
    return demangle(LinkerName);
  LinkerName.resize(LinkerName.size() - LinkSuffix.size());
  return "&" + demangle(LinkerName);
}

} // namespace

void Catalog::addBinary(const abi::BinaryDescriptor &Descriptor) {
  Binary Added;
  for (const abi::DeviceImage &Image :
       std::span(Descriptor.Images, Descriptor.ImageCount))
    Added.Images.push_back(inspectDeviceImage({Image.Begin, Image.End}));
  OffloadEntries Table =
      readOffloadEntries({Descriptor.EntriesBegin, Descriptor.EntriesEnd});
  SharedMemory |= Table.RequiresSharedMemory;
  for (OffloadEntry &Entry : Table.Entries) {
    if (Entry.Host.Size == 0)
      Added.Kernels[Entry.Host.Begin] = std::move(Entry.LinkerName);
    else
      Added.Globals.push_back(
          {Entry.Host,
           &*Variables.insert({globalName(Entry.LinkerName), {}}).first});
  }
  Binaries[&Descriptor] = std::move(Added);
}

void Catalog::removeBinary(const abi::BinaryDescriptor &Descriptor) {
  Binaries.erase(&Descriptor);
  DirectiveCache.clear();
  VariableCache.clear();
}

Site Catalog::siteOf(const CallSite &Call) const {
  Site Where{.Does = Call.Does, .ReturnAddress = Call.ReturnAddress};
  if (Call.Location && Call.Location->Location)
    Where.Recorded = parseLocation(Call.Location->Location);
  for (const auto &[Descriptor, Loaded] : Binaries)
    if (const auto Found = Loaded.Kernels.find(Call.Kernel);
        Found != Loaded.Kernels.end())
      Where.Kernel = Found->second;
  if (Where.Recorded.File.empty())
    Where.Recorded = parseKernelName(Where.Kernel);
  return Where;
}

const Directive &Catalog::directive(const CallSite &Call) {
  const Directive *&Known = DirectiveCache[Call];
  if (!Known) {
    Directive New{siteOf(Call), {}};
    for (std::uint32_t Item = 0; Item < Call.ItemCount; ++Item)
      New.Names.push_back(Call.Names ? variable(Call.Names[Item]) : nullptr);
    Known = &*Directives.insert(std::move(New)).first;
  }
  return *Known;
}

const Variable *Catalog::variable(const void *ItemName) {
  const auto [Entry, IsNew] = VariableCache.try_emplace(ItemName, nullptr);
  if (IsNew && ItemName)
    if (auto Parsed = parseItemName(static_cast<const char *>(ItemName)))
      Entry->second = &*Variables.insert(std::move(*Parsed)).first;
  return Entry->second;
}

std::vector<Global> Catalog::globals() const {
  std::vector<Global> All;
  for (const auto &[Descriptor, Loaded] : Binaries)
    All.insert(All.end(), Loaded.Globals.begin(), Loaded.Globals.end());
  return All;
}

std::vector<DeviceImage> Catalog::images() const {
  std::vector<DeviceImage> All;
  for (const auto &[Descriptor, Loaded] : Binaries)
    All.insert(All.end(), Loaded.Images.begin(), Loaded.Images.end());
  return All;
}

Guarded<Catalog> &catalog() {
  static auto *const Only = new Guarded<Catalog>;
  return *Only;
}

} // namespace ompxray
