#include "frontends/cuda/Modules.h"

#include "frontends/cuda/Driver.h"
#include "runtime/State.h"
#include "support/Guarded.h"
#include "symbols/Cubin.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray::cuda {
namespace {

/// A variable, or the whole section of a function.
struct Located {
  AddressRange Range;
  const Cubin::Entry *Symbol;
};

struct Module {
  void *Handle = nullptr;
  void *Context = nullptr;
  /// From 1, in the order of loading.
  unsigned Number = 0;
  std::unique_ptr<Cubin> Image;
  std::span<const std::byte> TypedImage;
  /// By SymbolSearch; each is filled in at its first use.
  std::array<std::optional<std::vector<Located>>, 2> Places;
  /// Of its context's device; asked at the first search, outside any callback.
  std::optional<int> Ordinal;
};

struct Registry {

  std::map<void *, std::shared_ptr<Module>> Modules;
  unsigned Loads = 0;
};

int ordinalOf(void *Context) {
  int Ordinal = -1;
  if (driver()->CtxPushCurrent(Context) == Success) {
    driver()->CtxGetDevice(&Ordinal);
    driver()->CtxPopCurrent(&Context);
  }
  return Ordinal;
}

bool isOnDevice(Module &Loaded, int Ordinal) {
  {
    const auto All = lockTheOnly<Registry>();
    if (Loaded.Ordinal || !All->Modules.contains(Loaded.Handle))
      return Loaded.Ordinal == Ordinal;
  }
  const int Asked = ordinalOf(Loaded.Context);
  const auto Serialized = lockTheOnly<Registry>();
  return (Loaded.Ordinal = Asked) == Ordinal;
}

std::vector<Located> locateSymbols(const Module &In, SymbolSearch Scope) {
  std::vector<Located> Found;
  if (driver()->CtxPushCurrent(In.Context) != Success)
    return Found;
  for (const Cubin::Entry &Symbol : In.Image->symbols()) {
    if (Scope == SymbolSearch::CallableCode &&
        (!Symbol.IsCode || Symbol.IsKernel))
      continue;
    AddressRange Range;
    const char *Name = Symbol.LinkerName.c_str();
    if (Symbol.IsCode
            ? Symbol.Range.Begin == 0 &&
                  sanitizer()->GetFunctionPcAndSize(
                      In.Handle, Name, &Range.Begin, &Range.Size) == Success
            : driver()->ModuleGetGlobal(&Range.Begin, &Range.Size, In.Handle,
                                        Name) == Success)
      if (Range.Begin)
        Found.push_back({Range, &Symbol});
  }
  void *Popped = nullptr;
  driver()->CtxPopCurrent(&Popped);
  return Found;
}

/// Needs the registry's lock, which also serializes the images.
DeviceSymbol describe(const Module &In, const Located &Around, Address Value) {
  const Cubin::Entry *Symbol = Around.Symbol;
  DeviceSymbol Found{Symbol->IsCode, Symbol->LinkerName, Around.Range,
                     fmt::format("CUDA module {}", In.Number)};
  if (!Found.IsCode)
    return Found;
  const Address Offset = Value - Around.Range.Begin;
  for (const Cubin::Entry &Inner : In.Image->symbols())
    if (Inner.Section == Symbol->Section && Inner.Range.contains(Offset) &&
        Inner.Range.Begin > Symbol->Range.Begin)
      Symbol = &Inner;
  Found.LinkerName = Symbol->LinkerName;
  Found.Range = {Around.Range.Begin + Symbol->Range.Begin, Symbol->Range.Size};
  Found.Where = In.Image->placeAt(Symbol->Section, Offset);
  Found.FunctionFile =
      In.Image->placeAt(Symbol->Section, Symbol->Range.Begin).File;
  return Found;
}

} // namespace

void contextEnding(const ContextEvent &Event) {
  const auto All = lockTheOnly<Registry>();

  std::erase_if(All->Modules, [&Event](const auto &Entry) {
    return Entry.second->Context == Event.Context;
  });
}

void moduleLoaded(const ModuleEvent &Event) {
  if (!Event.Image)
    return;
  const std::span Bytes(Event.Image, Event.Size);
  auto Image = std::make_unique<Cubin>(Bytes);
  const auto Typed = state().Program.keepTypedImage(Bytes);
  const auto All = lockTheOnly<Registry>();
  All->Modules[Event.Module] = std::make_shared<Module>(Module{
      Event.Module, Event.Context, ++All->Loads, std::move(Image), Typed});
}

void moduleUnloading(const ModuleEvent &Event) {
  lockTheOnly<Registry>()->Modules.erase(Event.Module);
}

std::span<const std::byte> typedImageOf(std::string_view Kernel) {
  const auto All = lockTheOnly<Registry>();
  for (const auto &[Handle, Loaded] : All->Modules)
    if (!Loaded->TypedImage.empty() &&
        std::ranges::count(Loaded->Image->symbols(), Kernel,
                           &Cubin::Entry::LinkerName))
      return Loaded->TypedImage;
  return {};
}

std::optional<DeviceSymbol> findSymbol(Address Value, int Ordinal,
                                       SymbolSearch Scope) {
  const auto Modules = lockTheOnly<Registry>()->Modules;
  for (const auto &[Handle, Loaded] : Modules) {
    if (!isOnDevice(*Loaded, Ordinal))
      continue;
    auto &Places = Loaded->Places[static_cast<std::size_t>(Scope)];
    const auto IsPending = [&] {
      return lockTheOnly<Registry>()->Modules.contains(Handle) && !Places;
    };
    std::optional<std::vector<Located>> New;
    if (IsPending())
      New = locateSymbols(*Loaded, Scope);
    const auto Serialized = lockTheOnly<Registry>();
    if (New)
      Places = std::move(New);
    if (Places)
      for (const Located &Around : *Places)
        if (Around.Range.contains(Value))
          return describe(*Loaded, Around, Value);
  }
  return std::nullopt;
}

} // namespace ompxray::cuda
