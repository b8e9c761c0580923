#include "checks/KernelFault.h"

#include "checks/Classify.h"
#include "checks/Describer.h"
#include "checks/DeviceSymbols.h"
#include "checks/Elements.h"
#include "checks/KernelAccesses.h"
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

std::string titleOf(const Crash &What, const Launch &L) {
  if (!What.KernelStarted)
    return What.Signal == SIGABRT ? "the offload runtime aborted"
                                  : "the offload runtime crashed";
  if (What.Deferred)
    return "the runtime aborted after a nowait kernel";
  if (What.Signal == SIGABRT && !L.On.IsCpu)
    return "the runtime aborted while a kernel ran";
  return "the program crashed while a kernel ran";
}

/// Likeliest first: near the faulting address, then by severity.
std::vector<BadPointer> ranked(std::span<const BadPointer> BadPointers,
                               Address Accessed) {
  std::vector<BadPointer> Order(BadPointers.begin(), BadPointers.end());
  std::ranges::sort(Order, {}, [Accessed](const BadPointer &Pointer) {
    constexpr Address Near = 1 << 20;
    return std::tuple(Accessed - Pointer.Facts.Value >= Near,
                      Pointer.Reason == Downgrade::WorksOnLlvm,
                      Pointer.Reason != Downgrade::None, Pointer.Index);
  });
  return Order;
}

} // namespace

Diagnostic explainCrash(CheckContext &Ctx, const Crash &What, const Launch &L,
                        std::span<const BadPointer> BadPointers) {
  Describer Words(Ctx);
  Diagnostic Found{.Kind = FindingKind::KernelFault,
                   .Level = Severity::Error,
                   .Title = titleOf(What, L),
                   .Value = What.Accessed};
  std::string Signal = fmt::format("SIG{}", sigabbrev_np(What.Signal));
  if (What.Signal == SIGSEGV || What.Signal == SIGBUS)
    Signal += fmt::format(" at address {:#x}", What.Accessed);
  const std::string Region = describeDeviceFunction(
      L.Where->Kernel, Ctx.Program.locate(*L.Where).File);
  Found.Details.push_back(Signal + (!L.isKernel()
                                        ? " in a data directive or routine"
                                    : Region.empty() ? " in a target region"
                                                     : " in the " + Region));
  if (What.Code && What.KernelStarted && L.On.IsCpu)
    if (const auto Faulted = findDeviceSymbol(Ctx, What.Code, L.DeviceNumber,
                                              SymbolSearch::Everything))
      Found.Details.push_back(
          fmt::format("The instruction is {}in {}.",
                      Faulted->Where.File.empty()
                          ? ""
                          : Words.at("faulted", Faulted->Where) + ", ",
                      readableNameOf(*Faulted)));
  Words.locate(Found, *L.Where, L.DeviceNumber);

  if (BadPointers.empty()) {
    Found.Details.emplace_back(What.KernelStarted
                                   ? "None of its pointers was suspect."
                                   : "No kernel had started.");
    for (const Argument &Item : L.Arguments)
      if (What.KernelStarted && isPointer(Item.PassedAs) && !Item.Value)
        Found.Details.push_back(
            fmt::format("{} was null, {}.", pathOf(L, Item), phraseOf(Item)));
    Found.Fix = What.KernelStarted
                    ? "look for a null pointer, or an index past a section"
                    : "see the runtime's own message above";
    return Words.finish(std::move(Found));
  }
  Found.Details.emplace_back("Suspect pointers, likeliest first:");
  for (const BadPointer &Pointer : ranked(BadPointers, What.Accessed)) {
    const Diagnostic Cause = explain(Ctx, L, Pointer);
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

std::optional<Diagnostic>
explainReadOnlyCopy(CheckContext &Ctx, const Launch &L,
                    std::span<const CopyBack> Copies) {
  const auto Bad = std::ranges::find_if(Copies, [](const CopyBack &Copy) {
    return isReadOnly(Copy.Destination);
  });
  const auto Source = Bad == Copies.end()
                          ? std::nullopt
                          : findAllocation(Ctx, Bad->Target.Begin);
  if (!Source)
    return std::nullopt;
  Describer Words(Ctx);
  const auto IsImplied = [&Source](const Argument &Item) {
    return Item.Implicit && Item.Value == Source->Host;
  };
  const bool HasNoClause = std::ranges::any_of(L.Arguments, IsImplied);
  Diagnostic Found{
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
  Words.locate(Found, *L.Where, Source->Device);
  Found.Details.emplace_back(
      "The host's copy cannot be written, as is usual for const data.");
  if (HasNoClause)
    Found.Details.emplace_back("It has no clause, and so is mapped tofrom.");
  return Words.finish(std::move(Found));
}

std::vector<Diagnostic> explainUnlinkedVariables(CheckContext &Ctx,
                                                 const Crash &What,
                                                 const Launch &L) {
  if (!What.KernelStarted || L.On.SkipsMaps)
    return {};
  std::vector<Diagnostic> Findings;
  const auto Snapshot = Ctx.Tables.lock()->snapshot(L.DeviceNumber);
  for (const Allocation &Reference : Snapshot.at(0).Mappings) {
    if (!Reference.isLinkReference())
      continue;
    // The host's copy of the reference holds the variable's address.
    const Address Host = *pointerTo<Address>(Reference.Host);
    const auto Variable = Ctx.Program.symbolAt(Host);
    const AddressRange Range =
        Variable ? Variable->Range : AddressRange{Host, 1};
    if (Ctx.Tables.lock()->table(L.DeviceNumber).lookup(Range).Entry ||
        (L.On.IsCpu &&
         (What.Signal != SIGSEGV || (Variable && What.Accessed >= Range.Size))))
      continue;
    Describer Words(Ctx);
    const std::string Name = Reference.Name->Name.substr(1);
    Diagnostic Found{
        .Kind = FindingKind::UnmappedMember,
        .Level = Severity::Warning,
        .Title = "kernel faulted while a link variable was not mapped",
        .Variable = Name,
        .Value = Host,
        .Details = {Name + " is declare target link, and not mapped"},
        .Fix = linkFix(Name),
        .Cause = hashOf(L.Where, What.Signal)};
    Words.locate(Found, *L.Where, L.DeviceNumber);
    Found.Details.emplace_back(LinkRule);
    Findings.push_back(Words.finish(std::move(Found)));
  }
  return Findings;
}

} // namespace ompxray
