#include "explain/Describer.h"

#include "checks/DeviceSymbols.h"
#include "findings/ItemTypes.h"
#include "support/Demangle.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/ranges.h>

namespace ompxray {
namespace {

/// "the start of", "24 bytes into", "8 bytes before", ...
std::string positionIn(AddressRange Object, Address Value) {
  if (Value == Object.Begin)
    return "the start of";
  if (Value == Object.end())
    return "one past the end of";
  if (Object.contains(Value))
    return countOf(Value - Object.Begin, "byte") + " into";
  if (Value < Object.Begin)
    return countOf(Object.Begin - Value, "byte") + " before";
  return countOf(Value - Object.end(), "byte") + " past the end of";
}

bool isInSameObject(CheckContext &Ctx, const PointerFacts &Facts,
                    const Allocation &Mapping) {
  const auto Global = Facts.Kind == PointerKind::HostGlobal
                          ? Ctx.Program.symbolAt(Facts.Value)
                          : std::nullopt;
  return (Global ? Global->Range : Facts.Extent)
             .overlaps(Mapping.hostRange()) ||
         Facts.Value == Mapping.HostBase;
}

std::string atLeast(unsigned Value, unsigned Limit) {
  return std::to_string(Value) + (Value == Limit ? " or more" : "");
}

} // namespace

std::string Describer::at(const char *Role, Place Where) {
  std::string Text = phraseOf(Where);
  const auto Same = [&](const RelatedPlace &Other) {
    return std::string_view(Other.Role) == Role && Other.Where == Where;
  };
  if (Where != Place{} && std::ranges::none_of(Related, Same))
    Related.push_back({Role, std::move(Where)});
  return Text;
}

std::string Describer::at(const char *Role, const Site *Where) {
  return at(Role, Where ? Ctx.Program.locate(*Where) : Place{});
}

std::string Describer::device(int Number) {
  const auto Tables = Ctx.Tables.lock();
  if (!Tables->hasDevice(Number))
    return Number == Tables->deviceCount() || Number == -1
               ? "the host"
               : fmt::format("device {}", Number);
  if (isNativeDevice(Number))
    return fmt::format("{} device {} ({})", nameOf(Tables->device(Number).Api),
                       publicNumberOf(Number), Tables->deviceName(Number));
  return fmt::format("device {} ({})", Number, Tables->deviceName(Number));
}

std::string Describer::itemOf(const Allocation &Mapping) {
  const std::string Item = itemThatCopies(Ctx.Program, Mapping);
  return Item.empty() && Mapping.Name ? Mapping.Name->Name : Item;
}

std::string Describer::allocation(const Allocation &Alloc) {
  const std::string Size = countOf(Alloc.Size, "byte");
  const Variable *Given = Ctx.Names.of(Alloc),
                 *Name = Given ? Given : Alloc.Name;
  const std::string Subject =
      Name ? fmt::format("{} ({})", Given ? Given->Name : itemOf(Alloc), Size)
           : fmt::format("a mapping of {}", Size);
  switch (Alloc.From) {
  case Origin::Block:
    return fmt::format("{} from omp_target_alloc {}{}",
                       Given ? Subject : "a block of " + Size,
                       at("allocated", Alloc.CreatedAt), onBehalfOf(Alloc));
  case Origin::OtherBlock:
    return fmt::format("a block of {} from the offload runtime", Size);
  case Origin::DeclareTarget:
    return Alloc.Calls == CallTarget::Function
               ? "the indirect function " + Alloc.Name->Name
               : Subject + ", a declare target global";
  case Origin::Association:
    return Subject + ", associated " + at("mapped", Alloc.CreatedAt);
  default:
    return Subject + ", mapped " + at("mapped", Alloc.CreatedAt) +
           onBehalfOf(Alloc);
  }
}

bool Describer::sharesFunction(const Site &Directive, const Place &Where) {
  if (Ctx.Program.locate(Directive).Function == Where.Function)
    return true;
  if (!Directive.IsFortran)
    return false;
  // flang names a procedure otherwise in a data directive than in debug
  // information, from which the places of accesses come.
  const std::vector<Place> Calls = Ctx.Program.callsAt(Directive.ReturnAddress);
  return !Calls.empty() && Calls[0].Function == Where.Function;
}

bool Describer::isFromAllocator(const Allocation &Alloc) {
  if (!Alloc.CreatedThrough ||
      (Alloc.Name && Alloc.Name->Parts.Root != Alloc.Name->Parts.Base))
    return false;
  const Place Where = Ctx.Program.locate(*Alloc.CreatedAt);
  if (!Where.File.empty() && isInHeader(Where))
    return true;
  // An inlined function has a site for each copy.
  std::set<const Site *> OfOtherCalls;
  const auto Consider = [&](const Allocation &Other) {
    if (Other.CreatedThrough && Other.CreatedThrough != Alloc.CreatedThrough &&
        Other.Name == Alloc.Name)
      OfOtherCalls.insert(Other.CreatedAt);
  };
  {
    const auto Tables = Ctx.Tables.lock();
    for (const Allocation &Other : Tables->table(Alloc.Device).entries())
      Consider(Other);
    for (const auto &[Target, Other] : Tables->blocks())
      Consider(Other);
  }
  return std::ranges::any_of(OfOtherCalls, [&](const Site *Other) {
    return Ctx.Program.locate(*Other) == Where;
  });
}

Place Describer::requesterOf(const Allocation &Alloc) {
  if (!isFromAllocator(Alloc))
    return {};
  const std::vector<Place> Chain = callChainOf(Ctx, *Alloc.CreatedThrough);
  const auto Own = std::find_if_not(Chain.begin() + 1, Chain.end(), isInHeader);
  return Own == Chain.end() ? Place{} : *Own;
}

std::string Describer::onBehalfOf(const Allocation &Alloc) {
  const Place Call = requesterOf(Alloc);
  return Call == Place{} ? "" : " for the call " + at("requested", Call);
}

std::string Describer::hostSymbol(Address Value, std::string_view Noun,
                                  std::string_view Unnamed) {
  const auto Found = Ctx.Program.symbolAt(Value);
  if (!Found)
    return std::string(Unnamed);
  return fmt::format("{} the host {} {} ({})", positionIn(Found->Range, Value),
                     Noun, demangle(Found->LinkerName),
                     countOf(Found->Range.Size, "byte"));
}

std::string Describer::nativeMemory(const NativeAllocation &Block,
                                    const std::string &Position) {
  constexpr std::array Kinds{"memory", "pinned memory", "managed memory"};
  const auto Named = Ctx.Names.around(Block.Range.Begin);
  const std::string Size = countOf(Block.Range.Size, "byte");
  std::string Text = fmt::format(
      "{}{} of {} device {}: {} {}, allocated {}",
      Block.FreedAt ? "freed " : "",
      Kinds[static_cast<std::size_t>(Block.Kind)], nameOf(Block.Api),
      Block.Ordinal, Position,
      Named ? fmt::format("{} ({})", Named->Name->Name, Size) : Size,
      at("allocated", Block.AllocatedAt));
  return Block.FreedAt ? Text + " and freed " + at("freed", Block.FreedAt)
                       : Text;
}

std::string Describer::deviceMemory(const PointerFacts &Facts) {
  const std::string Position = positionIn(Facts.Extent, Facts.Value);
  if (const DeviceSymbol *Named = Facts.Symbol.get())
    return fmt::format("device {}: {} {}", Named->IsCode ? "code" : "data",
                       Position, readableNameOf(*Named));
  if (Facts.Native)
    return nativeMemory(*Facts.Native, Position);
  if (!Facts.Alloc)
    return fmt::format("{} {} of {} memory that OpenMP did not allocate",
                       Position, countOf(Facts.Extent.Size, "byte"),
                       Facts.Kind == PointerKind::OtherDevice
                           ? "another device's"
                           : nameOf(Facts.Kind));
  const Allocation &Alloc = *Facts.Alloc;
  const std::string Object = fmt::format(
      "{} {}{}", Position, Alloc.isBlock() ? "" : "the device copy of ",
      allocation(Alloc));
  if (Facts.Kind == PointerKind::Freed)
    return fmt::format(
        "freed memory of device {}: {} and {} {}", Alloc.Device, Object,
        Alloc.isBlock() ? "freed" : "unmapped",
        at(Alloc.isBlock() ? "freed" : "unmapped", Facts.ReleasedAt));
  if (Facts.Kind == PointerKind::Pinned || Facts.Kind == PointerKind::Managed)
    return fmt::format("{} memory: {}", nameOf(Facts.Kind), Object);
  return fmt::format("memory of device {}: {}", Alloc.Device, Object);
}

std::string Describer::address(const PointerFacts &Facts) {
  if (Facts.Alloc && Facts.isHostAddress())
    return fmt::format("a host address: {} {} on device {}",
                       positionIn(Facts.Extent, Facts.Value),
                       allocation(*Facts.Alloc), Facts.Alloc->Device);
  switch (Facts.Kind) {
  case PointerKind::Null:
    return "null";
  case PointerKind::Unknown:
    return "no memory that ompxray knows, on the host or on a device";
  case PointerKind::HostHeap:
    if (const auto Named = Ctx.Names.around(
            Ctx.Names.around(Facts.Value) ? Facts.Value : Facts.Extent.Begin))
      return fmt::format("host heap memory, {} {} ({})",
                         positionIn(Named->Range, Facts.Value),
                         Named->Name->Name, countOf(Named->Range.Size, "byte"));
    return Facts.Extent.Size
               ? fmt::format("host heap memory, {} an object of {}",
                             positionIn(Facts.Extent, Facts.Value),
                             countOf(Facts.Extent.Size, "byte"))
               : "host heap memory";
  case PointerKind::HostStack:
    return "host stack memory";
  case PointerKind::HostGlobal:
    return hostSymbol(Facts.Value, "global", "static host data");
  case PointerKind::HostCode:
    return hostSymbol(Facts.Value, "function", "host code");
  default:
    return deviceMemory(Facts);
  }
}

std::string Describer::neighbourhood(const PointerFacts &Facts, bool Always) {
  std::optional<ReleasedAllocation> Earlier;
  std::optional<Allocation> Nearest;
  {
    const auto Tables = Ctx.Tables.lock();
    if (const auto *Released =
            Tables->findReleasedHost(Facts.DeviceNumber, Facts.Value))
      Earlier = *Released;
    else if (const auto *Entry =
                 Tables->table(Facts.DeviceNumber).nearest(Facts.Value))
      Nearest = *Entry;
  }
  if (Earlier)
    return fmt::format("It used to be covered by {} and unmapped {}.",
                       allocation(Earlier->Was),
                       at("unmapped", Earlier->ReleasedAt));
  if (!Always && !(Nearest && isInSameObject(Ctx, Facts, *Nearest)))
    return {};
  if (!Nearest)
    return "Nothing is mapped on this device.";
  // A greater distance says nothing: the two are different objects.
  constexpr std::uint64_t Close = 1 << 16;
  const AddressRange Range = Nearest->hostRange();
  if (Facts.Value + Close < Range.Begin || Facts.Value > Range.end() + Close)
    return fmt::format("The nearest mapping is far away: {}.",
                       allocation(*Nearest));
  return fmt::format("It lies {} the nearest mapping, {}.",
                     positionIn(Range, Facts.Value), allocation(*Nearest));
}

std::string Describer::description(const PointerFacts &Facts) {
  std::string Text = fmt::format("{:#x} is {}.", Facts.Value, address(Facts));
  std::optional<Allocation> Alloc = Facts.Alloc;
  if (Alloc && Facts.Kind == PointerKind::Mapped) {
    Text += fmt::format(" Its device address is {:#x}.",
                        Alloc->translate(Facts.Value));
  } else if (Facts.isHostAddress() && !Alloc &&
             !isNativeDevice(Facts.DeviceNumber)) {
    Text += " " + neighbourhood(Facts, true);
    const auto Tables = Ctx.Tables.lock();
    if (const auto *Earlier =
            Tables->findReleasedHost(Facts.DeviceNumber, Facts.Value))
      Alloc = Earlier->Was;
  }
  const auto Past = Alloc ? history(*Alloc) : std::vector<std::string>();
  return Past.empty() ? Text
                      : fmt::format("{} History, oldest first: {}.", Text,
                                    fmt::join(Past, "; "));
}

std::string Describer::callerLine(const Place &Call) {
  return fmt::format("  called {}{}",
                     Call.Function.empty() || Call.File.empty()
                         ? ""
                         : "from " + Call.Function + " ",
                     at("called-from", Call));
}

std::string Describer::death(const Allocation &Dangling) {
  const Site *FreedAt = Dangling.Past.last(MappingEventKind::HostFreed);
  return FreedAt ? "its host data was freed " + at("freed", FreedAt)
                 : "its host data has gone out of scope";
}

std::vector<std::string> Describer::history(const Allocation &Alloc) {
  // By MappingEventKind: the role of the place, and the text.
  static constexpr std::array<std::array<const char *, 2>, 6> Phrases{
      {{"mapped", "count raised to {1} {0}"},
       {"unmapped", "count lowered to {1} {0}"},
       {"transferred", "copied to the device {0}"},
       {"transferred", "copied to the host {0}"},
       {"skipped", "NOT copied to the device {0}, as it was present"},
       {"skipped", "NOT copied to the host {0}, as it was still referenced"}}};
  std::vector<std::string> Steps;
  for (const auto &[What, Where, References, Times] : Alloc.Past.events()) {
    if (What == MappingEventKind::HostFreed) {
      Steps.push_back(death(Alloc));
    } else {
      const auto [Role, Text] = Phrases[static_cast<std::size_t>(What)];
      Steps.push_back(fmt::format(fmt::runtime(Text), at(Role, Where),
                                  atLeast(References, History::MaxReferences)));
    }
    if (Times > 1)
      Steps.back() +=
          fmt::format(" ({} times)", atLeast(Times, History::MaxTimes));
  }
  return Steps;
}

} // namespace ompxray
