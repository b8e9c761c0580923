#include "frontends/libomptarget/Fortran.h"

#include "frontends/libomptarget/abi/FortranArrays.h"
#include "frontends/libomptarget/abi/FortranItems.h"
#include "runtime/State.h"
#include "support/Demangle.h"

namespace ompxray {
namespace {

/// Empty unless flang has made up the name of the symbol around Inside.
std::optional<Symbol> flangSymbolAt(Address Inside) {
  auto Found = state().Program.symbolAt(Inside);
  return Found && Found->LinkerName.starts_with("_Q") ? Found : std::nullopt;
}

const Variable *variableNamed(std::string Name) {
  return lockTheOnly<Catalog>()->intern(Variable(std::move(Name)));
}

} // namespace

void completeFortranDirective(DirectiveInfo &Directive,
                              std::span<const RawMapItem> Items,
                              void *const *ItemNames) {
  Site &Where = Directive.Where;
  const std::string File =
      ItemNames && !Items.empty() && ItemNames[0]
          ? fortranFileIn(static_cast<const char *>(ItemNames[0]))
          : "";
  Where.IsFortran |= !File.empty();
  // Without -g, only the caller's name shows the language.
  if (Where.Kind != Operation::ApiCall && Where.Recorded.File.empty() &&
      !Where.IsFortran)
    Where.IsFortran = flangSymbolAt(Where.ReturnAddress - 1).has_value();
  if (!Where.IsFortran)
    return;
  // The code of a task has no lines.
  if (Where.Recorded.Line && state().Program.locate(Where).File.empty())
    Where.Recorded.File = File;
  if (Where.Kind == Operation::Launch)
    Where.Recorded.Function = fortranProcedureOf(Where.Recorded.Function);
  for (ItemLabel &Label : Directive.Items)
    Label.IsFortran = true;
  const std::vector<std::string> Names =
      nameFortranItems(Items, state().Program.parametersOf(Where));
  for (const RawMapItem &Item : Items)
    if (!Names[Item.Ordinal].empty())
      Directive.Items[Item.Ordinal].Name = variableNamed(Names[Item.Ordinal]);
  for (const RawMapItem &Item : Items)
    if (isOnlyDescriptor(Items, Item)) {
      ItemLabel &Label = Directive.Items[Item.Ordinal];
      Label.From = Origin::Descriptor;
      if (Item.Ordinal + 1 < std::ssize(Items) &&
          Items[Item.Ordinal + 1].parent() == Item.Ordinal)
        Label.Name = Directive.Items[Item.Ordinal + 1].Name;
    }
}

void markComponent(RawMapItem &Component, const RawMapItem &Owner) {
  if (!Owner.Name || Component.Name != Owner.Name ||
      !Owner.Section.contains(Component.Base) ||
      Owner.Section.contains(Component.Section.Begin))
    return;
  Variable Marked = *Owner.Name;
  Marked.DescriptorOffset = Component.Base - Owner.Section.Begin;
  const auto Array = descriptorAt(Component.Base);
  Marked.IsPointerComponent =
      Array && Array->Attribute == fortran::PointerAttribute;
  Component.Name = lockTheOnly<Catalog>()->intern(std::move(Marked));
}

void completeFortranMapping(Allocation &Mapping,
                            std::span<const RawMapItem> Items) {
  const Address Descriptor = findDescriptor(Items, Mapping.Host);
  addBounds(Mapping, Descriptor);
  // The variables of modules and of the main program have symbols, even without
  // -g.
  const Address Begin = Descriptor ? Descriptor : Mapping.HostBase;
  if (const auto Global = Mapping.Name ? std::nullopt : flangSymbolAt(Begin);
      Global && Global->Range.Begin == Begin &&
      (Descriptor ? Global->Range.Size <= sizeOfDescriptorAt(Descriptor)
                  : Global->Range.Size == Mapping.Size))
    Mapping.Name = variableNamed(withoutModule(demangle(Global->LinkerName)));
}

} // namespace ompxray
