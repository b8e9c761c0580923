#include "frontends/libomptarget/Catalog.h"

#include "frontends/abi/RawMapItem.h"
#include "frontends/abi/SourceStrings.h"
#include "support/Demangle.h"
#include "symbols/KernelNames.h"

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
           &*Variables.emplace(globalName(Entry.LinkerName)).first});
  }
  Binaries[&Descriptor] = std::move(Added);
}

void Catalog::removeBinary(const abi::BinaryDescriptor &Descriptor) {
  Binaries.erase(&Descriptor);
  ++Generation;
  DirectiveCache.clear();
  VariableCache.clear();
}

Site Catalog::siteOf(const CallSite &Call) const {
  Site Where{.Kind = Call.Kind, .ReturnAddress = Call.ReturnAddress};
  if (Call.Location && Call.Location->Location)
    Where.Recorded = parseLocation(Call.Location->Location);
  for (const auto &[Descriptor, Loaded] : Binaries)
    if (const auto Found = Loaded.Kernels.find(Call.Kernel);
        Found != Loaded.Kernels.end())
      Where.Kernel = Found->second;
  if (Where.Recorded.File.empty() && !Where.Kernel.empty())
    Where.Recorded = parseKernelName(Where.Kernel);
  return Where;
}

/// Compilers leave the parent of struct members nameless, and flang 22 the data
/// of an array. Each takes its name from the rest of its family.
std::vector<ItemLabel> Catalog::labelsOf(const abi::MapArrays &Arrays,
                                         std::uint32_t Count) {
  std::vector<ItemLabel> Labels(Count);
  for (std::uint32_t Index = 0; Index < Count; ++Index) {
    ItemLabel &Label = Labels[Index];
    const auto *Text =
        static_cast<const char *>(Arrays.Names ? Arrays.Names[Index] : nullptr);
    Label.Name = variable(Text);
    const RawMapItem Item{.Type =
                              static_cast<std::uint64_t>(Arrays.Types[Index])};
    if (Item.parent() < 0 || Item.parent() >= static_cast<int>(Index) ||
        Item.isCapture())
      continue;
    ItemLabel &Parent = Labels[Item.parent()];
    const bool Fortran = Text && isFortranItem(Text);
    if (Item.parent() + 1 == static_cast<int>(Index))
      Parent.From = Origin::AttachedPointer;
    if (!Item.hasAny(abi::PointerAndObject) &&
        Parent.From == Origin::AttachedPointer)
      Parent.From = Origin::Clause;
    if (!Parent.Name && Label.Name)
      Parent.Name = &*Variables
                          .emplace(outermostObject(Label.Name->Name),
                                   Label.Name->Declared)
                          .first;
    if (!Label.Name && Fortran)
      Label.Name = Labels[Index - 1].Name;
    if (Fortran && Item.hasAny(abi::PointerAndObject) &&
        Arrays.Bases[Index] == Arrays.Begins[Item.parent()])
      Parent = {Label.Name, Origin::Descriptor};
  }
  return Labels;
}

const DirectiveInfo &Catalog::directive(const CallSite &Call,
                                        const abi::MapArrays &Arrays) {
  const DirectiveInfo *&Known = DirectiveCache[Call];
  if (!Known)
    Known =
        &*Directives.insert({siteOf(Call), labelsOf(Arrays, Call.ItemCount)})
              .first;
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

} // namespace ompxray
