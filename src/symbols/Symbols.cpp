#include "symbols/Symbols.h"

#include "support/LoadedObjects.h"
#include "support/platform/HostFallback.h"
#include "symbols/CallStack.h"
#include "symbols/KernelStubs.h"
#include "symbols/LlvmNames.h"
#include "symbols/SourcePlaces.h"
#include "symbols/StackVariables.h"
#include "symbols/VendorCode.h"

namespace ompxray {
namespace {

std::optional<Declaration> declarationIf(TypeReader &Types,
                                         std::optional<Dwarf_Die> Found) {
  return Found ? std::optional(Types.declarationOf(*Found)) : std::nullopt;
}

/// An inlined region has references to the variables around it.
bool refersTo(const Type &Reference, const Type &Variable) {
  return Reference.Kind == TypeKind::Reference &&
         Reference.ReadPointee() == &Variable;
}

} // namespace

template <class Question> auto Symbols::ask(Address Inside, Question Ask) {
  using Answer = std::invoke_result_t<Question, OpenFile &, Address>;
  const auto Segment = findLoadedSegment(Inside);
  if (!Segment)
    return Answer{};
  const auto Open = Files.lock();
  return Ask(
      Open->OfHost.try_emplace(Segment->Path, Segment->Path).first->second,
      Inside - Segment->Bias);
}

template <class Question>
auto Symbols::askUnit(Address ReturnAddress, Question Ask) {
  using Answer = std::invoke_result_t<Question, OpenFile &, Dwarf_Die, Address>;
  return ask(ReturnAddress - 1, [&Ask](OpenFile &Open, Address Code) {
    const auto Unit = Open.File.unitAt(Code);
    return Unit ? Ask(Open, Unit->Root, Code) : Answer{};
  });
}

std::vector<Place> Symbols::callsAt(Address ReturnAddress) {
  return ask(ReturnAddress - 1, [](OpenFile &Open, Address Code) {
    return placesAt(Open.File, Code);
  });
}

std::optional<CompileUnit> Symbols::unitAt(Address ReturnAddress) {
  return ask(ReturnAddress - 1,
             [](OpenFile &Open, Address Code) -> std::optional<CompileUnit> {
               const auto Unit = Open.File.unitAt(Code);
               if (!Unit)
                 return std::nullopt;
               return Unit->describe();
             });
}

std::string_view Symbols::sectionNamed(std::string_view Name, Address Inside) {
  return ask(Inside, [Name](OpenFile &Open, Address) {
    return Open.File.sectionNamed(Name);
  });
}

Place Symbols::locate(const Site &Where) {
  if (Where.Api != Vendor::None)
    return nativeCallChain(Where)[0];
  Place Known = Where.Recorded;
  if (Known.File.starts_with('/'))
    return Known;
  Known.Folder = ask(Where.ReturnAddress - 1, [](OpenFile &Open, Address Code) {
    const auto Unit = Open.File.unitAt(Code);
    return std::string(Unit ? stringOf(Unit->Skeleton, DW_AT_comp_dir) : "");
  });
  if (!Known.File.empty() && !Where.IsFortran)
    return Known;
  const std::vector<Place> Calls = callsAt(Where.ReturnAddress);
  if (Calls.empty())
    return Known;
  if (!Known.File.empty()) {
    // In data directives, flang 23 records a procedure without its module, and
    // the main program under its own name, where launches have "main".
    if (Calls[0].Line == Known.Line && !Calls[0].Function.empty())
      Known.Function = Calls[0].Function;
    return Known;
  }
  Known.File = Calls[0].File;
  if (!Known.Line) {
    Known.Line = Calls[0].Line;
    Known.Column = Calls[0].Column;
  }
  if (Known.Function.empty())
    Known.Function = Calls[0].Function;
  return Known;
}

// A call with no source place of its own seems to belong to whatever precedes
// it, so a chain counts only if it passes through the directive's line.
std::vector<Place> Symbols::inlinedCallersOf(const Site &Where) {
  std::vector<Address> Probes;
  if (Where.Kind == Operation::Launch)
    if (const auto Fallback = hostFallbackAfter(Where.ReturnAddress))
      for (const Address Offset : {1, 8, 16, 32, 64})
        Probes.push_back(*Fallback + Offset);
  Probes.push_back(Where.ReturnAddress);
  const unsigned Line = locate(Where).Line;
  for (const Address Probe : Probes) {
    const std::vector<Place> Chain = callsAt(Probe);
    const auto Own = std::ranges::find_if(Chain, [Line](const Place &Call) {
      return Call.Line == Line && !llvm_names::isKernel(Call.Function);
    });
    if (Own != Chain.end())
      return {Own + 1, Chain.end()};
  }
  return {};
}

std::optional<Symbol> Symbols::symbolAt(Address Inside) {
  return ask(Inside, [Inside](OpenFile &Open, Address InFile) {
    auto Found = Open.File.symbolAt(InFile);
    if (Found)
      Found->Range.Begin += Inside - InFile;
    return Found;
  });
}

std::optional<AddressRange> Symbols::stackVariableAt(const StackFrame &Frame,
                                                     Address Inside) {
  return askUnit(Frame.Code, [&](OpenFile &Open, Dwarf_Die, Address Code) {
    return ompxray::stackVariableAt(Open.File.scopesAt(Code), Open.Types, Code,
                                    Frame, Inside);
  });
}

std::vector<LiveVariable> Symbols::liveVariablesAt(Address ReturnAddress) {
  return askUnit(ReturnAddress, [&](OpenFile &Open, Dwarf_Die, Address Code) {
    return ompxray::liveVariablesAt(Open.File.scopesAt(Code), Open.Types, Code,
                                    ReturnAddress);
  });
}

Site Symbols::firstOwnCall(std::span<const Address> Stack) {
  for (const Address Frame : Stack)
    for (Place &Call : callsAt(Frame))
      if (Call.Line && !isInStandardLibrary(Call) && !isInSystemLibrary(Frame))
        return {.Recorded = std::move(Call), .ReturnAddress = Frame};
  return {.ReturnAddress = Stack[0]};
}

std::vector<Declaration> Symbols::parametersOf(const Site &Where) {
  if (Where.Kernel.empty())
    return {};
  return askUnit(Where.ReturnAddress, [&](OpenFile &Open, auto Unit, Address) {
    return Open.Types.parametersOf(Open.Index.kernel(Unit, Where.Kernel));
  });
}

bool Symbols::launchesCombinedLoop(const Site &Where) {
  return askUnit(Where.ReturnAddress, [&](OpenFile &Open, auto Unit, Address) {
    return Open.Index.isCombinedLoop(Unit, Where.Kernel);
  });
}

std::vector<Declaration> Symbols::stubParametersOf(const std::string &Kernel) {
  for (const Address Frame : currentStack()) {
    if (isInVendorRuntime(Frame))
      continue;
    auto Found = askUnit(Frame, [&](OpenFile &Open, auto Unit, Address Code) {
      return Open.Types.parametersOf(
          findKernelStub(Open.Index, Unit, Open.File.scopesAt(Code), Kernel));
    });
    if (!Found.empty())
      return Found;
  }
  return {};
}

std::span<const std::byte>
Symbols::keepTypedImage(std::span<const std::byte> Image) {
  if (!DeviceTypes::arePresentIn(Image))
    return {};
  const std::size_t Key = std::hash<std::string_view>{}(
      {reinterpret_cast<const char *>(Image.data()), Image.size()});
  return Files.lock()->OfDevices.try_emplace(Key, Image).first->second.image();
}

std::vector<Declaration>
Symbols::deviceParametersOf(std::span<const std::byte> Kept,
                            std::string_view Kernel) {
  const auto Open = Files.lock();
  for (auto &[Key, Types] : Open->OfDevices)
    if (Types.image().data() == Kept.data())
      return Types.parametersOf(Kernel);
  return {};
}

std::vector<Place> Symbols::nativeCallChain(const Site &Where) {
  std::vector<Place> Chain;
  for (const Address Frame :
       Where.Stack.empty() ? currentStack() : Where.Stack) {
    if (!Chain.empty() && Chain.back().Function == "main")
      break;
    if (!isInVendorRuntime(Frame))
      for (Place &Call : callsAt(Frame))
        if (Call != Place{} && !isVendorGlue(Call))
          Chain.push_back(std::move(Call));
  }
  // nvcc gives the kernel a host body, which calls the stub.
  if (Chain.size() > 1 && Chain[0].Function == Where.Recorded.Function)
    Chain.erase(Chain.begin());
  if (Chain.empty())
    Chain.emplace_back();
  return Chain;
}

std::optional<Declaration> Symbols::localAt(Address ReturnAddress,
                                            std::string_view Name) {
  return askUnit(ReturnAddress, [&](OpenFile &Open, auto, Address Code) {
    return declarationIf(Open.Types,
                         variableAt(Open.File.scopesAt(Code), Name));
  });
}

std::optional<Declaration>
Symbols::variableOf(const Site &Where, std::string_view Name, unsigned Line) {
  const auto Ask = [=](OpenFile &Open, Dwarf_Die, Address Code) {
    std::optional<Declaration> Agreed;
    for (const Dwarf_Die Found :
         variablesAround(Open.File.scopesAt(Code), Name)) {
      if (Line && numberOf(Found, DW_AT_decl_line) != Line)
        continue;
      Declaration Next = Open.Types.declarationOf(Found);
      if (Agreed && refersTo(*Next.Of, *Agreed->Of))
        continue;
      if (Agreed && Agreed->Of != Next.Of && !refersTo(*Agreed->Of, *Next.Of))
        return std::optional<Declaration>();
      Agreed = std::move(Next);
    }
    return Agreed;
  };
  return askUnit(Where.ReturnAddress, Ask);
}

std::optional<Declaration> Symbols::globalNamed(const Site &Where,
                                                const std::string &Name,
                                                unsigned Line) {
  return askUnit(Where.ReturnAddress, [&](OpenFile &Open, auto Unit, Address) {
    const auto Found = Open.Index.global(Unit, Name);
    const bool IsIt = Found && (Line ? numberOf(*Found, DW_AT_decl_line) == Line
                                     : isFortran(*Found));
    return declarationIf(Open.Types, IsIt ? Found : std::nullopt);
  });
}

std::optional<Declaration> Symbols::globalAt(Address Begin, Address UsedAt) {
  return ask(
      Begin, [=](OpenFile &Open, Address InFile) -> std::optional<Declaration> {
        const auto Named = Open.File.symbolAt(InFile);
        if (!Named || Named->Range.Begin != InFile || !Open.File.debugInfo())
          return std::nullopt;
        const auto Near = Open.File.unitAt(UsedAt - 1 - (Begin - InFile));
        const auto Found = Open.Index.global(
            Near ? std::optional(Near->Root) : std::nullopt, Named->LinkerName);
        if (!Found)
          return std::nullopt;
        Declaration Global = Open.Types.declarationOf(*Found);
        // Another file's static variable can have the same name.
        if (Global.Of->Size != Named->Range.Size && !Global.Of->IsFortran)
          return std::nullopt;
        return Global;
      });
}

const Type &Symbols::readPointee(const Type &Pointer) {
  const auto Serialized = Files.lock();
  const Type *Pointee = Pointer.ReadPointee();
  Pointer.Pointee.store(Pointee, std::memory_order_release);
  return *Pointee;
}

const Type *Symbols::referentOf(const Argument &Item) {
  if (!Item.Declared)
    return nullptr;
  const Type &Of = *Item.Declared->Of;
  // flang declares the object although it passes the address.
  if (Of.IsFortran || !Of.isPointer())
    return &Of;
  const Type &Pointee = pointeeOf(Of);
  // Through a reference to a pointer, a section still names the elements.
  const bool NamesElements = !isCapture(Item.PassedAs) &&
                             (isPointer(Item.PassedAs) || Item.Attached ||
                              (Item.Name && Item.Name->Parts.IsSubscripted));
  return Of.Kind == TypeKind::Reference && Pointee.isPointer() && NamesElements
             ? &pointeeOf(Pointee)
             : &Pointee;
}

} // namespace ompxray
