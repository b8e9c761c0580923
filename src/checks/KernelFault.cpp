#include "checks/KernelFault.h"

#include "checks/Classify.h"
#include "checks/DeviceSymbols.h"
#include "checks/Elements.h"
#include "checks/KernelAccesses.h"
#include "checks/Narrator.h"
#include "checks/PointerAdvice.h"
#include "support/Hash.h"
#include "support/SafeRead.h"
#include "symbols/KernelNames.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fmt/format.h>

namespace ompxray {
namespace {

std::string titleOf(const Crash &What, const Launch &Within) {
  if (!What.KernelStarted)
    return What.Signal == SIGABRT ? "the offload runtime aborted"
                                  : "the offload runtime crashed";
  if (What.Deferred)
    return "the runtime aborted after a nowait kernel";
  if (What.Signal == SIGABRT && !Within.On.IsCpu)
    return "the runtime aborted while a kernel ran";
  return "the program crashed while a kernel ran";
}

/// Likeliest first: near the faulting address, then by severity.
std::vector<Suspect> ranked(std::span<const Suspect> Suspects,
                            Address Accessed) {
  std::vector<Suspect> Order(Suspects.begin(), Suspects.end());
  std::ranges::sort(Order, {}, [Accessed](const Suspect &Pointer) {
    constexpr Address Near = 1 << 20;
    return std::tuple(Accessed - Pointer.Facts.Value >= Near,
                      Pointer.Because == Excuse::WorksOnLlvm,
                      Pointer.Because != Excuse::None, Pointer.Index);
  });
  return Order;
}

} // namespace

Finding explainCrash(Evidence &Known, const Crash &What, const Launch &Within,
                     std::span<const Suspect> Suspects) {
  Narrator Words(Known);
  Finding Found{.Kind = FindingKind::KernelFault,
                .Level = Severity::Error,
                .Title = titleOf(What, Within),
                .Value = What.Accessed};
  std::string Signal = fmt::format("SIG{}", sigabbrev_np(What.Signal));
  if (What.Signal == SIGSEGV || What.Signal == SIGBUS)
    Signal += fmt::format(" at address {:#x}", What.Accessed);
  const std::string Region = describeDeviceFunction(
      Within.Where->Kernel, Known.Program.locate(*Within.Where).File);
  Found.Details.push_back(Signal + (!Within.isKernel()
                                        ? " in a data directive or routine"
                                    : Region.empty() ? " in a target region"
                                                     : " in the " + Region));
  if (What.Code && What.KernelStarted && Within.On.IsCpu)
    if (const auto Faulted = findDeviceSymbol(
            Known, What.Code, Within.DeviceNumber, SymbolSearch::Everything))
      Found.Details.push_back(
          fmt::format("The instruction is {}in {}.",
                      Faulted->Where.File.empty()
                          ? ""
                          : Words.at("faulted", Faulted->Where) + ", ",
                      readableNameOf(*Faulted)));
  Words.locate(Found, *Within.Where, Within.DeviceNumber);

  if (Suspects.empty()) {
    Found.Details.emplace_back(What.KernelStarted
                                   ? "None of its pointers was suspect."
                                   : "No kernel had started.");
    for (const Argument &Item : Within.Arguments)
      if (What.KernelStarted && isPointer(Item.How) && !Item.Value)
        Found.Details.push_back(fmt::format(
            "{} was null, {}.", pathOf(Within, Item), phraseOf(Item)));
    Found.Fix = What.KernelStarted
                    ? "look for a null pointer, or an index past a section"
                    : "see the runtime's own message above";
    return Words.finish(std::move(Found));
  }
  Found.Details.emplace_back("Suspect pointers, likeliest first:");
  for (const Suspect &Pointer : ranked(Suspects, What.Accessed)) {
    const Finding Cause = explain(Known, Within, Pointer);
    Found.Details.push_back(fmt::format(
        "  {}: {} = {:#x} is {} [{}]", nameOf(Cause.Level), Cause.Variable,
        Cause.Value, Words.address(Pointer.Facts), nameOf(Cause.Kind)));
    if (Found.Fix.empty()) {
      Found.Variable = Cause.Variable;
      Found.Fix = Cause.Fix;
    }
  }
  return Words.finish(std::move(Found));
}

std::optional<Finding> explainReadOnlyCopy(Evidence &Known,
                                           const Launch &Within,
                                           std::span<const CopyBack> Copies) {
  const auto Bad = std::ranges::find_if(Copies, [](const CopyBack &Copy) {
    return isReadOnly(Copy.Destination);
  });
  const auto Source = Bad == Copies.end()
                          ? std::nullopt
                          : findAllocation(Known, Bad->Target.Begin);
  if (!Source)
    return std::nullopt;
  Narrator Words(Known);
  const auto IsImplied = [&Source](const Argument &Item) {
    return Item.Implicit && Item.Value == Source->Host;
  };
  const bool HasNoClause = std::ranges::any_of(Within.Arguments, IsImplied);
  Finding Found{
      .Kind = FindingKind::KernelFault,
      .Level = Severity::Error,
      .Title = "a copy back writes to read-only memory",
      .Variable = Source->Name ? Source->Name->Name : "",
      .Value = Bad->Destination,
      .Details = {fmt::format("{}, is copied back to {:#x}",
                              Words.allocation(*Source), Bad->Destination)},
      .Fix = Source->isBlock()
                 ? "copy to memory that can be written"
                 : fmt::format("{} map(to: {})", HasNoClause ? "add" : "use",
                               clauseNameOf(*Source)),
      .Formerly = FormerNames{FindingKind::KernelFault, ""}};
  Words.locate(Found, *Within.Where, Source->Device);
  Found.Details.emplace_back(
      "The host's copy cannot be written, as is usual for const data.");
  if (HasNoClause)
    Found.Details.emplace_back("It has no clause, and so is mapped tofrom.");
  return Words.finish(std::move(Found));
}

std::vector<Finding> explainUnlinkedVariables(Evidence &Known,
                                              const Crash &What,
                                              const Launch &Within) {
  if (!What.KernelStarted || Within.On.SkipsMaps)
    return {};
  std::vector<Finding> Findings;
  const auto Snapshot = Known.Tables.lock()->snapshot(Within.DeviceNumber);
  for (const Allocation &Reference : Snapshot.at(0).Mappings) {
    if (!Reference.isLinkReference())
      continue;
    // The host's copy of the reference holds the variable's address.
    const Address Host = *pointerTo<Address>(Reference.Host);
    const auto Variable = Known.Program.symbolAt(Host);
    const AddressRange Range =
        Variable ? Variable->Range : AddressRange{Host, 1};
    if (Known.Tables.lock()->table(Within.DeviceNumber).lookup(Range).Entry ||
        (Within.On.IsCpu &&
         (What.Signal != SIGSEGV || (Variable && What.Accessed >= Range.Size))))
      continue;
    Narrator Words(Known);
    const std::string Name = Reference.Name->Name.substr(1);
    Finding Found{.Kind = FindingKind::UnmappedMember,
                  .Level = Severity::Warning,
                  .Title =
                      "kernel faulted while a link variable was not mapped",
                  .Variable = Name,
                  .Value = Host,
                  .Details = {Name + " is declare target link, and not mapped"},
                  .Fix = linkFix(Name),
                  .Cause = hashOf(Within.Where, What.Signal)};
    Words.locate(Found, *Within.Where, Within.DeviceNumber);
    Found.Details.emplace_back(LinkRule);
    Findings.push_back(Words.finish(std::move(Found)));
  }
  return Findings;
}

} // namespace ompxray
