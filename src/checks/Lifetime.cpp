#include "checks/Lifetime.h"

#include "checks/Describer.h"
#include "support/Hash.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

constexpr const char *Consequence = "The device copy stays, and whatever comes "
                                    "to lie at that address will inherit it.";

Diagnostic aboutMapping(FindingKind Kind, Severity Level, std::string Title,
                        const Allocation &Mapping) {
  return {.Kind = Kind,
          .Level = Level,
          .Title = std::move(Title),
          .Variable = Mapping.Name ? Mapping.Name->Name : "",
          .Value = Mapping.Host};
}

/// Equal for the variables of one directive that die one after another, with
/// nothing mapped in between. Objects that one list item has mapped in turn
/// differ.
std::size_t batchOf(DeviceTables &Tables, const Allocation &Dead) {
  const auto IsOfSameItem = [&Dead](const Allocation &Other) {
    return Other.HostDied && Other.CreatedAt == Dead.CreatedAt &&
           Other.Name == Dead.Name;
  };
  return hashOf(Dead.CreatedAt, Tables.additions(),
                Dead.Name
                    ? std::ranges::count_if(Tables.table(Dead.Device).entries(),
                                            IsOfSameItem)
                    : 0);
}

std::string functionOf(Symbols &Program, const StackFrame &Frame) {
  const std::vector<Place> Calls = Program.callsAt(Frame.Code);
  return Calls.empty() ? "" : Calls.back().Function;
}

} // namespace

Diagnostic explainFree(CheckContext &Ctx, const Allocation &Mapping,
                       const Site &Where, std::string_view Deallocator) {
  Describer Words(Ctx);
  Diagnostic Found =
      aboutMapping(FindingKind::HostFreedWhileMapped, Severity::Warning,
                   "host memory is freed while it is mapped", Mapping);
  Found.Details.push_back(fmt::format("{}, loses its host data to {} {}",
                                      Words.allocation(Mapping), Deallocator,
                                      Words.at("freed", &Where)));
  Words.locate(Found, Where, Mapping.Device);
  Found.Cause =
      hashOf(batchOf(*Ctx.Tables.lock(), Mapping), Deallocator == "realloc");
  Found.Doubt = "That is harmless if nothing is mapped at this address later, "
                "as at the end of a program.";
  Found.Details.emplace_back(Consequence);
  Found.Fix = Mapping.From == Origin::Association
                  ? "call omp_target_disassociate_ptr first"
                  : "unmap it first, with target exit data; map it again after "
                    "a realloc or a vector's growth";
  return Words.finish(std::move(Found));
}

Diagnostic explainReturn(CheckContext &Ctx, const Allocation &Mapping,
                         const StackFrame &Frame) {
  Describer Words(Ctx);
  Diagnostic Found = aboutMapping(
      FindingKind::HostFreedWhileMapped, Severity::Warning,
      "a function returned while its local variable was mapped", Mapping);
  const std::string Function = functionOf(Ctx.Program, Frame);
  Found.Device = Mapping.Device;
  Found.Location = Ctx.Program.locate(*Mapping.CreatedAt);
  Found.Cause = hashOf(Mapping.CreatedAt, Function);
  Found.Details = {fmt::format("{}, was on the stack{}",
                               Words.allocation(Mapping),
                               Function.empty() ? "" : " of " + Function),
                   "for " + Words.device(Mapping.Device), Consequence};
  Found.Fix = "unmap it before the function returns, or use target data around "
              "its uses";
  return Words.finish(std::move(Found));
}

Diagnostic explainInheritance(CheckContext &Ctx,
                              const DirectiveItems &Directive,
                              const MapItem &Item, const Allocation &Dangling) {
  const bool Exits = Directive.Where->Kind == Operation::Exit;
  Describer Words(Ctx);
  Diagnostic Found{
      .Kind = FindingKind::HostFreedWhileMapped,
      .Level = Item.Section.Size ? Severity::Error : Severity::Warning,
      .Title = Exits ? "a device copy is copied back over dead host data"
                     : "new data inherits the device copy of dead data",
      .Variable = nameOf(Item),
      .Value = Item.Section.Begin,
      .Details = {sectionLine(Item)},
      .Fix = "unmap the old data before its life ends"};
  Words.locate(Found, *Directive.Where, Directive.DeviceNumber);
  Found.Details.push_back(
      fmt::format("That address still belongs to {}, although {}.",
                  Words.allocation(Dangling), Words.death(Dangling)));
  Found.Details.emplace_back(
      Exits
          ? "The copy overwrites memory that is free, or another object's."
          : "The runtime takes it for present, and kernels get the old copy.");
  return Words.finish(std::move(Found));
}

Diagnostic explainDeadData(CheckContext &Ctx, const DirectiveItems &Directive,
                           const MapItem &Item, const Site *FreedAt,
                           bool Deferred) {
  Describer Words(Ctx);
  Diagnostic Found{.Kind = FindingKind::HostFreedWhileMapped,
                   .Level = Deferred ? Severity::Error : Severity::Warning,
                   .Title = Deferred
                                ? "a deferred task maps storage that has died"
                                : "host memory is mapped after it was freed",
                   .Variable = nameOf(Item),
                   .Value = Item.Section.Begin,
                   .Details = {sectionLine(Item)},
                   .Fix = Deferred ? "wait for the task, with taskwait, before "
                                     "the storage's life ends"
                                   : "free it after its last directive, or use "
                                     "the pointer that replaced it"};
  Words.locate(Found, *Directive.Where, Directive.DeviceNumber);
  if (!Deferred)
    Found.Details.emplace_back(
        "A heap object started there, and has been freed.");
  else
    Found.Details.push_back(
        fmt::format("{} while the nowait task was waiting to run.",
                    FreedAt ? "It was freed " + Words.at("freed", FreedAt)
                            : "Its function returned"));
  return Words.finish(std::move(Found));
}

std::vector<Diagnostic> findLeaks(CheckContext &Ctx,
                                  const DeviceSnapshot &Tables) {
  struct Group {
    const Allocation *First;
    std::uint64_t Count, Bytes;
  };
  std::vector<Group> Groups;
  std::map<std::pair<const Site *, const Variable *>, std::size_t> Index;
  for (const Allocation &Entry : Tables.Mappings) {
    if (!Entry.isProgramsOwn() || Entry.isPermanent() || Entry.HostDied)
      continue;
    const auto [Slot, IsNew] =
        Index.try_emplace({Entry.CreatedAt, Entry.Name}, Groups.size());
    if (IsNew)
      Groups.push_back({&Entry, 0, 0});
    ++Groups[Slot->second].Count;
    Groups[Slot->second].Bytes += Entry.Size;
  }
  std::vector<Diagnostic> Leaks;
  for (const auto &[First, Count, Bytes] : Groups) {
    Describer Words(Ctx);
    Diagnostic Found = aboutMapping(FindingKind::LeakedMapping, Severity::Note,
                                    "data is still mapped at exit", *First);
    Found.Details.push_back(fmt::format(
        "{} of {}, {} in all, made {}", countOf(Count, "mapping"),
        First->Name ? First->Name->Name : "unnamed data",
        countOf(Bytes, "byte"), Words.at("mapped", First->CreatedAt)));
    Words.locate(Found, *First->CreatedAt, Tables.Number);
    if (const std::string Past = Words.history(*First); !Past.empty())
      Found.Details.push_back(Past);
    Found.Fix = "match each target enter data with a target exit data, under "
                "the same conditions";
    Leaks.push_back(Words.finish(std::move(Found)));
  }
  return Leaks;
}

bool outlivedItsFunction(Symbols &Program, const Allocation &Mapping,
                         const StackFrame &Frame) {
  if (!Mapping.isProgramsOwn() || !Mapping.isReferenced())
    return false;
  const std::string Function = functionOf(Program, Frame);
  if (Function != "main")
    return !Function.empty();
  // The directive's function may have been inlined into main.
  const Site &Where = *Mapping.CreatedAt;
  if (!Mapping.Name || Program.locate(Where).Function == "main")
    return false;
  const std::string &Text = Mapping.Name->Name;
  const auto Local = Program.variableOf(Where, Text.substr(0, Text.find('[')),
                                        Mapping.Name->Declared.Line);
  return Local && !Local->Of->isPointer() && !Local->Of->IsFortran;
}

} // namespace ompxray
