#include "frontends/libomptarget/Catalog.h"

#include "frontends/libomptarget/abi/RawMapItem.h"
#include "frontends/libomptarget/abi/SourceStrings.h"
#include "support/Demangle.h"
#include "symbols/KernelNames.h"

namespace ompxray {
namespace {

/// AMD's compiler appends the scratch memory of each reduction as nameless
/// words, which may hold a placeholder. clang names any word of the program's.
void markCompilersOwn(std::span<ItemLabel> Labels, const CallSite &Call,
                      const Site &Where, const abi::MapArrays &Arrays) {
  std::size_t Count = Labels.size();
  if (Call.EndsInLaunchEnvironment && Count)
    Labels[--Count].IsCompilersOwn = true;
  const auto IsNamelessWord = [&](std::size_t Index) {
    return !Labels[Index].Name && Arrays.Sizes[Index] == sizeof(void *) &&
           Arrays.Types[Index] == (abi::Literal | abi::Parameter);
  };
  if (Arrays.Names && !Where.IsFortran)
    while (Count && IsNamelessWord(Count - 1))
      Labels[--Count].IsCompilersOwn = true;
}

std::string globalName(const OffloadEntry &Entry) {
  std::string LinkerName = Entry.LinkerName;
  if (Entry.Calls == CallTarget::Function)
    return parseKernelName(LinkerName).Function;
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
          {Entry.Host, intern(Variable(globalName(Entry))), Entry.Calls});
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
  if (Call.Location && Call.Location->Location) {
    Where.Recorded = parseLocation(Call.Location->Location);
    Where.IsFortran = isFortranLocation(Call.Location->Location);
  }
  for (const auto &[Descriptor, Loaded] : Binaries)
    if (const auto Found = Loaded.Kernels.find(Call.Kernel);
        Found != Loaded.Kernels.end())
      Where.Kernel = Found->second;
  if (Where.Recorded.File.empty() && !Where.Kernel.empty())
    Where.Recorded = parseKernelName(Where.Kernel);
  return Where;
}

/// Compilers leave the parent of struct members nameless. It takes its name
/// from theirs.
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

    if (Item.parent() + 1 == static_cast<int>(Index))
      Parent.From = Origin::AttachedPointer;
    if (!Item.hasAny(abi::PointerAndObject) &&
        Parent.From == Origin::AttachedPointer)
      Parent.From = Origin::Clause;
    if (!Parent.Name && Label.Name)
      Parent.Name = intern(
          Variable(outermostObject(Label.Name->Name), Label.Name->Declared));
  }
  return Labels;
}

const DirectiveInfo *Catalog::find(const CallSite &Call) const {
  const auto Found = DirectiveCache.find(Call);
  return Found == DirectiveCache.end() ? nullptr : Found->second;
}

DirectiveInfo Catalog::read(const CallSite &Call,
                            const abi::MapArrays &Arrays) {
  DirectiveInfo New{siteOf(Call), labelsOf(Arrays, Call.ItemCount)};
  markCompilersOwn(New.Items, Call, New.Where, Arrays);
  return New;
}

const DirectiveInfo &Catalog::add(const CallSite &Call, DirectiveInfo New) {
  return *(DirectiveCache[Call] = &*Directives.insert(std::move(New)).first);
}

const Variable *Catalog::variable(const void *ItemName) {
  const auto [Entry, IsNew] = VariableCache.try_emplace(ItemName, nullptr);
  if (IsNew && ItemName)
    if (auto Parsed = parseItemName(static_cast<const char *>(ItemName)))
      Entry->second = intern(std::move(*Parsed));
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
